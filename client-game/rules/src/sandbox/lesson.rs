//! What a lesson changes in the sandbox. Heights are above the sea in a box of the usual size, and places are shares of
//! the table.

use glam::Vec2;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lesson {
    pub title: String,
    pub prompt: String,
    pub has_marbles: bool,
    pub has_life: bool,
    pub has_sea_buttons: bool,
    pub contour_mm: Option<f32>,
    pub river: Option<RiverSetup>,
    pub volcano: Option<VolcanoSetup>,
    pub snow: Option<SnowSetup>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RiverSetup {
    /// Without them, both are put on the sand's longest river.
    pub spring_and_village: Option<[Vec2; 2]>,
    pub litres_per_s: f32,
    pub flood_litres: f32,
    pub flood_every_s: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct VolcanoSetup {
    pub erupts_every_s: f32,
    pub cools_s: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SnowSetup {
    pub winter_line_mm: f32,
    pub summer_line_mm: f32,
    pub year_s: f32,
}
