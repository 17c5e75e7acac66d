//! The per-sensor part of depth sensing: gives things their ids and velocities, and turns fingertips into touches.

use glam::Vec2;
use tabletide_protocol::{ShapeKind, Touch};

use super::observation::ObservedThing;
use super::palm::PalmRejection;
use crate::output::SensorOutput;
use crate::tracking::{FingerTracker, Fingertip, IdGenerator, KindTracker, ShapeTracker, TouchFilter};

/// A fingertip's position jitters by about a pixel.
const FILTER: TouchFilter = TouchFilter { min_move_mm: 3.0, jitter_mm: 6.0, grace_s: 0.06 };
/// An outline that has moved less than this is reported unchanged.
const DEAD_BAND_MM: f32 = 5.0;
/// A handle that reaches in and has not moved for this long is a spade left on the rim, and is no longer reported.
const TOOL_TIMEOUT_S: f32 = 20.0;
/// The same limit for thicker things. Nobody holds an arm quite still for this long.
const ARM_TIMEOUT_S: f32 = 600.0;

#[derive(Debug, Default)]
pub(super) struct DepthTracker {
    shapes: ShapeTracker,
    fingers: FingerTracker,
    kinds: KindTracker,
    palms: PalmRejection,
}

impl DepthTracker {
    pub fn track(&mut self, time_us: u64, mut things: Vec<ObservedThing>, ids: &mut IdGenerator) -> SensorOutput {
        let mut shapes: Vec<_> = things.iter_mut().map(|thing| std::mem::take(&mut thing.shape)).collect();
        self.shapes.track(time_us, &mut shapes, |_| false, DEAD_BAND_MM, ids);

        self.palms.forget_all_but(&shapes);
        let mut reported = Vec::new();
        let mut kinds = Vec::new();
        let mut fingertips = Vec::new();
        let mut touches = Vec::new();
        for (shape, thing) in shapes.into_iter().zip(things) {
            // A shape that has timed out is still tracked, so that it is reported again as soon as it moves.
            let timeout_s = if thing.is_handle { TOOL_TIMEOUT_S } else { ARM_TIMEOUT_S };
            if thing.kind == ShapeKind::Arm && shape.still_s >= timeout_s {
                continue;
            }
            if thing.fingers.is_leaning {
                touches.extend(self.fingers.cancel_where(|tip| tip.shape == Some(shape.id)));
            }
            let max_strength =
                if self.palms.allows_touch(time_us, &shape, &thing.fingers) { f32::MAX } else { Fingertip::WEAK };
            let own =
                |tip: Fingertip| Fingertip { shape: Some(shape.id), strength: tip.strength.min(max_strength), ..tip };
            fingertips.extend(thing.fingers.tips.into_iter().map(own));
            kinds.push(thing.kind);
            reported.push(shape);
        }
        touches.extend(self.fingers.track(time_us, &fingertips, FILTER, ids));
        let kinds = self.kinds.steady(time_us, &reported, kinds);
        SensorOutput { shapes: Some(reported), kinds, touches, ..SensorOutput::default() }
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
