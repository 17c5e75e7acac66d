//! A ship, and what it is told to do.

use glam::Vec2;
use tabletide_kit_core::STEP_S;

use super::{Body, Shot, Tuning};

const TURN_RAD_S: f32 = 9.0;
/// How quickly its engine brings it to its top speed.
const STEERING_PER_S: f32 = 2.4;
/// A smaller tilt does nothing.
const MIN_TURN_TILT: f32 = 0.15;
/// A smaller tilt only turns the ship.
const MIN_THRUST_TILT: f32 = 0.4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Trigger {
    #[default]
    Off,
    Slow,
    Fast,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ShipControls {
    /// The direction in which to fly. Its length is at most 1.
    pub tilt: Vec2,
    /// Where to fire, if not ahead.
    pub aim: Option<Vec2>,
    pub trigger: Trigger,
    pub calls_sun: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ship {
    pub body: Body,
    pub heading: Vec2,
    /// From 0 to 1.
    pub thrust: f32,
    pub shield_s: f32,
    pub age_s: f32,
    reload_s: f32,
}

impl Ship {
    pub const RADIUS: f32 = 12.0;

    pub fn new(body: Body, shield_s: f32) -> Self {
        let heading = body.velocity.normalize_or(Vec2::X);
        Self { body, heading, thrust: 0.0, shield_s, age_s: 0.0, reload_s: 0.0 }
    }

    /// A ship has drag only while it thrusts. So it is easy to steer, and keeps its orbit when it is left alone.
    pub(super) fn fly(&mut self, controls: &ShipControls, gravity: Vec2, tuning: &Tuning) {
        let tilt = controls.tilt.length();
        if let Some(wanted) = (tilt > MIN_TURN_TILT).then_some(controls.tilt).or(controls.aim) {
            let turn = self.heading.angle_to(wanted).clamp(-TURN_RAD_S * STEP_S, TURN_RAD_S * STEP_S);
            self.heading = Vec2::from_angle(turn).rotate(self.heading).normalize();
        }
        let is_lined_up = self.heading.dot(controls.tilt) > 0.0;
        self.thrust = ((tilt - MIN_THRUST_TILT) / (1.0 - MIN_THRUST_TILT)).clamp(0.0, 1.0) * f32::from(is_lined_up);
        self.body.fly(gravity + (self.heading * tuning.speed_mm_s - self.body.velocity) * STEERING_PER_S * self.thrust);
        self.shield_s = (self.shield_s - STEP_S).max(0.0);
        self.reload_s = (self.reload_s - STEP_S).max(0.0);
        self.age_s += STEP_S;
    }

    pub(super) fn fire(&mut self, pilot: usize, controls: &ShipControls, tuning: &Tuning) -> Option<Shot> {
        (controls.trigger != Trigger::Off && self.reload_s == 0.0).then(|| {
            self.reload_s = tuning.reload_s * if controls.trigger == Trigger::Slow { 2.0 } else { 1.0 };
            Shot::from(Some(pilot), &self.body, controls.aim.unwrap_or(self.heading) * tuning.shot_speed_mm_s)
        })
    }
}
