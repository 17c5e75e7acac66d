//! Tells things from sand, pixel by pixel.
//!
//! Sand slides if it is too steep, so a fresh heap fades into its surroundings. A thing ends in a step. A stretch of a
//! row or a column with a step down at both ends is the top of a thing.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;
use glam::Vec3;

use super::block::{BLOCK_SIDE, CENTRE_PIXEL};
use super::body::FINGER_MM;
use super::foreground::Region;
use super::noise::SIGNIFICANT_DEVIATIONS;
use super::point_cloud::{Patch, PointCloud, class, steps, store_two_rows, two_rows};
use super::roi::Roi;
use super::sand_model::SandModel;
use super::sandbox::SAND_SLOPE;
use super::spans::{self, BlockBits, Blocks};
use crate::raster::{Raster, Xy};
use crate::vector::{set_bits, vectorised};

/// The steps at the sides of a child's finger are lost in the noise one at a time. So a ridge of this half-width is also
/// judged as a whole.
const RIDGE_MM: f32 = 5.5;

/// How far sand can drop toward one side of a block's pixels, which depends on the camera's angle of view.
#[derive(Debug, Clone, Copy)]
struct DropLimit {
    /// The drop over one pixel, if the camera looked straight down.
    per_px_mm: f32,
    /// A slope that falls away from the camera is foreshortened, and drops this many times as far in a pixel.
    foreshortening: f32,
}

impl DropLimit {
    /// Behind a thing the camera cannot tell a step from a slope, and there the jump tells.
    #[inline(always)]
    fn over(self, pixels: f32, noise_mm: f32) -> i16 {
        steps(((self.per_px_mm * pixels + noise_mm) * self.foreshortening).max(noise_mm).min(FINGER_MM))
    }
}

/// What the vector kernel finds in a block. Each field has a bit for each pixel.
#[derive(Debug, Default)]
struct Candidates {
    /// The pixels that have changed, or have no reading.
    passable: u64,
    /// For each side, the pixels that surely have a step there.
    steps: [u64; 4],
    /// For each side, the pixels that need a closer look.
    unsure: [u64; 4],
    /// For each axis, the crests of fingers.
    ridges: [u64; 2],
}

/// What a closer look finds at one side of a pixel.
enum Edge {
    None,
    Step,
    /// The step goes down into a fresh hole. Its top may then be level with the old sand, and still be a hand.
    StepIntoHollow,
    /// The surface goes out of sight, or over the table's edge.
    Hidden,
    /// A time-of-flight camera has mixed a high edge with the ground. Such a flying pixel could join two arms.
    Flying,
}

pub(super) struct EdgeDetector {
    limits: Raster<[DropLimit; 4]>,
    /// The part of a step that can be noise.
    noise_mm: f32,
}

impl EdgeDetector {
    pub fn new(roi: &Roi) -> Self {
        let limits = |block: Xy| {
            let level = |ray: Vec3| ray / (-roi.pose.up.dot(ray)).max(0.1);
            let ray = level(roi.blocks[block].ray(CENTRE_PIXEL));
            let advances = [1, BLOCK_SIDE].map(|next| level(roi.blocks[block].ray(CENTRE_PIXEL + next)) - ray);
            [advances[0], advances[1], -advances[0], -advances[1]].map(|advance| DropLimit {
                per_px_mm: SAND_SLOPE * advance.length() * roi.pose.camera_height_mm(),
                foreshortening: 1.0 / (1.0 - SAND_SLOPE * ray.dot(advance.normalize_or_zero())).max(0.01),
            })
        };
        Self { limits: Raster::from_fn(roi.blocks.size(), limits), noise_mm: 0.0 }
    }

    /// Sets the class `FOREGROUND` in the region's pixels.
    pub fn mark_foreground(&mut self, roi: &Roi, sand: &SandModel, region: &Region, cloud: &mut PointCloud) {
        self.noise_mm = SIGNIFICANT_DEVIATIONS * sand.noise().neighbour * roi.unit_mm;
        let (bits, hollow_steps) = vectorised!(simd => self.find_steps(simd, roi, cloud, &region.blocks));
        if bits.iter().all(|bits| bits.starts == [0; 4]) {
            return;
        }
        let neighbours = spans::neighbours(&region.blocks);
        let spans = Blocks { bits: &bits, neighbours: &neighbours }.spans();
        vectorised!(simd => mark_spans(simd, cloud, &region.blocks, &spans, class::CHANGED));
        let half_hand_px = (2.0 * FINGER_MM / roi.pixel_mm) as usize;
        for (index, &block) in region.blocks.iter().enumerate() {
            for (side, spans) in spans.iter().enumerate() {
                for bit in set_bits(bits[index].starts[side] & !spans[index]) {
                    self.mark_from_one_step(cloud, cloud.index_in(block, bit), side, half_hand_px);
                }
            }
        }

        if hollow_steps.iter().any(|&steps| steps != [0; 4]) {
            let through_sand =
                |(bits, starts): (&BlockBits, [u64; 4])| BlockBits { passable: u64::MAX, starts, ends: bits.starts };
            let bits: Vec<BlockBits> = bits.iter().zip(hollow_steps).map(through_sand).collect();
            let spans = Blocks { bits: &bits, neighbours: &neighbours }.spans();
            vectorised!(simd => mark_spans(simd, cloud, &region.blocks, &spans, class::SAND));
        }
    }

