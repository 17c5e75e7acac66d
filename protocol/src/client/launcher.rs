//! What a game hears from the launcher that has started it, and tells it.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use crate::DEFAULT_URL;

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// The stream that the launcher has named in `TABLETIDE_URL`, or else [`DEFAULT_URL`].
pub fn default_url() -> String {
    std::env::var("TABLETIDE_URL").ok().filter(|url| !url.is_empty()).unwrap_or(DEFAULT_URL.into())
}

/// Tells the launcher that this game has a pause menu with a way out, so that the launcher shows none of its own. Returns
/// false if no launcher has started the game.
pub fn announce_own_menu() -> bool {
    socket().is_some_and(|socket| socket.send(b"menu").is_ok())
}

/// Tells the launcher that the game has not hung.
#[derive(Debug)]
pub(super) struct Heartbeat {
    socket: Option<UdpSocket>,
    sent_at: Option<Instant>,
}

impl Heartbeat {
    pub fn new() -> Self {
        Self { socket: socket(), sent_at: None }
    }

    /// Whether the launcher has frozen the game since the last call.
    pub fn was_paused(&self) -> bool {
        self.socket.as_ref().is_some_and(|socket| socket.recv(&mut [0; 8]).is_ok())
    }

    pub fn beat(&mut self) {
        if let Some(socket) = &self.socket
            && self.sent_at.is_none_or(|then| then.elapsed() >= HEARTBEAT_INTERVAL)
        {
            self.sent_at = Some(Instant::now());
            // This fails only if the launcher has gone, and then the game is ended anyway.
            let _ = socket.send(b"alive");
        }
    }
}

fn socket() -> Option<UdpSocket> {
    let address: SocketAddr = std::env::var("TABLETIDE_LAUNCHER").ok()?.parse().ok()?;
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).ok()?;
    socket.set_nonblocking(true).ok()?;
    socket.connect(address).ok().map(|()| socket)
}
