//! Makes one height map of the heights of several cameras.

use super::height_grid::cells_of;
use super::height_offsets::{self, AGREEMENT_MM, Offset};
use super::view::View;
use crate::raster::{Area, Raster, Xy};
use crate::vector::LANES;

/// The offsets are estimated once in this many frames, and more often at the start.
const ESTIMATE_EVERY: u64 = 32;
/// Recomputing the whole map takes several frames' time. So once the map has settled, a new offset is applied to one of this
/// many bands of rows in each frame.
const BANDS: usize = 16;
/// The last heights of a camera that is lost count for this much, so they stay only where no other camera sees.
const LOST_WEIGHT: f32 = 1e-6;

pub(super) struct HeightFusion {
    /// In millimetres.
    pub heights: Raster<f32>,
    /// One for each camera.
    pub offsets: Vec<Offset>,
    /// The squares in which some camera's heights have changed.
    stale: Raster<bool>,
    /// How many bands have yet to get the latest offsets.
    bands_left: usize,
    frames: u64,
}

impl HeightFusion {
    pub fn new(size: Xy, cameras: usize) -> Self {
        let stale = Raster::new(size.map(|side| side.div_ceil(LANES)), true);
        Self {
            heights: Raster::new(size, 0.0),
            offsets: vec![Offset::default(); cameras],
            stale,
            bands_left: 0,
            frames: 0,
        }
    }

    pub fn invalidate(&mut self, changed: &[Area]) {
        let squares = |cells: &std::ops::Range<usize>| cells.start / LANES..cells.end.div_ceil(LANES);
        for area in changed {
            self.stale.mark(Area { columns: squares(&area.columns), rows: squares(&area.rows) });
        }
    }

    /// Brings the heights up to date, and returns the cells that it has recomputed. Both lists are by camera.
    pub fn refresh(&mut self, views: &[Option<View>], is_live: &[bool]) -> Vec<Area> {
        let size = self.heights.size();
        self.frames += 1;
        let is_due = self.frames.is_power_of_two() || self.frames.is_multiple_of(ESTIMATE_EVERY);
        if is_due && height_offsets::estimate(&mut self.offsets, views, size) {
            if self.frames < ESTIMATE_EVERY {
                self.stale.cells.fill(true);
            } else {
                self.bands_left = BANDS;
            }
        }
        if let Some(band) = self.bands_left.checked_sub(1) {
            let [top, bottom] = [band, band + 1].map(|edge| edge * self.stale.height / BANDS);
            self.stale.mark(Area { columns: 0..self.stale.width, rows: top..bottom });
            self.bands_left = band;
        }
        let mut seeing = Vec::new();
        let mut weighted = Vec::new();
        for square in Area::whole(self.stale.size()).positions().filter(|&square| self.stale[square]) {
            seeing.clear();
            for ((view, offset), &is_live) in views.iter().zip(&self.offsets).zip(is_live) {
                let view = view.filter(|view| !view.grid.is_skipped(square));
                seeing.extend(view.map(|view| (view, offset, if is_live { 1.0 } else { LOST_WEIGHT })));
            }
            let cells = |axis: usize| square[axis] * LANES..((square[axis] + 1) * LANES).min(size[axis]);
            for cell in (Area { columns: cells(0), rows: cells(1) }).positions() {
                weighted.clear();
                if seeing.len() > 1 {
                    weighted.extend(seeing.iter().filter_map(|(view, offset, weight)| {
                        let sample = view.sample(cell)?;
                        Some((
                            sample.height_mm - offset.at(cell),
                            weight * sample.quality / (sample.noise_mm * sample.noise_mm),
                        ))
                    }));
                }
                let of_first = || seeing.first().map(|(view, offset, _)| view.grid.height_of(cell) - offset.at(cell));
                self.heights[cell] = robust_mean(&weighted).or_else(of_first).unwrap_or(0.0);
            }
        }
        let changed = cells_of(&self.stale, size);
        self.stale.cells.fill(false);
        changed
    }
}

/// The weighted mean of the heights that agree with the one that weighs most. A camera that is far off has missed a dig,
/// or has taken a sliver of an arm for sand.
#[inline]
fn robust_mean(weighted: &[(f32, f32)]) -> Option<f32> {
    let &(best_mm, _) = weighted.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let agreeing = weighted.iter().filter(|(mm, _)| (mm - best_mm).abs() < AGREEMENT_MM);
    let (sum, total) = agreeing
        .fold((0.0, f32::MIN_POSITIVE), |(sum, total), (mm, weight)| (sum + (mm - best_mm) * weight, total + weight));
    Some(best_mm + sum / total)
}
