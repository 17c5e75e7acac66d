//! Harmonic inpainting: fills gaps with the smoothest surface that meets their edges.
//!
//! Gauss-Seidel sweeps set each missing value to the mean of its neighbours, from a coarse copy of the raster to the
//! finest.

use crate::raster::{Area, Raster, Xy};

/// The number of sweeps at each size. Few are needed, because the coarser copies have done most of the work.
const SWEEPS: usize = 8;

/// Replaces every NaN, unless all values are NaN.
pub(super) fn inpaint(values: &mut Raster<f32>) {
    let gaps: Vec<Xy> = Area::whole(values.size()).positions().filter(|&at| values[at].is_nan()).collect();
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
    inpaint(&mut half);
    for &[x, y] in &gaps {
        values[[x, y]] = half[[x / 2, y / 2]];
    }
    for _ in 0..SWEEPS {
        for &[x, y] in &gaps {
            let beside = values[[x.saturating_sub(1), y]] + values[[(x + 1).min(right), y]];
            values[[x, y]] = (beside + values[[x, y.saturating_sub(1)]] + values[[x, (y + 1).min(bottom)]]) / 4.0;
        }
    }
}
