//! Turns touches into taps, and opens blinds. A tap means what was under the finger when it came down.

use glam::Vec2;
use rhai::Dynamic;
use tabletide_protocol::{Phase, Shape, State, Touch};
use tabletide_rules::{Board, lands};

use super::picture::{Picture, Spot};

/// How far a finger may slip off its spot.
const SLIP: f32 = 10.0;
/// A finger that stays longer is leaning on the table.
const LONGEST_S: f32 = 2.5;
/// A shape that has been still for longer is a cup, and shields nothing.
const STILLEST_S: f32 = 5.0;

pub(super) struct Tap {
    pub action: Dynamic,
    /// Of the game, when the finger came down.
    pub revision: u64,
}

struct Press {
    spot: Spot,
    revision: u64,
    finger: u64,
    seconds: f32,
}

#[derive(Default)]
pub(super) struct Taps(Vec<Press>);

impl Taps {
    /// `point` is from the table's centre. A finger that holds a blind can slide to what it shows, and taps that by lifting.
    pub fn feel(&mut self, touch: &Touch, point: Vec2, picture: &Picture, revision: u64) -> Option<Tap> {
        let begun = self.0.extract_if(.., |press| press.finger == touch.id).next();
        let begun = begun.filter(|press| press.spot.blind.is_some() || press.spot.holds(point, SLIP));
        match touch.phase {
            Phase::Down if lands(touch) => {
                let spot = picture.spot_at(point)?.clone();
                self.0.push(Press { spot, revision, finger: touch.id, seconds: 0.0 });
            }
            Phase::Move => self.0.extend(begun),
            Phase::Up => {
                let Press { spot, revision: then, .. } = begun?;
                let (spot, revision) =
                    if spot.blind.is_some() { (picture.spot_at(point)?, revision) } else { (&spot, then) };
                return Some(Tap { action: spot.action.clone(), revision });
            }
            _ => {}
        }
        None
    }

    pub fn advance(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|press| press.seconds += seconds);
        self.0.retain(|press| press.seconds < LONGEST_S || press.spot.blind.is_some());
    }

    /// Not those that only shield or dismiss, which may be as large as the table.
    pub fn pressed(&self) -> impl Iterator<Item = &Spot> {
        self.0
            .iter()
            .map(|press| &press.spot)
            .filter(|spot| !spot.action.is_unit() && spot.patch.size.min_element() < 300.0)
    }

    /// Whether a finger holds that seat's blind, or a hand lies on it.
    pub fn opens_blind(&self, seat: usize, picture: &Picture, table: &State, board: &Board) -> bool {
        let shields = |spot: &Spot, shape: &Shape| {
            let corners = shape.outline.iter().map(|&corner| board.point(corner) - board.size / 2.0);
            let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it), high.max(it)));
            let is_hand = shape.hand.is_some() || shape.still_s < STILLEST_S;
            is_hand
                && spot.holds(
                    shape.hand.map_or(low.midpoint(high), |hand| board.point(hand.position) - board.size / 2.0),
                    SLIP,
                )
        };
        let mut blinds = picture.spots.iter().filter(|spot| spot.blind == Some(seat));
        self.0.iter().any(|press| press.spot.blind == Some(seat))
            || blinds.any(|spot| table.shapes().any(|shape| shields(spot, shape)))
    }
}
