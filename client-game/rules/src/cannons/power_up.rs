//! Prizes that appear in the middle of the field, for a shot to set off.

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_kit_core::{Board, RngExt, STEP_S};

use super::collision::{Ball, CollisionWorld};
use super::{PowerUpKind, Shot, Side, Tuning};

/// Power-ups keep this far from each end, which is clear of the cannons, and from the long walls.
const MARGIN: Vec2 = vec2(290.0, 60.0);
/// A power-up cannot be set off while it grows.
const GROWS_S: f32 = 0.3;
const LASTS_S: f32 = 18.0;

#[derive(Debug, Clone, Copy)]
pub struct PowerUp {
    pub kind: PowerUpKind,
    pub position: Vec2,
    pub age_s: f32,
}

impl PowerUp {
    pub const RADIUS: f32 = 25.0;

    /// The power-up that appears in this step, if any.
    pub(super) fn maybe_spawn(
        others: &[Self],
        board: &Board,
        world: &CollisionWorld,
        tuning: &Tuning,
        random: &mut Rng,
    ) -> Option<Self> {
        if others.len() >= tuning.most_power_ups as usize || random.f32() * tuning.power_up_every_s >= STEP_S {
            return None;
        }
        let position = MARGIN + vec2(random.f32(), random.f32()) * (board.size - 2.0 * MARGIN);
        let kind = match (random.f32() < tuning.bomb_share, random.bool()) {
            (true, _) => PowerUpKind::ScatterBomb,
            (false, true) => PowerUpKind::Shield,
            (false, false) => PowerUpKind::Triple,
        };
        let is_apart = others.iter().all(|other| other.position.distance(position) > 2.0 * Self::RADIUS);
        let has_room = world.has_room_for(Ball { centre: position, radius: Self::RADIUS, ignored_shape: None });
        (is_apart && has_room).then_some(Self { kind, position, age_s: 0.0 })
    }

    /// Rises from 0 to 1 as the power-up grows, and falls again as it expires.
    pub fn presence(&self) -> f32 {
        (self.age_s.min(LASTS_S - self.age_s) / GROWS_S).clamp(0.0, 1.0)
    }

    pub(super) fn has_expired(&self) -> bool {
        self.age_s > LASTS_S
    }

    pub(super) fn is_set_off_by(&self, shot: &Shot) -> bool {
        let reach = Self::RADIUS + shot.radius;
        self.age_s >= GROWS_S && shot.position.distance_squared(self.position) < reach * reach
    }

    /// The shots of a Scatter Bomb.
    pub(super) fn scatter(self, side: Side, tuning: &Tuning, random: &mut Rng) -> impl Iterator<Item = Shot> {
        let count = random.u32(tuning.scatter_shots.div_ceil(3)..=tuning.scatter_shots);
        (0..count).map(move |_| {
            // Most shots are weak, because otherwise one bomb would decide the match.
            let direction = random.direction();
            let chance = random.f32();
            let mut shot = Shot::new(side, self.position, direction, 0.5 * chance * chance, tuning);
            shot.is_scattered = true;
            shot
        })
    }
}
