//! Saves measuring an arm that is not moving, whose outline the tracker's dead band would leave unchanged anyway.

use tabletide_protocol::ShapeKind;

use super::block::BLOCK_SIDE;
use super::body::FINGER_MM;
use super::foreground::{Raised, Region};
use super::observation::ObservedThing;
use super::roi::Roi;
use super::segment::Segment;
use crate::raster::Xy;
use crate::tracking::seconds_between;

/// An arm is stationary once its blocks have not changed for this long. It is then measured again at this interval.
const STATIONARY_S: f32 = 0.2;

struct Arm {
    /// What its region showed at `since_us`.
    raised: Vec<(Xy, Raised)>,
    since_us: u64,
    /// Its last measurement, if that may be reused, and when it was made.
    measured: Option<(Segment, ObservedThing, u64)>,
}

#[derive(Default)]
pub(super) struct StationaryArms {
    /// One for each of this frame's regions.
    arms: Vec<Arm>,
}

impl StationaryArms {
    /// Begins a frame. It keeps the measurements of those regions that need no new one.
    pub fn compare(&mut self, time_us: u64, roi: &Roi, regions: &[Region]) {
        let mut earlier = std::mem::take(&mut self.arms);
        for region in regions {
            let same = earlier.extract_if(.., |arm| is_same(roi, &arm.raised, &region.raised)).next();
            let mut arm =
                same.unwrap_or_else(|| Arm { raised: region.raised.clone(), since_us: time_us, measured: None });
            let is_recent = |then_us: u64| seconds_between(then_us, time_us) < STATIONARY_S;
            arm.measured.take_if(|(.., measured_us)| is_recent(arm.since_us) || !is_recent(*measured_us));
            self.arms.push(arm);
        }
    }

    /// The arm that is known to fill one of this frame's regions.
    pub fn in_region(&self, region: usize) -> Option<&Segment> {
        self.arms[region].measured.as_ref().map(|(segment, ..)| segment)
    }

    pub fn things(&self) -> impl Iterator<Item = &ObservedThing> {
        self.arms.iter().filter_map(|arm| arm.measured.as_ref()).map(|(_, thing, _)| thing)
    }

    /// Keeps a new measurement, unless a fingertip is near the sand. A tap is too slight to show in a region's blocks.
    pub fn keep(&mut self, time_us: u64, segment: Segment, thing: &ObservedThing) {
        let cannot_tap = thing.fingers.is_leaning || thing.shape.contacts.is_empty();
        if let Some(region) = segment.own_region.filter(|_| thing.kind == ShapeKind::Arm && cannot_tap) {
            self.arms[region].measured = Some((segment, thing.clone(), time_us));
        }
    }
}

/// An edge may move by two pixels, because a camera's edges are ragged.
fn is_same(roi: &Roi, before: &[(Xy, Raised)], now: &[(Xy, Raised)]) -> bool {
    let edge_pixels = 2 * BLOCK_SIDE as i16;
    let max_jump = roi.units(FINGER_MM);
    let agrees_with = |these: &[(Xy, Raised)], others: &[(Xy, Raised)]| {
        let mut others = others.iter();
        these.iter().filter(|(_, raised)| raised.certain > edge_pixels).all(|&(block, raised)| {
            // Both lists are in the same order, so each search goes on from the last.
            others.find(|(other, _)| *other == block).is_some_and(|(_, other)| {
                raised.certain - other.possible <= edge_pixels
                    && (other.certain <= edge_pixels || (raised.highest - other.highest).abs() <= max_jump)
            })
        })
    };
    now.iter().any(|(_, raised)| raised.certain > edge_pixels) && agrees_with(now, before) && agrees_with(before, now)
}
