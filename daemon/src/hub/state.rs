//! The table's current state, and each client's outbox. One lock guards all of it.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use tabletide_protocol::{Contours, Hello, Message, PROTOCOL, Phase, Sense, Source, State, Status};
use tabletide_sensing::TileSet;
use tokio::sync::Notify;

use super::contours::ContourTrace;
use super::outbox::{Outbox, OwedHeights};
use super::packet::Packet;
use super::socket::SharedSocket;
use super::subscription::Subscription;
use super::transfer::Transfer;

/// With this limit, `status` always fits in one message.
const MAX_STATUS_CHARS: usize = 300;

/// What the hub and its subscribers share.
#[derive(Default)]
pub(super) struct Shared {
    pub state: Mutex<HubState>,
    /// It is called whenever a client has been served, or has left.
    pub observer: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

#[derive(Default)]
pub(super) struct HubState {
    /// What a client that has got every message knows.
    pub current: State,
    /// The frame and the time for which the height map is true.
    pub sand_as_of: (u64, u64),
    pub clients: BTreeMap<u64, Client>,
    next_client_id: u64,
    latest_kinds: BTreeMap<String, Arc<Packet>>,
    latest_shapes: BTreeMap<String, Arc<Packet>>,
    /// The contours that clients have asked for since the heights last changed.
    contour_traces: Vec<Arc<ContourTrace>>,
}

pub(super) struct Client {
    pub subscription: Subscription,
    pub outbox: Outbox,
    pub signals: Arc<Signals>,
    /// `None` until its WebSocket is open.
    pub socket: Option<SharedSocket>,
    /// `None` for a part of the daemon itself, which does not count as a client.
    pub peer: Option<Peer>,
    /// Whether its outbox holds anything.
    pub is_owed: bool,
    /// Whether it has taken a delivery that it has not confirmed yet.
    pub is_being_served: bool,
}

/// The other end of a client's connection.
pub(crate) struct Peer {
    pub address: SocketAddr,
    /// What the client calls itself.
    pub name: String,
    pub since: Instant,
}

/// Wakes the task that serves a client.
#[derive(Default)]
pub(super) struct Signals {
    pub has_changes: Notify,
    pub has_overflowed: Notify,
}

impl HubState {
    /// Adds a client, with `hello` and the current state in its outbox. Returns its id.
    pub fn add_client(&mut self, subscription: Subscription, peer: Option<Peer>, started_unix_us: u64) -> u64 {
        let table = self.current.table().expect("the hub begins with a table").clone();
        let hello = Hello {
            protocol: PROTOCOL,
            version: env!("CARGO_PKG_VERSION").into(),
            started_unix_us,
            streams: subscription.names(),
            table: table.clone(),
        };
        let status = Status { sources: self.current.sources().to_vec() };
        let mut messages = vec![Message::Hello(hello), Message::Table(table), Message::Status(status)];
        messages.extend(self.current.guide().cloned().map(Message::Guide));
        messages.extend(self.current.pattern().cloned().map(Message::Pattern));
        messages.extend(self.current.touches_as(Phase::Down));

        let mut outbox = Outbox::default();
        let latest = self.latest_kinds.values().chain(self.latest_shapes.values());
        let packets = messages.into_iter().map(Packet::new).chain(latest.cloned());
        for packet in packets.filter(|packet| subscription.includes(&packet.message)) {
            outbox.put(&packet, None);
        }
        outbox.has_stale_contours = true;
        if let Some(map) = self.current.heights().filter(|_| subscription.heights) {
            outbox.heights = OwedHeights::Tiles(TileSet::full([map.columns(), map.rows()]));
        }

        let signals = Arc::new(Signals::default());
        signals.has_changes.notify_one();
        let id = self.next_client_id;
        self.next_client_id += 1;
        self.clients.insert(
            id,
            Client { subscription, outbox, signals, socket: None, peer, is_owed: true, is_being_served: false },
        );
        id
    }

    pub fn external_clients(&self) -> impl Iterator<Item = &Client> {
        self.clients.values().filter(|client| client.peer.is_some())
    }

    pub fn publish_status(&mut self, sensor: usize, status: Source) {
        let mut sources = self.current.sources().to_vec();
        sources[sensor] = Source { text: status.text.chars().take(MAX_STATUS_CHARS).collect(), ..status };
        self.publish(&[Packet::new(Message::Status(Status { sources }))]);
    }

    pub fn publish(&mut self, packets: &[Arc<Packet>]) {
        for packet in packets {
            self.apply(packet);
            let changes_sand = matches!(packet.message, Message::Heights(_));
            for Client { subscription, outbox, signals, is_owed, .. } in self.clients.values_mut() {
                let changes_contours = changes_sand && subscription.contours_at_mm.is_some();
                outbox.has_stale_contours |= changes_contours;
                if subscription.includes(&packet.message) {
                    outbox.put(packet, self.current.heights());
                } else if !changes_contours {
                    continue;
                }
                *is_owed = true;
                if outbox.has_overflowed {
                    signals.has_overflowed.notify_one();
                }
            }
        }
    }

    fn apply(&mut self, packet: &Arc<Packet>) {
        if let Message::Heights(heights) = &packet.message
            && let Some(map) = self.current.heights()
        {
            let transfers = self.clients.values_mut().filter_map(|client| client.outbox.transfer.as_mut());
            Transfer::keep_for_all(transfers, map, &heights.tiles);
        }
        self.current.apply(&packet.message);
        match &packet.message {
            Message::Heights(heights) => {
                self.sand_as_of = (heights.frame, heights.time_us);
                self.contour_traces.clear();
            }
            Message::Shapes(shapes) => {
                let named = self.current.sources().iter().find(|source| source.name == shapes.sensor);
                // Several cameras send under the name of their kind.
                if named.map_or(shapes.sensor == "depth", |source| source.senses == Sense::Depth) {
                    self.sand_as_of = (shapes.frame, shapes.time_us);
                }
                self.latest_shapes.insert(shapes.sensor.clone(), packet.clone());
            }
            Message::Kinds(kinds) => drop(self.latest_kinds.insert(kinds.sensor.clone(), packet.clone())),
            _ => {}
        }
    }

    pub fn contour_trace(&mut self, level_mm: f32) -> Option<Arc<ContourTrace>> {
        let (frame, time_us) = self.sand_as_of;
        self.contour_traces.retain(|trace| trace.heading.frame == frame);
        if let Some(shared) = self.contour_traces.iter().find(|trace| trace.heading.level_mm == level_mm) {
            return Some(shared.clone());
        }
        let map = self
            .contour_traces
            .first()
            .map(|other| other.map.clone())
            .or_else(|| self.current.heights().cloned().map(Arc::new))?;
        let heading = Contours { frame, time_us, more: false, level_mm, polygons: Vec::new() };
        self.contour_traces.push(Arc::new(ContourTrace { map, heading, packet: OnceLock::new() }));
        self.contour_traces.last().cloned()
    }
}
