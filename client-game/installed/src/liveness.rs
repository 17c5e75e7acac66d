//! Listens for a game's heartbeat, and decides when it has hung.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(10);
const START_TIMEOUT: Duration = Duration::from_secs(60);
/// Time for which the launcher itself has stood still, or has paused the game, is not held against the game.
const MAX_TICK: Duration = Duration::from_secs(1);
/// A flood of datagrams must not hold up a frame.
const MAX_DATAGRAMS: usize = 64;
const MAX_CLIENTS: usize = 8;

pub(crate) struct Liveness {
    socket: UdpSocket,
    pub address: SocketAddr,
    pub has_own_menu: bool,
    /// Where the latest heartbeats have come from.
    clients: VecDeque<SocketAddr>,
    silence: Duration,
    without_window: Duration,
    checked_at: Instant,
}

impl Liveness {
    pub fn new() -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            has_own_menu: false,
            clients: VecDeque::new(),
            silence: Duration::ZERO,
            without_window: Duration::ZERO,
            checked_at: Instant::now(),
        })
    }

    /// Has the game's clients connect afresh when they run again, so that the touches on the pause menu never reach the game.
    pub fn announce_pause(&self) {
        for client in &self.clients {
            // A client that has gone needs no word.
            let _ = self.socket.send_to(b"paused", client);
        }
    }

    /// Is called in each frame in which the game runs. A game that has never sent a heartbeat is not expected to.
    pub fn check(&mut self, has_window: bool) -> Result<(), &'static str> {
        let tick = std::mem::replace(&mut self.checked_at, Instant::now()).elapsed().min(MAX_TICK);
        self.silence += tick;
        self.without_window = if has_window { Duration::ZERO } else { self.without_window + tick };
        let mut bytes = [0; 8];
        for _ in 0..MAX_DATAGRAMS {
            let Ok((length, client)) = self.socket.recv_from(&mut bytes) else { break };
            if bytes[..length] == *b"menu" {
                self.has_own_menu = true;
            } else if bytes[..length] == *b"crashed" {
                return Err("It has crashed (an error in its page)");
            } else {
                self.clients.retain(|&known| known != client);
                self.clients.truncate(MAX_CLIENTS - 1);
                self.clients.push_front(client);
                self.silence = Duration::ZERO;
            }
        }
        if !self.clients.is_empty() && self.silence > HEARTBEAT_TIMEOUT {
            return Err("It has hung, and was stopped");
        }
        if self.without_window > START_TIMEOUT { Err("It has opened no window, and was stopped") } else { Ok(()) }
    }
}
