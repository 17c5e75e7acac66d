//! Tanks: two players shape the sand, fight on it, and dig in it for mines. All of it is in board space.

mod battle;
mod bot;
mod controls;
mod event;
mod mines;
mod phase;
mod player;
mod power_up;
mod power_up_kind;
mod shell;
mod state;
mod sweep;
mod tank;
mod terrain;
mod tuning;
mod walls;

use tabletide_kit_core::{Board, Game, Input, STEP_S};
use tabletide_protocol::{ShapeKind, State};

use crate::side::{BOTS_CELEBRATE_S, END_GUARD_S};
use crate::{PlayedBy, Side};
pub use controls::Controls;
pub use event::Event;
pub use mines::{Mine, MineState};
pub use phase::Phase;
pub use player::Player;
pub use power_up::{PowerUp, travel_cost};
pub use power_up_kind::PowerUpKind;
pub use shell::{Impact, Shell};
pub use state::Tanks;
pub use tank::{Stance, Tank};
pub use terrain::{Terrain, Tree};
pub use tuning::Tuning;
pub use walls::Walls;

pub const DROP_HEIGHT: f32 = 320.0;
pub const WARNING_S: f32 = 6.0;
const DROP_S: f32 = 1.8;
/// After a sweep, the game waits at least this long for hands to leave.
const MIN_CLEARING_S: f32 = 2.0;
/// It waits this long if a hand is still in view.
const MAX_CLEARING_S: f32 = 6.0;
/// How high tanks hop onto the new ground.
const HOP_HEIGHT: f32 = 70.0;
const BOT_READY_S: f32 = 3.0;
/// The sand is read about as often as a camera sends a frame.
const READ_EVERY: u64 = 4;

impl Game for Tanks {
    type Event = Event;
    type Tuning = Tuning;

    const PRACTICE_S: f32 = 1800.0;

    fn new(seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        Self::on(Board::default(), seed, has_bots, tuning)
    }

    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Event>) {
        let Some(board) = table.table().map(|table| Board::on(table.size_mm)) else { return };
        if board != self.board {
            *self = Self::on(board, self.random.u64(..), self.has_bots, self.tuning);
        }
        self.update_played_by(input);
        if self.steps.is_multiple_of(READ_EVERY) {
            self.terrain.walls.read(table, &board);
            if self.follows_sand() {
                self.terrain.read(table, &board, READ_EVERY as f32 * STEP_S);
            }
        }
        self.steps += 1;
        self.phase_s += STEP_S;
        for mine in &mut self.mines {
            mine.state_s += STEP_S;
        }
        if let Some(next) = self.play(table, events) {
            self.begin(next, events);
        }
        self.fly_shells(self.phase == Phase::Battle, events);
        self.terrain.grow();
        for tank in &mut self.tanks {
            if tank.ride(&self.terrain.ground) {
                events.push(Event::Landed { position: tank.stance.position });
            }
        }
    }

    fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(_))
    }

    fn awaits_start(&self) -> bool {
        self.phase == Phase::Shaping || self.is_over()
    }

    fn status_line(&self) -> String {
        let standing = match self.phase {
            Phase::Over(Some(winner)) => format!("{} wins", winner.name()),
            Phase::Over(None) => "a draw".into(),
            phase => format!("{phase:?}").to_lowercase(),
        };
        let [red, blue] = self.tanks.each_ref().map(|tank| tank.health);
        let seconds = self.steps as f32 * STEP_S;
        format!(
            "{standing} after {seconds:.1} s: red {red}, blue {blue}, {} shells fired, {} mine sweeps",
            self.fired, self.sweeps
        )
    }
}

impl Tanks {
    fn update_played_by(&mut self, input: &Input) {
        let waits = self.players.each_ref().map(|player| player.is_ready && player.played_by == PlayedBy::Person);
        for (side, player) in Side::BOTH.into_iter().zip(&mut self.players) {
            player.controls.read(side, input, &self.board);
            let keeps_waiting = self.phase == Phase::Shaping && !player.is_ready && waits[side.other() as usize];
            player.update_played_by(keeps_waiting || self.phase == Phase::Battle, &self.tuning);
        }
    }

