//! A client's end of the hub.

use std::sync::Arc;

use tabletide_protocol::{Heights, Message, Refused, Tile};

use super::outbox::OwedHeights;
use super::packet::Packet;
use super::socket::SharedSocket;
use super::state::{HubState, Shared, Signals};
use super::subscription::Subscription;
use super::transfer::Transfer;
use crate::lock::lock;

/// Everything that a client is owed at one moment.
pub(crate) struct Delivery {
    /// Oldest first.
    pub packets: Vec<Arc<Packet>>,
    /// The header of a height map whose tiles come from [`Subscriber::next_tiles`].
    pub transfer: Option<Heights>,
    /// The level at which the client's contours must be traced again, if they must.
    pub contours_at_mm: Option<f32>,
}

impl Delivery {
    /// The packets that go before the transfer, and those after it. Without one, all go after.
    pub fn around_transfer(&self) -> (&[Arc<Packet>], &[Arc<Packet>]) {
        let transfer_us = self.transfer.as_ref().map(|heights| heights.time_us);
        self.packets.split_at(self.packets.partition_point(|packet| packet.time_us() < transfer_us))
    }
}

/// One client's subscription to the hub. Dropping it removes the client.
pub(crate) struct Subscriber {
    shared: Arc<Shared>,
    id: u64,
    pub subscription: Subscription,
    signals: Arc<Signals>,
}

impl Subscriber {
    /// `state` is that of `shared`, and has a client with this id.
    pub(super) fn new(shared: Arc<Shared>, state: &HubState, id: u64) -> Self {
        let client = &state.clients[&id];
        Self { shared, id, subscription: client.subscription, signals: client.signals.clone() }
    }

    /// Lets the hub write to the client by itself, while the client keeps up.
    pub fn share_socket(&self, socket: SharedSocket) {
        lock(&self.shared.state).clients.entry(self.id).and_modify(|client| client.socket = Some(socket));
    }

    /// Returns when there may be something to take.
    pub async fn changed(&self) {
        self.signals.has_changes.notified().await;
    }

    /// Returns when the client is owed more touch events than are kept.
    pub async fn overflowed(&self) {
        self.signals.has_overflowed.notified().await;
    }

    pub fn take(&self) -> Delivery {
        let state = &mut *lock(&self.shared.state);
        let client = state.clients.get_mut(&self.id).expect("a client stays until its subscriber is dropped");
        client.is_owed = false;
        client.is_being_served = true;
        let outbox = &mut client.outbox;
        let (frame, time_us) = state.sand_as_of;
        let packets = outbox.take_packets();
        let mut transfer = None;
        if let OwedHeights::Tiles(owed) = std::mem::take(&mut outbox.heights) {
            outbox.transfer = Some(Transfer::new(owed));
            transfer = Some(Heights { frame, time_us, more: false, tiles: Vec::new() });
        }
        let contours_at_mm =
            self.subscription.contours_at_mm.filter(|_| std::mem::take(&mut outbox.has_stale_contours));
        Delivery { packets, transfer, contours_at_mm }
    }

    /// Takes all that the client is owed, except contours. This is for a client within the daemon.
    pub fn take_messages(&self) -> Vec<Message> {
        let delivery = self.take();
        let (earlier, later) = delivery.around_transfer();
        let copy = |packet: &Arc<Packet>| packet.message.clone();
        let heights =
            delivery.transfer.as_ref().map(|heights| Heights { tiles: self.next_tiles(usize::MAX), ..*heights });
        earlier.iter().map(copy).chain(heights.map(Message::Heights)).chain(later.iter().map(copy)).collect()
    }

    /// The next tiles of the delivery's transfer. There are fewer than `count` only at its end, or if the table has
    /// changed.
    pub fn next_tiles(&self, count: usize) -> Vec<Tile> {
        let HubState { clients, current, .. } = &mut *lock(&self.shared.state);
        let transfer = &mut clients.get_mut(&self.id).expect("a client stays until it is dropped").outbox.transfer;
        let tiles = transfer.as_mut().zip(current.heights()).map_or(Vec::new(), |(each, map)| each.take(count, map));
        transfer.take_if(|_| tiles.len() < count);
        tiles
    }

    /// Says that what was taken last has been sent.
    pub fn confirm(&self) {
        if let Some(observer) = self.shared.observer.get() {
            lock(&self.shared.state).clients.entry(self.id).and_modify(|client| client.is_being_served = false);
            observer();
        }
    }

    pub fn refuse(&self, reason: String) {
        if let Some(client) = lock(&self.shared.state).clients.get_mut(&self.id) {
            client.outbox.put(&Packet::new(Message::Refused(Refused { reason })), None);
            self.signals.has_changes.notify_one();
        }
    }
}

impl Drop for Subscriber {
    fn drop(&mut self) {
        lock(&self.shared.state).clients.remove(&self.id);
        if let Some(observer) = self.shared.observer.get() {
            observer();
        }
    }
}
