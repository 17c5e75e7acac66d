//! Tells things from sand, pixel by pixel.
//!
//! Sand slides if it is too steep, so a fresh heap fades into its surroundings. A thing ends in a step. A stretch of a
//! row or a column with a step down at both ends is the top of a thing.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::block::{BLOCK_SIDE, CENTRE_PIXEL};
use super::foreground::Region;
use super::point_cloud::{PADDING, PointCloud, class, steps, two_rows};
use super::roi::Roi;
use super::sand_model::SandModel;
use crate::raster::{Raster, Xy};
use crate::vector::{set_bits, vectorised};

/// A drop that is steeper than this is a step. Dry sand stands at 0.7, and freshly moved damp sand at about 1.
pub(super) const SAND_SLOPE: f32 = 1.2;
/// A step must exceed that slope by this many standard deviations of the difference between two neighbouring pixels.
const STEP_DEVIATIONS: f32 = 2.5;
/// Neighbouring pixels whose heights differ by more than this are not on one surface. A knuckle stands less high over
/// the next finger, and an arm that lies on another stands higher.
pub(super) const MAX_JUMP_MM: f32 = 25.0;
/// A stretch with a step at only one end is foreground this far from the step: half of a hand's width. The rest is sand
/// that lies against the thing.
pub(super) const HALF_WIDTH_MM: f32 = 40.0;
/// The steps at the sides of a child's finger are lost in the noise one at a time. So a ridge of this half-width is also
/// judged as a whole.
const FINGER_RADIUS_MM: f32 = 5.5;
/// A step is still found across this many lost pixels, as an edge has in its stereo shadow.
const MAX_GAP_PX: usize = BLOCK_SIDE;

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
        steps(((self.per_px_mm * pixels + noise_mm) * self.foreshortening).max(noise_mm).min(MAX_JUMP_MM))
    }
}

/// A pixel from which the surface steps down on one side.
#[derive(Debug, Clone, Copy)]
struct Step {
    top: usize,
    side: usize,
    /// It goes down into a fresh hole. Its top may then be level with the old sand, and still be a hand.
    is_in_hollow: bool,
}

