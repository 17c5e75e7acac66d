//! What can live where.

use glam::Vec2;

use super::{Land, Snow, Volcano, relief};
use crate::Ground;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Species {
    Fish,
    Sheep,
    Goat,
    Broadleaf,
    Conifer,
}

pub(super) struct Habitats<'a> {
    pub land: &'a Land,
    pub ground: &'a Ground,
    pub snow: Option<&'a Snow>,
    pub volcano: Option<&'a Volcano>,
}

impl Habitats<'_> {
    /// Heights are above the sea, as they would be in a box of the usual size.
    pub fn suits(&self, species: Species, place: Vec2) -> bool {
        let Self { land, ground, .. } = *self;
        let cell = ground.index(place);
        let height_mm = (ground.heights[cell] - land.sea_mm()) / relief(ground.size);
        let water_mm = land.water.at(cell).0;
        let is_burnt =
            self.volcano.is_some_and(|volcano| volcano.cells[cell].molten_mm + volcano.cells[cell].rock_mm > 0.2);
        let is_snowy = self.snow.is_some_and(|snow| snow.cover[cell] > 0.5);
        let is_within = |heights_mm: std::ops::Range<f32>, max_slope: f32, max_water_mm: f32| {
            heights_mm.contains(&height_mm) && water_mm < max_water_mm && ground.slope_at(place).length() < max_slope
        };
        let is_on_table = (place / ground.size - 0.5).abs().max_element() < 0.485;
        is_on_table
            && !is_burnt
            && match species {
                Species::Fish => height_mm < -8.0 || water_mm > 5.0,
                Species::Sheep => !is_snowy && is_within(7.0..48.0, 0.4, 1.5),
                Species::Goat => is_within(75.0..f32::INFINITY, 1.2, 1.5),
                Species::Broadleaf => is_within(10.0..46.0, 0.5, 4.0),
                Species::Conifer => is_within(46.0..82.0, 0.75, 4.0),
            }
    }
}
