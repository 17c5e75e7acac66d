//! Connected components, by runs: joins the foreground's pixels into surfaces, and parts them at depth edges.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i16x16};

use super::block::BLOCK_SIDE;
use super::point_cloud::{LEFT, Patch, PointCloud, RIGHT, UP, class, steps, store_two_rows};
use crate::disjoint_sets::DisjointSets;
use crate::vector::{set_bits, vectorised};

const LANES: usize = 16;

/// Connected pixels with no jump in height between neighbours. They are given as indices into the point cloud.
#[derive(Debug, Default)]
pub(super) struct Surface {
    /// Its pixels, as stretches of rows.
    pub runs: Vec<Range<usize>>,
    pub pixel_count: usize,
    /// How many of its pixels have all their neighbours on it.
    pub inner_count: usize,
}

#[derive(Default)]
pub(super) struct Surfaces {
    pub all: Vec<Surface>,
    open_sides: Vec<i16>,
    /// For each foreground pixel, the number of its run.
    labels: Vec<u32>,
    surface_of_run: Vec<usize>,
    /// The runs, each with the number of its inner pixels.
    runs: Vec<(Range<usize>, usize)>,
    /// The pixels with a neighbour that is not on their surface.
    pub border: Vec<usize>,
}

impl Surfaces {
    /// A surface that is all border is no thing. It is speckle, or the flying pixels that a time-of-flight camera puts
    /// between an edge and the sand. Its pixels become `UNKNOWN`.
    pub fn find(&mut self, cloud: &mut PointCloud, max_jump_mm: f32) {
        self.labels.resize(self.labels.len().max(cloud.classes.len()), 0);
        self.open_sides.resize(self.labels.len(), 0);
        self.border.clear();
        vectorised!(simd => self.find_border(simd, cloud, steps(max_jump_mm)));
        vectorised!(simd => self.find_runs(simd));
        let mut sets = vectorised!(simd => self.join_runs(simd, cloud.width));

        self.all.clear();
        self.surface_of_run.clear();
        for (number, (run, inner_count)) in self.runs.iter().enumerate() {
            // A set's root is its first run.
            let surface = self.surface_of_run.get(sets.root(number)).copied().unwrap_or(self.all.len());
            if surface == self.all.len() {
                self.all.push(Surface::default());
            }
            self.all[surface].inner_count += inner_count;
            self.all[surface].runs.push(run.clone());
            self.all[surface].pixel_count += run.len();
            self.surface_of_run.push(surface);
        }
        for surface in self.all.iter_mut().filter(|surface| surface.inner_count == 0) {
            for run in std::mem::take(surface).runs {
                cloud.classes[run].fill(class::UNKNOWN);
            }
        }
    }

    #[inline(always)]
    fn find_border<S: Simd>(&mut self, simd: S, cloud: &PointCloud, max_jump: i16) {
        let width = cloud.width;
        for &block in &cloud.blocks {
            let corner = cloud.index_in(block, 0);
            let classes = Patch::new(&cloud.classes, corner, width);
            if !(0..4).any(|quarter| classes.quarter(simd, quarter).simd_eq(class::FOREGROUND).any_true()) {
                continue;
            }
            let heights = Patch::new(&cloud.heights, corner, width);
            let mut border = 0;
            for quarter in 0..4 {
                let mut sides = i16x16::splat(simd, 0);
                let neighbours = classes.beside(simd, quarter).into_iter().zip(heights.beside(simd, quarter));
                for (side, (class, height)) in neighbours.enumerate() {
                    let is_jump = (heights.quarter(simd, quarter) - height).abs().simd_gt(max_jump);
                    sides |= (is_jump | class.simd_lt(class::FOREGROUND)).to_vector() & (1 << side);
                }
                store_two_rows(sides, &mut self.open_sides, corner + 2 * quarter * width, width);
                let is_foreground = classes.quarter(simd, quarter).simd_eq(class::FOREGROUND);
                border |= (is_foreground & sides.simd_gt(0)).to_bitmask() << (16 * quarter);
            }
            self.border.extend(set_bits(border).map(|bit| corner + bit / BLOCK_SIDE * width + bit % BLOCK_SIDE));
        }
    }

    #[inline(always)]
    fn find_runs<S: Simd>(&mut self, simd: S) {
        self.runs.clear();
        for &first in self.border.iter().filter(|&&index| self.open_sides[index] >> LEFT & 1 == 1) {
            let mut end = first;
            let mut inner_count = 0;
            loop {
                let sides = i16x16::from_slice(simd, &self.open_sides[end..][..LANES]);
                let last = (sides & (1 << RIGHT)).simd_gt(0).to_bitmask().trailing_zeros() as usize;
                inner_count += (sides.simd_eq(0).to_bitmask() & first_bits(last)).count_ones() as usize;
                let labels = &mut self.labels[end..][..LANES];
                for (lane, label) in labels.iter_mut().enumerate() {
                    *label = if lane <= last { self.runs.len() as u32 } else { *label };
                }
                end += (last + 1).min(LANES);
                if last < LANES {
                    break;
                }
            }
            self.runs.push((first..end, inner_count));
        }
    }

    /// Joins each run with those above it.
    #[inline(always)]
    fn join_runs<S: Simd>(&self, simd: S, width: usize) -> DisjointSets {
        let mut sets = DisjointSets::new(self.runs.len());
        let open = |first: usize, side: usize| {
            (i16x16::from_slice(simd, &self.open_sides[first..][..LANES]) & (1 << side)).simd_gt(0).to_bitmask()
        };
        for (number, (run, _)) in self.runs.iter().enumerate() {
            for first in run.clone().step_by(LANES) {
                let joined = !open(first, UP) & first_bits(run.end - first);
                // The next pixel meets the same run as this one, unless a run begins above it.
                for lane in set_bits(joined & (!(joined << 1) | open(first - width, LEFT))) {
                    sets.join(number, self.labels[first + lane - width] as usize);
                }
            }
        }
        sets
    }

    /// The index of the surface that a foreground pixel belongs to.
    #[inline(always)]
    pub fn at(&self, index: usize) -> usize {
        self.surface_of_run[self.labels[index] as usize]
    }

    /// One bit for each of eight foreground pixels in a row, which is set if it is on a border.
    #[inline(always)]
    pub fn border_among_eight<S: Simd>(&self, simd: S, first: usize) -> u64 {
        i16x8::from_slice(simd, &self.open_sides[first..][..8]).simd_gt(0).to_bitmask()
    }

    /// One bit for each side of a foreground pixel on which its surface ends.
    #[inline(always)]
    pub fn open_sides(&self, index: usize) -> u64 {
        self.open_sides[index] as u64
    }
}

/// A mask of the first lanes of a vector.
#[inline(always)]
fn first_bits(count: usize) -> u64 {
    (1 << count.min(LANES)) - 1
}
