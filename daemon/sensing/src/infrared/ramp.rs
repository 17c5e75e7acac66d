//! A ramp: a value that is interpolated over a block, between its four corners.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x16};

use super::units::BLOCK_SIDE;
use crate::vector::{lane_indices, round_to_ints};

/// The value at each pixel, in vectors of two rows. The corners are top left, top right, bottom left and bottom right.
#[inline(always)]
pub(super) fn ramp<S: Simd>(simd: S, [top_left, top_right, bottom_left, bottom_right]: [f32; 4]) -> [i16x16<S>; 4] {
    let across = (lane_indices(simd) + 0.5) * (1.0 / BLOCK_SIDE as f32);
    let top = across * (top_right - top_left) + top_left;
    let per_row: f32x8<S> = (across * (bottom_right - bottom_left) + bottom_left - top) * (1.0 / BLOCK_SIDE as f32);
    let mut quarters = [i16x16::splat(simd, 0); 4];
    for (index, quarter) in quarters.iter_mut().enumerate() {
        let upper = top + per_row * (2.0 * index as f32 + 0.5);
        *quarter = round_to_ints(upper).saturating_narrow(round_to_ints(upper + per_row));
    }
    quarters
}
