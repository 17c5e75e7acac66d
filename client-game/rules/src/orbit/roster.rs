//! Who is playing: people come and go as they like, and bots make up the numbers.

use glam::Vec2;
use tabletide_kit_core::{Input, STEP_S};

use super::ship::{ShipControls, Trigger};
use super::{Control, Event, Orbit, PILOTS, Pilot, Ship, TouchRole, ZONES, Zone};
use crate::PlayedBy;

const LAUNCH_ORBIT: f32 = 245.0;
/// Bots take the zones in this order, which spreads them round the table.
const BOTS_ORDER: [usize; PILOTS] = [4, 1, 7, 3, 6, 2, 5, 0, 8, 11, 12, 10, 9];

impl Orbit {
    pub fn count(&self, played_by: PlayedBy) -> usize {
        self.pilots.iter().filter(|pilot| pilot.played_by == played_by).count()
    }

    /// The pilot with the most points, if only one has them.
    pub fn leader(&self) -> Option<usize> {
        let best = self.pilots.iter().map(|pilot| pilot.score).max().filter(|&best| best > 0)?;
        let mut leaders = (0..PILOTS).filter(|&pilot| self.pilots[pilot].score == best);
        leaders.next().filter(|_| leaders.next().is_none())
    }

    pub(super) fn update_pilots(&mut self, input: &Input, events: &mut Vec<Event>) {
        for pilot in 0..PILOTS {
            self.read_person_input(pilot, input, events);
        }
        self.has_bots ^= self.touches.is_tapped(TouchRole::Menu(Some(Control::Bots)));
        self.adjust_bots(events);
        for pilot in 0..PILOTS {
            if self.pilots[pilot].played_by == PlayedBy::Bot {
                self.pilots[pilot].controls = self.bot_controls(pilot);
            }
            self.launch(pilot, events);
        }
    }

    fn read_person_input(&mut self, pilot: usize, input: &Input, events: &mut Vec<Event>) {
        let (controls, is_active) = match pilot.checked_sub(ZONES).map(|player| input.sticks[player]) {
            None => (self.touches.controls(pilot, &Zone::of(pilot, &self.board)), self.touches.is_active(pilot)),
            Some(stick) => {
                let trigger = if stick.action { Trigger::Fast } else { Trigger::Off };
                let controls = ShipControls {
                    tilt: self.board.direction(stick.tilt),
                    aim: None,
                    trigger,
                    calls_sun: stick.second,
                };
                (controls, controls != ShipControls::default())
            }
        };
        if is_active && self.pilots[pilot].played_by != PlayedBy::Person {
            self.hand_over(pilot, PlayedBy::Person, events);
        }
        let person = &mut self.pilots[pilot];
        if person.played_by == PlayedBy::Person {
            person.controls = controls;
            person.idle_s = if is_active { 0.0 } else { person.idle_s + STEP_S };
            if self
                .touches
                .on(TouchRole::Control(pilot, Control::Leave))
                .is_some_and(|tracked| tracked.leaving() == 1.0)
            {
                self.touches.release(pilot);
                self.hand_over(pilot, PlayedBy::Nobody, events);
            } else if person.idle_s > self.tuning.walks_away_s {
                self.hand_over(pilot, PlayedBy::Nobody, events);
            }
        }
    }

    fn adjust_bots(&mut self, events: &mut Vec<Event>) {
        let room = (self.tuning.crowd as usize).saturating_sub(self.count(PlayedBy::Person));
        let wanted = if self.has_bots { room } else { 0 };
        let bots = self.count(PlayedBy::Bot);
        let mut order = BOTS_ORDER.into_iter();
        if bots < wanted
            && let Some(pilot) = order.find(|&pilot| !self.pilots[pilot].is_playing())
        {
            self.hand_over(pilot, PlayedBy::Bot, events);
        } else if bots > wanted
            && let Some(pilot) = order.rfind(|&pilot| self.pilots[pilot].played_by == PlayedBy::Bot)
        {
            self.hand_over(pilot, PlayedBy::Nobody, events);
        }
    }

    fn hand_over(&mut self, pilot: usize, played_by: PlayedBy, events: &mut Vec<Event>) {
        let last = std::mem::replace(&mut self.pilots[pilot], Pilot::new(played_by));
        if last.is_playing() {
            events.push(Event::Left { pilot, position: last.ship.map(|ship| ship.body.position) });
        }
        if self.pilots[pilot].is_playing() {
            events.push(Event::Joined { pilot, is_bot: played_by == PlayedBy::Bot });
        }
    }

    /// A ship appears in front of its own zone, in orbit.
    fn launch(&mut self, index: usize, events: &mut Vec<Event>) {
        let pilot = &mut self.pilots[index];
        pilot.respawn_s = (pilot.respawn_s - STEP_S).max(0.0);
        if pilot.is_playing() && pilot.ship.is_none() && pilot.respawn_s == 0.0 {
            let toward = (Zone::of(index, &self.board).centre() - self.field.centre).normalize_or(Vec2::X);
            let body = self.suns.in_orbit(toward * LAUNCH_ORBIT, Ship::RADIUS);
            pilot.ship = Some(Ship::new(body, self.tuning.shield_s));
            events.push(Event::Launched { pilot: index, position: body.position });
        }
    }
}
