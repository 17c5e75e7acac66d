//! Finds the shapes that several cameras see of one thing, and joins them.

use glam::Vec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::overlay::{FloatOverlay, OverlayOptions};
use tabletide_protocol::{Ring, Shape, ring};

use crate::limits::MAX_VERTICES;
use crate::outline::bounds;
use crate::tracking::{MAX_SHAPE_SPEED_MM_S, seconds_between};

/// Two outlines never agree exactly, and their union has slivers of holes below this size.
const MIN_RING_MM2: f32 = 50.0;
/// A part that is covered by another camera's shape to this share is a piece of the same thing.
const COVERED_SHARE: f32 = 0.6;

/// What one camera sees of a thing.
pub(crate) struct Part<'a> {
    pub camera: usize,
    pub time_us: u64,
    pub shape: &'a Shape,
    /// It is known to be all of its thing, and so is no piece of a larger one.
    pub is_whole: bool,
}

/// Groups the indices of the parts by thing. The largest overlaps are joined first, and what one camera sees apart stays
/// apart, so two arms that cross remain two.
pub(crate) fn group_by_thing(parts: &[Part]) -> Vec<Vec<usize>> {
    let mut pairs = Vec::new();
    for (second, b) in parts.iter().enumerate() {
        for (first, a) in parts[..second].iter().enumerate().filter(|(_, a)| a.camera != b.camera) {
            pairs.extend(shared_mm2(a, b).map(|mm2| (mm2, [first, second])));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut groups: Vec<Vec<usize>> = (0..parts.len()).map(|part| vec![part]).collect();
    let mut group_of: Vec<usize> = (0..parts.len()).collect();
    for takes_pieces in [false, true] {
        for &(mm2, pair) in &pairs {
            let [kept, joined] = pair.map(|part| group_of[part]);
            let has_camera_of = |part: &usize| groups[kept].iter().any(|&it| parts[it].camera == parts[*part].camera);
            let is_piece = |part: usize| {
                groups[group_of[part]].len() == 1
                    && !parts[part].is_whole
                    && mm2 > COVERED_SHARE * ring::area(&parts[part].shape.outline)
            };
            let may_join =
                if takes_pieces { pair.into_iter().any(is_piece) } else { !groups[joined].iter().any(has_camera_of) };
            if kept != joined && may_join {
                for part in std::mem::take(&mut groups[joined]) {
                    group_of[part] = kept;
                    groups[kept].push(part);
                }
            }
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// The area that two parts have in common, if they may be one thing. Cameras do not take their images at one time, so a
/// fast ball has none.
fn shared_mm2(a: &Part, b: &Part) -> Option<f32> {
    let [(a_low, a_high), (b_low, b_high)] = [a, b].map(|part| bounds(&part.shape.outline));
    if a_low.cmplt(b_high).all() && b_low.cmplt(a_high).all() {
        let outlines = [a, b].map(|part| vec![part.shape.outline.clone()]);
        let shared = overlay(&outlines[0], &outlines[1], OverlayRule::Intersect);
        if !shared.is_empty() {
            return Some(shared.iter().flatten().map(|it| ring::area(it)).sum());
        }
    }
    let apart_mm = Vec2::distance(a_low.midpoint(a_high), b_low.midpoint(b_high));
    let seconds = seconds_between(a.time_us.min(b.time_us), a.time_us.max(b.time_us));
    (a.is_whole && b.is_whole && apart_mm < MAX_SHAPE_SPEED_MM_S * seconds).then(|| 1.0 / (1.0 + apart_mm))
}

/// The outline, the holes and the contacts of all the shapes together. There must be at least one.
pub(crate) fn union<'a>(shapes: impl Iterator<Item = &'a Shape> + Clone) -> Shape {
    let area = |a: &Ring, b: &Ring| ring::area(a).total_cmp(&ring::area(b));
    let largest = shapes.clone().max_by(|a, b| area(&a.outline, &b.outline)).expect("there is a shape");
    let rings = shapes.clone().flat_map(|shape| std::iter::once(&shape.outline).chain(&shape.holes));
    let polygons = overlay(&rings.cloned().collect::<Vec<_>>(), &[], OverlayRule::Subject);
    let contacts: Vec<Ring> = shapes.flat_map(|shape| shape.contacts.iter().cloned()).collect();
    let contacts = overlay(&contacts, &[], OverlayRule::Subject).concat();
    match polygons.into_iter().max_by(|a, b| area(&a[0], &b[0])) {
        Some(mut holes) if holes.iter().chain(&contacts).map(Vec::len).sum::<usize>() <= MAX_VERTICES => {
            Shape { outline: holes.remove(0), holes, contacts, ..Shape::default() }
        }
        _ => Shape {
            outline: largest.outline.clone(),
            holes: largest.holes.clone(),
            contacts: largest.contacts.clone(),
            ..Shape::default()
        },
    }
}

/// Each polygon of the result is its outline, followed by its holes.
fn overlay(subject: &[Ring], clip: &[Ring], rule: OverlayRule) -> Vec<Vec<Ring>> {
    let mut options = OverlayOptions::ogc();
    options.min_output_area = MIN_RING_MM2;
    FloatOverlay::with_subj_and_clip_custom(subject, clip, options, Default::default()).overlay(rule, FillRule::NonZero)
}
