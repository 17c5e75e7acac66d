//! Chromium, and the DevTools protocol over its pipes. It opens no port, and ends when the pipes close.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::site::{Site, resolver_rules};

/// Chromium wants its pipes as descriptors 3 and 4.
const WRAPPER: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --no-first-run --no-startup-window --mute-audio --disable-gpu \
    --disable-extensions --disable-background-networking --disable-component-update --disable-sync --disable-breakpad \
    --no-proxy-server --block-new-web-contents --force-webrtc-ip-handling-policy=disable_non_proxied_udp \
    --disable-backgrounding-occluded-windows --disable-renderer-backgrounding --disable-background-timer-throttling \
    --password-store=basic --hide-scrollbars";

pub(crate) struct Process {
    child: Child,
    /// To a thread of its own, which a hung Chromium can block.
    input: Sender<String>,
    calls: u64,
    _profile: TempDir,
}

impl Process {
    /// `hear` gets each message, and `None` at the end.
    pub fn start(program: &Path, sites: &[Site], hear: impl Fn(Option<Value>) + Send + 'static) -> Result<Self> {
        let (profile, mut command) =
            (tempfile::Builder::new().prefix("tabletide-browser-").tempdir()?, Command::new("sh"));
        command.args(["-c", WRAPPER]).arg(program).args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        command.arg(format!("--host-resolver-rules={}", resolver_rules(sites)));
        // It refuses to run as root with one.
        #[cfg(unix)]
        command.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("it has no output")?);
        std::thread::spawn(move || {
            output
                .split(0)
                .map_while(Result::ok)
                .filter_map(|bytes| serde_json::from_slice(&bytes).ok())
                .for_each(|it| hear(Some(it)));
            hear(None);
        });
        let (mut pipe, (input, unsent)) = (child.stdin.take().context("it has no input")?, mpsc::channel::<String>());
        std::thread::spawn(move || unsent.iter().try_for_each(|message| pipe.write_all(message.as_bytes())));
        Ok(Self { child, input, calls: 0, _profile: profile })
    }

    /// Gives the id that its reply will have. If Chromium has died, the end of its output will say so.
    pub fn call(&mut self, session: Option<&str>, method: &str, params: Value) -> u64 {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        session.into_iter().for_each(|session| message["sessionId"] = session.into());
        let _ = self.input.send(format!("{message}\0"));
        self.calls
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
