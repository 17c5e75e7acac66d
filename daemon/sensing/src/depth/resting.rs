//! Objects that have come to rest.
//!
//! No camera can tell a toy from a sandcastle with upright walls. So a thing that lies still becomes terrain, as the
//! castle must, and stays a shape until it moves, as the toy must. A thing that hangs still in the air is a fixture, such
//! as a lamp, and is neither.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use tabletide_input::Image;
use tabletide_protocol::Shape;

use super::block::block_of;
use super::roi::Roi;
use super::sand_model::SandModel;
use super::segment::Segment;
use crate::limits::MAX_REGIONS;
use crate::raster::{Area, Xy};
use crate::tracking::{STILL_WITHIN_MM, seconds_between};

/// An object that stays in one place for this long is lying on something. Nothing that is thrown hangs so long.
pub(super) const REST_S: f32 = 0.5;
/// An object is checked at about this many of its pixels in each frame.
const PROBES: usize = 48;
/// It has moved when this share of them show the ground. Fewer can be errors at its edge.
const MOVED_SHARE: f32 = 0.15;

/// One pixel of a resting object, in the camera's unit.
#[derive(Debug, Clone, Copy)]
struct Probe {
    pixel: Xy,
    top: i16,
    ground: i16,
}

struct RestingObject {
    shape: Shape,
    probes: Vec<Probe>,
    /// The depths that the model had under and beside it.
    ground: Vec<(Xy, f32)>,
}

/// Where an object's middle has stayed, and since when.
#[derive(Debug, Clone, Copy)]
struct Stay {
    centre: Vec2,
    since_us: u64,
    seen_us: u64,
}

#[derive(Default)]
pub(super) struct RestingObjects {
    objects: Vec<RestingObject>,
    stays: Vec<Stay>,
    /// The blocks in which a fixture has been seen.
    fixture_blocks: BTreeSet<Xy>,
    frames: u64,
}

impl RestingObjects {
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.objects.iter().map(|object| &object.shape)
    }

    /// The depths of the sand that the objects hide.
    pub fn hidden_sand(&self) -> impl Iterator<Item = (Xy, f32)> {
        self.objects.iter().flat_map(|object| object.ground.iter().copied())
    }

    /// Begins a frame. An object that has moved is taken out of the terrain again, so that all of it is foreground. One
    /// that has been buried is only forgotten.
    pub fn check(&mut self, time_us: u64, roi: &Roi, image: &Image<u16>, sand: &mut SandModel) {
        self.frames += 1;
        self.stays.retain(|stay| seconds_between(stay.seen_us, time_us) < REST_S);
        self.objects.retain(|object| {
            let share = |test: &dyn Fn(&Probe, i16) -> bool| {
                let count = object.probes.iter().filter(|probe| test(probe, (probe.ground - probe.top) / 2)).count();
                count as f32 / object.probes.len() as f32
            };
            if share(&|probe, half| roi.reading(image, probe.pixel).saturating_sub(probe.top) > half) > MOVED_SHARE {
                sand.set_depths(roi, &object.ground);
                return false;
            }
            share(&|probe, half| probe.top - sand.expected_at(probe.pixel) > half) < 0.5
        });
    }

    /// Notes where an object is in this frame, and returns whether to report it.
    pub fn follow(
        &mut self,
        time_us: u64,
        roi: &Roi,
        image: &Image<u16>,
        sand: &mut SandModel,
        object: &Segment,
        shape: &Shape,
    ) -> bool {
        let has_rested = !object.is_covered && self.has_stayed(time_us, object);
        if is_in_air(roi, object) {
            return !self.is_fixture(roi, object, has_rested);
        }
        if has_rested {
            self.settle(roi, image, sand, object, shape);
        }
        true
    }

    /// Whether a thing hangs where one hung in the first frame, or has hung still since.
    pub fn is_fixture(&mut self, roi: &Roi, thing: &Segment, has_rested: bool) -> bool {
        if !is_in_air(roi, thing) {
            return false;
        }
        let blocks = thing.pixels().map(|pixel| block_of(pixel).0);
        if has_rested || self.frames == 1 {
            self.fixture_blocks.extend(blocks.clone());
        }
        2 * blocks.filter(|block| self.fixture_blocks.contains(block)).count() >= thing.pixels().count()
    }

    fn has_stayed(&mut self, time_us: u64, object: &Segment) -> bool {
        let centre = object.points.iter().sum::<Vec3>().truncate() / object.points.len() as f32;
        let earlier = self.stays.extract_if(.., |stay| stay.centre.distance(centre) < STILL_WITHIN_MM).next();
        let stay = earlier.unwrap_or(Stay { centre, since_us: time_us, seen_us: time_us });
        self.stays.push(Stay { seen_us: time_us, ..stay });
        seconds_between(stay.since_us, time_us) >= REST_S
    }

    /// Makes an object terrain, and keeps its shape.
    fn settle(&mut self, roi: &Roi, image: &Image<u16>, sand: &mut SandModel, object: &Segment, shape: &Shape) {
        let probe = |pixel: Xy| Probe { pixel, top: roi.reading(image, pixel), ground: sand.expected_at(pixel) };
        let own: BTreeSet<Xy> = object.pixels().collect();
        let around = |pixel: Xy| Area::at(pixel).grown(1, roi.size_px()).positions();
        let is_inner = |&pixel: &Xy| around(pixel).all(|other| own.contains(&other));
        let inner: Vec<Probe> =
            object.pixels().filter(is_inner).map(probe).filter(|probe| probe.top < probe.ground).collect();
        let probes: Vec<Probe> = inner.iter().copied().step_by(inner.len().div_ceil(PROBES).max(1)).collect();
        let under_and_beside: BTreeSet<Xy> = object.pixels().flat_map(around).collect();
        let ground = under_and_beside.into_iter().map(|pixel| (pixel, sand.expected_at(pixel).into())).collect();
        let tops: Vec<(Xy, f32)> = object.pixels().map(|pixel| (pixel, roi.reading(image, pixel).into())).collect();
        sand.set_depths(roi, &tops);
        if object.is_distinct && !probes.is_empty() && self.objects.len() < MAX_REGIONS {
            // All of it is on the ground, however tall it is.
            let contacts = std::iter::once(&shape.outline).chain(&shape.holes).cloned().collect();
            self.objects.push(RestingObject { shape: Shape { contacts, ..shape.clone() }, probes, ground });
        }
    }
}

fn is_in_air(roi: &Roi, thing: &Segment) -> bool {
    thing.runs.iter().all(|run| run.height_mm > roi.highest_sand_mm)
}
