//! The sandbox's sand, with its sea, its water and the landscape that is being copied.

use glam::{Affine2, Vec2};
use tabletide_kit_core::STEP_S;
use tabletide_protocol::State;

use super::weather::Weather;
use super::{Cloud, Goal, Landscape, Physics, Tuning, Water, relief};
use crate::Ground;

/// The water takes this many steps each time the sand is read. It can cross a quarter of a cell in one, so this sets
/// its top speed.
const WATER_STEPS: u64 = 5;
/// Gravity is a twentieth of the real one, as in a scale model, so that the eye can follow a flood.
pub const PHYSICS: Physics = Physics {
    step_s: STEP_S * READ_EVERY as f32 / WATER_STEPS as f32,
    gravity_mm_s2: 500.0,
    roughness: 0.02,
    drag_per_s: 0.25,
};
/// The sand is read about as often as a camera sends a frame.
const READ_EVERY: u64 = 4;
const DRAIN_MM_S: f32 = 60.0;
/// The sea takes up this share of the water over it, each time that the sand is read.
const INTO_SEA_SHARE: f32 = 0.25;
/// No more rain falls once the water would stand this deep on level sand.
const FLOOD_MM: f32 = 25.0;

pub struct Land {
    /// The sand, in table space. It is `None` without a depth camera.
    pub ground: Option<Ground>,
    pub water: Water,
    pub goal: Option<Goal>,
    pub pinned_sea_mm: Option<f32>,
    /// How far the sea has been raised above its usual level. Heights and contours still count from that.
    pub sea_rise_mm: f32,
    /// With 0 there are no contour lines.
    pub contour_mm: f32,
    pub is_raining_everywhere: bool,
    /// Once set, it stays set until all water has gone.
    pub is_draining: bool,
    pub litres: f32,
    weather: Weather,
    /// The landscape that becomes the goal as soon as there is sand.
    pending_landscape: Option<Landscape>,
    steps: u64,
    tuning: Tuning,
}

impl Land {
    pub const MAX_SEA_RISE_MM: f32 = 100.0;

    pub(super) fn new(seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        Self {
            ground: None,
            water: Water::default(),
            goal: None,
            pinned_sea_mm: None,
            sea_rise_mm: 0.0,
            contour_mm: tuning.contour_mm,
            is_raining_everywhere: false,
            is_draining: false,
            litres: 0.0,
            weather: Weather::new(seed, has_bots),
            pending_landscape: None,
            steps: 0,
            tuning,
        }
    }

    pub fn clouds(&self) -> &[Cloud] {
        &self.weather.clouds
    }

    /// The sea's usual level. Digging moves sand but keeps its mean height, so this is counted from that, whatever the
    /// calibration.
    pub fn datum_mm(&self) -> f32 {
        let following = |ground: &Ground| ground.mean + self.tuning.sea_mm * relief(ground.size);
        self.pinned_sea_mm.or(self.ground.as_ref().map(following)).unwrap_or_default()
    }

    pub fn sea_mm(&self) -> f32 {
        self.datum_mm() + self.sea_rise_mm
    }

    pub fn drain(&mut self) {
        self.is_raining_everywhere = false;
        self.is_draining = self.water.is_wet();
    }

    pub fn set_sea_rise(&mut self, mm: f32) {
        self.sea_rise_mm = mm.clamp(-Self::MAX_SEA_RISE_MM, Self::MAX_SEA_RISE_MM);
    }

    pub(super) fn has_room_for_water(&self) -> bool {
        let holds =
            |ground: &Ground| self.litres * 1e6 <= FLOOD_MM * relief(ground.size) * ground.size.element_product();
        !self.is_draining && self.ground.as_ref().is_some_and(holds)
    }

    pub fn copy(&mut self, landscape: Option<Landscape>) {
        self.goal = None;
        self.pending_landscape = landscape;
    }

    pub fn copied(&self) -> Option<&Landscape> {
        self.goal.as_ref().map(|goal| &goal.landscape).or(self.pending_landscape.as_ref())
    }

    pub(super) fn stop_bots(&mut self) {
        self.weather.stop_bots();
    }

    /// The sea takes up the water that reaches it in a lesson, and where it has been raised over lakes.
    pub(super) fn step(&mut self, table: &State, is_lesson: bool) {
        if self.steps.is_multiple_of(READ_EVERY) {
            self.read_sand(table);
            if is_lesson || self.is_raining_everywhere || self.sea_rise_mm > 0.0 {
                self.water.remove_below(self.sea_mm(), INTO_SEA_SHARE);
            }
        }
        self.steps += 1;
        let has_room = self.has_room_for_water();
        let Some(ground) = &self.ground else { return };
        self.weather.gather(table, ground, has_room && self.tuning.rain_mm_s > 0.0, &self.tuning);
        self.weather.rain(&mut self.water, ground, &self.tuning);
        if has_room && self.is_raining_everywhere {
            self.weather.rain_everywhere(&mut self.water, ground);
        }
        let [done, due] = [self.steps - 1, self.steps].map(|steps| steps * WATER_STEPS / READ_EVERY);
        for _ in done..due {
            self.water.step(&PHYSICS);
        }
    }

    fn read_sand(&mut self, table: &State) {
        let Some(sand) = table.heights() else {
            self.pending_landscape = self.goal.take().map(|goal| goal.landscape).or(self.pending_landscape.take());
            self.ground = None;
            self.water = Water::default();
            self.litres = 0.0;
            self.weather.clouds.clear();
            return;
        };
        let size = Vec2::from(sand.size_mm());
        self.ground.take_if(|ground| ground.size != size);
        let ground = self.ground.get_or_insert_with(|| Ground::level(size));
        let tolerance_mm = self.tuning.copy_within_mm;
        if ground.read(table, Affine2::IDENTITY, STEP_S * READ_EVERY as f32) {
            self.water.lay_on(ground);
            if let Some(goal) = &mut self.goal {
                goal.update_score(ground, tolerance_mm);
            }
        }
        if let Some(landscape) = self.pending_landscape.take() {
            self.goal = Some(Goal::new(landscape, ground, tolerance_mm));
        }
        self.water.soak(if self.is_draining { DRAIN_MM_S } else { self.tuning.soak_mm_s } * STEP_S * READ_EVERY as f32);
        self.is_draining &= self.water.is_wet();
        self.litres = if self.water.is_wet() { self.water.litres() as f32 } else { 0.0 };
    }
}
