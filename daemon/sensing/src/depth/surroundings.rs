//! Looks outward from a surface's border, to find what lies beyond it.

use super::body::{ARM_SLOPE, CUFF_MM, FINGER_MM, KNUCKLES_MM};
use super::point_cloud::{PointCloud, class, steps};
use super::roi::Roi;
use super::sand_model::SandModel;
use super::sandbox::{RIM_MM, SAND_SLOPE};
use super::surfaces::Surfaces;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    /// Something lower, at this pixel.
    Ground { index: usize },
    /// The surface fades out where the point cloud ends.
    Nothing,
    /// Something that has risen too, and lies against the surface: pushed sand, or a half-buried part of the thing.
    Heap,
    /// A surface of the same thing, at this pixel, which is this many pixels away.
    Continuation { index: usize, distance_px: usize, is_covered: bool },
    /// The surface itself goes on, over the table's edge or out of the image.
    Exit,
    /// A long stretch without readings.
    Unread,
    /// Something higher, under which the surface is lost.
    Cover,
}

pub(super) struct Surroundings<'a> {
    roi: &'a Roi,
    sand: &'a SandModel,
    cloud: &'a PointCloud,
    surfaces: &'a Surfaces,
    /// The most that sand drops over two pixels, which is as far as a camera blurs an edge.
    max_sand_drop: i16,
    finger_px: usize,
}

impl<'a> Surroundings<'a> {
    pub fn new(roi: &'a Roi, sand: &'a SandModel, cloud: &'a PointCloud, surfaces: &'a Surfaces) -> Self {
        let max_sand_drop = steps(SAND_SLOPE * 2.0 * roi.pixel_mm);
        Self { roi, sand, cloud, surfaces, max_sand_drop, finger_px: (FINGER_MM / roi.pixel_mm) as usize }
    }

    /// What lies beyond one side of a border pixel.
    #[inline(always)]
    pub fn look(&self, from: usize, side: usize) -> Beyond {
        let offsets = self.cloud.offsets();
        let next = from.wrapping_add_signed(offsets[side]);
        if self.cloud.classes[next] == class::SAND
            && self.cloud.heights[from] - self.cloud.heights[next] > self.max_sand_drop
        {
            return Beyond::Ground { index: next };
        }
        let beyond = self.walk(from, offsets[side]);
        if beyond != Beyond::Cover {
            return beyond;
        }
        // Arms may cross at any angle.
        let diagonals = [1, 3].into_iter().map(|turn| self.walk(from, offsets[side] + offsets[(side + turn) % 4]));
        diagonals.into_iter().find(|it| matches!(it, Beyond::Continuation { .. })).unwrap_or(beyond)
    }

    fn walk(&self, from: usize, offset: isize) -> Beyond {
        let Self { cloud, surfaces, .. } = self;
        let mut index = from;
        let mut unread_mm = 0.0;
        let mut covered_mm = 0.0;
        let mut cover = None::<usize>;
        for distance_px in 1.. {
            index = index.wrapping_add_signed(offset);
            let above = cloud.heights[index] - cloud.heights[from];
            let is_level = above.abs() <= steps(FINGER_MM + ARM_SLOPE * covered_mm);
            let is_covered = cover.is_some();
            // Behind a surface's own thumb lies whatever it is held over.
            let is_under = |cover: usize| {
                ![index, from].iter().any(|&it| surfaces.at(it) == surfaces.at(cover))
                    && cloud.heights[cover] - cloud.heights[index] > steps(FINGER_MM)
            };
            match cloud.classes[index] {
                class::OUT_OF_VIEW if !is_covered => return Beyond::Exit,
                class::OUTSIDE if is_level && !is_covered => return Beyond::Exit,
                class::NOT_LOADED | class::OUT_OF_VIEW => break,
                class::UNKNOWN if is_covered => covered_mm += self.roi.pixel_mm,
                class::UNKNOWN => unread_mm += self.roi.pixel_mm,
                class::FOREGROUND if is_level && cover.is_none_or(is_under) => {
                    return Beyond::Continuation { index, distance_px, is_covered };
                }
                class::FOREGROUND if above > steps(FINGER_MM) => {
                    covered_mm += self.roi.pixel_mm;
                    cover = Some(index);
                }
                // The slivers between the fingers of a hand above have no edges of their own.
                class::CHANGED if is_covered && is_level => covered_mm += self.roi.pixel_mm,
                _ if is_covered => return Beyond::Cover,
                _ if -above <= self.max_sand_drop && self.goes_over_edge(from, offset, index) => return Beyond::Exit,
                class::CHANGED if is_level && self.is_heap(index, offset) => return Beyond::Heap,
                _ => return Beyond::Ground { index },
            }
            // A spread hand is two fingers' lengths wide.
            if unread_mm > CUFF_MM || covered_mm > 2.0 * KNUCKLES_MM.end {
                break;
            }
        }
        // A stereo camera never reads a band at one side of its image, and a Kinect v2 its corners.
        let block = cloud.block_of(index.wrapping_add_signed(-offset));
        if cover.is_some() {
            Beyond::Cover
        } else if unread_mm == 0.0 {
            Beyond::Nothing
        } else if self.sand.is_rim[block] && !self.sand.is_readable[block] {
            Beyond::Exit
        } else {
            Beyond::Unread
        }
    }