    /// Each block's steps, and for each side those that go down into a hollow. It marks the ridges of fingers too.
    #[inline(always)]
    fn find_steps<S: Simd>(
        &self,
        simd: S,
        roi: &Roi,
        cloud: &mut PointCloud,
        blocks: &[Xy],
    ) -> (Vec<BlockBits>, Vec<[u64; 4]>) {
        let ridge_px = roi.pixels_in(1.5 * RIDGE_MM).clamp(1, BLOCK_SIDE);
        let mut steps = (Vec::with_capacity(blocks.len()), Vec::with_capacity(blocks.len()));
        for &block in blocks {
            let found = self.find_candidates(simd, cloud, block, ridge_px);
            steps.extend([self.confirm(cloud, block, &found)]);
            mark_ridges(cloud, block, found.ridges, ridge_px);
        }
        steps
    }

    #[inline(always)]
    fn confirm(&self, cloud: &mut PointCloud, block: Xy, found: &Candidates) -> (BlockBits, [u64; 4]) {
        let mut bits = BlockBits { passable: found.passable, starts: found.steps, ends: [0; 4] };
        let mut hollow_steps = [0; 4];
        for (side, hollow_steps) in hollow_steps.iter_mut().enumerate() {
            for bit in set_bits(found.unsure[side]) {
                let top = cloud.index_in(block, bit);
                match self.examine_edge(cloud, top, side, self.limits[block][side]) {
                    Edge::None => {}
                    Edge::Step => bits.starts[side] |= 1 << bit,
                    Edge::StepIntoHollow => *hollow_steps |= 1 << bit,
                    Edge::Hidden => bits.ends[side] |= 1 << bit,
                    Edge::Flying => cloud.classes[top] = class::UNKNOWN,
                }
            }
            bits.starts[side] |= *hollow_steps;
            bits.ends[side] |= bits.starts[side];
        }
        (bits, hollow_steps)
    }

    #[inline(always)]
    fn find_candidates<S: Simd>(&self, simd: S, cloud: &PointCloud, block: Xy, ridge_px: usize) -> Candidates {
        let corner = cloud.index_in(block, 0);
        let limits = self.limits[block].map(|limit| limit.over(1.0, self.noise_mm));
        let min_crest = steps(SAND_SLOPE * RIDGE_MM + self.noise_mm / SIGNIFICANT_DEVIATIONS);
        let mut found = Candidates::default();
        let class_patch = Patch::new(&cloud.classes, corner, cloud.width);
        let height_patch = Patch::new(&cloud.heights, corner, cloud.width);
        let rise_patch = Patch::new(&cloud.rises, corner, cloud.width);
        for quarter in 0..4 {
            let classes = class_patch.quarter(simd, quarter);
            let is_changed = classes.simd_gt(class::SAND);
            let heights = height_patch.quarter(simd, quarter);
            let rises = rise_patch.quarter(simd, quarter);
            let [right, down, left, up] = height_patch.beside(simd, quarter);
            let drops = [heights - right, heights - down, heights - left, heights - up];
            found.passable |= (is_changed | classes.simd_eq(class::UNKNOWN)).to_bitmask() << (16 * quarter);
            let neighbours = class_patch.beside(simd, quarter).into_iter().zip(rise_patch.beside(simd, quarter));
            for (side, (beside, rises_beside)) in neighbours.enumerate() {
                // A cliff that the model already has is no step.
                let is_steep = drops[side].min(rises - rises_beside).simd_gt(limits[side]);
                let is_step = is_steep & classes.simd_gt(class::OUTSIDE) & beside.simd_gt(class::UNKNOWN);
                let may_fly = drops[side].min(-drops[side ^ 2]).simd_gt(steps(FINGER_MM / 2.0));
                let is_sure = is_step & !may_fly & !(beside.simd_gt(class::SAND) & rises_beside.simd_lt(0));
                let is_unsure = (is_step | (is_changed & beside.simd_lt(class::SAND))) & !is_sure;
                found.steps[side] |= is_sure.to_bitmask() << (16 * quarter);
                found.unsure[side] |= is_unsure.to_bitmask() << (16 * quarter);
            }
            // A finger's crest has sand on both sides, and stands higher than sand could.
            let is_high = classes.simd_eq(class::CHANGED) & rises.simd_gt(min_crest);
            let first = corner + 2 * quarter * cloud.width;
            let at = |values: &[i16], first: usize| two_rows(simd, values, first, cloud.width);
            for (ridges, offset) in found.ridges.iter_mut().zip([ridge_px, ridge_px * cloud.width]) {
                if !is_high.any_true() {
                    break;
                }
                let is_alone = is_high
                    & at(&cloud.classes, first - offset).simd_eq(class::SAND)
                    & at(&cloud.classes, first + offset).simd_eq(class::SAND);
                if is_alone.any_true() {
                    let feet = (at(&cloud.heights, first - offset) + at(&cloud.heights, first + offset)) >> 1;
                    *ridges |= (is_alone & (heights - feet).simd_gt(min_crest)).to_bitmask() << (16 * quarter);
                }
            }
        }
        found
    }

