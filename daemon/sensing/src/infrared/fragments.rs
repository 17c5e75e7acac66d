//! Joins the fragments of a hand. A bent finger arches away from the glass and fades, so its tip shows apart from the
//! palm, and so does a part of the wrist.

use glam::Vec2;
use tabletide_protocol::ring;

use super::edges::EdgeQuality;
use super::pieces::Pieces;
use crate::outline::Region;

/// A fragment is smaller than this, and a palm is larger.
const PALM_MM2: f32 = 2000.0;
/// The middle of a fragment is at most this far from its palm: the length of an adult's finger.
const FINGER_MM: f32 = 80.0;

/// A line from the middle of each fragment to its hand, in table space. The regions must come largest first.
pub(super) fn find_links(regions: &[(Region, EdgeQuality)], pieces: &Pieces) -> Vec<[Vec2; 2]> {
    let (large, small) = regions.split_at(regions.partition_point(|(region, _)| region.area_mm2 >= PALM_MM2));
    let hands = large.iter().filter(|(_, edges)| !edges.is_wholly_sharp());
    let link = |start: Vec2| {
        let mut nearest = None;
        let mut least_mm2 = FINGER_MM * FINGER_MM;
        for &point in hands.clone().flat_map(|(hand, _)| hand.outline) {
            if start.distance_squared(point.into()) < least_mm2 {
                least_mm2 = start.distance_squared(point.into());
                nearest = Some([start, point.into()]);
            }
        }
        nearest
    };
    let middles = small.iter().map(|(fragment, _)| Vec2::from(ring::centroid(fragment.outline)));
    middles.filter(|&middle| !pieces.is_at(middle)).filter_map(link).collect()
}