pub(super) struct EdgeDetector {
    limits: Raster<[DropLimit; 4]>,
    steps: Vec<Step>,
    /// For each pixel of the cloud, one bit for each side on which it has a step that has not been followed yet.
    step_sides: Vec<u8>,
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
        Self {
            limits: Raster::from_fn(roi.blocks.size(), limits),
            steps: Vec::new(),
            step_sides: Vec::new(),
            noise_mm: 0.0,
        }
    }

    /// Sets the class `FOREGROUND` in the region's pixels.
    pub fn mark_foreground(&mut self, roi: &Roi, sand: &SandModel, region: &Region, cloud: &mut PointCloud) {
        self.noise_mm = STEP_DEVIATIONS * sand.noise().neighbour * roi.unit_mm;
        self.step_sides.resize(self.step_sides.len().max(cloud.classes.len()), 0);
        for &block in &region.blocks {
            let corner = cloud.index_of(block.map(|part| part * BLOCK_SIDE));
            let [width, ridge_px] =
                [cloud.width, ((1.5 * FINGER_RADIUS_MM / roi.pixel_mm + 0.5) as usize).clamp(1, PADDING)];
            let pixels =
                |bits: u64| set_bits(bits).map(move |bit| corner + bit / BLOCK_SIDE * width + bit % BLOCK_SIDE);
            let (drops, ridges) = vectorised!(simd => self.find_candidates(simd, cloud, block, ridge_px));
            for (side, bits) in drops.into_iter().enumerate() {
                for top in pixels(bits) {
                    self.confirm_step(cloud, top, side, self.limits[block][side]);
                }
            }
            for (stride, bits) in [1, width].into_iter().zip(ridges) {
                for crest in pixels(bits) {
                    for class in cloud.classes[crest - (ridge_px - 1) * stride..]
                        .iter_mut()
                        .step_by(stride)
                        .take(2 * ridge_px - 1)
                    {
                        *class = if *class == class::CHANGED { class::FOREGROUND } else { *class };
                    }
                }
            }
        }
        let half_width_px = (HALF_WIDTH_MM / roi.pixel_mm) as usize;
        for index in 0..self.steps.len() {
            self.follow(cloud, self.steps[index], half_width_px);
        }
        for step in self.steps.drain(..) {
            self.step_sides[step.top] = 0;
        }
    }

    /// One bit for each pixel of a block: for each side, whether it may have a step there, and for each axis, whether it
    /// is the crest of a finger.
    #[inline(always)]
    fn find_candidates<S: Simd>(
        &self,
        simd: S,
        cloud: &PointCloud,
        block: Xy,
        ridge_px: usize,
    ) -> ([u64; 4], [u64; 2]) {
        let corner = cloud.index_of(block.map(|part| part * BLOCK_SIDE));
        let limits = self.limits[block].map(|limit| limit.over(1.0, self.noise_mm));
        let min_crest = steps(SAND_SLOPE * FINGER_RADIUS_MM + self.noise_mm / STEP_DEVIATIONS);
        let mut drops = [0; 4];
        let mut ridges = [0; 2];
        for quarter in 0..4 {
            let first = corner + 2 * quarter * cloud.width;
            let at =
                |values: &[i16], offset: isize| two_rows(simd, values, first.wrapping_add_signed(offset), cloud.width);
            let classes = at(&cloud.classes, 0);
            let is_changed = classes.simd_gt(class::SAND);
            let heights = at(&cloud.heights, 0);
            let rises = at(&cloud.rises, 0);
            for (side, offset) in cloud.offsets().into_iter().enumerate() {
                let beside = at(&cloud.classes, offset);
                // A cliff that the model already has is no step.
                let drop = (heights - at(&cloud.heights, offset)).min(rises - at(&cloud.rises, offset));
                let is_step =
                    drop.simd_gt(limits[side]) & classes.simd_gt(class::OUTSIDE) & beside.simd_gt(class::UNKNOWN);
                drops[side] |= (is_step | (is_changed & beside.simd_eq(class::UNKNOWN))).to_bitmask() << (16 * quarter);
            }
            for (axis, ridges) in ridges.iter_mut().enumerate() {
                let offset = cloud.offsets()[axis] * ridge_px as isize;
                let is_alone =
                    at(&cloud.classes, offset).simd_eq(class::SAND) & at(&cloud.classes, -offset).simd_eq(class::SAND);
                let crest = heights - ((at(&cloud.heights, offset) + at(&cloud.heights, -offset)) >> 1);
                *ridges |= (classes.simd_eq(class::CHANGED) & is_alone & crest.min(rises).simd_gt(min_crest))
                    .to_bitmask()
                    << (16 * quarter);
            }
        }
        (drops, ridges)
    }

    #[inline(always)]
    fn confirm_step(&mut self, cloud: &mut PointCloud, top: usize, side: usize, limit: DropLimit) {
        let offset = cloud.offsets()[side];
        let Some((foot, distance_px)) = next_reading(cloud, top, offset) else { return };
        let drop = cloud.heights[top] - cloud.heights[foot];
        if distance_px > 1
            && drop.min(cloud.rises[top] - cloud.rises[foot]) <= limit.over(distance_px as f32, self.noise_mm)
        {
            return;
        }
        // A time-of-flight camera mixes a high edge with the ground. Such a flying pixel could join two arms.
        let inner = top.wrapping_add_signed(-offset);
        let above = if cloud.classes[inner] > class::UNKNOWN { cloud.heights[inner] - cloud.heights[top] } else { 0 };
        if drop.min(above) > steps(MAX_JUMP_MM / 2.0) && drop.max(above) > steps(2.0 * MAX_JUMP_MM) {
            cloud.classes[top] = class::UNKNOWN;
            return;
        }
        self.step_sides[top] |= 1 << side;
        self.steps.push(Step {
            top,
            side,
            is_in_hollow: cloud.classes[foot] >= class::CHANGED && cloud.rises[foot] < 0,
        });
    }

    /// Goes inward from a step until the surface steps down again, goes out of sight, or ends without a step.
    #[inline(always)]
    fn follow(&mut self, cloud: &mut PointCloud, Step { top, side, is_in_hollow }: Step, half_width_px: usize) {
        const DONE: u8 = 4;
        let inward = cloud.offsets()[side ^ 2];
        if self.step_sides[top] >> (DONE + side as u8) & 1 == 1 {
            return;
        }
        let lowest_class = if is_in_hollow { class::SAND } else { class::CHANGED };
        let mut last = top;
        let mut length_px = 1;
        let lowest_marked = loop {
            if self.step_sides[last] >> (side ^ 2) & 1 == 1 {
                self.step_sides[last] |= 1 << (DONE + (side ^ 2) as u8);
                break Some(lowest_class);
            }
            let Some((next, distance_px)) = next_reading(cloud, last, inward) else {
                // Plain sand goes on beyond the region, and hides nothing.
                break (cloud.classes[last] > class::SAND).then_some(class::CHANGED);
            };
            if cloud.classes[next] == class::OUTSIDE {
                break Some(class::CHANGED);
            } else if cloud.classes[next] < lowest_class || self.step_sides[next] >> side & 1 == 1 {
                break None;
            }
            last = next;
            length_px += distance_px;
        };

        // A thing is nowhere lower than its own silhouette, so with only one step it ends where it falls below that.
        let lowest = if lowest_marked.is_some() { i16::MIN } else { cloud.heights[top] - steps(self.noise_mm) };
        let count = if lowest_marked.is_some() { length_px } else { length_px.min(half_width_px) };
        let mut index = top;
        for _ in 0..count {
            if cloud.classes[index] >= lowest_marked.unwrap_or(class::CHANGED) {
                if cloud.heights[index] < lowest {
                    break;
                }
                cloud.classes[index] = class::FOREGROUND;
            }
            index = index.wrapping_add_signed(inward);
        }
    }
}

/// The next pixel with a reading in a direction, and how many pixels away it is, unless the gap is too long.
#[inline(always)]
fn next_reading(cloud: &PointCloud, from: usize, offset: isize) -> Option<(usize, usize)> {
    let mut index = from;
    for distance_px in 1..=MAX_GAP_PX {
        index = index.wrapping_add_signed(offset);
        if cloud.classes[index] != class::UNKNOWN {
            return (cloud.classes[index] > class::UNKNOWN).then_some((index, distance_px));
        }
    }
    None
}
