//! The sandbox: rain that runs down the real sand, landscapes to copy, and marbles that bounce off real hands.

mod event;
mod land;
mod landscape;
mod marble;
mod relief;
mod spawner;
mod tuning;
mod water;
mod weather;

use std::collections::VecDeque;

use fastrand::Rng;
use rapier2d::prelude::Vector;
use tabletide_protocol::State;

use crate::arena::Arena;
pub use event::Event;
pub use land::{Land, PHYSICS};
pub use landscape::{Goal, Landscape};
pub use marble::Marble;
pub use relief::relief;
use spawner::MarbleSpawner;
use tabletide_kit_core::{Game, Input};
pub use tuning::Tuning;
pub use water::{Physics, Water};
pub use weather::Cloud;

pub struct Sandbox {
    pub tuning: Tuning,
    pub land: Land,
    arena: Arena,
    /// The oldest marble comes first.
    marbles: VecDeque<Marble>,
    spawner: MarbleSpawner,
    random: Rng,
    dropped: u64,
    bounces: u64,
}

impl Sandbox {
    pub fn marbles(&self) -> impl Iterator<Item = &Marble> {
        self.marbles.iter()
    }

    fn drop_marble(&mut self, position: Vector, velocity: Vector, events: &mut Vec<Event>) {
        // The limit is doubled to leave room for marbles that are fading.
        if self.marbles.len() < 2 * self.tuning.most_marbles as usize {
            self.dropped += 1;
            let marble =
                Marble::new(&mut self.arena, self.dropped, position, velocity, self.tuning.bounce, &mut self.random);
            events.push(Event::Dropped { marble: marble.id, position: marble.position });
            self.marbles.push_back(marble);
        }
    }
}

impl Game for Sandbox {
    type Event = Event;
    type Tuning = Tuning;

    const PRACTICE_S: f32 = 60.0;

    fn new(seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        let spawner = MarbleSpawner::new(has_bots);
        let random = Rng::with_seed(seed);
        let land = Land::new(seed, has_bots, tuning);
        Self { tuning, land, arena: Arena::new(), marbles: VecDeque::new(), spawner, random, dropped: 0, bounces: 0 }
    }

    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Event>) {
        let Some(size_mm) = table.table().map(|table| table.size_mm) else { return };
        self.land.step(table);
        self.arena.follow(size_mm, table);
        for (position, velocity) in self.spawner.spawn(table, &input.touches, self.arena.size_mm(), &mut self.random) {
            self.drop_marble(position, velocity, events);
        }
        for marble in &mut self.marbles {
            marble.roll(&mut self.arena, table.heights(), &self.tuning);
        }
        self.arena.world.step();

        let excess = self.marbles.len().saturating_sub(self.tuning.most_marbles as usize);
        for (index, marble) in self.marbles.iter_mut().enumerate() {
            let bounce = marble.settle(&self.arena, index < excess, &self.tuning);
            self.bounces += u64::from(bounce.is_some());
            events.extend(bounce);
        }
        self.marbles.retain(|marble| marble.keep_unless_faded(&mut self.arena));
    }

    fn is_over(&self) -> bool {
        false
    }

    fn status_line(&self) -> String {
        let in_play = self.marbles.len();
        let litres = self.land.litres;
        let marbles =
            format!("{} marbles dropped, {in_play} in play, {} bounces off hands", self.dropped, self.bounces);
        let score =
            self.land.goal.as_ref().map(|goal| format!(", {:.0}% like {:?}", goal.score.floor(), goal.landscape.name));
        format!("{marbles}, {litres:.1} litres of water{}", score.unwrap_or_default())
    }
}