    /// Returns the next phase, once this one is over.
    fn play(&mut self, table: &State, events: &mut Vec<Event>) -> Option<Phase> {
        let starts =
            self.players.each_ref().map(|player| player.controls.pressed.menu || player.controls.pressed.action);
        let mut standing = self.tanks.iter().filter(|tank| tank.health > 0).map(|tank| tank.side);
        match (self.phase, standing.next(), standing.next()) {
            (Phase::Over(_), ..) => {
                let has_people = self.players.iter().any(|player| player.played_by == PlayedBy::Person);
                let is_asked_for = starts.contains(&true) && self.phase_s > END_GUARD_S;
                (is_asked_for || (self.has_bots && !has_people && self.phase_s > BOTS_CELEBRATE_S))
                    .then_some(Phase::Shaping)
            }
            (_, winner, None) => Some(Phase::Over(winner.or_else(|| self.better_sweeper()))),
            (Phase::Shaping, ..) => {
                for (side, player) in Side::BOTH.into_iter().zip(&mut self.players) {
                    let starts =
                        starts[side as usize] || (player.played_by == PlayedBy::Bot && self.phase_s > BOT_READY_S);
                    if starts && !player.is_ready {
                        events.push(Event::Ready { side });
                    }
                    player.is_ready |= starts;
                }
                self.players.iter().all(|player| player.is_ready).then_some(Phase::Drop)
            }
            (Phase::Drop, ..) => (self.phase_s > DROP_S).then_some(Phase::Battle),
            (Phase::Battle, ..) if self.phase_s > self.tuning.sweep_every_s && self.tuning.mines > 0 => {
                Some(if self.bury(table, events) { Phase::Warning } else { Phase::Battle })
            }
            (Phase::Battle, ..) => {
                self.fight(events);
                None
            }
            // The mines are buried again, because the sand may have changed during the warning.
            (Phase::Warning, ..) => {
                (self.phase_s > WARNING_S).then(|| if self.bury(table, events) { Phase::Sweep } else { Phase::Battle })
            }
            (Phase::Sweep, ..) => {
                (!self.sweep(table, events) || self.phase_s > self.tuning.sweep_s).then_some(Phase::Blasts)
            }
            (Phase::Blasts, ..) => (!self.detonate(events)).then_some(Phase::Clearing),
            (Phase::Clearing, ..) => {
                let has_arm = table.shapes().any(|shape| table.kind_of(shape.id) != Some(ShapeKind::Object));
                let wait_s = if has_arm { MAX_CLEARING_S } else { MIN_CLEARING_S };
                (self.phase_s > wait_s).then_some(Phase::Drop)
            }
        }
    }

    /// Buries the mines, and returns whether there was enough sand.
    fn bury(&mut self, table: &State, events: &mut Vec<Event>) -> bool {
        self.mines = Mine::bury(table, &self.board, &self.tuning, &mut self.random);
        if self.mines.is_empty() {
            events.push(Event::SweepSkipped);
        }
        !self.mines.is_empty()
    }

    fn begin(&mut self, phase: Phase, events: &mut Vec<Event>) {
        match phase {
            Phase::Shaping => {
                let controls = self.players.each_ref().map(|player| player.controls.clone());
                *self = Self::on(self.board, self.random.u64(..), self.has_bots, self.tuning);
                for (player, controls) in self.players.iter_mut().zip(controls) {
                    player.controls = controls;
                }
            }
            Phase::Drop => {
                let height = if self.phase == Phase::Shaping { DROP_HEIGHT } else { HOP_HEIGHT };
                for tank in &mut self.tanks {
                    tank.lift(height);
                }
                for player in &mut self.players {
                    player.idle_s = 0.0;
                }
                self.mines.clear();
                self.terrain.replant();
            }
            Phase::Warning | Phase::Over(_) => {
                for tank in &mut self.tanks {
                    tank.lift(0.0);
                }
                self.power_ups.clear();
            }
            Phase::Sweep => self.sweeps += 1,
            Phase::Battle | Phase::Blasts | Phase::Clearing => {}
        }
        if phase != self.phase || phase == Phase::Shaping {
            events.push(Event::Began(phase));
        }
        self.phase = phase;
        self.phase_s = 0.0;
    }
}
