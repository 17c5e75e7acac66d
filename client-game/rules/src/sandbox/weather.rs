//! Rain, under hands that linger high over the sand, and from the bots' cloud.

use fastrand::Rng;
use glam::Vec2;
use tabletide_kit_core::{RngExt, STEP_S};
use tabletide_protocol::{Shape, State};

use super::{Tuning, Water};
use crate::Ground;

/// A hand that moves faster than this is reaching for something, and makes no rain.
const PASSING_MM_S: f32 = 150.0;
const GATHERS_S: f32 = 0.7;
const CLEARS_S: f32 = 0.3;
/// A shape that has been still for this long is not a hand.
const MAX_STILL_S: f32 = 60.0;
/// A cloud's radius, as a share of the table's shorter side.
const CLOUD_RADIUS: f32 = 0.075;
const DROPS_PER_STEP: usize = 12;
/// Rain everywhere falls this fast.
const DOWNPOUR_MM_S: f32 = 0.7;
const DOWNPOUR_DROPS_PER_STEP: usize = 600;
/// The bots' cloud rains for this long at the start of each cycle.
const BOT_RAIN_S: f32 = 9.0;
const BOT_CYCLE_S: f32 = 24.0;
const DRIFT_MM_S: f32 = 12.0;

#[derive(Debug, Clone, Copy)]
pub struct Cloud {
    pub position: Vec2,
    pub radius_mm: f32,
    /// It rains once this has reached 1.
    pub fullness: f32,
    /// The id of the hand that makes it, or `None` for the bots' cloud.
    shape: Option<u64>,
}

/// The cloud that makes rain while bots play.
struct BotCloud {
    /// How far its cycle has come.
    cycle_s: f32,
    position: Vec2,
    velocity: Vec2,
}

pub(super) struct Weather {
    pub clouds: Vec<Cloud>,
    /// It is `None` without bots.
    bot_cloud: Option<BotCloud>,
    random: Rng,
}

impl Weather {
    pub fn new(seed: u64, has_bots: bool) -> Self {
        Self {
            clouds: Vec::new(),
            bot_cloud: has_bots.then_some(BotCloud {
                cycle_s: BOT_CYCLE_S,
                position: Vec2::ZERO,
                velocity: Vec2::ZERO,
            }),
            random: Rng::with_seed(!seed),
        }
    }

    pub fn stop_bots(&mut self) {
        self.bot_cloud = None;
    }

    /// Grows a cloud under each raised hand, and clears the others. Without `may_rain`, all clouds clear.
    pub fn gather(&mut self, table: &State, ground: &Ground, may_rain: bool, tuning: &Tuning) {
        let raised = |shape: &Shape| {
            let lingers = Vec2::from(shape.velocity).length() < PASSING_MM_S && shape.still_s < MAX_STILL_S;
            let hand = shape.hand.filter(|hand| lingers && hand.height_mm >= tuning.rain_height_mm)?;
            Some((Some(shape.id), hand.position.into()))
        };
        let sources = table
            .shapes()
            .filter_map(raised)
            .chain(self.drift(ground).map(|position| (None, position)))
            .filter(|_| may_rain);
        for cloud in self.clouds.iter_mut().filter(|cloud| sources.clone().all(|(shape, _)| shape != cloud.shape)) {
            cloud.fullness -= STEP_S / CLEARS_S;
        }
        self.clouds.retain(|cloud| cloud.fullness > 0.0);
        for (shape, position) in sources {
            match self.clouds.iter_mut().find(|cloud| cloud.shape == shape) {
                Some(cloud) => {
                    cloud.position = position;
                    cloud.fullness = (cloud.fullness + STEP_S / GATHERS_S).min(1.0);
                }
                None => self.clouds.push(Cloud {
                    position,
                    radius_mm: CLOUD_RADIUS * ground.size.min_element(),
                    fullness: STEP_S,
                    shape,
                }),
            }
        }
    }

    /// Rain falls in separate drops, so that it makes ripples.
    pub fn rain(&mut self, water: &mut Water, ground: &Ground, tuning: &Tuning) {
        for cloud in self.clouds.iter().filter(|cloud| cloud.fullness >= 1.0) {
            let cells = std::f32::consts::PI * cloud.radius_mm * cloud.radius_mm / ground.cell().element_product();
            let part_mm = tuning.rain_mm_s * STEP_S * cells / (4 * DROPS_PER_STEP) as f32;
            for _ in 0..DROPS_PER_STEP {
                let centre = cloud.position + self.random.direction() * cloud.radius_mm * self.random.f32().sqrt();
                for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                    water.pour(ground.index(centre + (corner - 0.5) * ground.cell()), part_mm);
                }
            }
        }
    }

    pub fn rain_everywhere(&mut self, water: &mut Water, ground: &Ground) {
        let cells = ground.heights.len();
        for _ in 0..DOWNPOUR_DROPS_PER_STEP {
            water.pour(
                self.random.usize(..cells),
                DOWNPOUR_MM_S * STEP_S * cells as f32 / DOWNPOUR_DROPS_PER_STEP as f32,
            );
        }
    }

    /// Moves the bots' cloud, and returns its position while it rains. It forms over high ground, so that its water has
    /// far to run.
    fn drift(&mut self, ground: &Ground) -> Option<Vec2> {
        let BotCloud { cycle_s, position, velocity } = self.bot_cloud.as_mut()?;
        *cycle_s += STEP_S;
        *position += *velocity * STEP_S;
        if *cycle_s >= BOT_CYCLE_S {
            let places =
                [(); 10].map(|()| Vec2::new(self.random.within(0.2..0.8), self.random.within(0.2..0.8)) * ground.size);
            let highest = places.into_iter().max_by(|a, b| ground.height_at(*a).total_cmp(&ground.height_at(*b)))?;
            *cycle_s = 0.0;
            *position = highest;
            *velocity = self.random.direction() * DRIFT_MM_S;
        }
        (*cycle_s < BOT_RAIN_S).then_some(*position)
    }
}
