//! A shell's arc.

use glam::{Vec2, Vec3};
use tabletide_kit_core::STEP_S;

use super::{Stance, Tank, Terrain, Tuning};
use crate::Side;

const GRAVITY: f32 = 300.0;
/// The barrel's elevation above the tank's own deck.
const BARREL_RAD: f32 = 0.22;
const BARREL_LENGTH: f32 = 34.0;
/// Every toy counts as this high. It stops a shell that is fired on the level, and one can be lobbed over it.
const WALL_HEIGHT: f32 = 70.0;

#[derive(Debug, Clone, Copy)]
pub struct Shell {
    pub side: Side,
    pub position: Vec3,
    pub velocity: Vec3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Impact {
    Ground,
    Tank,
    /// It has left the table.
    Gone,
}

impl Shell {
    /// A tank that is this near to where it comes down is hurt too.
    pub(super) const BLAST_RADIUS: f32 = Tank::RADIUS + 22.0;

    pub fn fired(side: Side, stance: &Stance, tuning: &Tuning) -> Self {
        let barrel = stance.ahead() * libm::cosf(BARREL_RAD) + stance.up() * libm::sinf(BARREL_RAD);
        Self { side, position: stance.centre() + barrel * BARREL_LENGTH, velocity: barrel * tuning.shell_speed_mm_s }
    }

    /// Where it will be, or was, if nothing is in its way.
    pub fn after(&self, seconds: f32) -> Vec3 {
        self.position + (self.velocity - Vec3::Z * GRAVITY / 2.0 * seconds) * seconds
    }

    pub(super) fn fly(&mut self, terrain: &Terrain, foe: &Stance) -> Option<Impact> {
        let ground = &terrain.ground;
        self.position = self.after(STEP_S);
        self.velocity -= Vec3::Z * GRAVITY * STEP_S;
        let place = self.position.truncate();
        if self.position.distance(foe.centre()) < Tank::RADIUS {
            Some(Impact::Tank)
        } else if place.clamp(Vec2::ZERO, ground.size) != place {
            Some(Impact::Gone)
        } else {
            let height = ground.height_at(place);
            (self.position.z <= height || (self.position.z <= height + WALL_HEIGHT && terrain.walls.cover(place)))
                .then_some(Impact::Ground)
        }
    }

    /// Where and how it will end, if the foe stays put.
    pub fn predict_impact(mut self, terrain: &Terrain, foe: &Stance) -> (Vec3, Impact) {
        loop {
            if let Some(impact) = self.fly(terrain, foe) {
                return (self.position, impact);
            }
        }
    }
}
