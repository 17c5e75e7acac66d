//! Turns touches into taps. A tap means what was under the finger when it came down.

use glam::Vec2;
use tabletide_protocol::{Phase, Touch, TouchKind};

use super::picture::{Picture, Spot};

/// How far a finger may slip off its spot.
const SLIP: f32 = 10.0;
/// A finger that stays longer is leaning on the table.
const LONGEST_S: f32 = 2.5;

pub(super) struct Tap {
    pub spot: Spot,
    /// Of the game, when the finger came down.
    pub revision: u64,
    finger: u64,
    seconds: f32,
}

#[derive(Default)]
pub(super) struct Taps(Vec<Tap>);

impl Taps {
    /// `point` is from the table's centre.
    pub fn feel(&mut self, touch: &Touch, point: Vec2, picture: &Picture, revision: u64) -> Option<Tap> {
        let begun =
            self.0.extract_if(.., |tap| tap.finger == touch.id).next().filter(|tap| tap.spot.holds(point, SLIP));
        match touch.phase {
            Phase::Down if touch.kind != TouchKind::Object && !touch.held => {
                let spot = picture.spot_at(point)?.clone();
                self.0.push(Tap { spot, revision, finger: touch.id, seconds: 0.0 });
            }
            Phase::Move => self.0.extend(begun),
            Phase::Up => return begun,
            _ => {}
        }
        None
    }

    pub fn advance(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|tap| tap.seconds += seconds);
        self.0.retain(|tap| tap.seconds < LONGEST_S);
    }

    /// Not those that only shield what is under them.
    pub fn pressed(&self) -> impl Iterator<Item = &Spot> {
        self.0.iter().map(|tap| &tap.spot).filter(|spot| !spot.action.is_unit())
    }
}
