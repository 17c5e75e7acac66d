//! Tells a playing piece from a fingertip of the same size.
//!
//! Where lamps shine through the glass, a fingertip has its hand behind it, so a spot by itself is a piece. A table that
//! is lit through its edges (FTIR) shows nothing but fingertips, each as a spot by itself. So the kind of table is
//! learned from what it shows. It takes a hand to put a piece down, and then that hand has been seen.

use glam::Vec2;
use tabletide_protocol::{Shape, ring};

use super::edges::EdgeQuality;
use crate::tracking::{Fingertip, STILL_WITHIN_MM};

/// A spot is no larger than this: a thumb that presses hard.
const MAX_SPOT_MM2: f32 = 700.0;
/// A small thing that has lain by itself for this long is remembered, so that a passing hand does not take it over.
const SETTLED_S: f32 = 0.15;
/// Before any hand has been seen, a spot is a piece once it has been still for longer than a finger is held.
const MAX_HOLD_S: f32 = 5.0;
/// When this many spots in a row have appeared with no hand in sight, the table does not show hands after all.
const MAX_SPOTS_WITHOUT_HAND: u32 = 3;

#[derive(Default)]
pub(super) struct Pieces {
    /// Where small things lie.
    places: Vec<Vec2>,
    /// How many times a spot has appeared on the empty table since a hand was last seen, if one ever was.
    spots_since_hand: Option<u32>,
    was_empty: bool,
}

impl Pieces {
    pub fn is_at(&self, position: Vec2) -> bool {
        self.places.iter().any(|place| place.distance(position) < STILL_WITHIN_MM)
    }

    /// Takes the pieces out of the fingertips, and returns where they are. `is_dark` says whether the empty table is
    /// far darker than a tip, as it is when no lamp shines through it.
    pub fn remove_from(
        &mut self,
        tips: &mut Vec<Fingertip>,
        shapes: &[Shape],
        edges: &[EdgeQuality],
        is_dark: impl Fn(&Fingertip) -> bool,
    ) -> Vec<Vec2> {
        let is_small = |shape: &Shape| ring::area(&shape.outline) < MAX_SPOT_MM2;
        let has_finger = |shape: &Shape| tips.iter().any(|tip| tip.shape == Some(shape.id) && tip.angle.is_some());
        let has_tip = |shape: &Shape| tips.iter().any(|tip| tip.shape == Some(shape.id));
        if shapes.iter().zip(edges).any(|(shape, edges)| !edges.is_wholly_sharp() && !is_small(shape) && has_tip(shape))
        {
            self.spots_since_hand = Some(0);
        } else if self.was_empty && !tips.is_empty() {
            self.spots_since_hand =
                self.spots_since_hand.map(|count| count + 1).filter(|&count| count < MAX_SPOTS_WITHOUT_HAND);
        }
        self.was_empty = shapes.is_empty();

        self.places.retain(|&place| shapes.iter().any(|shape| ring::contains(&shape.outline, place.into())));
        for shape in shapes.iter().filter(|shape| shape.still_s > SETTLED_S && is_small(shape) && !has_finger(shape)) {
            let place = ring::centroid(&shape.outline).into();
            if !self.is_at(place) {
                self.places.push(place);
            }
        }

        let is_piece = |tip: &mut Fingertip| {
            let spot =
                shapes.iter().find(|shape| Some(shape.id) == tip.shape && tip.angle.is_none() && is_small(shape));
            match self.spots_since_hand {
                Some(_) => spot.is_some() || self.is_at(tip.position),
                None => spot.is_some_and(|spot| spot.still_s > MAX_HOLD_S) && !is_dark(tip),
            }
        };
        tips.extract_if(.., is_piece).map(|tip| tip.position).collect()
    }
}
