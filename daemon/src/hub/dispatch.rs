//! Gets the clients what they are owed, once something has been published.
//!
//! Waking the server's thread takes as long as sending does. So the thread that publishes writes to the first few
//! clients itself. The server's thread serves the others, which keeps a crowd from holding up a sensor.

use std::sync::Arc;

use tokio::sync::OwnedMutexGuard;

use super::packet::Packet;
use super::socket::ClientSocket;
use super::state::{Client, HubState, Signals};

/// A game, and the launcher or the console beside it.
const MAX_DIRECT_CLIENTS: usize = 2;

/// It is planned under the hub's lock, and carried out after that has been released.
#[derive(Default)]
#[must_use]
pub(super) struct Dispatch {
    direct: Vec<DirectDelivery>,
    to_wake: Vec<Arc<Signals>>,
}

struct DirectDelivery {
    socket: OwnedMutexGuard<ClientSocket>,
    packets: Vec<Arc<Packet>>,
    signals: Arc<Signals>,
}

impl Dispatch {
    /// Unless it `may_send`, it leaves every client to its task.
    pub fn plan(state: &mut HubState, may_send: bool) -> Self {
        let mut dispatch = Self::default();
        for client in state.clients.values_mut().filter(|client| client.is_owed) {
            let has_room = may_send && dispatch.direct.len() < MAX_DIRECT_CLIENTS;
            match has_room.then(|| DirectDelivery::take_from(client)).flatten() {
                Some(delivery) => dispatch.direct.push(delivery),
                None => dispatch.to_wake.push(client.signals.clone()),
            }
        }
        dispatch
    }

    pub fn carry_out(mut self) {
        for DirectDelivery { mut socket, packets, signals } in self.direct {
            socket.queue(&packets);
            socket.send_without_waiting();
            if !socket.is_flushed() {
                self.to_wake.push(signals);
            }
        }
        for signals in self.to_wake {
            signals.has_changes.notify_one();
        }
    }
}

impl DirectDelivery {
    /// `None` for a client that is behind, or is owed something that takes time to make.
    fn take_from(client: &mut Client) -> Option<Self> {
        let is_quick = client.subscription.contours_at_mm.is_none() && client.outbox.has_only_packets();
        let socket = client.socket.clone().filter(|_| is_quick)?.try_lock_owned().ok()?;
        socket.is_flushed().then(|| {
            client.is_owed = false;
            Self { socket, packets: client.outbox.take_packets(), signals: client.signals.clone() }
        })
    }
}
