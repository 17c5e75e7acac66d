//! Orbit: up to thirteen ships, rocks and waves of foes, round a sun. All of it is in board space.

mod body;
mod bot;
mod combat;
mod event;
mod foe;
mod foe_ai;
mod layout;
mod obstacles;
mod phase;
mod pilot;
mod rock;
mod rock_spawner;
mod roster;
mod ship;
mod shot;
mod state;
mod suns;
mod targets;
mod touches;
mod tuning;
mod waves;

use tabletide_kit_core::{Board, Game, Input, STEP_S};
use tabletide_protocol::State;

use crate::PlayedBy;
pub use body::{ARRIVAL_S, Body};
pub use event::{Event, Victim};
pub use foe::{Foe, FoeKind};
pub use layout::{Control, Field, PILOTS, RIM, ZONES, Zone};
pub use phase::Phase;
pub use pilot::Pilot;
pub use rock::Rock;
pub use ship::{Ship, ShipControls, Trigger};
pub use shot::Shot;
pub use state::Orbit;
pub use suns::{Sun, Suns};
pub use touches::{TouchRole, TrackedTouch, TrackedTouches};
pub use tuning::Tuning;
pub use waves::{SWARM_COOLDOWN_S, WAVES_IN_ROUND};

impl Game for Orbit {
    type Event = Event;
    type Tuning = Tuning;

    const PRACTICE_S: f32 = 600.0;

    fn new(seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        Self::on(Board::default(), seed, has_bots, tuning)
    }

    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Event>) {
        let Some(board) = table.table().map(|table| Board::on(table.size_mm)) else { return };
        if board != self.board {
            *self = Self::on(board, self.random.u64(..), self.has_bots, self.tuning);
        }
        let is_playing = |pilot: usize| self.pilots[pilot].played_by == PlayedBy::Person;
        self.touches.read(&input.touches, table, &board, &self.tuning, is_playing, events);
        self.obstacles.follow(table, &board);
        self.update_pilots(input, events);
        self.send_waves(events);
        self.replenish_rocks();
        self.suns.step(&self.tuning, events);
        self.fly_ships(events);
        self.fly_rocks(events);
        self.fly_foes(events);
        self.fight(events);
        self.steps += 1;
    }

    fn is_over(&self) -> bool {
        matches!(self.phase, Phase::RoundOver(_))
    }

    fn status_line(&self) -> String {
        let standing = match self.phase {
            Phase::Before(number) | Phase::Wave(number) => format!("wave {number}"),
            Phase::RoundOver(Some(winner)) => format!("pilot {} wins with {}", winner + 1, self.pilots[winner].score),
            Phase::RoundOver(None) => "a draw".into(),
        };
        format!(
            "{standing} after {:.1} s: {} people, {} bots, {} shots in flight, {} destroyed, a swarm of {}",
            self.steps as f32 * STEP_S,
            self.count(PlayedBy::Person),
            self.count(PlayedBy::Bot),
            self.shots.len(),
            self.destroyed,
            self.wasps(),
        )
    }
}

impl Orbit {
    fn fly_ships(&mut self, events: &mut Vec<Event>) {
        for pilot in 0..PILOTS {
            let Pilot { ship: Some(ship), controls, .. } = &mut self.pilots[pilot] else { continue };
            ship.fly(controls, self.suns.gravity(ship.body.position), &self.tuning);
            self.obstacles.deflect(&mut ship.body, &self.touches, &self.field, events);
            if controls.calls_sun {
                self.suns.light(pilot, ship.body.position, events);
            }
            if let Some(shot) = ship.fire(pilot, controls, &self.tuning) {
                events.push(Event::Fired { pilot: Some(pilot), position: shot.body.position });
                self.add_shot(shot);
            }
        }
    }

    fn fly_rocks(&mut self, events: &mut Vec<Event>) {
        for rock in &mut self.rocks {
            rock.age_s += STEP_S;
            rock.body.fly(self.suns.gravity(rock.body.position));
            self.obstacles.deflect(&mut rock.body, &self.touches, &self.field, events);
        }
    }
}
