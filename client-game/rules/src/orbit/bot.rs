//! A pilot that circles, dodges, and shoots at foes before it shoots at people.

use glam::Vec2;
use tabletide_kit_core::STEP_S;

use super::ship::{ShipControls, Trigger};
use super::{Body, Orbit};

const RANGE: f32 = 340.0;
const DODGE_DISTANCE: f32 = 85.0;
const SUN_DODGE_DISTANCE: f32 = 130.0;
const MAX_AIM_ERROR_RAD: f32 = 0.5;
/// Each bot tries to light a second sun about this often.
const SUN_EVERY_S: f32 = 150.0;

impl Orbit {
    pub(super) fn bot_controls(&mut self, pilot: usize) -> ShipControls {
        let Some(ship) = self.pilots[pilot].ship else { return ShipControls::default() };
        let calls_sun = self.random.f32() < STEP_S / SUN_EVERY_S;
        let me = ship.body;
        let skill = self.tuning.bot_skill;
        let wobble = |rate: f32| libm::sinf(rate * ship.age_s + 2.4 * pilot as f32);
        let foes = self.foes.iter().filter(|foe| foe.has_arrived()).map(|foe| foe.body);
        let rocks = self.rocks.iter().map(|rock| rock.body);
        let rivals = self.ships().filter(|(other, ship)| *other != pilot && ship.shield_s == 0.0);

        let outward = me.position - self.field.centre;
        let patrol_point = outward.normalize_or_zero() * self.field.size / 2.0 * (0.62 + 0.24 * wobble(0.5));
        let circling = outward.perp().normalize_or_zero() * if pilot.is_multiple_of(3) { -0.75 } else { 0.75 };
        let dodge = |threat: Body| {
            let away = me.position - threat.position + (me.velocity - threat.velocity) * 0.25;
            away.normalize_or_zero() * (1.0 - (away.length() - threat.radius) / DODGE_DISTANCE).max(0.0)
        };
        let dodging: Vec2 = foes.clone().chain(rocks.clone()).map(dodge).sum();
        let tilt = circling
            + (patrol_point - outward) / 110.0
            + dodging * (1.0 + 3.0 * skill)
            + self.suns.repulsion(me.position + me.velocity * 0.2, SUN_DODGE_DISTANCE) * 5.0;

        let target = nearest(&me, foes).or_else(|| nearest(&me, rocks.chain(rivals.map(|(_, ship)| ship.body))));
        let aim = target.map(|target| {
            let flight_s = target.position.distance(me.position) / self.tuning.shot_speed_mm_s;
            let ahead = (target.position + target.velocity * flight_s - me.position).normalize_or(Vec2::X);
            Vec2::from_angle(MAX_AIM_ERROR_RAD * (1.0 - skill) * wobble(3.1)).rotate(ahead)
        });
        let trigger = if aim.is_some() && wobble(1.7) < 2.0 * skill - 0.5 { Trigger::Fast } else { Trigger::Off };
        ShipControls { tilt: tilt.clamp_length_max(1.0), aim, trigger, calls_sun }
    }
}

fn nearest(me: &Body, others: impl Iterator<Item = Body>) -> Option<Body> {
    let distance = |other: &Body| other.position.distance_squared(me.position);
    others.min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|other| distance(other) < RANGE * RANGE)
}
