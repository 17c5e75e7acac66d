//! Where marbles come from: touches, the shower that opens the game, and the bots.

use std::f32::consts::TAU;

use fastrand::Rng;
use rapier2d::prelude::Vector;
use tabletide_protocol::{HeightMap, Phase, State, Touch, TouchKind};

/// A touch drops one marble as it lands, and another every this many steps while it stays.
const TOUCH_EVERY: u64 = 22;
/// A marble leaves a finger this far ahead of its tip, so that it does not land on the hand.
const AHEAD_MM: f32 = 24.0;
const FLICK_MM_S: f32 = 220.0;
const FLICK_SPREAD_RAD: f32 = 0.9;
const SHOWER_MARBLES: u32 = 36;
const SHOWER_EVERY: u64 = 5;
const BOT_EVERY: u64 = 30;
/// A marble that falls from the sky lands on the highest of this many places, so that it has far to roll.
const PLACES_TRIED: usize = 12;
const SCATTER_MM_S: f32 = 120.0;

/// A position and a velocity.
type Launch = (Vector, Vector);

pub(super) struct MarbleSpawner {
    has_bots: bool,
    shower_left: u32,
    steps: u64,
    /// Each touch that is down, and the step at which it next drops a marble.
    held: Vec<(Touch, u64)>,
}

impl MarbleSpawner {
    pub fn new(has_bots: bool) -> Self {
        Self { has_bots, shower_left: SHOWER_MARBLES, steps: 0, held: Vec::new() }
    }

    /// From now on marbles come only from touches.
    pub fn stop_bots(&mut self) {
        self.has_bots = false;
        self.shower_left = 0;
    }

    pub fn spawn(&mut self, table: &State, touches: &[Touch], size_mm: Vector, random: &mut Rng) -> Vec<Launch> {
        self.steps += 1;
        let mut launches = Vec::new();
        for touch in touches.iter().filter(|touch| touch.kind != TouchKind::Object) {
            match touch.phase {
                Phase::Down => {
                    launches.push(from_finger(touch, random));
                    self.held.push((*touch, self.steps + TOUCH_EVERY));
                }
                Phase::Move => {
                    for held in self.held.iter_mut().filter(|held| held.0.id == touch.id) {
                        held.0 = *touch;
                    }
                }
                Phase::Up | Phase::Cancel => self.held.retain(|held| held.0.id != touch.id),
            }
        }
        for (touch, due) in self.held.iter_mut().filter(|(_, due)| *due <= self.steps) {
            *due += TOUCH_EVERY;
            launches.push(from_finger(touch, random));
        }
        let is_showering = self.shower_left > 0 && table.heights().is_some() && self.steps.is_multiple_of(SHOWER_EVERY);
        if is_showering || (self.has_bots && self.steps.is_multiple_of(BOT_EVERY)) {
            self.shower_left -= u32::from(is_showering);
            launches.push(from_sky(table.heights(), size_mm, random));
        }
        launches
    }
}

/// Launches a marble along the finger, or in any direction if the sensor cannot tell where it points.
fn from_finger(touch: &Touch, random: &mut Rng) -> Launch {
    let angle = touch.angle.map_or(random.f32() * TAU, |angle| angle + (random.f32() - 0.5) * FLICK_SPREAD_RAD);
    let direction = Vector::new(libm::cosf(angle), libm::sinf(angle));
    (Vector::from(touch.position) + direction * AHEAD_MM, direction * FLICK_MM_S + Vector::from(touch.velocity) / 2.0)
}

fn from_sky(sand: Option<&HeightMap>, size_mm: Vector, random: &mut Rng) -> Launch {
    let places: [Vector; PLACES_TRIED] =
        std::array::from_fn(|_| (Vector::new(random.f32(), random.f32()) * 0.9 + 0.05) * size_mm);
    let height = |place: &Vector| sand.map_or(0.0, |sand| sand.height_at((*place).into()));
    let highest = places.into_iter().max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or_default();
    (highest, (Vector::new(random.f32(), random.f32()) * 2.0 - 1.0) * SCATTER_MM_S)
}
