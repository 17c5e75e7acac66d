//! The pixels of one thing.

use std::ops::Range;

use super::roi::Roi;
use glam::{Vec2, Vec3};
use tabletide_protocol::ShapeKind;

use super::body::{CUFF_MM, HAND_LENGTH_MM, MAX_ARM_WIDTH_MM, MIN_FINGER_MM};
use super::points::Points;
use crate::raster::{Area, Xy};

/// One in so many border points is enough to find a gap, and to fill it.
const STRIDE: usize = 2;

/// A stretch of a row of the region of interest.
#[derive(Debug, Clone)]
pub(super) struct Run {
    pub y: usize,
    pub columns: Range<usize>,
    /// The height of its first pixel.
    pub height_mm: f32,
}

impl Run {
    pub fn area(&self) -> Area {
        Area { columns: self.columns.clone(), rows: self.y..self.y + 1 }
    }
}

/// One thing on or above the sand.
#[derive(Debug)]
pub(super) struct Segment {
    pub kind: ShapeKind,
    /// Its pixels' positions and heights, and points that fill the gaps between its surfaces.
    pub points: Points,
    pub runs: Vec<Run>,
    /// The points on its border.
    pub border: Vec<Vec3>,
    /// The border pixels against which something else has risen.
    pub against_heaps: Vec<Xy>,
    /// Where an arm crosses the table's edge, leaves the image, or enters a dark sleeve.
    pub entries: Vec<Vec2>,
    /// Its border is abrupt on nearly all sides, as the sloping wall of a sandcastle is not.
    pub is_distinct: bool,
    /// An arm hides a part of it.
    pub is_covered: bool,
    /// The number of its region, if there is nothing else in that.
    pub own_region: Option<usize>,
}

impl Segment {
    pub fn pixels(&self) -> impl Iterator<Item = Xy> + Clone {
        self.runs.iter().flat_map(|run| run.columns.clone().map(|x| [x, run.y]))
    }

    /// The longest side of the box around it.
    pub fn extent_mm(&self) -> f32 {
        let (low, high) = self.bounds();
        (high - low).max_element()
    }

    fn bounds(&self) -> (Vec3, Vec3) {
        self.border.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &it| (low.min(it), high.max(it)))
    }

    /// Whether it comes in from outside at two places, with a gap between them.
    pub fn enters_twice(&self) -> bool {
        let Some(&first) = self.entries.first() else { return false };
        let Some(&far) = self.entries.iter().find(|entry| entry.distance(first) > MAX_ARM_WIDTH_MM) else {
            return false;
        };
        self.entries.iter().all(|entry| entry.distance(first.midpoint(far)) > CUFF_MM / 2.0)
    }

    /// The entries that are nearest to the table's edge.
    pub fn outer_entries<'a>(&'a self, roi: &'a Roi) -> impl Iterator<Item = Vec2> + Clone + 'a {
        let least_inset_mm = self.entries.iter().map(|&entry| roi.pose.inset_mm(entry)).fold(f32::MAX, f32::min);
        self.entries.iter().copied().filter(move |&entry| roi.pose.inset_mm(entry) < least_inset_mm + CUFF_MM)
    }

    /// The point of its border at the entry that is nearest to the table's edge.
    pub fn outermost_entry(&self, roi: &Roi) -> Option<Vec3> {
        let entry = self.entries.iter().min_by(|a, b| roi.pose.inset_mm(**a).total_cmp(&roi.pose.inset_mm(**b)))?;
        let distance = |point: &Vec3| entry.distance_squared(point.truncate());
        self.border.iter().step_by(STRIDE).copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Joins this to the first arm whose hand it is, or that holds it. Otherwise it is given back.
    pub fn join_one_of(self, arms: &mut [Self]) -> Option<Self> {
        let Some((bridge, arm)) = arms.iter_mut().find_map(|arm| Some((arm.bridge_to(&self)?, arm))) else {
            return Some(self);
        };
        arm.points.extend(self.points.iter().chain(bridge.iter().copied()));
        arm.runs.extend(self.runs);
        arm.border.extend(self.border);
        arm.against_heaps.extend(self.against_heaps);
        if self.kind == ShapeKind::Arm {
            arm.entries.extend(self.entries);
        }
        None
    }

    /// The points that fill the gap between this arm and a part, if they are near enough.
    fn bridge_to(&self, part: &Self) -> Option<Vec<Vec3>> {
        let (low, high) = part.bounds();
        // A bank of sand that trails behind a hand is too long to be a part of it.
        if (high - low).max_element() >= 2.0 * HAND_LENGTH_MM {
            return None;
        }
        let is_near = |point: &Vec3| point.distance_squared(point.clamp(low, high)) < CUFF_MM * CUFF_MM;
        let own: Vec<Vec3> = self.border.iter().copied().step_by(STRIDE).filter(is_near).collect();
        let gap_from = |&from: &Vec3| {
            let gaps = part.border.iter().step_by(STRIDE).map(|&to| (from.distance_squared(to), from, to));
            gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(squared, from, to)| (squared.sqrt(), from, to))
        };
        let gaps: Vec<(f32, Vec3, Vec3)> = own.iter().filter_map(gap_from).collect();
        // Only the narrowest place is filled, or the fingers would be webbed.
        let widest_mm = gaps.iter().map(|gap| gap.0 + MIN_FINGER_MM).fold(CUFF_MM, f32::min);
        let filling = |&(_, from, to): &(f32, Vec3, Vec3)| (0..16).map(move |step| from.lerp(to, step as f32 / 16.0));
        let bridge: Vec<Vec3> = gaps.iter().filter(|gap| gap.0 < widest_mm).flat_map(filling).collect();
        (!bridge.is_empty()).then_some(bridge)
    }
}
