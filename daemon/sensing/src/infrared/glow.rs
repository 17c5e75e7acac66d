//! How far each pixel of the stirred blocks stands out from the background, and which of them show an object.
//!
//! A blurred edge is truly where it reaches half of its object's contrast, whatever the light there. So the level at
//! which outlines are cut is half of the strongest contrast nearby.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x8, i16x16, u8x16};
use glam::Vec2;
use tabletide_input::Number;

use super::SIDE;
use super::background::{Background, STEPS};
use super::picture::Picture;
use super::placement::Placement;
use crate::outline::Mask;
use crate::raster::{Area, At, Raster};
use crate::vector::{confine, floats, nearest_whole, prefetch, ramp, vectorised};

/// A strong object raises the level over about this distance, which cuts the haze of an arm off its hand.
const SWAY_MM: f32 = 90.0;
/// A spot that is smaller than a block counts for this share of its peak, which keeps fingertips on their fingers.
const PEAK_SHARE: f32 = 0.7;
/// The level never falls below this share of the least contrast.
const FLOOR_SHARE: f32 = 0.5;
/// A faint thing is a hand behind a diffuser, whose fingers are fainter still, so it is cut lower. The share rises to
/// a half at five times the least contrast.
const FAINT_SHARE: f32 = 0.33;
const SHARE_PER_CONTRAST: f32 = 0.1;

type Block = [[i16; SIDE]; SIDE];

pub(super) struct Glow {
    /// The blocks in which something may be, in reading order.
    pub bright: Vec<At>,
    /// For each block, 0 or its index in `blocks`.
    index: Raster<u32>,
    /// Contrast in the background's steps, blurred. The first block is all zeros.
    blocks: Vec<Block>,
    /// In grey levels: each block's highest contrast, and at each block's top left corner the strongest nearby.
    peaks: Raster<f32>,
    strengths: Raster<f32>,
    /// At each block's top left corner, in steps.
    levels: Raster<f32>,
    stirred: Vec<At>,
    occupied: Raster<bool>,
    mask: Mask,
    fading: f32,
}

