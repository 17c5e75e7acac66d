//! Snow that lies above a line, which sinks in winter and climbs in summer. What melts runs off as water.

use std::f32::consts::TAU;

use glam::FloatExt;

use super::{Land, SnowSetup, relief};

const SETTLES_S: f32 = 1.5;
const MELTS_S: f32 = 3.0;
/// The snow thins out over this height.
const EDGE_MM: f32 = 7.0;
/// On a slope of 45 degrees that faces north, the line is this much lower. North is at the top.
const SHADE_MM: f32 = 30.0;
const MELTWATER_MM: f32 = 2.5;

#[derive(Debug, Clone)]
pub struct Snow {
    /// For each cell of the ground, from 0 to 1.
    pub cover: Vec<f32>,
    /// From 0 to 1, beginning in the middle of winter.
    pub year: f32,
    setup: SnowSetup,
}

impl Snow {
    /// It begins in autumn, so that people see the first snow come down.
    pub(super) fn new(setup: SnowSetup, cells: usize) -> Self {
        Self { cover: vec![0.0; cells], year: 0.75, setup }
    }

    /// Winter is 0, and autumn 3.
    pub fn season(&self) -> usize {
        (4.0 * self.year + 0.5) as usize % 4
    }

    /// From 0 in the middle of summer to 1 in the middle of winter.
    pub fn cold(&self) -> f32 {
        0.5 + 0.5 * libm::cosf(TAU * self.year)
    }

    /// Above the sea's usual level, in a box of the usual size.
    pub fn line_mm(&self) -> f32 {
        self.setup.summer_line_mm.lerp(self.setup.winter_line_mm, self.cold())
    }

    pub(super) fn step(&mut self, land: &mut Land, seconds: f32) {
        self.year = (self.year + seconds / self.setup.year_s).fract();
        let (datum_mm, sea_mm, has_room) = (land.datum_mm(), land.sea_mm(), land.has_room_for_water());
        let Some(ground) = &land.ground else { return };
        let relief = relief(ground.size);
        let line_mm = datum_mm + self.line_mm() * relief;
        let shade_per_mm = SHADE_MM * relief / ground.cell().y;
        for (index, (cover, &height)) in self.cover.iter_mut().zip(&ground.heights).enumerate() {
            let rise_mm = height - ground.heights[index.checked_sub(ground.columns).unwrap_or(index)];
            let wanted = ((height + rise_mm * shade_per_mm - line_mm) / EDGE_MM + 0.5).clamp(0.0, 1.0)
                * f32::from(height > sea_mm);
            let change = (wanted - *cover).clamp(-seconds / MELTS_S, seconds / SETTLES_S);
            *cover += change;
            if change < 0.0 && has_room {
                land.water.pour(index, -change * MELTWATER_MM);
            }
        }
    }
}
