//! The sand's heights as games use them: resampled to a bounded number of square cells, whatever the table's grid.

use glam::{Affine2, Vec2, vec2};
use tabletide_protocol::State;

use crate::cliffs::CliffSmoother;

/// While the smoothing fades after an arm has left, even unchanged sand is resampled this often.
const FADE_STEP_S: f32 = 0.1;
/// 280 × 210, which is about as fine as a camera sees. A coarse height map gets four cells for each of its own, up to
/// this.
const MAX_CELLS: f32 = 58_800.0;
const MIN_CELLS: f32 = 30_000.0;

/// A grid of heights, which are in the same unit as its size.
#[derive(Debug, Clone)]
pub struct Ground {
    pub size: Vec2,
    pub columns: usize,
    pub rows: usize,
    /// Row by row.
    pub heights: Vec<f32>,
    pub mean: f32,
    /// A hash of the heights.
    pub fingerprint: u64,
    /// The height map's cells, as they were last read.
    source_cells: Vec<i16>,
    smoother: CliffSmoother,
    is_smoothed: bool,
    since_read_s: f32,
}

impl Ground {
    /// A ground of about `cells` cells, each with the height at its centre.
    pub fn of(size: Vec2, cells: f32, height: impl Fn(Vec2) -> f32) -> Self {
        let mut ground = Self::of_cells(size, 2, vec![0.0; 4]);
        ground.fill(cells, height);
        ground.update_summary();
        ground
    }

    /// `heights` must hold at least two rows of at least two heights.
    pub fn of_cells(size: Vec2, columns: usize, heights: Vec<f32>) -> Self {
        let mut ground = Self {
            size,
            columns,
            rows: heights.len() / columns,
            heights,
            mean: 0.0,
            fingerprint: 0,
            source_cells: Vec::new(),
            smoother: CliffSmoother::default(),
            is_smoothed: false,
            since_read_s: 0.0,
        };
        ground.update_summary();
        ground
    }

    pub fn level(size: Vec2) -> Self {
        Self::of(size, MIN_CELLS, |_| 0.0)
    }

    /// Resamples the sand, and returns whether it has changed since the last call.
    pub fn read(&mut self, table: &State, table_from_ground: Affine2, elapsed_s: f32) -> bool {
        let arms = || table.shapes().filter(|shape| shape.hand.is_some());
        let has_arm = arms().next().is_some();
        // A resting arm changes no sand, and that time must not count as time since it left.
        self.since_read_s = elapsed_s + if has_arm { 0.0 } else { self.since_read_s };
        let is_fading = self.is_smoothed && !has_arm && self.since_read_s >= FADE_STEP_S;
        let Some(sand) = table.heights().filter(|sand| self.source_cells != sand.cells() || is_fading) else {
            return false;
        };
        sand.cells().clone_into(&mut self.source_cells);
        let units_per_mm = table_from_ground.x_axis.length().recip();
        let cells = (4.0 * sand.cells().len() as f32).clamp(MIN_CELLS, MAX_CELLS);
        self.fill(cells, |position| sand.height_at(table_from_ground.transform_point2(position).into()) * units_per_mm);
        let cell = self.cell().x;
        let since_s = std::mem::take(&mut self.since_read_s);
        self.is_smoothed =
            self.smoother.smooth(&mut self.heights, self.columns, cell, arms(), table_from_ground.inverse(), since_s);
        // Without a blur, the cells of a coarse height map would show as facets.
        self.blur((self.heights.len() / sand.cells().len()).min(16) / 2);
        self.update_summary();
        true
    }

    pub fn cell(&self) -> Vec2 {
        self.size / vec2(self.columns as f32, self.rows as f32)
    }

    /// The index of the cell that a place is in, or is nearest to.
    pub fn index(&self, position: Vec2) -> usize {
        let at = position / self.cell();
        (at.y as usize).min(self.rows - 1) * self.columns + (at.x as usize).min(self.columns - 1)
    }

