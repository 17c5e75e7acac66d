//! A daemon, as its client sees it.

use std::net::UdpSocket;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use tabletide_protocol::{Client, Event, Message, Request, Source, SourceState, Steer};

use super::{Running, TIMEOUT, tabletide};

/// Follows a stream until it closes.
pub fn read_until_closed(mut client: Client, mut meanwhile: impl FnMut(&Message)) -> Vec<Message> {
    let mut messages = Vec::new();
    loop {
        for event in Some(client.wait(TIMEOUT)).filter(|events| !events.is_empty()).expect("a message") {
            let Event::Message(message) = event else { return messages };
            meanwhile(messages.push_mut(message));
        }
    }
}

/// Keeps the simulator's hands where they are steered until something has happened.
#[track_caller]
pub fn steer_until(client: &mut Client, hands: &[Steer], mut has_happened: impl FnMut(&Client) -> bool) {
    let start = Instant::now();
    while !has_happened(client) {
        assert!(start.elapsed() < TIMEOUT);
        for &hand in hands.iter() {
            client.send(&Request::Steer(hand));
        }
        client.wait(Duration::from_millis(30));
    }
}

/// A daemon with a config file in a folder of its own, and a client of it.
pub struct TestDaemon {
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub daemon: Running,
    pub url: String,
    pub client: Client,
    pub folder: tempfile::TempDir,
}

impl TestDaemon {
    /// `prepare` gets the daemon's command, and the folder.
    pub fn start(config: &str, prepare: impl FnOnce(&mut Command, &Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut serve = tabletide("serve --listen 127.0.0.1:0 --config");
        std::fs::write(folder.path().join("table.toml"), format!("[table]\nsize_mm = [1000, 750]\n{config}")).unwrap();
        prepare(serve.arg(folder.path().join("table.toml")), folder.path());
        let daemon = Running::start(&mut serve);
        let url = daemon.line_with("ws://");
        Self { client: Client::connect(&url).unwrap(), daemon, url, folder }
    }

    /// A daemon that listens for TUIO, and that port.
    pub fn for_tracker() -> (Self, u16) {
        let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut served = Self::start(&format!("[touch]\nsources = ['udp://127.0.0.1:{port}']"), |_, _| ());
        served.await_status(SourceState::Waiting, "");
        (served, port)
    }

    /// The messages up to the first that passes a test.
    #[track_caller]
    pub fn until(&mut self, mut is_it: impl FnMut(&Message) -> bool) -> Vec<Message> {
        let start = Instant::now();
        let mut messages = Vec::new();
        loop {
            assert!(start.elapsed() < TIMEOUT, "{:?}", self.client.state().sources());
            let known = messages.len();
            let events = self.client.wait(Duration::from_millis(50)).into_iter();
            messages.extend(
                events.filter_map(|event| if let Event::Message(message) = event { Some(message) } else { None }),
            );
            if messages[known..].iter().any(&mut is_it) {
                return messages;
            }
        }
    }

    /// Waits until every source is in this state, with these words in its text.
    #[track_caller]
    pub fn await_status(&mut self, state: SourceState, words: &str) -> Vec<Message> {
        let holds =
            |all: &[Source]| !all.is_empty() && all.iter().all(|each| each.state == state && each.text.contains(words));
        if holds(self.client.state().sources()) {
            return Vec::new();
        }
        self.until(|message| matches!(message, Message::Status(status) if holds(&status.sources)))
    }

    #[track_caller]
    pub fn await_frames(&mut self, sensor: &str, count: usize) {
        let mut frames = 0;
        self.until(|message| {
            frames += usize::from(matches!(message, Message::Shapes(shapes) if shapes.sensor == sensor));
            frames >= count
        });
    }
}
