//! Background subtraction, block by block: finds the regions of the image that show something other than the modelled
//! sand. It is cheap, and saves looking at the pixels of all the other blocks.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;
use tabletide_input::Image;

use super::block::{BLOCK_PIXELS, Block, quarters};
use super::noise::MIN_CHANGED_PIXELS;
use super::roi::Roi;
use super::sand_model::SandModel;
use crate::raster::{Area, Raster, Xy};
use crate::vector::vectorised;

/// What a block shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Content {
    NotExamined,
    Sand,
    Changed,
    /// Changed, with a hollow that the model does not have.
    Sunken,
    /// Something that the camera cannot measure, because it is too dark or too near.
    Blind,
}

/// How many of a block's pixels stand above the sand.
#[derive(Debug, Clone, Copy)]
pub(super) struct Raised {
    /// Those that stand well clear of the noise.
    pub certain: i16,
    /// Those that have risen at all, or have no reading.
    pub possible: i16,
    /// The largest rise.
    pub highest: i16,
}

/// Blocks that touch each other, and in which the sand has changed or cannot be seen.
#[derive(Debug, Default)]
pub(super) struct Region {
    /// They are sorted row by row.
    pub blocks: Vec<Xy>,
    /// The same blocks, with what stands in each.
    pub raised: Vec<(Xy, Raised)>,
    pub blind_blocks: Vec<Xy>,
    pub sunken_blocks: Vec<Xy>,
}

pub(super) struct RegionFinder {
    contents: Raster<Content>,
    has_sunken_blocks: bool,
    /// This frame's readings, in the regions and in the blocks around them.
    pub readings: Raster<Block<i16>>,
}

impl RegionFinder {
    pub fn new(roi: &Roi) -> Self {
        Self {
            contents: Raster::new(roi.blocks.size(), Content::NotExamined),
            has_sunken_blocks: false,
            readings: Raster::new(roi.blocks.size(), [0; BLOCK_PIXELS]),
        }
    }

    /// The regions that hold one of the seeds. Where the sand `was_held`, a hand may have dug itself in, so readings
    /// below the sand count too.
    pub fn find(
        &mut self,
        roi: &Roi,
        image: &Image<u16>,
        sand: &SandModel,
        seeds: &[Xy],
        was_held: &Raster<bool>,
    ) -> Vec<Region> {
        // A hand in a hole is level with the old sand somewhere, which must not part it from its arm.
        let is_digging = std::mem::take(&mut self.has_sunken_blocks);
        self.contents.cells.fill(Content::NotExamined);
        let mut regions = Vec::new();
        for &seed in seeds {
            if self.contents[seed] != Content::NotExamined {
                continue;
            }
            let mut region = Region::default();
            let mut around = Area::at(seed);
            for next in 0.. {
                for block in around.positions() {
                    if self.contents[block] == Content::NotExamined {
                        self.readings[block] = roi.pixels(image, block);
                        let (content, raised) = vectorised!(simd => examine(simd, roi, &self.readings[block], sand, block, was_held[block], is_digging));
                        self.contents[block] = content;
                        region.add(block, content, raised);
                    }
                }
                let Some(&block) = region.blocks.get(next) else { break };
                around = self.contents.around(block, 1);
            }
            if !region.blocks.is_empty() {
                region.raised.sort_unstable_by_key(|&([x, y], _)| y << 16 | x);
                region.blocks = region.raised.iter().map(|&(block, _)| block).collect();
                self.has_sunken_blocks |= !region.sunken_blocks.is_empty();
                regions.push(region);
            }
        }
        regions
    }

    /// Whether a block is inside a patch without readings. The shadow of an arm is too narrow to have an inside.
    pub fn is_deep_in_blind_patch(&self, block: Xy) -> bool {
        self.contents.within(&self.contents.around(block, 1)).filter(|&&content| content == Content::Blind).count() >= 7
    }
}

impl Region {
    fn add(&mut self, block: Xy, content: Content, raised: Raised) {
        if content != Content::Sand {
            self.raised.push((block, raised));
            self.blocks.push(block);
        }
        match content {
            Content::Blind => self.blind_blocks.push(block),
            Content::Sunken => self.sunken_blocks.push(block),
            _ => {}
        }
    }
}

#[inline(always)]
fn examine<S: Simd>(
    simd: S,
    roi: &Roi,
    readings: &Block<i16>,
    sand: &SandModel,
    block: Xy,
    was_held: bool,
    is_digging: bool,
) -> (Content, Raised) {
    let readings = quarters(simd, readings);
    let min_change = sand.min_change(roi, block);
    let min_rise = if was_held { -min_change } else { i16::MIN };
    let [mut changed, mut sunken, mut unread, mut largest, mut steepest, mut raised] = [i16x16::splat(simd, 0); 6];
    for quarter in 0..4 {
        let rises = despeckle(sand.accumulators[block].rises(&readings, quarter, roi.blocks[block].deepest).1);
        changed -= (rises.simd_gt(min_change) | rises.simd_lt(min_rise)).to_vector();
        raised -= rises.simd_gt(2 * min_change).to_vector();
        largest = largest.max(rises.abs());
        let (upper, lower) = rises.split();
        let sideways = rises.slide_within_blocks::<1>(rises.slide_within_blocks::<7>(rises));
        steepest = steepest.max((rises - sideways).abs()).max((rises - lower.combine(upper)).abs());
        sunken -= rises.simd_lt(min_rise).to_vector();
        unread -= readings[quarter].simd_eq(0).to_vector();
    }
    // A patch of a stereo camera's noise is low and smooth.
    let is_noise = largest.reduce_max() < min_change * 3 / 2 && steepest.reduce_max() < min_change * 2 / 3;
    let [changed, sunken, unread] = [changed.reduce_sum(), sunken.reduce_sum(), unread.reduce_sum()];
    let content = if unread > BLOCK_PIXELS as i16 / 2 && (sand.is_in_height_map[block] || sand.is_readable[block]) {
        Content::Blind
    } else if sunken > BLOCK_PIXELS as i16 / 3 {
        Content::Sunken
    } else if (changed >= MIN_CHANGED_PIXELS && !is_noise) || (was_held && is_digging) {
        Content::Changed
    } else {
        Content::Sand
    };
    (
        content,
        Raised { certain: raised.reduce_sum(), possible: changed - sunken + unread, highest: largest.reduce_max() },
    )
}

/// Lowers each pixel of two rows to its highest neighbour, because a projector's speckle spoils single pixels.
#[inline(always)]
fn despeckle<S: Simd>(rises: i16x16<S>) -> i16x16<S> {
    let zero = i16x16::splat(rises.simd, 0);
    let (upper, lower) = rises.split();
    let beside = rises.slide_within_blocks::<1>(zero).max(zero.slide_within_blocks::<7>(rises));
    rises.min(beside.max(lower.combine(upper)))
}
