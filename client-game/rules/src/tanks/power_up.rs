//! Power-ups, which appear where both tanks have equally far to go.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::{PowerUpKind, Tank, Terrain, Tuning};

const PLACES_TRIED: usize = 200;
const MARGIN: f32 = 70.0;
/// A power-up appears at least this far from tanks and from other power-ups.
const MIN_DISTANCE: f32 = 130.0;
/// Places within this difference count as equally fair. The first of them is taken, so that places vary.
const FAIR_ENOUGH: f32 = 0.03;
const PATH_SEGMENTS: usize = 24;
/// What a toy in the way adds to the cost of a drive. Bots drive only straight, so they should go elsewhere.
const DETOUR: f32 = 5000.0;
const HEALS_SHARE: f32 = 0.25;

#[derive(Debug, Clone, Copy)]
pub struct PowerUp {
    pub kind: PowerUpKind,
    pub position: Vec2,
    pub age_s: f32,
}

impl PowerUp {
    pub const RADIUS: f32 = 17.0;
    pub const LASTS_S: f32 = 20.0;

    pub(super) fn place(terrain: &Terrain, tanks: &[Tank; 2], others: &[Self], random: &mut Rng) -> Option<Self> {
        let kind = [PowerUpKind::Health, PowerUpKind::Speed, PowerUpKind::RapidFire][random.u8(..3) as usize];
        let places =
            (0..PLACES_TRIED).map(|_| MARGIN + vec2(random.f32(), random.f32()) * (terrain.ground.size - 2.0 * MARGIN));
        let unfairness = |place: Vec2| {
            let [red, blue] = tanks.each_ref().map(|tank| travel_cost(terrain, tank.stance.position, place));
            ((red - blue).abs() / (red + blue)).max(FAIR_ENOUGH / 2.0)
        };
        let taken = tanks.iter().map(|tank| tank.stance.position).chain(others.iter().map(|other| other.position));
        let open = places
            .filter(|&place| !terrain.walls.block(place, Tank::RADIUS))
            .filter(|place| taken.clone().all(|other| other.distance(*place) > MIN_DISTANCE));
        let (position, _) = open.map(|place| (place, unfairness(place))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self { kind, position, age_s: 0.0 })
    }

    pub(super) fn give(&self, tank: &mut Tank, tuning: &Tuning) {
        match self.kind {
            PowerUpKind::Health => {
                tank.health = (tank.health + (tuning.health as f32 * HEALS_SHARE).ceil() as u32).min(tuning.health)
            }
            PowerUpKind::Speed => tank.speed_boost_s = tuning.boost_s,
            PowerUpKind::RapidFire => tank.rapid_fire_s = tuning.boost_s,
        }
    }
}

/// The distance on level ground that takes as long as driving straight from one place to another.
pub fn travel_cost(terrain: &Terrain, from: Vec2, to: Vec2) -> f32 {
    let length = (from.distance(to) / PATH_SEGMENTS as f32).max(1e-3);
    let at = |segment: usize| from.lerp(to, segment as f32 / PATH_SEGMENTS as f32);
    let rise = |segment| (terrain.ground.height_at(at(segment + 1)) - terrain.ground.height_at(at(segment))) / length;
    let is_blocked = (1..=PATH_SEGMENTS).any(|segment| terrain.walls.block(at(segment), 0.9 * Tank::RADIUS));
    let cost: f32 =
        (0..PATH_SEGMENTS).map(|segment| length / Tank::pace(rise(segment), terrain.is_wet(at(segment)))).sum();
    if is_blocked { cost + DETOUR } else { cost }
}
