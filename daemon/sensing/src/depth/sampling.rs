//! Takes evenly spaced samples from a camera's image, a block at a time.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, u8x32, u16x8, u16x16};
use tabletide_input::Image;

use super::block::{BLOCK_SIDE, Block, Quarters, pixel_at, quarters};
use crate::raster::Xy;
use crate::vector::prefetch_line;

#[derive(Debug, Clone, Copy)]
pub(super) struct Sampling {
    /// The first sample's place in the image.
    pub origin: Xy,
    /// Twice the distance between samples in the image, so that two pixels of every three can be taken.
    pub half_steps: usize,
}

/// The rows of an image that one row of blocks is sampled from.
pub(super) struct Strip<'a> {
    sampling: Sampling,
    image: &'a Image<u16>,
    y: usize,
    /// Each begins at the first sample. They are empty if any of them lies outside the image.
    rows: [&'a [u16]; BLOCK_SIDE],
}

impl Sampling {
    /// Converts a number of samples to the image's pixels.
    #[inline(always)]
    pub fn offset(self, samples: usize) -> usize {
        samples * self.half_steps / 2
    }

    /// A sample outside the image reads as 0. A reading beyond `i16::MAX` comes out negative, and so is not valid either.
    #[inline(always)]
    pub fn reading(self, image: &Image<u16>, sample: Xy) -> i16 {
        let x = self.origin[0] + self.offset(sample[0]);
        let y = self.origin[1] + self.offset(sample[1]);
        if x < image.width() && y < image.height() { image.row(y)[x] as i16 } else { 0 }
    }

    #[inline(always)]
    pub fn strip(self, image: &Image<u16>, y: usize) -> Strip<'_> {
        let top = self.origin[1] + self.offset(y * BLOCK_SIDE);
        let is_inside = top + self.offset(BLOCK_SIDE) <= image.height();
        let length = if is_inside { image.width() - self.origin[0] } else { 0 };
        let mut rows = [&[][..]; BLOCK_SIDE];
        for (index, row) in rows.iter_mut().enumerate() {
            let first = if is_inside { (top + self.offset(index)) * image.width() + self.origin[0] } else { 0 };
            *row = &image.pixels()[first..first + length];
        }
        Strip { sampling: self, image, y, rows }
    }
}

impl Strip<'_> {
    /// The readings of the strip's block in column `x`.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, x: usize) -> Quarters<S> {
        let is_inside = self.sampling.offset((x + 1) * BLOCK_SIDE) <= self.rows[0].len();
        match self.sampling.half_steps {
            2 if is_inside => self.sampled::<S, 2>(simd, x),
            3 if is_inside => self.sampled::<S, 3>(simd, x),
            4 if is_inside => self.sampled::<S, 4>(simd, x),
            _ => quarters(simd, &self.one_by_one(x)),
        }
    }

    /// Prefetches half of a block's rows. A cache line spans two blocks or more, so a run of blocks prefetches all rows.
    #[inline(always)]
    pub fn prefetch(&self, x: usize) {
        for row in &self.rows.as_chunks::<4>().0[x % 2] {
            prefetch_line(row.as_ptr().wrapping_add(self.sampling.offset(x * BLOCK_SIDE)));
        }
    }

    /// The step is a constant, so that this has no branches.
    #[inline(always)]
    fn sampled<S: Simd, const HALF_STEPS: usize>(&self, simd: S, x: usize) -> Quarters<S> {
        let span = BLOCK_SIDE * HALF_STEPS / 2;
        let mut block = [i16x16::splat(simd, 0); 4];
        for (out, [upper, lower]) in block.iter_mut().zip(self.rows.as_chunks().0) {
            let upper = &upper[x * span..(x + 1) * span];
            let lower = &lower[x * span..(x + 1) * span];
            let samples = match HALF_STEPS {
                2 => u16x8::from_slice(simd, upper).combine(u16x8::from_slice(simd, lower)),
                3 => two_of_three(simd, upper, lower),
                _ => u16x16::from_slice(simd, upper).unzip_low(u16x16::from_slice(simd, lower)),
            };
            *out = samples.cast_signed();
        }
        block
    }

    /// It works for any step, and at the image's edge.
    #[inline(never)]
    fn one_by_one(&self, x: usize) -> Block<i16> {
        std::array::from_fn(|pixel| self.sampling.reading(self.image, pixel_at([x, self.y], pixel)))
    }
}

/// Takes two pixels of every three from two rows of twelve.
#[inline(always)]
fn two_of_three<S: Simd>(simd: S, upper: &[u16], lower: &[u16]) -> u16x16<S> {
    const FROM_FIRST: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 6, 7, 8, 9];
    const FROM_LAST: [u8; 16] = [4, 5, 6, 7, 10, 11, 12, 13, 0, 0, 0, 0, 0, 0, 0, 0];
    let first = u16x8::from_slice(simd, &upper[..8]).combine(u16x8::from_slice(simd, &lower[..8]));
    let last = u16x8::from_slice(simd, &upper[4..12]).combine(u16x8::from_slice(simd, &lower[4..12]));
    let first = first.swizzle_dyn_within_blocks(u8x32::from_slice(simd, [FROM_FIRST; 2].as_flattened()));
    first.slide_within_blocks::<4>(
        last.swizzle_dyn_within_blocks(u8x32::from_slice(simd, [FROM_LAST; 2].as_flattened())),
    )
}
