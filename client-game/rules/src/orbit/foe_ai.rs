//! How foes steer and attack.

use std::f32::consts::TAU;

use glam::Vec2;
use tabletide_kit_core::STEP_S;

use super::foe::FoeStats;
use super::{Event, Foe, FoeKind, Orbit, Shot};

const MAX_FOES: usize = 160;
const SHOT_SPEED: f32 = 190.0;
const GUNNERS_DISTANCE: f32 = 230.0;
const SUN_DODGE_DISTANCE: f32 = 95.0;
/// Wasps that nobody has shot go away.
const WASPS_STAY_S: f32 = 14.0;

impl Foe {
    /// Updates its heading, and returns the direction in which it wants to go.
    fn hunt(&mut self, prey: Option<Vec2>) -> Vec2 {
        match (self.kind, prey.map(|prey| prey - self.body.position)) {
            (FoeKind::Drifter | FoeKind::Hive, _) | (_, None) => {
                let bend = Vec2::from_angle(0.5 * libm::sinf(0.7 * self.age_s + 9.0 * self.body.radius));
                self.heading = bend.rotate(self.body.velocity.normalize_or(self.heading));
                self.heading
            }
            (kind, Some(toward)) => {
                self.heading = toward.normalize_or(Vec2::X);
                let closing = ((toward.length() - GUNNERS_DISTANCE) / 60.0).clamp(-1.0, 1.0);
                if kind == FoeKind::Gunner { self.heading * closing + self.heading.perp() * 0.6 } else { self.heading }
            }
        }
    }
}

impl Orbit {
    pub fn wasps(&self) -> usize {
        self.foes.iter().filter(|foe| foe.kind == FoeKind::Wasp).count()
    }

    pub(super) fn add_foe(&mut self, mut foe: Foe) {
        foe.body.position = self.field.clamp(foe.body.position, foe.body.radius);
        if self.foes.len() < MAX_FOES {
            self.foes.push(foe);
        }
    }

    pub(super) fn fly_foes(&mut self, events: &mut Vec<Event>) {
        for index in 0..self.foes.len() {
            let mut foe = self.foes[index];
            foe.age_s += STEP_S;
            foe.hurt_s += STEP_S;
            if foe.has_arrived() {
                let position = foe.body.position;
                let ships = self.ships().map(|(_, ship)| ship.body.position);
                let prey = ships.min_by(|a, b| a.distance_squared(position).total_cmp(&b.distance_squared(position)));
                let crowding = self.foes.iter().filter(|other| other.body.touches(&foe.body));
                let separation: Vec2 = crowding.map(|other| (position - other.body.position).normalize_or_zero()).sum();
                let way = foe.hunt(prey)
                    + separation
                    + 3.0 * self.suns.repulsion(position, SUN_DODGE_DISTANCE + foe.body.radius);
                let FoeStats { speed, steering_per_s, .. } = foe.kind.stats();
                let steering = (way.clamp_length_max(1.8) * speed - foe.body.velocity) * steering_per_s;
                foe.body.fly(self.suns.gravity(position) + steering);
                self.obstacles.deflect(&mut foe.body, &self.touches, &self.field, events);
                foe.reload_s -= STEP_S;
                if foe.reload_s < 0.0 && prey.is_some() {
                    foe.reload_s = self.attack(&foe, events);
                }
            }
            self.foes[index] = foe;
        }
        self.foes.retain(|foe| foe.kind != FoeKind::Wasp || foe.age_s < WASPS_STAY_S);
    }

    /// Returns the time until the next attack.
    fn attack(&mut self, foe: &Foe, events: &mut Vec<Event>) -> f32 {
        let (shots, reload_s) = match foe.kind {
            FoeKind::Gunner => (1, 2.4),
            FoeKind::Hive => (10, 3.0),
            _ => return f32::INFINITY,
        };
        for shot in 0..shots {
            let way = Vec2::from_angle(TAU * shot as f32 / shots as f32).rotate(foe.heading);
            self.add_shot(Shot::from(None, &foe.body, way * SHOT_SPEED));
            if foe.kind == FoeKind::Hive && shot % 5 == 0 {
                self.add_foe(Foe::new(FoeKind::Seeker, foe.body.position + way * foe.body.radius, way));
            }
        }
        events.push(Event::Fired { pilot: None, position: foe.body.position });
        reload_s
    }
}
