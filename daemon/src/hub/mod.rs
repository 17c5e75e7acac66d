//! Holds the table's current state, and gives each client what it has not yet seen.
//!
//! A slow client gets the newest state instead of a backlog; see outbox.rs. server/session.rs drops one that is too slow.

mod contours;
mod dispatch;
mod outbox;
mod packet;
mod socket;
mod state;
mod subscriber;
mod subscription;
#[cfg(test)]
mod tests;
mod transfer;

use std::sync::Arc;
use std::time::Duration;

use tabletide_engine::Update;
use tabletide_protocol::{Format, Message, Source, State, Status, Table};
use tokio::sync::watch;

use crate::lock::lock;
use crate::overview::ClientView;
use dispatch::Dispatch;
use outbox::is_shared_heights;
pub(crate) use packet::{Packet, frame};
pub(crate) use socket::ClientSocket;
pub(crate) use state::Peer;
use state::{Client, Shared};
pub(crate) use subscriber::Subscriber;
pub(crate) use subscription::Subscription;

pub(crate) const MAX_CLIENTS: usize = 256;

pub(crate) struct Hub {
    pub started_unix_us: u64,
    shared: Arc<Shared>,
    /// Once the hub is closed, how long clients have to leave.
    close_timeout: watch::Sender<Option<Duration>>,
}

/// How many clients have been sent everything, and how many have not.
pub(crate) struct ClientProgress {
    pub served: usize,
    pub owed: usize,
}

impl Hub {
    pub fn new(table: Table, sources: Vec<Source>, started_unix_us: u64) -> Self {
        let hub = Self { started_unix_us, shared: Arc::default(), close_timeout: watch::Sender::new(None) };
        hub.publish(vec![Message::Table(table), Message::Status(Status { sources })]);
        hub
    }

    /// Publishes the messages of one input, which clients get together.
    pub fn publish(&self, messages: Vec<Message>) {
        self.publish_updates(vec![Update::Messages(messages)], || {});
    }

    /// `record` is called under the hub's lock, so a recording has the sensors' inputs in the order that clients saw.
    pub fn publish_updates(&self, updates: Vec<Update>, record: impl FnOnce()) {
        let updates: Vec<_> = updates.into_iter().map(|update| update.map(|message| self.pack(message))).collect();
        let mut state = lock(&self.shared.state);
        record();
        for update in updates {
            match update {
                Update::Messages(packets) => state.publish(&packets),
                Update::Status(sensor, status) => state.publish_status(sensor, status),
            }
        }
        // Only a client's task tells an observer that it has been served.
        let dispatch = Dispatch::plan(&mut state, self.shared.observer.get().is_none());
        drop(state);
        dispatch.carry_out();
    }

    /// Heights are large, so they are encoded now, on the camera's worker, where no touch waits behind them.
    fn pack(&self, message: Message) -> Arc<Packet> {
        let packet = Packet::new(message);
        if is_shared_heights(&packet.message) {
            for format in self.formats_of_heights() {
                packet.frames(format);
            }
        }
        packet
    }

    fn formats_of_heights(&self) -> Vec<Format> {
        let state = lock(&self.shared.state);
        let subscriptions = state.clients.values().map(|client| client.subscription);
        subscriptions.filter(|each| each.heights).map(|each| each.format).collect()
    }

    /// `observer` is called whenever a client has been served, or has left.
    pub fn observe(&self, observer: impl Fn() + Send + Sync + 'static) {
        self.shared.observer.get_or_init(|| Box::new(observer));
    }

    /// This is kept up to date only while there is an observer.
    pub fn client_progress(&self) -> ClientProgress {
        let state = lock(&self.shared.state);
        let owed = state.external_clients().filter(|client| client.is_owed || client.is_being_served).count();
        ClientProgress { served: state.external_clients().count() - owed, owed }
    }

    /// The hub is locked while `read` runs.
    pub fn with_state<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        read(&lock(&self.shared.state).current)
    }

    /// The contours of the current height map. This is slow, unless another client has asked for the same level.
    pub fn contours(&self, level_mm: f32) -> Option<Arc<Packet>> {
        let trace = lock(&self.shared.state).contour_trace(level_mm)?;
        Some(trace.trace())
    }

    pub fn clients(&self) -> Vec<ClientView> {
        let view = |client: &Client| {
            let peer = client.peer.as_ref()?;
            Some(ClientView {
                address: peer.address.to_string(),
                name: peer.name.clone(),
                streams: client.subscription.names(),
                connected_s: peer.since.elapsed().as_secs(),
            })
        };
        lock(&self.shared.state).clients.values().filter_map(view).collect()
    }

    pub fn has_client(&self, is_it: impl Fn(&Subscription) -> bool) -> bool {
        lock(&self.shared.state).external_clients().any(|client| is_it(&client.subscription))
    }

    /// Returns `None` if there are too many clients already.
    pub fn subscribe(&self, subscription: Subscription, peer: Peer) -> Option<Subscriber> {
        let mut state = lock(&self.shared.state);
        if state.external_clients().count() >= MAX_CLIENTS {
            return None;
        }
        let id = state.add_client(subscription, Some(peer), self.started_unix_us);
        Some(Subscriber::new(self.shared.clone(), &state, id))
    }

    /// Subscribes a part of the daemon itself.
    pub fn subscribe_internally(&self, subscription: Subscription) -> Subscriber {
        let mut state = lock(&self.shared.state);
        let id = state.add_client(subscription, None, self.started_unix_us);
        Subscriber::new(self.shared.clone(), &state, id)
    }

    /// Tells the server and every client's task to end. Only the first call's timeout counts.
    pub fn close(&self, timeout: Duration) {
        self.close_timeout.send_modify(|time| *time = time.or(Some(timeout)));
    }

    /// Waits until the hub is closed, and returns how long clients have to leave.
    pub async fn closed(&self) -> Duration {
        // The sender is in `self`, so it cannot be dropped meanwhile.
        self.close_timeout.subscribe().wait_for(Option::is_some).await.ok().and_then(|time| *time).unwrap_or_default()
    }
}