impl Glow {
    pub fn new(placement: &Placement) -> Self {
        let size = placement.open.size();
        let corners = Raster::new(size.map(|side| side + 1), 0.0);
        Self {
            bright: Vec::new(),
            index: Raster::new(size, 0),
            blocks: Vec::new(),
            peaks: Raster::new(size, 0.0),
            strengths: corners.clone(),
            levels: corners,
            stirred: Vec::new(),
            occupied: Raster::new(size, false),
            mask: Mask::new(size.map(|side| side * SIDE)),
            fading: libm::expf(-(SIDE as f32) * placement.pixel_mm / SWAY_MM),
        }
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// The rows of pixels outside which the mask is clear.
    pub fn rows(&self) -> Range<usize> {
        self.bright.first().zip(self.bright.last()).map_or(0..0, |(first, last)| first[1] * SIDE..(last[1] + 1) * SIDE)
    }

    /// The blocks with a pixel in the mask.
    pub fn occupied(&self) -> &Raster<bool> {
        &self.occupied
    }

    #[inline(always)]
    fn steps(&self, [x, y]: At) -> i16 {
        self.blocks[self.index[[x / SIDE, y / SIDE]] as usize][y % SIDE][x % SIDE]
    }

    /// The contrast of the nearest pixel, in grey levels.
    #[inline(always)]
    pub fn contrast(&self, pixel: Vec2) -> f32 {
        f32::from(self.steps(self.nearest(pixel))) / f32::from(STEPS)
    }

    #[inline(always)]
    pub fn nearest(&self, pixel: Vec2) -> At {
        let [width, height] = self.mask.size();
        [
            nearest_whole(confine(pixel.x, 0.0, (width - 1) as f32)) as usize,
            nearest_whole(confine(pixel.y, 0.0, (height - 1) as f32)) as usize,
        ]
    }

    /// The strongest contrast near a block, in grey levels.
    pub fn strength(&self, block: At) -> f32 {
        self.strengths[block]
    }

    /// The brightest pixel of a block, if no block beside it has a brighter one.
    pub fn summit(&self, block: At) -> Option<Vec2> {
        let (around, peak) = (self.peaks.around(block, 1), self.peaks[block]);
        let is_higher = |y| self.peaks.row(y)[around.columns.clone()].iter().fold(false, |any, &other| any | (other > peak));
        if around.rows.clone().any(is_higher) {
            return None;
        }
        let pixels = self.blocks[self.index[block] as usize].as_flattened();
        let brightest = pixels.iter().rposition(|&steps| steps == (peak * f32::from(STEPS)) as i16)?;
        Some(Vec2::new((block[0] * SIDE + brightest % SIDE) as f32, (block[1] * SIDE + brightest / SIDE) as f32))
    }

    /// How far two neighbouring pixels are above the level at which the outline is cut.
    #[inline(always)]
    pub fn above_level(&self, inside @ [x, y]: At, outside: At) -> [f32; 2] {
        let level = level_between(self.corner_levels([x / SIDE, y / SIDE]), (x % SIDE) as i32 as f32, y % SIDE);
        [f32::from(self.steps(inside)) - level, f32::from(self.steps(outside)) - level]
    }

    pub fn measure(&mut self, picture: Picture, background: &Background, placement: &Placement) {
        self.clear();
        self.stirred.extend(&background.stirred);
        vectorised!(simd => self.subtract(simd, picture, background));
        self.set_levels(background);
        vectorised!(simd => self.cut(simd, placement));
    }

    fn clear(&mut self) {
        self.rows().for_each(|y| self.mask.row_mut(y).fill(0));
        for block in self.stirred.drain(..) {
            (self.index[block], self.peaks[block], self.occupied[block]) = (0, 0.0, false);
        }
        self.strengths.cells.fill(0.0);
        self.bright.clear();
        self.blocks.clear();
        self.blocks.push([[0; SIDE]; SIDE]);
    }

    #[inline(always)]
    fn subtract<S: Simd>(&mut self, simd: S, picture: Picture, background: &Background) {
        const AHEAD: usize = 12;
for (index, &block) in background.stirred.iter().enumerate() {
if let Some(&[x, y]) = background.stirred.get(index + AHEAD).filter(|soon| soon[0] % 2 == 0) {
    // The rows above were fetched for the blocks there.
    for start in (y * SIDE + 2..picture.size[1]).take(SIDE).map(|row| row * picture.size[0] + x * SIDE) {
        prefetch(&picture.pixels[start..=start]);
        prefetch(&background.pixels.cells[start..=start]);
    }
}
let (contrast, peak, mean) = blur(&differences(simd, picture, background, block));
            (self.index[block], self.peaks[block]) = (self.blocks.len() as u32, peak);
            self.blocks.push(contrast);

            if peak > FLOOR_SHARE * background.least_contrast(block) {
                self.bright.push(block);
                let [x, y] = block;
                let (corners, strength) = (
                    Area { columns: x..x + 2, rows: y..y + 2 }.grown(1, self.strengths.size()),
                    mean.max(PEAK_SHARE * peak),
                );
                for row in corners.rows {
                    for corner in &mut self.strengths.row_mut(row)[corners.columns.clone()] {
                        *corner = confine(*corner, strength, f32::MAX);
                    }
                }
            }
        }
    }

    fn set_levels(&mut self, background: &Background) {
        let strengths = &mut self.strengths;
        for &[x, y] in &self.stirred {
            let before = confine(strengths[[x.saturating_sub(1), y]], strengths[[x, y.saturating_sub(1)]], f32::MAX);
            strengths[[x, y]] = confine(strengths[[x, y]], before * self.fading, f32::MAX);
        }
        for &[x, y] in self.stirred.iter().rev() {
            let after = confine(strengths[[x + 1, y]], strengths[[x, y + 1]], f32::MAX);
            strengths[[x, y]] = confine(strengths[[x, y]], after * self.fading, f32::MAX);
        }
        for &block @ [x, y] in &self.stirred {
            let least = background.least_contrast(block);
            // Blocks come in reading order, so a corner is set last by the block that it is the top left of.
            for corner in [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]] {
                let share = confine(SHARE_PER_CONTRAST * strengths[corner] / least, FAINT_SHARE, 0.5);
                self.levels[corner] = confine(strengths[corner] * share, FLOOR_SHARE * least, 255.0) * f32::from(STEPS);
            }
        }
    }

