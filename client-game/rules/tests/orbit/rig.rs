//! An empty field, and fingers for its zones.

use glam::Vec2;
use tabletide_kit_core::Game;
use tabletide_protocol::{Phase, Touch, TouchKind};
use tabletide_rules::PlayedBy;
use tabletide_rules::orbit::{Body, Control, Event, Orbit, Ship, Tuning, Victim, Zone};

use crate::game_rig::GameRig;

pub type Rig = GameRig<Orbit>;

/// No rocks and no foes.
pub fn calm() -> Tuning {
    Tuning { rocks: 0, foes: 0.0, ..Tuning::default() }
}

/// No rocks, no foes and no gravity, and nobody drops out.
pub fn still() -> Tuning {
    Tuning { gravity: 0.0, walks_away_s: 600.0, ..calm() }
}

pub fn rig(tuning: Tuning) -> Rig {
    GameRig::on_glass(Orbit::new(1, false, tuning))
}

impl Rig {
    pub fn finger(&mut self, id: u64, phase: Phase, position: Vec2) {
        self.send(Touch { phase, ..Touch::finger(id, position.into()) });
    }

    pub fn token(&mut self, phase: Phase, position: Vec2, angle: f32) {
        self.send(Touch { phase, kind: TouchKind::Object, angle: Some(angle), ..Touch::finger(77, position.into()) });
    }

    /// Sends a down and an up within one step.
    pub fn tap(&mut self, position: Vec2) {
        self.input.touches.push(Touch::finger(99, position.into()));
        self.input.touches.push(Touch { phase: Phase::Up, ..Touch::finger(99, position.into()) });
        self.step();
    }

    pub fn place(&self, pilot: usize, control: Control) -> Vec2 {
        Zone::of(pilot, &self.game.board).board_from_zone.transform_point2(control.place())
    }

    /// Joins a pilot, whose ship is at rest at `position` and has no shield.
    pub fn join_at(&mut self, pilot: usize, position: Vec2) {
        self.tap(self.place(pilot, Control::Stick));
        self.run(0.4);
        self.game.shots.clear();
        self.events.clear();
        self.game.pilots[pilot].ship =
            Some(Ship::new(Body { position, velocity: Vec2::ZERO, radius: Ship::RADIUS }, 0.0));
    }

    pub fn ship(&self, pilot: usize) -> Ship {
        self.game.pilots[pilot].ship.unwrap()
    }

    pub fn people(&self) -> Vec<usize> {
        (0..self.game.pilots.len()).filter(|&pilot| self.game.pilots[pilot].played_by == PlayedBy::Person).collect()
    }

    pub fn shots_in(&mut self, seconds: f32) -> usize {
        self.events.clear();
        self.run(seconds);
        self.events.iter().filter(|event| matches!(event, Event::Fired { .. })).count()
    }

    pub fn victims(&self) -> Vec<Victim> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Destroyed { victim, .. } = event { Some(*victim) } else { None })
            .collect()
    }
}
