//! Finds the stretches of rows and columns that have a step at both ends, with one bit for each pixel of a block.

use super::block::BLOCK_SIDE;
use super::point_cloud::{DOWN, LEFT, RIGHT, UP};
use crate::raster::Xy;

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;

/// One block's pixels. Each field has a bit for each pixel, row by row, and each array has one field for each side.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BlockBits {
    /// The pixels that a span can cross.
    pub passable: u64,
    /// The steps, from which spans start.
    pub starts: [u64; 4],
    /// The pixels at which a span is complete if it leaves them on that side.
    pub ends: [u64; 4],
}

/// Blocks that are sorted row by row. `neighbours` has for each side the index of the next block, or the blocks' count.
pub(super) struct Blocks<'a> {
    pub bits: &'a [BlockBits],
    pub neighbours: &'a [[usize; 4]],
}

impl Blocks<'_> {
    /// For each side and each block, the pixels of the complete spans that start from a step on that side.
    pub fn spans(&self) -> [Vec<u64>; 4] {
        [
            self.spans_from::<RIGHT, LEFT>(),
            self.spans_from::<DOWN, UP>(),
            self.spans_from::<LEFT, RIGHT>(),
            self.spans_from::<UP, DOWN>(),
        ]
    }

    fn spans_from<const SIDE: usize, const INWARD: usize>(&self) -> Vec<u64> {
        let reached = self.fill::<INWARD>(|_, bits| [bits.starts[SIDE], bits.passable, bits.ends[INWARD]]);
        self.fill::<SIDE>(|index, bits| [reached[index] & bits.ends[INWARD], reached[index], bits.starts[SIDE]])
    }

    /// Spreads pixels toward one side. `rule` gives a block's seeds, the pixels that can be entered, and those that cannot
    /// be left.
    #[inline(always)]
    fn fill<const TOWARD: usize>(&self, rule: impl Fn(usize, &BlockBits) -> [u64; 3]) -> Vec<u64> {
        let count = self.bits.len();
        let mut filled = vec![0; count];
        let mut leaving = vec![0; count + 1];
        for turn in 0..count {
            let index = if TOWARD == RIGHT || TOWARD == DOWN { turn } else { count - 1 - turn };
            let [seeds, passable, stops] = rule(index, &self.bits[index]);
            let entering = moved(leaving[self.neighbours[index][TOWARD ^ 2]], TOWARD ^ 2, BLOCK_SIDE - 1);
            let mut pixels = seeds | (entering & passable);
            // The Kogge-Stone fill, which doubles its reach in each round.
            let mut open = passable & moved(!stops, TOWARD, 1);
            for reach in [1, 2, 4] {
                pixels |= open & moved(pixels, TOWARD, reach);
                open &= moved(open, TOWARD, reach);
            }
            filled[index] = pixels;
            leaving[index] = pixels & !stops;
        }
        filled
    }
}

/// A block's pixels, moved toward one side. Those that leave the block are lost.
#[inline(always)]
fn moved(pixels: u64, toward: usize, distance: usize) -> u64 {
    let staying = LEFT_COLUMN * (0xff >> distance);
    match toward {
        RIGHT => (pixels & staying) << distance,
        LEFT => (pixels >> distance) & staying,
        DOWN => pixels << (distance * BLOCK_SIDE),
        _ => pixels >> (distance * BLOCK_SIDE),
    }
}

/// For each block and each side, the index of the next block, or the blocks' count. They must be sorted row by row.
pub(super) fn neighbours(blocks: &[Xy]) -> Vec<[usize; 4]> {
    let mut neighbours = vec![[blocks.len(); 4]; blocks.len()];
    let mut above = 0;
    for (index, &[x, y]) in blocks.iter().enumerate().skip(1) {
        while (blocks[above][1] + 1, blocks[above][0]) < (y, x) {
            above += 1;
        }
        for (side, other, is_next) in [
            (LEFT, index - 1, blocks[index - 1] == [x.wrapping_sub(1), y]),
            (UP, above, blocks[above] == [x, y.wrapping_sub(1)]),
        ] {
            if is_next {
                neighbours[index][side] = other;
                neighbours[other][side ^ 2] = index;
            }
        }
    }
    neighbours
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Area;

    /// The pixels of the span from a step, found one at a time.
    fn walk(blocks: &[Xy], bits: &[BlockBits], mut pixel: [isize; 2], side: usize) -> Vec<(usize, usize)> {
        let [right, down] = [[-1, 0], [0, -1], [1, 0], [0, 1]][side];
        let mut crossed = Vec::new();
        while let Some(index) = blocks.iter().position(|block| block.map(|it| it as isize) == pixel.map(|it| it >> 3)) {
            let bit = (pixel[1] % 8 * 8 + pixel[0] % 8) as usize;
            let has = |pixels: u64| pixels >> bit & 1 == 1;
            if !crossed.is_empty() && (has(bits[index].starts[side]) || !has(bits[index].passable)) {
                break;
            }
            crossed.push((index, bit));
            if has(bits[index].ends[side ^ 2]) {
                return crossed;
            }
            pixel = [pixel[0] + right, pixel[1] + down];
        }
        Vec::new()
    }

    #[test]
    fn spans_are_those_that_a_walk_from_each_step_finds() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let blocks = Vec::from_iter(Area::whole([4, 4]).positions().filter(|_| random.u8(..5) > 0));
            let mut sparse = || (0..4).fold(u64::MAX, |pixels, _| pixels & random.u64(..));
            let mut any_bits = |_| BlockBits {
                passable: !sparse(),
                starts: std::array::from_fn(|_| sparse()),
                ends: std::array::from_fn(|_| sparse()),
            };
            let bits = Vec::from_iter(blocks.iter().map(&mut any_bits));
            let spans = Blocks { bits: &bits, neighbours: &neighbours(&blocks) }.spans();
            for (side, found) in spans.into_iter().enumerate() {
                let mut expected = vec![0; blocks.len()];
                for (&[x, y], own) in blocks.iter().zip(&bits) {
                    for step in crate::vector::set_bits(own.starts[side]) {
                        let pixel = [x * 8 + step % 8, y * 8 + step / 8].map(|it| it as isize);
                        for (index, bit) in walk(&blocks, &bits, pixel, side) {
                            expected[index] |= 1 << bit;
                        }
                    }
                }
                assert_eq!(found, expected, "seed {seed}, side {side}");
            }
        }
    }
}
