//! The sun in the middle, and the one that a player can light.

use glam::Vec2;
use tabletide_kit_core::STEP_S;

use super::{Body, Event, Tuning};

/// The gravitational constant times the first sun's mass. An orbit halfway out takes about ten seconds.
const PULL: f32 = 1.7e6;
const RADIUS: f32 = 32.0;
const SECOND_RADIUS: f32 = 21.0;
const SECOND_MASS: f32 = 0.55;
const SECOND_ORBIT: f32 = 165.0;
/// A sun burns nothing until it has grown, so that ships beside it can get away.
const GROWS_S: f32 = 2.0;
const RECHARGE_S: f32 = 14.0;

#[derive(Debug, Clone, Copy)]
pub struct Sun {
    pub body: Body,
    /// Its mass, relative to the first sun's.
    pub mass: f32,
    /// The pilot who lit it.
    pub maker: Option<usize>,
    age_s: f32,
}

pub struct Suns {
    pub first: Sun,
    pub second: Option<Sun>,
    /// A second sun can be lit when this has risen to 1.
    pub charge: f32,
    pull: f32,
}

impl Suns {
    pub(super) fn new(position: Vec2, tuning: &Tuning) -> Self {
        let body = Body { position, velocity: Vec2::ZERO, radius: RADIUS };
        let first = Sun { body, mass: 1.0, maker: None, age_s: GROWS_S };
        Self { first, second: None, charge: 1.0, pull: PULL * tuning.gravity }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sun> {
        std::iter::once(&self.first).chain(&self.second)
    }

    pub fn gravity(&self, position: Vec2) -> Vec2 {
        let pull = |sun: &Sun| {
            let toward = sun.body.position - position;
            let squared = toward.length_squared().max(RADIUS * RADIUS);
            toward * (self.pull * sun.mass / (squared * squared.sqrt()))
        };
        self.iter().map(pull).sum()
    }

    /// A body on a clockwise circle round the first sun.
    pub fn in_orbit(&self, offset: Vec2, radius: f32) -> Body {
        let velocity = offset.perp().normalize_or_zero() * (self.pull / offset.length().max(RADIUS)).sqrt();
        Body { position: self.first.body.position + offset, velocity, radius }
    }

    pub(super) fn burning(&self, body: &Body) -> Option<&Sun> {
        // A body that only grazes a sun does not burn.
        self.iter().find(|sun| sun.age_s >= GROWS_S && sun.body.touches(&Body { radius: body.radius / 2.0, ..*body }))
    }

    /// A vector away from the suns. Its length is 1 at a sun's surface, and 0 beyond `reach`.
    pub(super) fn repulsion(&self, position: Vec2, reach: f32) -> Vec2 {
        let away = |sun: &Sun| {
            let away = position - sun.body.position;
            away.normalize_or_zero() * (1.0 - (away.length() - sun.body.radius) / reach).max(0.0)
        };
        self.iter().map(away).sum()
    }

    /// Lights the second sun, on the far side of the first from `ship`.
    pub(super) fn light(&mut self, pilot: usize, ship: Vec2, events: &mut Vec<Event>) {
        if self.charge >= 1.0 {
            let body = self.in_orbit((self.first.body.position - ship).normalize_or(Vec2::X) * SECOND_ORBIT, 0.0);
            self.second = Some(Sun { body, mass: 0.0, maker: Some(pilot), age_s: 0.0 });
            self.charge = 0.0;
            events.push(Event::SunLit { pilot, position: body.position });
        }
    }

    /// The second keeps to its circle, and the first stays in the middle.
    pub(super) fn step(&mut self, tuning: &Tuning, events: &mut Vec<Event>) {
        let Some(sun) = self.second else {
            self.charge = (self.charge + STEP_S / RECHARGE_S).min(1.0);
            return;
        };
        let offset = sun.body.position + sun.body.velocity * STEP_S - self.first.body.position;
        let age_s = sun.age_s + STEP_S;
        let left_s = tuning.second_sun_s - sun.age_s;
        let grown = (age_s / GROWS_S).min(1.0).min(0.4 + left_s);
        let body = self.in_orbit(offset.normalize() * SECOND_ORBIT, SECOND_RADIUS * grown);
        self.second = (left_s > 0.0).then_some(Sun { body, mass: SECOND_MASS * grown, age_s, ..sun });
        if self.second.is_none() {
            events.push(Event::SunBurst { position: body.position });
        }
    }
}