    #[inline(always)]
    fn corner_levels(&self, [x, y]: At) -> [f32; 4] {
        [self.levels[[x, y]], self.levels[[x + 1, y]], self.levels[[x, y + 1]], self.levels[[x + 1, y + 1]]]
    }

    #[inline(always)]
    fn cut<S: Simd>(&mut self, simd: S, placement: &Placement) {
        for &block in &self.bright {
            let (corners, mut bits) = (self.corner_levels(block), 0);
            for (y, contrast) in self.blocks[self.index[block] as usize].iter().enumerate() {
                let level: f32x8<S> = level_between(corners, ramp(simd), y);
                bits |= floats(simd, contrast).simd_gt(level).to_bitmask() << (y * SIDE);
            }
            bits &= placement.open[block];
            for (y, byte) in bits.to_le_bytes().into_iter().enumerate() {
                self.mask.row_mut(block[1] * SIDE + y)[block[0]] = byte;
            }
            self.occupied[block] = bits != 0;
        }
    }
}

#[inline(always)]
fn level_between<T: Number>([top_left, top_right, bottom_left, bottom_right]: [f32; 4], x: T, y: usize) -> T {
    let down = (y as i32 as f32 + 0.5) / SIDE as f32;
    let (left, right) = (top_left + (bottom_left - top_left) * down, top_right + (bottom_right - top_right) * down);
    (x + 0.5) * ((right - left) / SIDE as f32) + left
}

/// A block's contrast in eighths of a grey level, with two more rows on each side, and from two columns to its left.
#[inline(always)]
fn differences<S: Simd>(simd: S, picture: Picture, background: &Background, [x, y]: At) -> [i16x16<S>; SIDE + 4] {
    let ([width, height], known) = (picture.size, &background.pixels.cells);
    let mut rows = [i16x16::splat(simd, 0); SIDE + 4];
    for (row, out) in rows.iter_mut().enumerate() {
        let start = (y * SIDE + row).saturating_sub(2).min(height - 1) * width;
        let (seen, known) = if x > 0 && (x + 2) * SIDE <= width {
            let columns = start + x * SIDE - 2..start + x * SIDE + 14;
            (u8x16::from_slice(simd, &picture.pixels[columns.clone()]), i16x16::from_slice(simd, &known[columns]))
        } else {
            let at = |column: usize| start + (x * SIDE + column).saturating_sub(2).min(width - 1);
            (
                u8x16::from_fn(simd, |column| picture.pixels[at(column)]),
                i16x16::from_fn(simd, |column| known[at(column)]),
            )
        };
        let (left, right) = seen.widen();
        *out = (left.combine(right).cast_signed() << 3) - (known >> 4);
    }
    if background.sign < 0 {
        for row in &mut rows {
            *row = -*row;
        }
    }
    rows
}

/// The block under a 5 × 5 binomial blur, in the background's steps; and its peak and its mean in grey levels.
#[inline(always)]
fn blur<S: Simd>(rows: &[i16x16<S>; SIDE + 4]) -> (Block, f32, f32) {
    let (mut block, [mut peak, mut sum]) = ([[0; SIDE]; SIDE], [i16x8::splat(rows[0].simd, 0); 2]);
    for (y, out) in block.iter_mut().enumerate() {
        let (left, right) = (binomial([rows[y], rows[y + 1], rows[y + 2], rows[y + 3], rows[y + 4]]) >> 4).split();
        let row = binomial([
            left,
            left.slide::<1>(right),
            left.slide::<2>(right),
            left.slide::<3>(right),
            left.slide::<4>(right),
        ]);
        row.store_array(out);
        (peak, sum) = (peak.max(row), sum + (row >> 6));
    }
    (block, f32::from(peak.reduce_max()) / f32::from(STEPS), f32::from(sum.reduce_sum()) / f32::from(STEPS))
}

#[inline(always)]
fn binomial<S: Simd, V: SimdInt<S>>([a, b, c, d, e]: [V; 5]) -> V {
    a + e + ((b + c + d) << 2) + (c << 1)
}
