//! Blurs the changed parts of the height map, and rounds them to what clients get.

use glam::Vec2;
use tabletide_protocol::Tile;

use crate::raster::{Area, At, Raster};
use crate::tiles::TileSet;
use crate::vector::{nearest_whole, vectorised};

const LANES: usize = 8;
const MOST_REACH: usize = 48;

pub(super) struct Smoothing {
    /// For each axis, the weights from the middle outward.
    weights: [Vec<f32>; 2],
    /// The heights blurred along rows only, padded to whole lanes.
    half_done: Raster<f32>,
    /// Tenths of a millimetre.
    cells: Raster<i16>,
    changed: TileSet,
    line: Vec<f32>,
}

impl Smoothing {
    pub fn new(size: At, deviation_cells: Vec2) -> Self {
        Self {
            weights: deviation_cells.to_array().map(bell),
            half_done: Raster::new([size[0].next_multiple_of(LANES), size[1]], 0.0),
            cells: Raster::new(size, 0),
            changed: TileSet::full(size),
            line: Vec::new(),
        }
    }

    /// Takes in the areas of `heights` that have changed. Returns the tiles that differ from those returned before.
    pub fn apply(&mut self, heights: &Raster<f32>, areas: &[Area]) -> Vec<Tile> {
        let (size, reach) = (self.cells.size(), self.weights.each_ref().map(|weights| weights.len() - 1));
        let lanes = |area: &Area| {
            let columns = area.grown(reach[0], size).columns;
            columns.start / LANES..columns.end.div_ceil(LANES)
        };
        for area in areas {
            vectorised!(self.blur_rows(heights, &Area { columns: lanes(area), rows: area.rows.clone() }));
        }
        for area in areas {
            vectorised!(self.blur_columns(&Area { columns: lanes(area), rows: area.grown(reach[1], size).rows }));
        }
        self.changed.take(&self.cells.cells)
    }

    /// The area's columns count whole lanes.
    #[inline(always)]
    fn blur_rows(&mut self, heights: &Raster<f32>, area: &Area) {
        let (weights, width) = (&self.weights[0], self.cells.width);
        let (reach, start, end) = (weights.len() - 1, area.columns.start * LANES, area.columns.end * LANES);
        for y in area.rows.clone() {
            // The edge cells are repeated outward.
            let row = &heights.row(y)[..width];
            self.line.clear();
            self.line.resize(reach.saturating_sub(start), row[0]);
            self.line.extend_from_slice(&row[start.saturating_sub(reach)..(end + reach).min(width)]);
            self.line.resize(end - start + 2 * reach, row[width - 1]);
            for (index, out) in self.half_done.row_mut(y)[start..end].as_chunks_mut::<LANES>().0.iter_mut().enumerate()
            {
                let middle = index * LANES + reach;
                *out = weighted_sum(weights, |offset| (&self.line[middle - offset..], &self.line[middle + offset..]));
            }
        }
    }

    #[inline(always)]
    fn blur_columns(&mut self, area: &Area) {
        let (half_done, last_row) = (&self.half_done, self.cells.height - 1);
        for y in area.rows.clone() {
            for x in area.columns.clone().map(|lane| lane * LANES) {
                let from = |row: usize| &half_done.cells[row * half_done.width + x..];
                let blurred = weighted_sum(&self.weights[1], |offset| {
                    (from(y.saturating_sub(offset)), from((y + offset).min(last_row)))
                });
                let tenths = blurred.map(|mm| nearest_whole(mm * 10.0) as i16);
                let row = &mut self.cells.row_mut(y)[x..];
                let is_new = match row.first_chunk_mut::<LANES>() {
                    Some(cells) => std::mem::replace(cells, tenths) != tenths,
                    None => row
                        .iter_mut()
                        .zip(tenths)
                        .fold(false, |is_new, (cell, new)| is_new | (std::mem::replace(cell, new) != new)),
                };
                if is_new {
                    self.changed.insert_cell([x, y]);
                }
            }
        }
    }
}

/// `pair` gives the values at a distance on either side.
#[inline(always)]
fn weighted_sum<'a>(weights: &[f32], pair: impl Fn(usize) -> (&'a [f32], &'a [f32])) -> [f32; LANES] {
    let mut sum = [0.0; LANES];
    for (offset, weight) in weights.iter().enumerate() {
        let (before, after) = pair(offset);
        let (before, after) = (&before[..LANES], &after[..LANES]);
        for lane in 0..LANES {
            sum[lane] += (before[lane] + after[lane]) * weight;
        }
    }
    sum
}

/// Half of a Gaussian, with the middle weight halved because it is used twice.
fn bell(deviation: f32) -> Vec<f32> {
    let reach = ((2.2 * deviation).round() as usize).min(MOST_REACH);
    let weight = |offset: usize| {
        if offset == 0 { 0.5 } else { libm::expf(-0.5 * (offset * offset) as f32 / (deviation * deviation)) }
    };
    let total = 2.0 * (0..=reach).map(weight).sum::<f32>();
    (0..=reach).map(|offset| weight(offset) / total).collect()
}
