//! Averages a model's heights into fewer cells as they are read, and fills its holes.

use std::collections::VecDeque;

use anyhow::{Result, ensure};

use crate::Elevations;

const MAX_INPUT_SIDE: usize = 16384;
pub(crate) const MAX_OUTPUT_SIDE: usize = 512;
/// Programs that declare no value for "no data" use this one, or one outside [`HEIGHTS`].
const DEFAULT_NO_DATA: f32 = -9999.0;
const HEIGHTS: std::ops::RangeInclusive<f32> = -32_000.0..=1e9;

pub(crate) struct Downsampler {
    input: [usize; 2],
    output: [usize; 2],
    /// For each kept cell: the sum of its heights, and their count.
    cells: Vec<(f64, u32)>,
    no_data: Option<f32>,
}

impl Downsampler {
    pub fn new(input @ [columns, rows]: [usize; 2], no_data: Option<f32>) -> Result<Self> {
        ensure!(
            input.iter().all(|count| (2..=MAX_INPUT_SIDE).contains(count)),
            "it has {columns} x {rows} cells, and each side must have 2 to {MAX_INPUT_SIDE}\n  crop or resample it"
        );
        let output = input.map(|count| count.min(MAX_OUTPUT_SIDE));
        Ok(Self { input, output, cells: vec![(0.0, 0); output[0] * output[1]], no_data })
    }

    pub fn add(&mut self, [column, row]: [usize; 2], height: f32) {
        if HEIGHTS.contains(&height) && height != DEFAULT_NO_DATA && Some(height) != self.no_data {
            let x = column * self.output[0] / self.input[0];
            let y = row * self.output[1] / self.input[1];
            let (sum, count) = &mut self.cells[y * self.output[0] + x];
            *sum += f64::from(height);
            *count += 1;
        }
    }

    /// Fills each hole with the nearest known height. Around an island, that is the height of its coast.
    pub fn finish(self, cell: [f32; 2]) -> Result<Elevations> {
        let columns = self.output[0];
        let size = [0, 1].map(|axis| cell[axis] * self.input[axis] as f32);
        ensure!(
            size.iter().all(|side| (1e-9..1e12).contains(side)),
            "its cells cannot be {} x {} in size",
            cell[0],
            cell[1]
        );
        let mut heights = Vec::from_iter(self.cells.iter().map(|&(sum, count)| (sum / f64::from(count)) as f32));
        let mut known = VecDeque::from_iter((0..heights.len()).filter(|&index| !heights[index].is_nan()));
        ensure!(!known.is_empty(), "all of its cells have no data");
        while let Some(index) = known.pop_front() {
            let left = (index % columns > 0).then(|| index - 1);
            let right = (index % columns + 1 < columns).then_some(index + 1);
            let above = index.checked_sub(columns);
            let below = Some(index + columns);
            for next in [left, right, above, below].into_iter().flatten() {
                if heights.get(next).is_some_and(|height| height.is_nan()) {
                    heights[next] = heights[index];
                    known.push_back(next);
                }
            }
        }
        Ok(Elevations { size, columns, heights })
    }
}

/// Corrects a cell that is given in degrees. Toward the poles, a degree of longitude is shorter than one of latitude.
pub(crate) fn correct_for_latitude([width, height]: [f32; 2], latitude: f32) -> [f32; 2] {
    [width * latitude.to_radians().cos().max(0.01), height]
}
