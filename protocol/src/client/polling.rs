//! A client for game loops, which is polled once a frame.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::connector::{BadUrl, ConnectError, Target};
use super::launcher::Heartbeat;
use crate::{Message, Phase, Request, State};

const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// A poll returns after this many messages, so that a flood cannot hold up a frame.
const MESSAGES_PER_POLL: usize = 1024;

/// Something that happened since the last poll.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "nearly every event is a message")]
pub enum Event {
    /// A whole message, already applied to the [`State`]. Each connection begins with `hello`.
    Message(Message),
    /// The daemon went away or cannot be reached, for the given reason. The client keeps trying to connect. The touches
    /// that were down have just been cancelled, and the shapes cleared.
    ///
    /// If [`State::has_ended`] is true, a replay has finished, and nothing has failed.
    Lost(String),
}

/// Follows a daemon's stream, keeps the current [`State`], and reconnects by itself.
///
/// ```no_run
/// use tabletide_protocol::{Client, default_url};
///
/// let mut client = Client::connect(&default_url())?;
/// loop {
///     client.poll();
///     if let Some(sand) = client.state().heights() {
///         for touch in client.state().touches() {
///             println!("a finger on sand {} mm high", sand.height_at(touch.position));
///         }
///     }
///     // Draw a frame.
/// }
/// # Ok::<(), tabletide_protocol::BadUrl>(())
/// ```
#[derive(Debug)]
pub struct Client {
    target: Target,
    link: Link,
    state: State,
    /// The last reason that was reported, so that a retry that fails in the same way is not reported again.
    last_error: Option<String>,
    heartbeat: Heartbeat,
}

#[derive(Debug)]
enum Link {
    Connecting(Receiver<Result<Connection, ConnectError>>),
    Open(Box<Connection>),
}

impl Client {
    /// Starts to connect, and returns at once. If the environment has `TABLETIDE_TOKEN`, that is sent as the token.
    ///
    /// The URL's query chooses the streams. A URL without a path, such as `ws://table:7878`, means `/v1/stream`. For
    /// `wss://`, the server's certificate must be one that the system trusts, or that the file `SSL_CERT_FILE` holds.
    pub fn connect(url: &str) -> Result<Self, BadUrl> {
        let target = Target::new(url, std::env::var("TABLETIDE_TOKEN").ok())?;
        let link = Link::Connecting(target.connect_after(Duration::ZERO));
        Ok(Self { target, link, state: State::default(), last_error: None, heartbeat: Heartbeat::new() })
    }

    /// Applies the messages that have arrived to the state, and returns the events. It never blocks, so a game can call
    /// it once a frame.
    pub fn poll(&mut self) -> Vec<Event> {
        self.wait(Duration::ZERO)
    }

    /// Like [`poll`](Self::poll), but waits up to `timeout` for something to happen.
    pub fn wait(&mut self, timeout: Duration) -> Vec<Event> {
        let start = Instant::now();
        let mut events = Vec::new();
        loop {
            self.heartbeat.beat();
            // The touches that have piled up during a pause were meant for the pause menu.
            if self.heartbeat.was_paused() {
                self.start_afresh(Duration::ZERO, &mut events);
            }
            if let Err(reason) = self.receive(timeout.saturating_sub(start.elapsed()), &mut events) {
                self.handle_loss(reason, &mut events);
            }
            if !events.is_empty() || start.elapsed() >= timeout {
                return events;
            }
        }
    }

    /// The table as of the last poll.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Whether the client was connected at the last poll.
    pub fn is_connected(&self) -> bool {
        matches!(self.link, Link::Open(_)) && self.last_error.is_none() && self.state.table().is_some()
    }

    /// Sends a request without blocking. Returns false if the client is not connected, or the request cannot be sent.
    pub fn send(&mut self, request: &Request) -> bool {
        match &mut self.link {
            Link::Open(connection) => connection.send(request),
            Link::Connecting(_) => false,
        }
    }

    fn receive(&mut self, timeout: Duration, events: &mut Vec<Event>) -> Result<(), String> {
        match &mut self.link {
            Link::Connecting(answer) => match answer.recv_timeout(timeout) {
                Ok(Ok(connection)) => self.link = Link::Open(Box::new(connection)),
                // A replay exits when it has ended, so a failure to connect is then no error.
                Ok(Err(error)) if self.state.has_ended() && !error.is_refusal => self.start_afresh(RETRY_PAUSE, events),
                Ok(Err(error)) => return Err(error.reason),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err("cannot start a thread to connect".into()),
            },
            Link::Open(connection) => {
                while events.len() < MESSAGES_PER_POLL
                    && let Some(message) = connection.receive()?
                {
                    self.last_error = None;
                    self.state.apply(&message);
                    events.push(Event::Message(message));
                }
                if events.is_empty() && !timeout.is_zero() {
                    connection.await_bytes(timeout).map_err(|error| error.to_string())?;
                }
            }
        }
        Ok(())
    }

    fn handle_loss(&mut self, reason: String, events: &mut Vec<Event>) {
        let is_end = matches!(self.link, Link::Open(_)) && self.state.has_ended();
        let reason = if is_end { "the recording has ended".into() } else { reason };
        self.start_afresh(RETRY_PAUSE, events);
        if self.last_error.as_ref() != Some(&reason) {
            self.last_error = Some(reason.clone());
            events.push(Event::Lost(reason));
        }
    }

    fn start_afresh(&mut self, pause: Duration, events: &mut Vec<Event>) {
        events.extend(self.state.touches_as(Phase::Cancel).map(Event::Message));
        self.state.forget_daemon();
        self.link = Link::Connecting(self.target.connect_after(pause));
    }
}
