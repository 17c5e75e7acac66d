//! Applies a Gaussian blur to the changed parts of the height map, and rounds them to what clients get.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec2;
use tabletide_protocol::Tile;

use crate::raster::{Area, Raster, Xy};
use crate::tiles::TileSet;
use crate::vector::LANES;
use crate::vector::{narrow_to_i16, round_to_ints, vectorised};

/// The blur reaches at most this many cells to each side.
const MAX_REACH: usize = 48;

pub(super) struct Smoothing {
    /// For each axis, the weights from the middle outward.
    weights: [Vec<f32>; 2],
    /// The heights blurred along rows only, padded to whole lanes.
    rows_blurred: Raster<f32>,
    /// The heights that clients have, in tenths of a millimetre.
    cells: Raster<i16>,
    changed: TileSet,
    line: Vec<f32>,
}

impl Smoothing {
    pub fn new(size: Xy, deviation_cells: Vec2) -> Self {
        Self {
            weights: deviation_cells.to_array().map(gaussian_weights),
            rows_blurred: Raster::new([size[0].next_multiple_of(LANES), size[1]], 0.0),
            cells: Raster::new(size, 0),
            changed: TileSet::full(size),
            line: Vec::new(),
        }
    }

    /// Takes in the areas of `heights` that have changed. Returns the tiles that differ from those returned before.
    pub fn apply(&mut self, heights: &Raster<f32>, areas: &[Area]) -> Vec<Tile> {
        let size = self.cells.size();
        let reach = self.weights.each_ref().map(|weights| weights.len() - 1);
        let lanes = |area: &Area| {
            let columns = area.grown(reach[0], size).columns;
            columns.start / LANES..columns.end.div_ceil(LANES)
        };
        for area in areas {
            vectorised!(simd => self.blur_rows(simd, heights, &Area { columns: lanes(area), rows: area.rows.clone() }));
        }
        for area in areas {
            let affected = Area { columns: lanes(area), rows: area.grown(reach[1], size).rows };
            vectorised!(simd => self.blur_columns(simd, &affected));
        }
        self.changed.take(&self.cells.cells)
    }

    /// Blurs along the rows of an area, whose columns are counted in groups of `LANES`.
    #[inline(always)]
    fn blur_rows<S: Simd>(&mut self, simd: S, heights: &Raster<f32>, area: &Area) {
        let weights = &self.weights[0];
        let width = self.cells.width;
        let reach = weights.len() - 1;
        let start = area.columns.start * LANES;
        let end = area.columns.end * LANES;
        for y in area.rows.clone() {
            // The edge cells are repeated outward.
            let row = &heights.row(y)[..width];
            self.line.clear();
            self.line.resize(reach.saturating_sub(start), row[0]);
            self.line.extend_from_slice(&row[start.saturating_sub(reach)..(end + reach).min(width)]);
            self.line.resize(end - start + 2 * reach, row[width - 1]);
            let taps = |offset: usize| [&self.line[reach - offset..], &self.line[reach + offset..]];
            weighted_sums(simd, weights, taps, &mut self.rows_blurred.row_mut(y)[start..end]);
        }
    }

    #[inline(always)]
    fn blur_columns<S: Simd>(&mut self, simd: S, area: &Area) {
        let rows_blurred = &self.rows_blurred;
        let last_row = self.cells.height - 1;
        let start = area.columns.start * LANES;
        self.line.resize(area.columns.len() * LANES, 0.0);
        for y in area.rows.clone() {
            let taps = |offset: usize| {
                [
                    &rows_blurred.row(y.saturating_sub(offset))[start..],
                    &rows_blurred.row((y + offset).min(last_row))[start..],
                ]
            };
            weighted_sums(simd, &self.weights[1], taps, &mut self.line);
            let groups = self.cells.row_mut(y)[start..].chunks_mut(LANES).zip(self.line.as_chunks().0);
            for (index, (cells, blurred)) in groups.enumerate() {
                let tenths = narrow_to_i16(round_to_ints(f32x8::load_array_ref(simd, blurred) * 10.0)).to_array();
                let is_new = match cells.first_chunk_mut::<LANES>() {
                    Some(cells) => std::mem::replace(cells, tenths) != tenths,
                    None => cells
                        .iter_mut()
                        .zip(tenths)
                        .fold(false, |is_new, (cell, new)| is_new | (std::mem::replace(cell, new) != new)),
                };
                if is_new {
                    self.changed.insert_cells([start + index * LANES, y], LANES);
                }
            }
        }
    }
}

/// A symmetric convolution. `taps` gives the two lines at an offset on either side.
#[inline(always)]
fn weighted_sums<'a, S: Simd>(simd: S, weights: &[f32], taps: impl Fn(usize) -> [&'a [f32]; 2], sums: &mut [f32]) {
    for (offset, &weight) in weights.iter().enumerate() {
        let [before, after] = taps(offset);
        let kept = f32::from(offset > 0);
        for ((sum, before), after) in
            sums.as_chunks_mut().0.iter_mut().zip(before.as_chunks().0).zip(after.as_chunks().0)
        {
            let pair = f32x8::load_array_ref(simd, before) + f32x8::load_array_ref(simd, after);
            (f32x8::load_array_ref(simd, sum) * kept + pair * weight).store_array(sum);
        }
    }
}

/// Half of a Gaussian, with the middle weight halved because it is used twice.
fn gaussian_weights(deviation: f32) -> Vec<f32> {
    let reach = ((2.2 * deviation).round() as usize).min(MAX_REACH);
    let weight = |offset: usize| {
        if offset == 0 { 0.5 } else { libm::expf(-0.5 * (offset * offset) as f32 / (deviation * deviation)) }
    };
    let total = 2.0 * (0..=reach).map(weight).sum::<f32>();
    (0..=reach).map(|offset| weight(offset) / total).collect()
}
