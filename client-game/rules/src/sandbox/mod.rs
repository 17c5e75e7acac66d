//! The sandbox: marbles that roll down the real sand, bounce off real hands, and are dropped by a touch.

mod marble;
mod spouts;

use std::collections::VecDeque;

use fastrand::Rng;
use rapier2d::prelude::Vector;
use tabletide_protocol::{Point, State, Touch};

use crate::Game;
use crate::arena::Arena;
pub use marble::Marble;
use spouts::Spouts;

/// Beyond this many, the oldest fade away.
const MOST_MARBLES: usize = 160;
/// Beyond this many, with those that are fading, no more are dropped.
const MARBLE_LIMIT: usize = 2 * MOST_MARBLES;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    Dropped {
        marble: u64,
        position: Point,
    },
    /// Off a hand or an object, with the marble's velocity before and after.
    Bounced {
        marble: u64,
        shape: u64,
        position: Point,
        before: [f32; 2],
        after: [f32; 2],
    },
}

impl std::fmt::Display for Event {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Dropped { marble, position } => write!(out, "marble {marble} dropped at {position:.0?}"),
            Self::Bounced { marble, shape, position, before, after } => {
                write!(
                    out,
                    "marble {marble} bounced off shape {shape} at {position:.0?} from {before:.0?} to {after:.0?}"
                )
            }
        }
    }
}

pub struct Sandbox {
    arena: Arena,
    /// Oldest first.
    marbles: VecDeque<Marble>,
    spouts: Spouts,
    random: Rng,
    dropped: u64,
    bounces: u64,
}

impl Sandbox {
    pub fn marbles(&self) -> impl Iterator<Item = &Marble> {
        self.marbles.iter()
    }

    fn drop_marble(&mut self, position: Vector, velocity: Vector, events: &mut Vec<Event>) {
        if self.marbles.len() < MARBLE_LIMIT {
            self.dropped += 1;
            let marble = Marble::new(&mut self.arena, self.dropped, position, velocity, &mut self.random);
            events.push(Event::Dropped { marble: marble.id, position: marble.position });
            self.marbles.push_back(marble);
        }
    }
}

impl Game for Sandbox {
    type Event = Event;

    fn new(seed: u64, has_bots: bool) -> Self {
        let (spouts, random) = (Spouts::new(has_bots), Rng::with_seed(seed));
        Self { arena: Arena::new(), marbles: VecDeque::new(), spouts, random, dropped: 0, bounces: 0 }
    }

    fn step(&mut self, table: &State, touches: &[Touch], events: &mut Vec<Event>) {
        let Some(size_mm) = table.table().map(|table| table.size_mm) else { return };
        self.arena.follow(size_mm, table);
        for (position, velocity) in self.spouts.pour(table, touches, self.arena.size_mm(), &mut self.random) {
            self.drop_marble(position, velocity, events);
        }
        for marble in &mut self.marbles {
            marble.roll(&mut self.arena, table.heights());
        }
        self.arena.world.step();

        let excess = self.marbles.len().saturating_sub(MOST_MARBLES);
        for (index, marble) in self.marbles.iter_mut().enumerate() {
            let bounce = marble.settle(&self.arena, index < excess);
            self.bounces += u64::from(bounce.is_some());
            events.extend(bounce);
        }
        self.marbles.retain(|marble| marble.stays(&mut self.arena));
    }

    fn figures(&self) -> String {
        format!("{} marbles dropped, {} in play, {} bounces off hands", self.dropped, self.marbles.len(), self.bounces)
    }
}
