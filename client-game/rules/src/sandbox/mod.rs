//! The sandbox: rain that runs down the real sand, lessons, landscapes to copy, and marbles that bounce off real hands.

mod drainage;
mod event;
mod habitat;
mod land;
mod landscape;
mod lesson;
mod life;
mod marble;
mod nature;
mod relief;
mod river;
mod sea_buttons;
mod section;
mod snow;
mod spawner;
mod tuning;
mod volcano;
mod water;
mod weather;

use std::collections::VecDeque;

use fastrand::Rng;
use rapier2d::prelude::Vector;
use tabletide_protocol::State;

use crate::arena::Arena;
pub use drainage::{Drainage, MAX_BASINS};
pub use event::Event;
pub use habitat::Species;
pub use land::{Land, PHYSICS};
pub use landscape::{Goal, Landscape};
pub use lesson::{Lesson, RiverSetup, SnowSetup, VolcanoSetup};
pub use life::{Life, Organism};
pub use marble::Marble;
pub use nature::Nature;
pub use relief::relief;
pub use river::{House, River};
pub use sea_buttons::{SeaButton, SeaButtons};
pub use section::Section;
pub use snow::Snow;
use spawner::MarbleSpawner;
use tabletide_kit_core::{Board, Game, Input, STEP_S};
pub use tuning::Tuning;
pub use volcano::{LavaCell, Volcano};
pub use water::{Physics, Water};
pub use weather::Cloud;

/// What a teacher has set lasts this long after their last command, in case they forget the table.
const SUPERVISED_S: f32 = 2.0 * 3600.0;

pub struct Sandbox {
    pub tuning: Tuning,
    pub land: Land,
    pub nature: Nature,
    pub section: Option<Section>,
    pub sea_buttons: SeaButtons,
    /// Whether a touch drops marbles.
    pub has_marbles: bool,
    /// Nothing moves, and the picture does not follow the sand.
    pub is_frozen: bool,
    pub is_locked: bool,
    /// Whether the teacher has just used the remote.
    pub has_remote_input: bool,
    lesson: Option<Lesson>,
    /// Counted in steps, because seconds would stop adding up in an `f32`.
    supervised_steps: u32,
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

    pub fn lesson(&self) -> Option<&Lesson> {
        self.lesson.as_ref()
    }

    /// Begins a lesson on dry land with no marbles, or goes back to free play.
    pub fn set_lesson(&mut self, lesson: Option<Lesson>) {
        self.has_marbles = lesson.as_ref().is_none_or(|lesson| lesson.has_marbles);
        self.is_frozen = false;
        self.land.contour_mm = lesson.as_ref().and_then(|lesson| lesson.contour_mm).unwrap_or(self.tuning.contour_mm);
        self.land.sea_rise_mm = 0.0;
        self.land.drain();
        self.land.copy(None);
        self.nature = Nature::default();
        self.sea_buttons = SeaButtons::default();
        self.land.stop_bots();
        self.spawner.stop_bots();
        self.lesson = lesson;
    }

    pub fn note_teacher(&mut self) {
        self.supervised_steps = (SUPERVISED_S / STEP_S) as u32;
    }

    pub fn is_supervised(&self) -> bool {
        self.supervised_steps > 0
    }

    fn roll_marbles(&mut self, table: &State, input: &Input, size_mm: [f32; 2], events: &mut Vec<Event>) {
        self.arena.follow(size_mm, table);
        let is_wanted = self.has_marbles && self.section.is_none();
        let launches = self.spawner.spawn(table, &input.touches, self.arena.size_mm(), &mut self.random);
        for (position, velocity) in launches.into_iter().filter(|_| is_wanted) {
            self.drop_marble(position, velocity, events);
        }
        for marble in &mut self.marbles {
            marble.roll(&mut self.arena, table.heights(), &self.tuning);
        }
        self.arena.world.step();

        let excess = self.marbles.len().saturating_sub(if is_wanted { self.tuning.most_marbles as usize } else { 0 });
        for (index, marble) in self.marbles.iter_mut().enumerate() {
            let bounce = marble.settle(&self.arena, index < excess, &self.tuning);
            self.bounces += u64::from(bounce.is_some());
            events.extend(bounce);
        }
        self.marbles.retain(|marble| marble.keep_unless_faded(&mut self.arena));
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
        Self {
            tuning,
            land,
            nature: Nature::default(),
            section: None,
            sea_buttons: SeaButtons::default(),
            has_marbles: true,
            is_frozen: false,
            is_locked: false,
            has_remote_input: false,
            lesson: None,
            supervised_steps: 0,
            arena: Arena::new(),
            marbles: VecDeque::new(),
            spawner,
            random,
            dropped: 0,
            bounces: 0,
        }
    }

    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Event>) {
        let Some(size_mm) = table.table().map(|table| table.size_mm) else { return };
        if self.supervised_steps == 1 {
            self.is_frozen = false;
            self.is_locked = false;
        }
        self.supervised_steps = self.supervised_steps.saturating_sub(1);
        if let Some(section) = &mut self.section {
            section.follow(&input.touches, size_mm.into());
        }
        let is_adjustable = self.lesson.as_ref().is_some_and(|lesson| lesson.has_sea_buttons) && !self.is_locked;
        if is_adjustable {
            let rise_mm = self.sea_buttons.step(&Board::on(size_mm), table, &input.touches);
            self.land.set_sea_rise(self.land.sea_rise_mm + if self.is_frozen { 0.0 } else { rise_mm });
        } else {
            self.sea_buttons = SeaButtons::default();
        }
        if self.is_frozen {
            // It must still learn of the fingers that lift.
            self.spawner.spawn(table, &input.touches, self.arena.size_mm(), &mut self.random);
            return;
        }
        self.land.step(table, self.lesson.is_some());
        self.nature.step(&mut self.land, table, self.lesson.as_ref(), self.tuning.life);
        self.roll_marbles(table, input, size_mm, events);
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
        let lesson = self.lesson.as_ref().map(|lesson| format!(", in the lesson {:?}", lesson.title));
        format!("{marbles}, {litres:.1} litres of water{}{}", score.unwrap_or_default(), lesson.unwrap_or_default())
    }
}
