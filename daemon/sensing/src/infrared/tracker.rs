//! The per-sensor part of infrared sensing: gives outlines their ids and velocities, and turns fingertips into touches.

use glam::Vec2;
use tabletide_protocol::Touch;

use super::observation::InfraredObservation;
use super::units::TOLERANCE_PX;
use crate::output::SensorOutput;
use crate::tracking::{FingerTracker, Fingertip, IdGenerator, KindTracker, STILL_WITHIN_MM, ShapeTracker, TouchFilter};

/// An outline that has moved less than this many times the tolerance of its simplification is reported unchanged.
const DEAD_BAND_TOLERANCES: f32 = 1.5;
/// A touch survives for this long while its fingertip is too weak to be seen.
const GRACE_S: f32 = 0.075;

#[derive(Debug, Default)]
pub(super) struct InfraredTracker {
    shapes: ShapeTracker,
    kinds: KindTracker,
    fingers: FingerTracker,
}

impl InfraredTracker {
    /// Whether the limit on touches has been reached.
    pub fn is_full(&self) -> bool {
        self.fingers.is_full()
    }

    pub fn track_shapes(&mut self, time_us: u64, observation: &mut InfraredObservation, ids: &mut IdGenerator) {
        let dead_band_mm = observation.pixel_mm * TOLERANCE_PX * DEAD_BAND_TOLERANCES;
        // A hand in the air is faint, and merges with the haze of other arms. An object that vanishes has been lifted.
        let can_fade = |index: usize| !observation.edges[index].is_wholly_sharp();
        self.shapes.track(time_us, &mut observation.shapes, can_fade, dead_band_mm, ids);
    }

    /// The last step for an observation, after its shapes have been tracked and the camera has refined it.
    pub fn track_touches(
        &mut self,
        time_us: u64,
        observation: InfraredObservation,
        ids: &mut IdGenerator,
    ) -> SensorOutput {
        let InfraredObservation { table, shapes, fingertips, pieces, kinds, pixel_mm, .. } = observation;
        let filter = TouchFilter { grace_s: GRACE_S, min_move_mm: pixel_mm / 2.0, jitter_mm: 0.0 };
        // A piece looks like a fingertip while a hand sets it down, and that must not end as a tap.
        let is_piece = |tip: &Fingertip| pieces.iter().any(|piece| piece.distance(tip.position) < STILL_WITHIN_MM);
        let mut touches = self.fingers.cancel_where(is_piece);
        touches.extend(self.fingers.track(time_us, &fingertips, filter, ids));
        let kinds = self.kinds.steady(time_us, &shapes, kinds);
        SensorOutput { table, tiles: Vec::new(), shapes: Some(shapes), kinds, touches }
    }

    pub fn cancel_where(&mut self, is_lost_at: impl Fn(Vec2) -> bool) -> Vec<Touch> {
        self.fingers.cancel_where(|tip| is_lost_at(tip.position))
    }

    /// Forgets all shapes and cancels all touches, because the table can no longer be seen.
    pub fn cancel(&mut self) -> SensorOutput {
        self.shapes = ShapeTracker::default();
        SensorOutput::lost(self.fingers.cancel())
    }
}
