//! Blocks of 8 × 8 pixels, the unit in which a depth image is processed.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;

use crate::raster::Xy;

pub(super) const BLOCK_SIDE: usize = 8;
pub(super) const BLOCK_PIXELS: usize = BLOCK_SIDE * BLOCK_SIDE;
pub(super) const CENTRE_PIXEL: usize = (BLOCK_PIXELS + BLOCK_SIDE) / 2;

/// One value for each pixel of a block, row by row.
pub(super) type Block<T> = [T; BLOCK_PIXELS];
/// A block of readings as four vectors, each of which holds two rows.
pub(super) type Quarters<S> = [i16x16<S>; 4];

#[inline(always)]
pub(super) fn quarter_of<S: Simd>(simd: S, block: &Block<i16>, quarter: usize) -> i16x16<S> {
    i16x16::load_array_ref(simd, &block.as_chunks().0[quarter])
}

#[inline(always)]
pub(super) fn quarters<S: Simd>(simd: S, block: &Block<i16>) -> Quarters<S> {
    [quarter_of(simd, block, 0), quarter_of(simd, block, 1), quarter_of(simd, block, 2), quarter_of(simd, block, 3)]
}

/// The inverse of [`quarters`].
#[inline(always)]
pub(super) fn from_quarters<S: Simd>(quarters: &Quarters<S>) -> Block<i16> {
    let mut block = [0; BLOCK_PIXELS];
    for (quarter, out) in quarters.iter().zip(block.as_chunks_mut().0) {
        quarter.store_array(out);
    }
    block
}

/// The position of a block's pixel in the region of interest.
#[inline(always)]
pub(super) fn pixel_at([x, y]: Xy, pixel: usize) -> Xy {
    [x * BLOCK_SIDE + pixel % BLOCK_SIDE, y * BLOCK_SIDE + pixel / BLOCK_SIDE]
}

/// The inverse of [`pixel_at`].
#[inline(always)]
pub(super) fn block_of([x, y]: Xy) -> (Xy, usize) {
    ([x / BLOCK_SIDE, y / BLOCK_SIDE], y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE)
}