    /// The middle of a cell.
    pub fn centre(&self, index: usize) -> Vec2 {
        (vec2((index % self.columns) as f32, (index / self.columns) as f32) + 0.5) * self.cell()
    }

    /// The gradient at a place, over a few cells.
    pub fn slope_at(&self, position: Vec2) -> Vec2 {
        let reach = 1.5 * self.cell().x;
        let rise = |along: Vec2| self.height_at(position + along * reach) - self.height_at(position - along * reach);
        vec2(rise(Vec2::X), rise(Vec2::Y)) / (2.0 * reach)
    }

    /// Interpolates between cells. Beyond the edge it gives the height at the edge.
    pub fn height_at(&self, position: Vec2) -> f32 {
        let at = (position / self.cell() - 0.5).clamp(Vec2::ZERO, vec2(self.columns as f32, self.rows as f32) - 1.001);
        let column = at.x as usize;
        let row = at.y as usize;
        let along = |row: usize| {
            let pair = &self.heights[row * self.columns + column..][..2];
            pair[0] + (pair[1] - pair[0]) * (at.x - column as f32)
        };
        along(row) + (along(row + 1) - along(row)) * (at.y - row as f32)
    }

    /// Fills `slopes` with each cell's gradient.
    pub fn slopes_into(&self, slopes: &mut Vec<Vec2>) {
        let columns = self.columns;
        let per_span = (2.0 * self.cell()).recip();
        slopes.clear();
        for y in 0..self.rows {
            let [above, here, below] =
                [y.saturating_sub(1), y, (y + 1).min(self.rows - 1)].map(|y| &self.heights[y * columns..][..columns]);
            slopes.extend((0..columns).map(|x| {
                vec2(here[(x + 1).min(columns - 1)] - here[x.saturating_sub(1)], below[x] - above[x]) * per_span
            }));
        }
    }

    /// Each pass spreads a cell's height by about 0.7 cells.
    pub(crate) fn blur(&mut self, passes: usize) {
        self.blur_lines(passes, self.rows, self.columns, self.columns, 1);
        self.blur_lines(passes, self.columns, 1, self.rows, self.columns);
    }

    /// Blurs along each of `lines` rows or columns. They begin `apart` cells apart, and have `length` cells that are
    /// `stride` apart.
    fn blur_lines(&mut self, passes: usize, lines: usize, apart: usize, length: usize, stride: usize) {
        for _ in 0..passes {
            for line in 0..lines {
                let first = line * apart;
                let mut before = self.heights[first];
                for step in 0..length {
                    let here = first + step * stride;
                    let after = first + (step + 1).min(length - 1) * stride;
                    let blurred = 0.25 * (before + self.heights[after]) + 0.5 * self.heights[here];
                    before = std::mem::replace(&mut self.heights[here], blurred);
                }
            }
        }
    }

    /// Recomputes the mean and the fingerprint. Call it after changing the heights.
    pub(crate) fn update_summary(&mut self) {
        self.mean =
            (self.heights.iter().map(|&height| f64::from(height)).sum::<f64>() / self.heights.len() as f64) as f32;
        let mix =
            |sum: u64, height: &f32| (sum ^ u64::from(height.to_bits())).wrapping_mul(0x100_0000_01b3).rotate_left(5);
        self.fingerprint = self.heights.iter().fold(self.columns as u64, mix);
    }

    fn fill(&mut self, cells: f32, height: impl Fn(Vec2) -> f32) {
        let side = (self.size.element_product() / cells).sqrt();
        [self.columns, self.rows] = (self.size / side).round().to_array().map(|count| (count as usize).clamp(2, 2048));
        let cell = self.cell();
        self.heights.clear();
        for row in 0..self.rows {
            self.heights.extend((0..self.columns).map(|column| height((vec2(column as f32, row as f32) + 0.5) * cell)));
        }
    }
}
