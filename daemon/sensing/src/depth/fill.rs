//! Fills gaps with the smoothest surface that meets their edges.

use crate::raster::{Area, At, Raster};

/// The finest copy needs few sweeps, because the coarser ones have done the work.
const FIRST_SWEEPS: usize = 4;
const MOST_SWEEPS: usize = 16;

/// Replaces every NaN, unless there is nothing else. A copy of half the size gives the gaps their broad shape.
pub(super) fn fill(values: &mut Raster<f32>) {
    fill_in_sweeps(values, FIRST_SWEEPS);
}

fn fill_in_sweeps(values: &mut Raster<f32>, sweeps: usize) {
    let gaps: Vec<At> = Area::whole(values.size()).places().filter(|&at| values[at].is_nan()).collect();
    if gaps.is_empty() || gaps.len() == values.cells.len() {
        return;
    }
    let [right, bottom] = values.size().map(|side| side - 1);
    let mut half = Raster::from_fn(values.size().map(|side| side.div_ceil(2)), |[x, y]| {
        let four = [[0, 0], [1, 0], [0, 1], [1, 1]]
            .map(|[dx, dy]| values[[(2 * x + dx).min(right), (2 * y + dy).min(bottom)]]);
        let known = four.iter().filter(|value| !value.is_nan());
        known.clone().sum::<f32>() / known.count() as f32
    });
    fill_in_sweeps(&mut half, MOST_SWEEPS.min(2 * sweeps));
    for &[x, y] in &gaps {
        values[[x, y]] = half[[x / 2, y / 2]];
    }
    for _ in 0..sweeps {
        for &[x, y] in &gaps {
            let beside = values[[x.saturating_sub(1), y]] + values[[(x + 1).min(right), y]];
            values[[x, y]] = (beside + values[[x, y.saturating_sub(1)]] + values[[x, (y + 1).min(bottom)]]) / 4.0;
        }
    }
}
