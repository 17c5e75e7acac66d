//! One shot, from the muzzle until it fades.

use glam::{FloatExt, Vec2};
use tabletide_kit_core::STEP_S;

use super::collision::{Ball, CollisionWorld, Contact, Trapped};
use super::{Side, Surface, Tuning};

/// The top speed of a shot, however hard it is slapped.
const MAX_SPEED: f32 = 2600.0;
const DRAG_PER_S: f32 = 0.12;
/// After this many bounces, as in a corner, a shot waits for the next step.
const BOUNCES_PER_STEP: usize = 4;
/// A shot passes through the hand that fired it for this distance, which takes it beyond spread fingers.
const OWN_HAND_DISTANCE: f32 = 130.0;
/// A hand that moves into a shot this fast has batted it, which renews the shot's life.
const BAT_SPEED: f32 = 150.0;
const FADE_S: f32 = 0.35;
const SPENT_S: f32 = 0.6;
const TRAIL_POINTS: usize = 8;
const STEPS_PER_TRAIL_POINT: u32 = 3;

#[derive(Debug, Clone, Copy)]
pub struct Shot {
    /// The side that fired it, which gains from the power-ups that it sets off.
    pub side: Side,
    /// Whether a Scatter Bomb threw it. Such shots are yellow.
    pub is_scattered: bool,
    pub position: Vec2,
    /// Where it was one step ago.
    pub earlier: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub power: f32,
    /// The points that it will take from a base, or 0 once it has hit one.
    pub damage: u32,
    pub(super) own_hand: Option<u64>,
    is_deflected: bool,
    origin: Vec2,
    left_s: f32,
    steps: u32,
    /// Its recent positions, newest first.
    trail: [Vec2; TRAIL_POINTS],
}

impl Shot {
    pub fn new(side: Side, position: Vec2, direction: Vec2, power: f32, tuning: &Tuning) -> Self {
        Self {
            side,
            is_scattered: false,
            position,
            earlier: position,
            velocity: direction * tuning.tap_speed_mm_s.lerp(tuning.full_speed_mm_s, power),
            radius: Self::radius_at(power, tuning),
            power,
            damage: 1.0.lerp(tuning.full_damage as f32, power).round() as u32,
            own_hand: None,
            is_deflected: false,
            origin: position,
            left_s: tuning.shot_life_s,
            steps: 0,
            trail: [position; TRAIL_POINTS],
        }
    }

    pub(crate) fn radius_at(power: f32, tuning: &Tuning) -> f32 {
        tuning.tap_radius_mm.lerp(tuning.full_radius_mm, power)
    }

    /// 1 until it begins to fade, and 0 when it has gone.
    pub fn presence(&self) -> f32 {
        (self.left_s / FADE_S).clamp(0.0, 1.0)
    }

    /// Where it has been in the last fifth of a second, each place with its age from 0 to 1. Newest first.
    pub fn trail(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let phase = (self.steps % STEPS_PER_TRAIL_POINT + 1) as f32 / STEPS_PER_TRAIL_POINT as f32;
        (self.trail.into_iter().enumerate()).map(move |(index, at)| (at, (index as f32 + phase) / TRAIL_POINTS as f32))
    }

    /// A side's own shots spare its bases, unless a hand or an object has turned them back.
    pub(super) fn can_hurt(&self, side: Side) -> bool {
        self.damage > 0 && (side != self.side || self.is_deflected || self.is_scattered)
    }

    /// A shot hurts one base and then fades. Otherwise it could bounce between a wall and a base, and grind the base
    /// down.
    pub(super) fn spend(&mut self) {
        self.damage = 0;
        self.left_s = self.left_s.min(SPENT_S);
    }

    /// Flies for a step, and reports each bounce with its force.
    pub(super) fn fly(
        &mut self,
        world: &CollisionWorld,
        tuning: &Tuning,
        mut on_bounce: impl FnMut(&mut Self, &Contact, f32),
    ) -> Result<(), Trapped> {
        self.age(world);
        let mut meet = |shot: &mut Self, contact: Contact| {
            if let Some(force) = shot.bounce(&contact, tuning) {
                on_bounce(shot, &contact, force);
            }
        };
        if let Some(contact) = world.pushed_by_hand(self.ball())? {
            meet(self, contact);
        }
        if let Some(contact) = world.way_out(self.ball(), self.velocity)? {
            meet(self, contact);
        }
        let mut left_s = STEP_S;
        for _ in 0..BOUNCES_PER_STEP {
            let Some((share, contact)) = world.sweep(self.ball(), self.velocity * left_s) else {
                self.position += self.velocity * left_s;
                break;
            };
            left_s *= 1.0 - share;
            meet(self, contact);
        }
        Ok(())
    }

    fn ball(&self) -> Ball {
        Ball { centre: self.position, radius: self.radius, ignored_shape: self.own_hand }
    }

    fn age(&mut self, world: &CollisionWorld) {
        self.earlier = self.position;
        self.left_s -= STEP_S;
        self.steps += 1;
        self.velocity *= 1.0 - DRAG_PER_S * STEP_S;
        if self.steps.is_multiple_of(STEPS_PER_TRAIL_POINT) {
            self.trail.rotate_right(1);
            self.trail[0] = self.position;
        }
        if self.own_hand.is_some() && self.position.distance(self.origin) > OWN_HAND_DISTANCE {
            let ball = Ball { ignored_shape: None, ..self.ball() };
            if world.has_room_for(ball) {
                self.own_hand = None;
            }
        }
    }

    /// Returns the force of the bounce, or `None` if the shot was already leaving the surface.
    fn bounce(&mut self, contact: &Contact, tuning: &Tuning) -> Option<f32> {
        self.position = contact.centre;
        // Outlines stand still between the camera's frames, so even one that is drawing back must turn a shot away.
        let push = contact.velocity.dot(contact.normal).max(0.0);
        let force = Some(push - self.velocity.dot(contact.normal)).filter(|&force| force > 0.0)?;
        self.velocity = (self.velocity + contact.normal * force * (1.0 + tuning.bounce)).clamp_length_max(MAX_SPEED);
        self.is_deflected |= matches!(contact.surface, Surface::Shape(_));
        if matches!(contact.surface, Surface::Shape(_)) && push > BAT_SPEED && self.damage > 0 {
            self.left_s = tuning.shot_life_s;
        }
        Some(force)
    }
}
