//! Real hands and objects, and how they got from the last step to this one.
//!
//! A finger can move three times its own width between a camera's frames. So each body is paired with the one that it
//! was, and the shots in between are swept up.

use glam::{Affine2, Mat2, Vec2};
use tabletide_kit_core::{Board, STEP_S};
use tabletide_protocol::{Predictor, State};

use crate::solids::{Body, EdgeGrid, Outlines};

/// An outline that has not changed for longer was lying still.
const MAX_FRAME_S: f32 = 0.07;
/// A body that is further than this from its predicted place is a different body.
const MAX_PREDICTION_ERROR: f32 = 130.0;
/// A body whose area has changed by more than this factor is a different body.
const MAX_GROWTH: f32 = 2.0;
/// A motion explains a point on an outline if undoing it puts the point this close to the earlier outline.
const FIT_TOLERANCE: f32 = 5.0;

/// One way in which a body may have moved.
pub(super) struct Motion {
    pub body: usize,
    pub now_from_earlier: Affine2,
    /// `None` for a body that has just landed.
    earlier_body: Option<usize>,
}

#[derive(Default)]
pub(super) struct Hands {
    pub now: Outlines,
    pub grid: EdgeGrid,
    /// This is empty except in a step in which an outline has changed.
    pub motions: Vec<Motion>,
    earlier: Outlines,
    frame_s: f32,
}

impl Hands {
    pub fn follow(&mut self, table: &State, predictor: &Predictor, board: &Board) {
        std::mem::swap(&mut self.now, &mut self.earlier);
        self.now.read(predictor.shapes().iter(), board);
        self.motions.clear();
        self.frame_s = (self.frame_s + STEP_S).min(MAX_FRAME_S);
        if self.now.edges != self.earlier.edges {
            self.grid.fill(board.size, self.now.edges.iter().copied());
            let mut seen = None;
            for body in 0..self.now.bodies.len() {
                match self.earlier_body(body) {
                    Some(earlier_body) => self.add_motions(body, earlier_body),
                    None => self.add_landing(body, seen.get_or_insert_with(|| read_seen(table, board))),
                }
            }
            self.frame_s = 0.0;
        }
    }

    /// Whether a motion accounts for a point on the outline. A hand that only changes its shape also shifts its centre,
    /// and this tells that from real motion.
    pub fn explains(&self, motion: &Motion, on_outline: Vec2) -> bool {
        let before = motion.now_from_earlier.inverse().transform_point2(on_outline);
        motion.earlier_body.is_none_or(|body| {
            self.earlier.edges_of(&self.earlier.bodies[body]).iter().any(|edge| edge.distance(before) < FIT_TOLERANCE)
        })
    }

    fn earlier_body(&self, body: usize) -> Option<usize> {
        let earlier_body = nearest(&self.earlier.bodies, |old| self.prediction_error(old, &self.now.bodies[body]))?;
        let old = &self.earlier.bodies[earlier_body];
        // A fingertip that has just landed has not come from its neighbour.
        (nearest(&self.now.bodies, |new| self.prediction_error(old, new)) == Some(body)).then_some(earlier_body)
    }

    /// A hand that lands in full swing has swept from where it was seen to where it is predicted.
    fn add_landing(&mut self, body: usize, outlines: &Outlines) {
        let Some(seen) = outlines.bodies.get(body) else { return };
        let [old, new] = [outlines.edges_of(seen)[0], self.now.edges_of(&self.now.bodies[body])[0]];
        if old != new {
            let turn = Mat2::from_angle((old.from - seen.centre).angle_to(new.from - self.now.bodies[body].centre));
            let now_from_earlier = Affine2::from_mat2_translation(turn, new.from - turn * old.from);
            self.motions.push(Motion { body, now_from_earlier, earlier_body: None });
        }
    }

    fn add_motions(&mut self, body: usize, earlier_body: usize) {
        let new = &self.now.bodies[body];
        let old = &self.earlier.bodies[earlier_body];
        let measured = old.double_axis.zip(new.double_axis).map(|(old, new)| old.angle_to(new) / 2.0);
        let turn = measured.unwrap_or(new.spin * self.frame_s);
        let mut add_motion = |turn: f32| {
            let rotation = Mat2::from_angle(turn);
            let now_from_earlier = Affine2::from_mat2_translation(rotation, new.centre - rotation * old.centre);
            if now_from_earlier != Affine2::IDENTITY {
                self.motions.push(Motion { body, now_from_earlier, earlier_body: Some(earlier_body) });
            }
        };
        add_motion(turn);
        // The axis also swings when fingers spread, so a motion without the turn is tried next.
        if turn != 0.0 {
            add_motion(0.0);
        }
    }

    /// How far `new` is from where `old` was heading, or `None` if they cannot be the same body.
    fn prediction_error(&self, old: &Body, new: &Body) -> Option<f32> {
        let is_alike = old.shape == new.shape && old.area.max(new.area) < MAX_GROWTH * old.area.min(new.area);
        let distance = is_alike.then(|| new.centre.distance(old.centre + new.velocity * self.frame_s))?;
        (distance < MAX_PREDICTION_ERROR).then_some(distance)
    }
}

/// The same bodies as the predicted ones, where the camera has seen them. Only a landing needs these.
fn read_seen(table: &State, board: &Board) -> Outlines {
    let mut seen = Outlines::default();
    seen.read(table.shapes(), board);
    seen
}

fn nearest(bodies: &[Body], distance: impl Fn(&Body) -> Option<f32>) -> Option<usize> {
    let candidates = bodies.iter().enumerate().filter_map(|(index, body)| Some((index, distance(body)?)));
    candidates.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
