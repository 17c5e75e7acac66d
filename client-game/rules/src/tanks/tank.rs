//! A tank, and how it rides the ground.

use glam::{Vec2, Vec3};
use tabletide_kit_core::{Board, STEP_S};

use super::{Terrain, Tuning};
use crate::{Ground, Side};

const TURN_RAD_S: f32 = 2.4;
/// A stick that is tilted less only turns the tank.
const TURN_ONLY_TILT: f32 = 0.35;
const ACCELERATION_S: f32 = 0.22;
/// The share of its speed that a tank loses for each unit of rise ahead.
const CLIMB_COST: f32 = 1.2;
/// The limits of the share of its speed that a tank keeps on a slope.
const MIN_PACE: f32 = 0.3;
const MAX_PACE: f32 = 1.2;
const WADING_PACE: f32 = 0.75;
const BOOST: f32 = 1.6;
const FALL_PER_S2: f32 = 700.0;

/// Where a tank is, on the plane that fits the ground under it.
#[derive(Debug, Clone, Copy)]
pub struct Stance {
    pub position: Vec2,
    /// A unit vector.
    pub heading: Vec2,
    pub height: f32,
    pub slope: Vec2,
}

#[derive(Debug, Clone)]
pub struct Tank {
    pub side: Side,
    pub stance: Stance,
    /// Where it was one step ago.
    pub earlier: Vec2,
    pub speed: f32,
    /// How far its tracks have run.
    pub travelled: f32,
    /// Its height above the ground, while it is dropped.
    pub altitude: f32,
    pub health: u32,
    /// The full length of its current or last reload.
    pub full_reload_s: f32,
    /// The seconds that are left of the reload and of each boost.
    pub reload_s: f32,
    pub speed_boost_s: f32,
    pub rapid_fire_s: f32,
    fall_speed: f32,
}

impl Stance {
    /// Fits a plane to the ground. The samples lie on two rings that do not turn with the tank, so turning does not
    /// rock it.
    pub(super) fn on(ground: &Ground, position: Vec2, heading: Vec2) -> Self {
        const DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;
        const SPOKES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::new(DIAGONAL, DIAGONAL), Vec2::new(DIAGONAL, -DIAGONAL)];
        let offsets =
            [0.5, -0.5, 0.87, -0.87].into_iter().flat_map(|share| SPOKES.map(|spoke| spoke * share * Tank::RADIUS));
        let mut sum = 0.0;
        let mut moment = Vec2::ZERO;
        let mut spread = 0.0;
        let mut count = 0.0;
        for offset in offsets {
            let height = ground.height_at(position + offset);
            sum += height;
            moment += offset * height;
            spread += offset.x * offset.x;
            count += 1.0;
        }
        Self { position, heading, height: sum / count, slope: moment / spread }
    }

    pub fn ahead(&self) -> Vec3 {
        self.heading.extend(self.slope.dot(self.heading)).normalize()
    }

    pub fn up(&self) -> Vec3 {
        (-self.slope).extend(1.0).normalize()
    }

    /// The middle of its turret.
    pub fn centre(&self) -> Vec3 {
        self.position.extend(self.height) + self.up() * Tank::HEIGHT
    }
}

impl Tank {
    pub const RADIUS: f32 = 28.0;
    pub const HEIGHT: f32 = 16.0;

    pub(super) fn new(side: Side, board: &Board, ground: &Ground, tuning: &Tuning) -> Self {
        let stance = Stance::on(ground, side.place(board, 0.0, 190.0), side.forward());
        Self {
            side,
            stance,
            earlier: stance.position,
            speed: 0.0,
            travelled: 0.0,
            altitude: 0.0,
            health: tuning.health,
            full_reload_s: tuning.reload_s,
            reload_s: 0.0,
            speed_boost_s: 0.0,
            rapid_fire_s: 0.0,
            fall_speed: 0.0,
        }
    }

    /// The share of its usual speed that a tank has on a slope.
    pub(super) fn pace(rise: f32, is_wading: bool) -> f32 {
        (1.0 - CLIMB_COST * rise).clamp(MIN_PACE, MAX_PACE) * if is_wading { WADING_PACE } else { 1.0 }
    }

    /// Turns toward where the stick points. The more nearly the tank faces that way, the faster it drives.
    pub(super) fn drive(&mut self, tilt: Vec2, terrain: &Terrain, tuning: &Tuning) {
        let Stance { position, heading, slope, .. } = &mut self.stance;
        let mut wanted = 0.0;
        if let Some(toward) = tilt.try_normalize() {
            let turn = TURN_RAD_S * STEP_S;
            *heading = Vec2::from_angle(libm::atan2f(heading.perp_dot(toward), heading.dot(toward)).clamp(-turn, turn))
                .rotate(*heading)
                .normalize();
            let throttle = ((tilt.length() - TURN_ONLY_TILT) / (1.0 - TURN_ONLY_TILT)).clamp(0.0, 1.0)
                * heading.dot(toward).max(0.0).powi(2);
            wanted = throttle
                * tuning.speed_mm_s
                * Self::pace(slope.dot(*heading), terrain.is_wet(*position))
                * if self.speed_boost_s > 0.0 { BOOST } else { 1.0 };
        }
        self.speed += (wanted - self.speed) * STEP_S / ACCELERATION_S;
        self.earlier = *position;
        *position += *heading * self.speed * STEP_S;
        self.travelled += self.speed * STEP_S;
    }

    pub(super) fn lift(&mut self, altitude: f32) {
        self.altitude = altitude;
        self.fall_speed = 0.0;
        self.speed = 0.0;
        self.reload_s = 0.0;
        self.earlier = self.stance.position;
    }

    /// Keeps the tank on the table and on the ground. Returns whether it has just landed.
    pub(super) fn ride(&mut self, ground: &Ground) -> bool {
        let margin = Vec2::splat(Self::RADIUS);
        self.stance = Stance::on(ground, self.stance.position.clamp(margin, ground.size - margin), self.stance.heading);
        let was_falling = self.altitude > 0.0;
        self.fall_speed = if was_falling { self.fall_speed + FALL_PER_S2 * STEP_S } else { 0.0 };
        self.altitude = (self.altitude - self.fall_speed * STEP_S).max(0.0);
        was_falling && self.altitude == 0.0
    }
}
