//! Moves a ball out of the way of hands and sand that have moved into it.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Ball, CollisionWorld, Contact};
use crate::solids::Owner;

/// An overlap smaller than this is a rounding error.
const SLACK: f32 = 0.05;
/// A ball under a hand is moved up to this far. One that is only squeezed gets a quarter of it.
const MAX_ESCAPE: f32 = 240.0;
const ESCAPE_DIRECTIONS: u32 = 16;

/// There is no place for the ball that it could reach without passing through something.
#[derive(Debug, Clone, Copy)]
pub struct Trapped;

impl CollisionWorld {
    /// Where a hand has pushed the ball, if one has moved across it since the last step.
    pub fn pushed_by_hand(&self, ball: Ball) -> Result<Option<Contact>, Trapped> {
        let pushed = self.hands.motions.iter().find_map(|motion| {
            // Seen from the hand, it is the ball that has moved.
            let body = &self.hands.now.bodies[motion.body];
            let start = motion.now_from_earlier.transform_point2(ball.centre);
            let owner = Owner::Body(motion.body as u32);
            let travel = ball.centre - start;
            if start.distance(body.centre) > body.extent + ball.radius + travel.length() {
                return None;
            }
            let (_, contact) = self.sweep_among(Ball { centre: start, ..ball }, travel, |each| each == owner)?;
            let is_real = self.hands.explains(motion, contact.centre - contact.normal * ball.radius);
            (is_real && !self.covers(owner, start)).then_some((contact, motion.body))
        });
        let Some((contact, body)) = pushed else { return Ok(None) };
        // The hand's other fingers have moved as well, and are not in the way.
        let shape = Some(self.hands.now.bodies[body].shape);
        if self.is_walled_off(ball, contact.centre, |owner| self.shape_of(owner) != shape) {
            Err(Trapped)
        } else {
            Ok(Some(contact))
        }
    }

    /// The nearest free place, if something has come down on the ball or against it.
    /// From under a hand the ball goes back the way that it came, so that a late block is still a block.
    pub fn way_out(&self, ball: Ball, velocity: Vec2) -> Result<Option<Contact>, Trapped> {
        let Some(owner) = self.overlapping_solid(Ball { radius: ball.radius - SLACK, ..ball }) else { return Ok(None) };
        let is_covered = self.covers(owner, ball.centre);
        let longest = if is_covered { MAX_ESCAPE } else { MAX_ESCAPE / 4.0 };
        let distances = std::iter::successors(Some(0.25), |&distance: &f32| Some(distance + 0.25 + distance / 8.0))
            .take_while(move |&distance| distance < longest);

        let back = (self.contact(owner, ball.centre, Vec2::ZERO).velocity - velocity).try_normalize();
        let backward =
            back.filter(|_| is_covered).into_iter().flat_map(|back| distances.clone().map(move |far| back * far));
        let turn = |index: u32| Vec2::from_angle(index as f32 * TAU / ESCAPE_DIRECTIONS as f32);
        let around = distances.clone().flat_map(|far| (0..ESCAPE_DIRECTIONS).map(move |index| turn(index) * far));
        let shift = backward.chain(around).find(|&shift| {
            let centre = ball.centre + shift;
            self.has_room_for(Ball { centre, ..ball })
                && !self.is_walled_off(ball, centre, |each| !self.covers(each, ball.centre))
        });
        let centre = ball.centre + shift.ok_or(Trapped)?;
        // The shift is only roughly at right angles to the edge, and a shot that slides along must not be turned by it.
        let shift = centre - ball.centre;
        let touched = self.sweep_among(Ball { centre, ..ball }, -shift, |each| each == owner);
        Ok(Some(self.contact(owner, centre, touched.map_or(shift.normalize(), |(_, contact)| contact.normal))))
    }

    /// Whether the ball's centre would cross an edge on its way to a place.
    fn is_walled_off(&self, ball: Ball, place: Vec2, counts: impl Fn(Owner) -> bool) -> bool {
        self.sweep_among(Ball { radius: SLACK, ..ball }, place - ball.centre, counts).is_some()
    }
}
