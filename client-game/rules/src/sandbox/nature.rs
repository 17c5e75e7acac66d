//! What happens on the land besides rain: a lesson's river, volcano and snow, and the life that answers to them all.

use tabletide_kit_core::STEP_S;
use tabletide_protocol::State;

use super::habitat::Habitats;
use super::{Land, Lesson, Life, River, Snow, Volcano};
use crate::Ground;

/// Each is advanced once in so many steps.
const LAVA_EVERY: u64 = 2;
const LIFE_EVERY: u64 = 4;
const SNOW_EVERY: u64 = 8;
const SUMMIT_EVERY: u64 = 60;

#[derive(Default)]
pub struct Nature {
    pub river: Option<River>,
    pub volcano: Option<Volcano>,
    pub snow: Option<Snow>,
    pub life: Option<Life>,
    /// The ground's size and number of cells, when these were made for it.
    made_for: Option<(glam::Vec2, usize)>,
    steps: u64,
}

impl Nature {
    fn on(ground: &Ground, sea_mm: f32, lesson: Option<&Lesson>, abundance: f32) -> Self {
        let cells = ground.heights.len();
        Self {
            river: lesson.and_then(|it| it.river).map(|setup| River::new(setup, ground, sea_mm)),
            volcano: lesson.and_then(|it| it.volcano).map(|setup| Volcano::new(setup, ground)),
            snow: lesson.and_then(|it| it.snow).map(|setup| Snow::new(setup, cells)),
            life: lesson.is_none_or(|it| it.has_life).then(|| Life::new(ground.size, abundance)),
            made_for: Some((ground.size, cells)),
            steps: 0,
        }
    }

    pub(super) fn step(&mut self, land: &mut Land, table: &State, lesson: Option<&Lesson>, abundance: f32) {
        let Some(ground) = &land.ground else { return *self = Self::default() };
        if self.made_for != Some((ground.size, ground.heights.len())) {
            *self = Self::on(ground, land.sea_mm(), lesson, abundance);
        }
        self.steps += 1;
        let steps = self.steps;
        let due = |every: u64| steps.is_multiple_of(every).then_some(every as f32 * STEP_S);
        if let Some((volcano, seconds)) = self.volcano.as_mut().zip(due(LAVA_EVERY)) {
            if due(SUMMIT_EVERY).is_some() {
                volcano.follow_summit(ground);
            }
            volcano.step(land, ground, seconds);
        }
        if let Some((life, seconds)) = self.life.as_mut().zip(due(LIFE_EVERY)) {
            life.step(
                &Habitats { land, ground, snow: self.snow.as_ref(), volcano: self.volcano.as_ref() },
                table,
                seconds,
            );
        }
        if let Some((snow, seconds)) = self.snow.as_mut().zip(due(SNOW_EVERY)) {
            snow.step(land, seconds);
        }
        if let Some(river) = &mut self.river {
            river.step(land);
        }
    }
}
