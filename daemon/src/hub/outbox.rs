//! What one client is owed. A slow client skips to the newest state, and server/session.rs drops one whose outbox
//! overflows.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;
use std::sync::Arc;

use tabletide_protocol::{HeightMap, Message, Phase, Touches};
use tabletide_sensing::TileSet;

use super::packet::Packet;
use super::transfer::Transfer;

/// A client that is owed this many touch events, even with its old moves dropped, is closed.
const MAX_OWED_EVENTS: usize = 4096;
/// A client that has more touch messages waiting than this is slow, and its old moves are dropped.
const MAX_TOUCH_MESSAGES: usize = 16;
/// Heights with more tiles than this are sent as a [`Transfer`], so that a stalled client holds little memory.
const MAX_SHARED_TILES: usize = 256;
/// A client that asks faster than it reads gets no more refusals than this at a time.
const MAX_NOTICES: usize = 32;

#[derive(Default)]
pub(super) enum OwedHeights {
    #[default]
    Nothing,
    /// The client keeps up, and shares the message with all others that do.
    Latest(Arc<Packet>),
    /// The client has missed a message. It gets these tiles, as they are when it is ready for them.
    Tiles(TileSet),
}

#[derive(Default)]
pub(super) struct Outbox {
    pub heights: OwedHeights,
    /// The height map that is being sent to the client, unless it shares a message with others.
    pub transfer: Option<Transfer>,
    pub has_stale_contours: bool,
    pub has_overflowed: bool,
    notices: Vec<Arc<Packet>>,
    kinds: Vec<Arc<Packet>>,
    shapes: Vec<Arc<Packet>>,
    touches: Vec<Arc<Packet>>,
}

impl Outbox {
    /// `map` is the height map with the message already applied.
    pub fn put(&mut self, packet: &Arc<Packet>, map: Option<&HeightMap>) {
        match &packet.message {
            Message::Heights(_) => self.put_heights(packet, map),
            Message::Shapes(new) => {
                self.shapes.retain(|old| !matches!(&old.message, Message::Shapes(old) if old.sensor == new.sensor));
                self.shapes.push(packet.clone());
            }
            Message::Kinds(new) => {
                self.kinds.retain(|old| !matches!(&old.message, Message::Kinds(old) if old.sensor == new.sensor));
                self.kinds.push(packet.clone());
            }
            Message::Touches(_) => self.put_touches(packet),
            Message::Refused(_) => {
                if self.notices.len() < MAX_NOTICES {
                    self.notices.push(packet.clone());
                }
            }
            notice => {
                if matches!(notice, Message::Table(_)) {
                    self.heights = OwedHeights::Nothing;
                    self.transfer = None;
                }
                self.notices.retain(|old| discriminant(&old.message) != discriminant(notice));
                self.notices.push(packet.clone());
            }
        }
    }

    /// Whether [`Self::take_packets`] would leave no heights behind, and no reason to close the client.
    pub fn has_only_packets(&self) -> bool {
        !self.has_overflowed && !matches!(self.heights, OwedHeights::Tiles(_))
    }

    /// Takes everything except the tiles of missed heights, oldest first.
    pub fn take_packets(&mut self) -> Vec<Arc<Packet>> {
        let mut packets = Vec::new();
        if let OwedHeights::Latest(packet) = &self.heights {
            packets.push(packet.clone());
            self.heights = OwedHeights::Nothing;
        }
        for owed in [&mut self.notices, &mut self.kinds, &mut self.shapes, &mut self.touches] {
            packets.append(owed);
        }
        packets.sort_by_key(|packet| packet.time_us());
        packets
    }

    fn put_heights(&mut self, packet: &Arc<Packet>, map: Option<&HeightMap>) {
        let Some(map) = map else { return };
        let add = |mut owed: TileSet, packet: &Packet| {
            if let Message::Heights(heights) = &packet.message {
                for tile in &heights.tiles {
                    owed.insert(tile);
                }
            }
            owed
        };
        let empty = || TileSet::empty([map.columns(), map.rows()]);
        self.heights = match std::mem::take(&mut self.heights) {
            OwedHeights::Nothing if is_shared_heights(&packet.message) => OwedHeights::Latest(packet.clone()),
            OwedHeights::Nothing => OwedHeights::Tiles(add(empty(), packet)),
            OwedHeights::Latest(missed) => OwedHeights::Tiles(add(add(empty(), &missed), packet)),
            OwedHeights::Tiles(owed) => OwedHeights::Tiles(add(owed, packet)),
        };
    }

    fn put_touches(&mut self, packet: &Arc<Packet>) {
        if self.has_overflowed {
            return;
        }
        self.touches.push(packet.clone());
        if self.touches.len() > MAX_TOUCH_MESSAGES || self.owed_events() >= MAX_OWED_EVENTS {
            self.touches = without_old_moves(self.owed_touches());
            self.has_overflowed = self.owed_events() >= MAX_OWED_EVENTS;
        }
    }

    fn owed_touches(&self) -> impl DoubleEndedIterator<Item = &Touches> {
        self.touches
            .iter()
            .filter_map(|packet| if let Message::Touches(touches) = &packet.message { Some(touches) } else { None })
    }

    fn owed_events(&self) -> usize {
        self.owed_touches().map(|touches| touches.events.len()).sum()
    }
}

pub(super) fn is_shared_heights(message: &Message) -> bool {
    matches!(message, Message::Heights(heights) if heights.tiles.len() <= MAX_SHARED_TILES)
}

/// One message for each sensor, without the moves that a later event of the same touch has overtaken.
fn without_old_moves<'a>(messages: impl DoubleEndedIterator<Item = &'a Touches>) -> Vec<Arc<Packet>> {
    let mut merged = BTreeMap::new();
    let mut has_later = HashSet::new();
    for message in messages.rev() {
        let newest = || Touches { sensor: message.sensor.clone(), events: Vec::new(), ..*message };
        let needed =
            message.events.iter().rev().filter(|event| has_later.insert(event.id) || event.phase != Phase::Move);
        merged.entry(&message.sensor).or_insert_with(newest).events.extend(needed);
    }
    let finish = |mut touches: Touches| {
        touches.events.reverse();
        Packet::new(Message::Touches(touches))
    };
    merged.into_values().map(finish).collect()
}