    /// Whether a surface goes on from its border until it is outside the table, without a drop and without climbing the
    /// wall. Close over the rim, an arm hardly differs from the model.
    fn goes_over_edge(&self, from: usize, offset: isize, outside: usize) -> bool {
        let Self { roi, sand, cloud, .. } = self;
        let is_plain_sand = |index: usize| {
            cloud.classes[index] == class::SAND && sand.is_learned() && !sand.is_rim[cloud.block_of(index)]
        };
        if is_plain_sand(outside) || roi.pose.inset_mm(cloud.point(roi, from).truncate()) > 2.0 * RIM_MM {
            return false;
        }
        // What has risen may be as steep as it likes. Beyond the last of that, only a wall climbs steeply.
        let mut base = from;
        let mut previous = from;
        for index in (0..).map(|steps| outside.wrapping_add_signed(offset * steps)) {
            let class = cloud.classes[index];
            match class {
                class::NOT_LOADED => break,
                class::OUT_OF_VIEW => return true,
                class::UNKNOWN => continue,
                _ if cloud.heights[previous] - cloud.heights[index] > self.max_sand_drop
                    || cloud.heights[base] - cloud.heights[index] > steps(FINGER_MM)
                    || is_plain_sand(index) =>
                {
                    break;
                }
                _ => {}
            }
            let has_risen = sand.is_learned() && class >= class::CHANGED && cloud.rises[index] > 0;
            if has_risen && cloud.heights[index] - cloud.heights[previous] <= steps(FINGER_MM) {
                base = if cloud.heights[index] > cloud.heights[base] { index } else { base };
            } else {
                let step = cloud.camera_point(roi, index) - cloud.camera_point(roi, base);
                let rise_mm = step.dot(roi.pose.up);
                if rise_mm > FINGER_MM + SAND_SLOPE * (step - roi.pose.up * rise_mm).length() {
                    break;
                } else if class == class::OUTSIDE {
                    return true;
                } else if step.length() > 2.0 * FINGER_MM {
                    // The slope is measured from a little way back, so that it is not lost in the noise.
                    base = index;
                }
            }
            previous = index;
        }
        false
    }

    /// Whether a raised pixel is followed by more of them, and so is not just the blur of an edge.
    fn is_heap(&self, first: usize, offset: isize) -> bool {
        let is_raised = |index: usize| self.cloud.classes[index] >= class::CHANGED && self.cloud.rises[index] > 0;
        (0..3).all(|steps| is_raised(first.wrapping_add_signed(offset * steps)))
    }

    /// Whether most of the height that the surface reaches within a finger's width is lost at once at a border pixel. That is so for a thing, and not for sand,
    /// even when it has been turned out of a bucket. `outside` is the pixel of the ground.
    ///
    /// A camera blurs an edge, so the border pixel's inner neighbour counts as the edge's top. The noise is not allowed
    /// for, because all of the border has a vote.
    pub fn is_abrupt(&self, border: usize, side: usize, outside: usize) -> bool {
        let PointCloud { classes, heights, rises, .. } = self.cloud;
        let outward = self.cloud.offsets()[side];
        // Where the sand has only been filled in, a part of the box may seem new.
        if self.sand.is_inpainted(self.cloud.block_of(border))
            && self.roi.pose.inset_mm(self.cloud.point(self.roi, border).truncate()) < RIM_MM
        {
            return false;
        }
        if classes[outside] == class::SAND
            && (heights[border] - heights[outside]).min(rises[border]) > steps(2.0 * FINGER_MM)
        {
            return true;
        }
        let inner = |&index: &usize| {
            (self.surfaces.open_sides(index) >> (side ^ 2) & 1 == 0).then(|| index.wrapping_add_signed(-outward))
        };
        let mut across = std::iter::successors(Some(border), inner).map(|index| heights[index]);
        let top = across.by_ref().take(2).fold(i16::MIN, i16::max);
        let ground = heights[outside];

        // A cliff that the model already has, such as a wall, seems to move by a pixel from frame to frame.
        let inward = (0..3).map(|steps| border.wrapping_add_signed(-outward * steps));
        let modelled =
            inward.take_while(|&index| classes[index] >= class::OUTSIDE).map(|index| heights[index] - rises[index]);
        let is_in_hollow = classes[outside] >= class::CHANGED && rises[outside] < 0 && rises[border] < 0;
        if top.saturating_sub(if is_in_hollow { ground } else { modelled.fold(ground, i16::max) }) <= self.max_sand_drop
        {
            return false;
        }
        let lower = |&index: &usize| {
            let next = index.wrapping_add_signed(outward);
            (classes[next] >= class::SAND && heights[index] - heights[next] > self.max_sand_drop).then_some(next)
        };
        let foot = heights[std::iter::successors(Some(outside), lower).last().unwrap_or(outside)];
        (across.take(self.finger_px).fold(top, i16::max) - foot) / 2 < top - ground
    }
}
