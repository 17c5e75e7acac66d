//! Makes one observation of what several infrared cameras see.

use tabletide_protocol::{Shape, ShapeKind, ring};

use super::blackout::Lighting;
use super::camera::InfraredCamera;
use super::observation::InfraredObservation;
use super::units::FINGERTIP_RADIUS_MM;
use crate::limits::MAX_REGIONS;
use crate::overlap::{self, Part};
use crate::tracking::Fingertip;

/// The border of an image cuts a hand off, and what is left of it can look like a finger. So a fingertip that is this
/// near to it begins a touch only if no other camera sees the place better.
const CUT_OFF_MM: f32 = 60.0;

/// What one camera has seen.
pub(super) struct Sighting<'a> {
    pub camera: &'a InfraredCamera,
    pub time_us: u64,
    pub observation: &'a InfraredObservation,
}

/// The shapes of the result are not tracked yet, so each fingertip has its shape's index in place of an id.
pub(super) fn fuse(sightings: &[Sighting]) -> InfraredObservation {
    let mut parts = Vec::new();
    let mut looks = Vec::new();
    for (index, &Sighting { camera, time_us, observation }) in sightings.iter().enumerate() {
        for ((shape, &edges), &kind) in observation.shapes.iter().zip(&observation.edges).zip(&observation.kinds) {
            let is_in_view = shape.outline.iter().all(|&point| camera.margin_mm(point.into()) > FINGERTIP_RADIUS_MM);
            parts.push(Part { camera: index, time_us, shape, is_whole: is_in_view && kind == ShapeKind::Object });
            looks.push((is_in_view, edges, kind));
        }
    }
    let join = |group: Vec<usize>| match group[..] {
        [only] => (Shape { velocity: [0.0; 2], spin: 0.0, ..parts[only].shape.clone() }, group),
        _ => (overlap::union(group.iter().map(|&part| parts[part].shape)), group),
    };
    let mut joined: Vec<_> = overlap::group_by_thing(&parts).into_iter().map(join).collect();
    joined.sort_by(|a, b| ring::area(&b.0.outline).total_cmp(&ring::area(&a.0.outline)));
    joined.truncate(MAX_REGIONS);

    let on_joined_shape = |(camera, tip): (usize, Fingertip)| {
        let has_tip = |&part: &usize| parts[part].camera == camera && Some(parts[part].shape.id) == tip.shape;
        Fingertip {
            shape: joined.iter().position(|(_, group)| group.iter().any(has_tip)).map(|index| index as u64),
            ..tip
        }
    };
    let fingertips = distinct_fingertips(sightings).into_iter().map(on_joined_shape).collect();
    // A camera that sees all of a shape knows best what it is. Failing that, a part that looks like an arm decides.
    let look_of = |group: &Vec<usize>| {
        let best = group.iter().max_by_key(|&&part| (looks[part].0, looks[part].2 == ShapeKind::Arm));
        let (_, edges, kind) = looks[*best.unwrap_or(&group[0])];
        (edges, kind)
    };
    let (edges, kinds) = joined.iter().map(|(_, group)| look_of(group)).unzip();
    InfraredObservation {
        table: None,
        lighting: Lighting::Usable,
        shapes: joined.into_iter().map(|(shape, _)| shape).collect(),
        fingertips,
        pieces: sightings.iter().flat_map(|each| each.observation.pieces.iter().copied()).collect(),
        kinds,
        pixel_mm: sightings.iter().map(|each| each.observation.pixel_mm).fold(0.0, f32::max),
        edges,
    }
}

/// Each fingertip once, with the index of the sighting in whose image it lies farthest from the border.
fn distinct_fingertips(sightings: &[Sighting]) -> Vec<(usize, Fingertip)> {
    let mut all = Vec::new();
    for (index, sighting) in sightings.iter().enumerate() {
        for &tip in &sighting.observation.fingertips {
            let margin_mm = sighting.camera.margin_mm(tip.position);
            let is_sure = margin_mm > CUT_OFF_MM
                || sightings.iter().all(|other| other.camera.margin_mm(tip.position) <= margin_mm);
            let strength = if is_sure { tip.strength } else { tip.strength.min(Fingertip::WEAK) };
            all.push((margin_mm, index, Fingertip { strength, ..tip }));
        }
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut distinct = Vec::<(usize, Fingertip)>::new();
    for (_, index, tip) in all {
        let is_same = |(other, known): &&mut (usize, Fingertip)| {
            *other != index && known.position.distance(tip.position) < 2.0 * FINGERTIP_RADIUS_MM
        };
        match distinct.iter_mut().find(is_same) {
            Some((_, known)) => known.strength = known.strength.max(tip.strength),
            None => distinct.push((index, tip)),
        }
    }
    distinct
}
