//! Chromium, and the DevTools protocol over its pipes. It opens no port, and ends when the pipes close.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::command::chromium;
use crate::isolation::kill;
use crate::profile::Profile;
use crate::site::Site;

const LAST_LINES: usize = 5;
/// A process that has left the group may keep the error output open.
const LAST_LINES_TIMEOUT: Duration = Duration::from_secs(1);
const HEADLESS_FLAGS: &str = "--headless --remote-debugging-pipe --no-startup-window --mute-audio --disable-gpu";

pub(crate) struct Process {
    child: Child,
    /// Messages are written by a thread of their own, because a hung Chromium can block the pipe.
    input: Sender<String>,
    calls: u64,
    /// The end of its error output, once that has closed.
    last_lines: Receiver<Vec<String>>,
    _profile: Profile,
}

impl Process {
    /// `on_message` gets each message, and `None` at the end.
    pub fn start(program: &Path, sites: &[Site], on_message: impl Fn(Option<Value>) + Send + 'static) -> Result<Self> {
        let (mut command, profile) = chromium(program, sites)?;
        command.args(HEADLESS_FLAGS.split_whitespace());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let errors = child.stderr.take().context("it has no error output")?;
        let (sender, last_lines) = mpsc::channel();
        std::thread::spawn(move || sender.send(read_last_lines(errors)));
        let output = BufReader::new(child.stdout.take().context("it has no output")?);
        std::thread::spawn(move || {
            let messages =
                output.split(0).map_while(Result::ok).filter_map(|bytes| serde_json::from_slice(&bytes).ok());
            for message in messages {
                on_message(Some(message));
            }
            on_message(None);
        });
        let mut pipe = child.stdin.take().context("it has no input")?;
        let (input, unsent) = mpsc::channel::<String>();
        std::thread::spawn(move || unsent.iter().try_for_each(|message| pipe.write_all(message.as_bytes())));
        Ok(Self { child, input, calls: 0, last_lines, _profile: profile })
    }

    /// Sends a call, and returns the id that its reply will have. If Chromium has died, `on_message` reports that.
    pub fn call(&mut self, session: Option<&str>, method: &str, params: Value) -> u64 {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        let _ = self.input.send(format!("{message}\0"));
        self.calls
    }

    /// Kills Chromium, and returns the last lines of its error output.
    pub fn end(mut self) -> Vec<String> {
        let last_lines = std::mem::replace(&mut self.last_lines, mpsc::channel().1);
        drop(self);
        last_lines.recv_timeout(LAST_LINES_TIMEOUT).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill(&mut self.child);
    }
}

fn read_last_lines(errors: impl Read) -> Vec<String> {
    let mut lines = VecDeque::new();
    for line in BufReader::new(errors).split(b'\n').map_while(Result::ok) {
        lines.push_back(String::from_utf8_lossy(&line).replace(char::is_control, " "));
        lines.drain(..lines.len().saturating_sub(LAST_LINES));
    }
    lines.into()
}