    #[inline(always)]
    fn examine_edge(&self, cloud: &PointCloud, top: usize, side: usize, limit: DropLimit) -> Edge {
        let offset = cloud.offsets()[side];
        let Some((foot, distance_px)) = next_reading(cloud, top, offset) else { return Edge::Hidden };
        let drop = cloud.heights[top] - cloud.heights[foot];
        if drop.min(cloud.rises[top] - cloud.rises[foot]) <= limit.over(distance_px as f32, self.noise_mm) {
            return if cloud.classes[foot] == class::OUTSIDE { Edge::Hidden } else { Edge::None };
        }
        let inner = top.wrapping_add_signed(-offset);
        let above = if cloud.classes[inner] > class::UNKNOWN { cloud.heights[inner] - cloud.heights[top] } else { 0 };
        if drop.min(above) > steps(FINGER_MM / 2.0) && drop.max(above) > steps(2.0 * FINGER_MM) {
            Edge::Flying
        } else if cloud.classes[foot] >= class::CHANGED && cloud.rises[foot] < 0 {
            Edge::StepIntoHollow
        } else {
            Edge::Step
        }
    }

    /// Goes inward from a step that has no partner, for half a hand's width. The rest is sand that lies against the thing. A
    /// thing is nowhere lower than its own silhouette, so it also ends where the surface falls below that.
    #[inline(always)]
    fn mark_from_one_step(&self, cloud: &mut PointCloud, top: usize, side: usize, half_hand_px: usize) {
        let inward = cloud.offsets()[side ^ 2];
        // Usually the spans that run the other way have marked all that this would.
        let is_marked =
            |px: usize| cloud.classes.get(top.wrapping_add_signed(inward * px as isize)) == Some(&class::FOREGROUND);
        if is_marked(0) & is_marked(half_hand_px / 2) & is_marked(half_hand_px) {
            return;
        }
        let lowest = cloud.heights[top] - steps(self.noise_mm);
        let mut index = top;
        for _ in 0..half_hand_px {
            match cloud.classes[index] {
                class::CHANGED | class::FOREGROUND if cloud.heights[index] >= lowest => {
                    cloud.classes[index] = class::FOREGROUND
                }
                class::UNKNOWN => {}
                class::SAND if index == top => {}
                _ => break,
            }
            index = index.wrapping_add_signed(inward);
        }
    }
}

#[inline(always)]
fn mark_ridges(cloud: &mut PointCloud, block: Xy, crests: [u64; 2], ridge_px: usize) {
    for (stride, crests) in [1, cloud.width].into_iter().zip(crests) {
        for bit in set_bits(crests) {
            let first = cloud.index_in(block, bit) - (ridge_px - 1) * stride;
            for class in cloud.classes[first..].iter_mut().step_by(stride).take(2 * ridge_px - 1) {
                *class = if *class == class::CHANGED { class::FOREGROUND } else { *class };
            }
        }
    }
}

/// Makes foreground of the pixels in any side's spans, from one class up.
#[inline(always)]
fn mark_spans<S: Simd>(simd: S, cloud: &mut PointCloud, blocks: &[Xy], spans: &[Vec<u64>; 4], lowest_class: i16) {
    let lane_bits = i16x16::load_array(simd, std::array::from_fn(|lane| 1 << lane));
    for (index, &block) in blocks.iter().enumerate() {
        let pixels = spans[0][index] | spans[1][index] | spans[2][index] | spans[3][index];
        let corner = cloud.index_in(block, 0);
        for quarter in 0..4 {
            let first = corner + 2 * quarter * cloud.width;
            let classes = two_rows(simd, &cloud.classes, first, cloud.width);
            let is_in_span = (lane_bits & (pixels >> (16 * quarter)) as i16).simd_eq(lane_bits);
            let marked =
                (is_in_span & classes.simd_ge(lowest_class)).select(i16x16::splat(simd, class::FOREGROUND), classes);
            store_two_rows(marked, &mut cloud.classes, first, cloud.width);
        }
    }
}

/// The next pixel with a reading in a direction, and how many pixels away it is, unless the gap is wider than the
/// stereo shadow of an edge.
#[inline(always)]
fn next_reading(cloud: &PointCloud, from: usize, offset: isize) -> Option<(usize, usize)> {
    let mut index = from;
    for distance_px in 1..=BLOCK_SIDE {
        index = index.wrapping_add_signed(offset);
        if cloud.classes[index] != class::UNKNOWN {
            return (cloud.classes[index] > class::UNKNOWN).then_some((index, distance_px));
        }
    }
    None
}
