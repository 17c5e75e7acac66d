//! Chromium, and the DevTools protocol over its pipes. It opens no port, and ends when the pipes close.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tabletide_process::{ErrorTail, ProcessGroup};

use crate::command::chromium;
use crate::pipes;
use crate::profile::Profile;
use crate::site::Site;

const LAST_LINES: usize = 5;
const HEADLESS_FLAGS: &str = "--headless --no-startup-window --mute-audio --disable-gpu";

pub(crate) struct Process {
    /// It comes first, so that it has ended before its profile is removed.
    group: ProcessGroup,
    /// Messages are written by a thread of their own, because a hung Chromium can block the pipe.
    input: Sender<String>,
    calls: u64,
    errors: ErrorTail,
    _profile: Profile,
}

impl Process {
    /// `on_message` gets each message, and `None` at the end.
    pub fn start(program: &Path, sites: &[Site], on_message: impl Fn(Option<Value>) + Send + 'static) -> Result<Self> {
        let (mut command, profile) = chromium(program, sites)?;
        command.args(HEADLESS_FLAGS.split_whitespace());
        let (mut group, mut pipe, output) = pipes::start(command)?;
        let errors = ErrorTail::follow(group.take_stderr().context("it has no error output")?);
        let output = BufReader::new(output);
        std::thread::spawn(move || {
            let messages =
                output.split(0).map_while(Result::ok).filter_map(|bytes| serde_json::from_slice(&bytes).ok());
            for message in messages {
                on_message(Some(message));
            }
            on_message(None);
        });
        let (input, unsent) = mpsc::channel::<String>();
        std::thread::spawn(move || unsent.iter().try_for_each(|message| pipe.write_all(message.as_bytes())));
        Ok(Self { group, input, calls: 0, errors, _profile: profile })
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
    pub fn end(self) -> Vec<String> {
        drop(self.group);
        let mut lines = self.errors.lines();
        lines.split_off(lines.len().saturating_sub(LAST_LINES))
    }
}
