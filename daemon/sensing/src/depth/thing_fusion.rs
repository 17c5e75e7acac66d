//! Makes one arm or object of what several cameras see of it.

use glam::{Vec2, Vec3};
use tabletide_protocol::{ShapeKind, ring};

use super::body::{KNUCKLES_MM, MAX_ARM_WIDTH_MM};
use super::fingertips::Fingers;
use super::observation::ObservedThing;
use super::view::View;
use crate::overlap::{self, Part};

/// A camera sees all of a thing if its outline covers this share of what all the cameras see.
const WHOLE_SHARE: f32 = 0.5;

/// One thing, as one camera has seen it.
pub(super) struct Sighting<'a> {
    pub camera: usize,
    pub time_us: u64,
    pub view: View<'a>,
    pub thing: &'a ObservedThing,
}

/// `views` are those of all the cameras that are live.
pub(super) fn fuse(sightings: &[Sighting], views: &[View]) -> Vec<ObservedThing> {
    let parts: Vec<Part> = sightings.iter().map(Sighting::part).collect();
    let join = |group: Vec<usize>| match group[..] {
        [only] => Some(sightings[only].thing.clone()).filter(|_| !sightings[only].is_sliver(sightings, views)),
        _ => Some(join(&Vec::from_iter(group.iter().map(|&index| &sightings[index])))),
    };
    overlap::group_by_thing(&parts).into_iter().filter_map(join).collect()
}

impl Sighting<'_> {
    /// Whether it only peeps into the image, as the fringe of something that another camera sees. That may be a place
    /// which the other camera sees better, or a corner of the image beside the other camera's arm.
    fn is_sliver(&self, others: &[Sighting], views: &[View]) -> bool {
        let Some(entry) = self.thing.entry.filter(|_| self.thing.shape.hand.is_none()) else { return false };
        let middle = Vec2::from(ring::centroid(&self.thing.shape.outline));
        let is_beside = |other: &Sighting| {
            other.camera != self.camera
                && other.thing.shape.hand.is_some()
                && middle.distance(ring::nearest(&other.thing.shape.outline, middle.into()).into()) < MAX_ARM_WIDTH_MM
        };
        let margin = |view: &View| view.margin_at(middle.extend(entry.z));
        views.iter().any(|view| margin(view) > margin(&self.view).max(0.0)) || others.iter().any(is_beside)
    }

    fn part(&self) -> Part<'_> {
        let &Self { camera, time_us, thing, .. } = self;
        Part { camera, time_us, shape: &thing.shape, is_whole: thing.kind == ShapeKind::Object }
    }
}

fn join(group: &[&Sighting]) -> ObservedThing {
    let mut shape = overlap::union(group.iter().map(|each| &each.thing.shape));
    // Whatever crosses the border of a camera's image looks like an arm to that camera.
    let is_all_of_object = |each: &&Sighting| {
        each.thing.kind == ShapeKind::Object
            && ring::area(&each.thing.shape.outline) > WHOLE_SHARE * ring::area(&shape.outline)
    };
    let inset_mm = |entry: &Vec3| group[0].view.roi.pose.inset_mm(entry.truncate());
    let entry = group.iter().filter_map(|each| each.thing.entry).min_by(|a, b| inset_mm(a).total_cmp(&inset_mm(b)));
    let Some(entry) = entry.filter(|_| !group.iter().any(is_all_of_object)) else {
        return ObservedThing::object(shape);
    };

    // A camera that sees only the forearm puts a hand on that, which is nearer to where the arm enters the table.
    let hands = || group.iter().filter_map(|each| Some((each, each.thing.shape.hand?)));
    let farthest_mm = hands().map(|(_, hand)| entry.truncate().distance(hand.position.into())).fold(0.0, f32::max);
    let at_end =
        hands().filter(|(_, hand)| entry.truncate().distance(hand.position.into()) > farthest_mm - KNUCKLES_MM.start);
    let margins = at_end.map(|(each, hand)| (each.view.margin(hand.position.into(), hand.height_mm), each.thing));
    let best = margins.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, thing)| thing);
    shape.hand = best.and_then(|thing| thing.shape.hand);
    ObservedThing {
        shape,
        kind: ShapeKind::Arm,
        is_handle: group.iter().all(|each| each.thing.is_handle),
        entry: Some(entry),
        fingers: best.map_or_else(Fingers::default, |thing| thing.fingers.clone()),
    }
}
