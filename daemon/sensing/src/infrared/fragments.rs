//! Joins the fragments of a hand. A bent finger arches away from the glass and fades, so its tip shows apart from the
//! palm, and so does a part of the wrist.

use glam::Vec2;
use tabletide_protocol::{Shape, ring};

use super::edges::EdgeQuality;
use super::pieces::Pieces;

/// A fragment is smaller than this, and a palm is larger.
const PALM_MM2: f32 = 2000.0;
/// The middle of a fragment is at most this far from its palm: the length of an adult's finger.
const FINGER_MM: f32 = 80.0;

/// A line from the middle of each fragment to its hand, in table space. The shapes must come largest first.
pub(super) fn find_links(shapes: &[(Shape, EdgeQuality)], pieces: &Pieces) -> Vec<[Vec2; 2]> {
    let (large, small) = shapes.split_at(shapes.partition_point(|(shape, _)| ring::area(&shape.outline) >= PALM_MM2));
    let hands: Vec<&Shape> = large.iter().filter(|(_, edges)| !edges.is_wholly_sharp()).map(|(hand, _)| hand).collect();
    let link = |start: Vec2| {
        let ends = hands.iter().map(|hand| Vec2::from(ring::nearest(&hand.outline, start.into())));
        let end = ends.min_by(|a, b| a.distance(start).total_cmp(&b.distance(start)))?;
        (end.distance(start) < FINGER_MM).then_some([start, end])
    };
    let middles = small.iter().map(|(fragment, _)| Vec2::from(ring::centroid(&fragment.outline)));
    middles.filter(|&middle| !pieces.is_at(middle)).filter_map(link).collect()
}
