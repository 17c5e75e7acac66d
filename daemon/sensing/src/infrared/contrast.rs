//! Subtracts the background from one block of the image, and blurs the result.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i16x32, u8x16};

use super::background::BackgroundModel;
use super::grey_image::GreyImage;
use super::units::{BLOCK_SIDE, STEPS_PER_LEVEL};
use crate::raster::Xy;
use crate::vector::prefetch;

/// The blur reaches this far past the block.
const APRON: usize = 2;
const ROWS: usize = BLOCK_SIDE + 2 * APRON;

/// A block's contrast, in `STEPS_PER_LEVEL` steps to a grey level.
pub(super) type Contrast = [[i16; BLOCK_SIDE]; BLOCK_SIDE];

pub(super) struct BlockContrast {
    pub contrast: Contrast,
    /// The highest and the mean contrast, in grey levels.
    pub peak: f32,
    pub mean: f32,
}

/// Prefetches the rows of a block that the block above it has not needed.
#[inline(always)]
pub(super) fn prefetch_block(grey: GreyImage, background: &BackgroundModel, [x, y]: Xy) {
    let width = grey.size[0];
    let start = (y * BLOCK_SIDE + APRON) * grey.size[0] + x * BLOCK_SIDE;
    let span = start..start + (BLOCK_SIDE - 1) * width + 1;
    if let Some((seen, known)) = grey.pixels.get(span.clone()).zip(background.pixels.cells.get(span)) {
        for row in 0..BLOCK_SIDE {
            prefetch(&seen[row * width..][..1]);
            prefetch(&known[row * width..][..1]);
        }
    }
}

/// The block's contrast under a 5 × 5 binomial blur.
#[inline(always)]
pub(super) fn measure<S: Simd>(simd: S, grey: GreyImage, background: &BackgroundModel, block: Xy) -> BlockContrast {
    let mut rows = differences(simd, grey, background, block);
    for pass in 1..=2 * APRON {
        for y in 0..ROWS - pass {
            rows[y] += rows[y + 1];
        }
    }
    let mut contrast = [[0; BLOCK_SIDE]; BLOCK_SIDE];
    let mut halves = [i16x32::splat(simd, 0); 2];
    for (half, [a, b, c, d]) in halves.iter_mut().zip(rows.as_chunks().0) {
        let a = a.split();
        let b = b.split();
        let c = c.split();
        let d = d.split();
        let left = (a.0.combine(b.0).combine(c.0.combine(d.0)) >> 4) * background.sign;
        let right = (a.1.combine(b.1).combine(c.1.combine(d.1)) >> 4) * background.sign;
        let middle = left.slide_within_blocks::<2>(right);
        let inner = left.slide_within_blocks::<1>(right) + middle + left.slide_within_blocks::<3>(right);
        *half = left + left.slide_within_blocks::<4>(right) + (inner << 2) + (middle << 1);
    }
    for (half, out) in halves.iter().zip(contrast.as_flattened_mut().as_chunks_mut().0) {
        half.store_array(out);
    }
    let peak = halves[0].max(halves[1]).reduce_max();
    let mean = (((halves[0] + 32) >> 6) + ((halves[1] + 32) >> 6)).reduce_sum();
    BlockContrast {
        contrast,
        peak: f32::from(peak.max(0)) / f32::from(STEPS_PER_LEVEL),
        mean: f32::from(mean) / f32::from(STEPS_PER_LEVEL),
    }
}

/// The image less the background for a block and its apron, in eighths of a grey level. Past the image's edge, its last
/// pixels are repeated.
#[inline(always)]
fn differences<S: Simd>(simd: S, grey: GreyImage, background: &BackgroundModel, [x, y]: Xy) -> [i16x16<S>; ROWS] {
    let [width, height] = grey.size;
    let known = &background.pixels.cells;
    let mut rows = [i16x16::splat(simd, 0); ROWS];
    if x > 0 && y > 0 && (x + 2) * BLOCK_SIDE <= width && (y + 2) * BLOCK_SIDE <= height {
        let start = (y * BLOCK_SIDE - APRON) * width + x * BLOCK_SIDE - APRON;
        let span = start..start + (ROWS - 1) * width + 16;
        let seen = &grey.pixels[span.clone()];
        let known = &known[span];
        for (row, out) in rows.iter_mut().enumerate() {
            let columns = row * width..row * width + 16;
            *out = subtract(u8x16::from_slice(simd, &seen[columns.clone()]), i16x16::from_slice(simd, &known[columns]));
        }
        return rows;
    }
    let columns: [usize; 16] =
        std::array::from_fn(|column| (x * BLOCK_SIDE + column).saturating_sub(APRON).min(width - 1));
    for (row, out) in rows.iter_mut().enumerate() {
        let start = (y * BLOCK_SIDE + row).saturating_sub(APRON).min(height - 1) * width;
        let seen = u8x16::load_array(simd, columns.map(|column| grey.pixels[start + column]));
        *out = subtract(seen, i16x16::load_array(simd, columns.map(|column| known[start + column])));
    }
    rows
}

#[inline(always)]
fn subtract<S: Simd>(seen: u8x16<S>, known: i16x16<S>) -> i16x16<S> {
    let (left, right) = seen.widen();
    (left.combine(right).cast_signed() << 3) - (known >> 4)
}
