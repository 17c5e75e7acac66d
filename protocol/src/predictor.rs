//! Says where moving shapes and touches will be when a picture is shown.

use std::collections::BTreeMap;

use crate::{Point, Shape, State, Touch, ring};

/// A usual camera and a usual projector together delay the picture by this long.
const USUAL_DELAY_S: f32 = 0.08;
/// The daemon smooths velocities, so they are about this old.
const VELOCITY_LAG_S: f32 = 0.02;
/// The time constant with which accelerations are smoothed.
const ACCELERATION_LAG_S: f32 = 0.02;
/// No hand accelerates faster. A larger jump in a velocity comes from shapes that have merged.
const MAX_ACCELERATION_MM_S2: f32 = 15_000.0;
/// Below the first speed nothing is moved, so that a resting hand does not tremble. The second gets the whole prediction.
const SPEEDS_MM_S: [f32; 2] = [100.0, 200.0];
/// A shape that has been still for this long rests, even if its velocity jumps because a finger was missed.
const RESTING_S: f32 = 0.3;
/// The time between two reports counts as lying within these bounds.
const INTERVALS_S: [f32; 2] = [0.016, 0.1];
/// A tracker falls silent when a finger stops. So a thing that has missed this many reports has stopped.
const MISSED_REPORTS: f32 = 2.5;

/// Moves the table's shapes and touches ahead along their paths, to make up for the delay of the camera and the projector.
/// By default it looks 80 ms ahead.
#[derive(Debug, Clone)]
pub struct Predictor {
    /// How many seconds it looks ahead.
    pub ahead_s: f32,
    /// By id. A shape and a touch can share one.
    shape_motions: BTreeMap<u64, Motion>,
    touch_motions: BTreeMap<u64, Motion>,
    shapes: Vec<Shape>,
    touches: Vec<Touch>,
}

/// What is known from the last report of one shape or touch.
#[derive(Debug, Clone, Copy)]
struct Motion {
    position: Point,
    velocity: [f32; 2],
    acceleration: [f32; 2],
    age_s: f32,
    interval_s: f32,
}

impl Default for Predictor {
    fn default() -> Self {
        Self::new(USUAL_DELAY_S)
    }
}

impl Predictor {
    /// Looks so many seconds ahead. At 0 it moves nothing.
    pub fn new(ahead_s: f32) -> Self {
        let (shape_motions, touch_motions, shapes, touches) = Default::default();
        Self { ahead_s, shape_motions, touch_motions, shapes, touches }
    }

    /// Call this in every frame of the game, with the time since the last call.
    pub fn update(&mut self, table: &State, elapsed_s: f32) {
        self.shapes.resize_with(table.shapes().count(), Shape::default);
        for (predicted, shape) in self.shapes.iter_mut().zip(table.shapes()) {
            copy_shape(shape, predicted);
            let corner = shape.outline.first().copied().unwrap_or_default();
            let motion = follow(&mut self.shape_motions, shape.id, corner, shape.velocity, elapsed_s);
            if let Some((shift, seconds)) = motion.predict(self.ahead_s).filter(|_| shape.still_s < RESTING_S) {
                move_shape(predicted, shift, shape.spin * seconds);
            }
        }
        self.touches.clear();
        for touch in table.touches() {
            let motion = follow(&mut self.touch_motions, touch.id, touch.position, touch.velocity, elapsed_s);
            let ([across, down], _) = motion.predict(self.ahead_s).unwrap_or_default();
            self.touches.push(Touch { position: [touch.position[0] + across, touch.position[1] + down], ..*touch });
        }
        self.shape_motions.retain(|&id, _| table.shapes().any(|shape| shape.id == id));
        self.touch_motions.retain(|&id, _| table.touches().any(|touch| touch.id == id));
    }

    /// The table's shapes, with their outlines, contacts and hands where they will be.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// The touches that are down, each where it will be.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }
}

fn follow(all: &mut BTreeMap<u64, Motion>, id: u64, position: Point, velocity: [f32; 2], elapsed_s: f32) -> Motion {
    let velocity = if length(velocity).is_finite() { velocity } else { [0.0; 2] };
    let fresh = Motion { position, velocity, acceleration: [0.0; 2], age_s: 0.0, interval_s: INTERVALS_S[1] };
    let advance = |old: &mut Motion| {
        old.age_s += elapsed_s;
        if (old.position, old.velocity) != (position, velocity) {
            let interval_s = old.age_s.clamp(INTERVALS_S[0], INTERVALS_S[1]);
            let acceleration = [0, 1].map(|axis| {
                let change = velocity[axis] - old.velocity[axis];
                (old.acceleration[axis] * ACCELERATION_LAG_S + change) / (interval_s + ACCELERATION_LAG_S)
            });
            let excess = (length(acceleration) / MAX_ACCELERATION_MM_S2).max(1.0);
            *old = Motion { acceleration: acceleration.map(|part| part / excess), interval_s, ..fresh };
        }
    };
    *all.entry(id).and_modify(advance).or_insert(fresh)
}

impl Motion {
    /// How far it will have moved, and the seconds for which its motion counts. `None` if it rests.
    fn predict(&self, ahead_s: f32) -> Option<([f32; 2], f32)> {
        let share = ((length(self.velocity) - SPEEDS_MM_S[0]) / (SPEEDS_MM_S[1] - SPEEDS_MM_S[0])).min(1.0);
        let seconds = ahead_s + self.age_s;
        let mean_speed = |axis: usize| self.velocity[axis] + self.acceleration[axis] * (VELOCITY_LAG_S + seconds / 2.0);
        (ahead_s > 0.0 && share > 0.0 && self.age_s < MISSED_REPORTS * self.interval_s)
            .then(|| ([0, 1].map(|axis| mean_speed(axis) * seconds * share), seconds * share))
    }
}

fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

/// Unlike `clone_from` of the whole shape, this reuses the rings' memory.
fn copy_shape(from: &Shape, to: &mut Shape) {
    let Shape { mut outline, mut holes, mut contacts, .. } = std::mem::take(to);
    outline.clone_from(&from.outline);
    holes.clone_from(&from.holes);
    contacts.clone_from(&from.contacts);
    *to = Shape { outline, holes, contacts, ..*from };
}

/// The velocity is that of the hand, or else of the centre, so the shape turns around that.
fn move_shape(shape: &mut Shape, shift: [f32; 2], turn: f32) {
    let pivot = shape.hand.map_or_else(|| ring::centroid(&shape.outline), |hand| hand.position);
    let (pivot, turn) = if (length(pivot) + turn * turn).is_finite() { (pivot, turn) } else { ([0.0; 2], 0.0) };
    // Taking the angle for its tangent damps a wild spin, and gives the same bits on every system.
    let cos = 1.0 / length([1.0, turn]);
    let sin = turn * cos;
    let rings = std::iter::once(&mut shape.outline).chain(&mut shape.holes).chain(&mut shape.contacts);
    for point in rings.flatten().chain(shape.hand.as_mut().map(|hand| &mut hand.position)) {
        let [x, y] = [point[0] - pivot[0], point[1] - pivot[1]];
        *point = [pivot[0] + shift[0] + x * cos - y * sin, pivot[1] + shift[1] + x * sin + y * cos];
    }
}
