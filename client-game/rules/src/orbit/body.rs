//! A moving disc, which is the physical body of everything in Orbit.

use glam::Vec2;
use tabletide_kit_core::STEP_S;

/// At this speed a body crosses less than the smallest body's width in a step, so none tunnels through another.
const TOP_SPEED: f32 = 1100.0;
/// A rock or a foe shows for this long before it can hurt or be hurt.
pub const ARRIVAL_S: f32 = 1.2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

/// Where a body overlaps something solid.
#[derive(Debug, Clone, Copy)]
pub(super) struct Contact {
    /// The direction out of the solid.
    pub normal: Vec2,
    pub depth: f32,
    pub velocity: Vec2,
}

impl Body {
    /// Where to draw it, between the last two steps.
    pub fn shown(&self, between_steps: f32) -> Vec2 {
        self.position - self.velocity * STEP_S * (1.0 - between_steps)
    }

    /// Semi-implicit Euler: the velocity changes first, so that an orbit neither gains nor loses energy.
    pub(super) fn fly(&mut self, acceleration: Vec2) {
        self.velocity = (self.velocity + acceleration * STEP_S).clamp_length_max(TOP_SPEED);
        self.position += self.velocity * STEP_S;
    }

    pub(super) fn touches(&self, other: &Self) -> bool {
        self.position.distance_squared(other.position) < (self.radius + other.radius).powi(2)
    }

    pub(super) fn contact(&self, solid: &Self) -> Option<Contact> {
        self.touches(solid).then(|| {
            let away = self.position - solid.position;
            let depth = self.radius + solid.radius - away.length();
            Contact { normal: away.normalize_or(Vec2::X), depth, velocity: solid.velocity }
        })
    }

    /// Bounces off a contact with `bounce` of the closing speed, and returns that closing speed.
    pub(super) fn rebound(&mut self, contact: Contact, bounce: f32) -> f32 {
        let closing = (contact.velocity - self.velocity).dot(contact.normal).max(0.0);
        self.position += contact.normal * contact.depth;
        self.velocity = (self.velocity + contact.normal * closing * (1.0 + bounce)).clamp_length_max(TOP_SPEED);
        closing
    }
}
