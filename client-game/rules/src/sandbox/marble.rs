//! One marble, from its fall until it has faded away.

use fastrand::Rng;
use rapier2d::prelude::*;
use tabletide_kit_core::{RngExt, STEP_S};
use tabletide_protocol::{HeightMap, Point};

use super::{Event, Tuning};
use crate::arena::Arena;

const RADIUS_MM: std::ops::Range<f32> = 8.0..11.0;
/// Sand brakes a marble by a share of its speed, and by a constant, which brings it to rest on a slight slope.
const DRAG_PER_S: f32 = 0.55;
const RESISTANCE_MM_S2: f32 = 35.0;
/// The top speed of a marble, however hard it is slapped.
const MAX_SPEED_MM_S: f32 = 2200.0;
/// A smaller change of speed is a marble leaning on a hand.
const MIN_BOUNCE_MM_S: f32 = 90.0;
const RESTING_MM_S: f32 = 25.0;
const FADE_S: f32 = 0.5;

#[derive(Debug, Clone)]
pub struct Marble {
    pub id: u64,
    pub radius_mm: f32,
    pub position: Point,
    /// Where it was one step ago.
    pub earlier: Point,
    pub velocity: [f32; 2],
    pub age_s: f32,
    /// 1 until it begins to fade, and 0 when it has gone.
    pub presence: f32,
    rested_s: f32,
    body: RigidBodyHandle,
    collider: ColliderHandle,
}

impl Marble {
    pub(super) fn new(
        arena: &mut Arena,
        id: u64,
        position: Vector,
        velocity: Vector,
        bounce: f32,
        random: &mut Rng,
    ) -> Self {
        let radius_mm = random.within(RADIUS_MM);
        let position = arena.free_place(position, radius_mm);
        let body = RigidBodyBuilder::dynamic().translation(position).linvel(velocity).linear_damping(DRAG_PER_S);
        let (body, collider) = arena.world.insert(
            body.lock_rotations().can_sleep(false).ccd_enabled(true),
            ColliderBuilder::ball(radius_mm).restitution(bounce).friction(0.0),
        );
        let position = position.into();
        let velocity = velocity.into();
        Self {
            id,
            radius_mm,
            position,
            earlier: position,
            velocity,
            age_s: 0.0,
            presence: 1.0,
            rested_s: 0.0,
            body,
            collider,
        }
    }

    /// Runs before the physics step. It moves the marble out from under hands, and applies the slope's pull.
    pub(super) fn roll(&mut self, arena: &mut Arena, sand: Option<&HeightMap>, tuning: &Tuning) {
        let place = arena.free_place(self.position.into(), self.radius_mm);
        let body = &mut arena.world.bodies[self.body];
        if place != self.position.into() {
            body.set_translation(place, true);
        }
        let slope = sand.map_or(Vector::ZERO, |sand| sand.slope_at(place.into()).into());
        let velocity = body.linvel() - slope * (tuning.gravity_mm_s2 * STEP_S / (1.0 + slope.length_squared()));
        let velocity = velocity.move_towards(Vector::ZERO, RESISTANCE_MM_S2 * STEP_S).clamp_length_max(MAX_SPEED_MM_S);
        body.set_linvel(velocity, true);
        self.velocity = velocity.into();
    }

    /// Runs after the physics step. It ages the marble, and returns an event if it bounced off a hand.
    pub(super) fn settle(&mut self, arena: &Arena, is_one_too_many: bool, tuning: &Tuning) -> Option<Event> {
        let body = &arena.world.bodies[self.body];
        let before = self.velocity;
        self.earlier = self.position;
        self.position = body.translation().into();
        self.velocity = body.linvel().into();
        self.age_s += STEP_S;
        self.rested_s = if body.linvel().length() < RESTING_MM_S { self.rested_s + STEP_S } else { 0.0 };
        if is_one_too_many || self.rested_s > tuning.rests_s || self.presence < 1.0 {
            self.presence -= STEP_S / FADE_S;
        }
        if body.linvel().distance(before.into()) < MIN_BOUNCE_MM_S {
            return None;
        }
        let touching = arena.world.contact_pairs_with(self.collider).filter(|pair| pair.has_any_active_contact());
        let shape = touching
            .flat_map(|pair| [pair.collider1, pair.collider2])
            .find_map(|each| arena.obstacles.shape_of(each))?;
        Some(Event::Bounced { marble: self.id, shape, position: self.position, before, after: self.velocity })
    }

    /// Removes the marble from the arena once it has faded, and returns whether it is still there.
    pub(super) fn keep_unless_faded(&self, arena: &mut Arena) -> bool {
        if self.presence <= 0.0 {
            arena.world.remove_body(self.body);
        }
        self.presence > 0.0
    }
}
