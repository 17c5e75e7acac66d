//! A volcano on the highest hill. Its lava creeps downhill, stiffens as it cools, and sets as rock, which later flows go
//! round.

use glam::Vec2;

use super::{Land, VolcanoSetup, relief};
use crate::Ground;

const ERUPTION_S: f32 = 7.0;
/// The first eruption comes soon, so that people see what the lesson is about.
const FIRST_AFTER_S: f32 = 3.0;
const LAVA_MM3_S: f32 = 22_000.0;
/// The vent moves only to a hill that is this much higher than its own.
const HYSTERESIS_MM: f32 = 8.0;
/// The vent lies this far from the summit, and on another side in each eruption.
const FLANK_MM: f32 = 14.0;
/// The speed of the hottest lava on a slope of 45 degrees.
const SPEED_MM_S: f32 = 170.0;
/// A thinner layer clings to the ground, which gives a flow its front.
const CLINGS_MM: f32 = 1.2;
/// Lava sets at this heat, where 1 is the vent's.
const SETS_AT: f32 = 0.05;
const QUENCHING: f32 = 8.0;
/// Rock weathers away, so that the table is never used up.
const WEATHERS_MM_S: f32 = 0.03;
const MAX_ROCK_MM: f32 = 5.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct LavaCell {
    pub molten_mm: f32,
    /// From 1 at the vent down to 0.
    pub heat: f32,
    pub rock_mm: f32,
}

#[derive(Debug, Clone)]
pub struct Volcano {
    pub summit: Vec2,
    /// One for each cell of the ground.
    pub cells: Vec<LavaCell>,
    /// The time until the next eruption. It is negative during one.
    pub erupts_in_s: f32,
    pub setup: VolcanoSetup,
    eruptions: u32,
}

fn highest(ground: &Ground) -> Vec2 {
    let is_inside = |&cell: &usize| (ground.centre(cell) / ground.size - 0.5).abs().max_element() < 0.44;
    let cells = (0..ground.heights.len()).step_by(3).filter(is_inside);
    cells
        .max_by(|&a, &b| ground.heights[a].total_cmp(&ground.heights[b]))
        .map_or(ground.size / 2.0, |cell| ground.centre(cell))
}

impl Volcano {
    pub(super) fn new(setup: VolcanoSetup, ground: &Ground) -> Self {
        let cells = vec![LavaCell::default(); ground.heights.len()];
        Self { summit: highest(ground), cells, erupts_in_s: FIRST_AFTER_S, setup, eruptions: 0 }
    }

    pub fn is_erupting(&self) -> bool {
        self.erupts_in_s < 0.0
    }

    pub fn vent(&self) -> Vec2 {
        // The golden angle spreads the flows evenly.
        self.summit + FLANK_MM * Vec2::from_angle(2.4 * self.eruptions as f32)
    }

    pub(super) fn follow_summit(&mut self, ground: &Ground) {
        let summit = highest(ground);
        if ground.height_at(summit) > ground.height_at(self.summit) + HYSTERESIS_MM {
            self.summit = summit;
        }
    }

    pub(super) fn step(&mut self, land: &Land, ground: &Ground, seconds: f32) {
        self.erupts_in_s -= seconds;
        if self.erupts_in_s < -ERUPTION_S {
            self.erupts_in_s = self.setup.erupts_every_s;
            self.eruptions += 1;
        }
        if self.is_erupting() {
            let mm = LAVA_MM3_S * relief(ground.size).powi(2) * seconds / ground.cell().element_product() / 9.0;
            for index in 0..9 {
                let offset = Vec2::new((index % 3 - 1) as f32, (index / 3 - 1) as f32) * ground.cell();
                let cell = ground.index(self.vent() + offset);
                self.cells[cell].add(mm, 1.0);
            }
        }
        let sea_mm = land.sea_mm();
        for index in 0..self.cells.len() {
            self.cells[index].rock_mm = (self.cells[index].rock_mm - WEATHERS_MM_S * seconds).max(0.0);
            if self.cells[index].molten_mm > 0.0 {
                self.flow(ground, index, seconds);
                let is_wet = ground.heights[index] < sea_mm || land.water.at(index).0 > 0.3;
                self.cells[index].cool(seconds / self.setup.cools_s * if is_wet { QUENCHING } else { 1.0 });
            }
        }
    }

    fn flow(&mut self, ground: &Ground, index: usize, seconds: f32) {
        let [column, row] = [index % ground.columns, index / ground.columns];
        let neighbours = [
            (column > 0).then(|| index - 1),
            (column + 1 < ground.columns).then_some(index + 1),
            (row > 0).then(|| index - ground.columns),
            (row + 1 < ground.rows).then_some(index + ground.columns),
        ];
        let surface = |at: usize| ground.heights[at] + self.cells[at].rock_mm + self.cells[at].molten_mm;
        let falls_mm = neighbours.map(|next| next.map_or(0.0, |next| (surface(index) - surface(next)).max(0.0)));
        let LavaCell { molten_mm, heat, .. } = self.cells[index];
        let per_fall_mm = SPEED_MM_S * heat * seconds / ground.cell().element_product();
        for (next, fall_mm) in neighbours.into_iter().zip(falls_mm) {
            // No neighbour gets more than a quarter of the lava, or rises above this cell.
            let mm = ((molten_mm - CLINGS_MM) * (per_fall_mm * fall_mm).min(0.25)).min(fall_mm / 4.0);
            if let Some(next) = next.filter(|_| mm > 0.0) {
                self.cells[index].molten_mm -= mm;
                self.cells[next].add(mm, heat);
            }
        }
    }
}

impl LavaCell {
    fn add(&mut self, mm: f32, heat: f32) {
        self.heat = (self.heat * self.molten_mm + heat * mm) / (self.molten_mm + mm);
        self.molten_mm += mm;
    }

    fn cool(&mut self, heat: f32) {
        self.heat -= heat;
        if self.heat < SETS_AT {
            *self = Self { rock_mm: (self.rock_mm + self.molten_mm).min(MAX_ROCK_MM), ..Self::default() };
        }
    }
}
