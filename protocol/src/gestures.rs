//! Tells taps from drags.

use crate::{Phase, Point, Touch, TouchKind};

/// A finger that taps on sand slides by up to this much.
const SLOP_MM: f32 = 15.0;

/// What a finger has done.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Gesture {
    /// It was lifted without having left this point.
    Tap(Point),
    /// It has moved on.
    Drag {
        /// The touch's id.
        id: u64,
        /// `Move`, or at the end `Up` or `Cancel`.
        phase: Phase,
        /// Where it came down.
        start: Point,
        /// Where it is now.
        position: Point,
    },
}

/// Turns touch events into taps and drags. Tagged objects, and touches that began before the client connected, give none.
#[derive(Debug, Clone, Default)]
pub struct Gestures {
    fingers: Vec<Finger>,
}

#[derive(Debug, Clone, Copy)]
struct Finger {
    id: u64,
    start: Point,
    is_dragging: bool,
}

impl Gestures {
    /// Takes each touch event in turn.
    pub fn update(&mut self, &Touch { id, phase, position, kind, held, .. }: &Touch) -> Option<Gesture> {
        if phase == Phase::Down && !held && kind != TouchKind::Object {
            self.fingers.push(Finger { id, start: position, is_dragging: false });
        }
        let index = self.fingers.iter().position(|finger| finger.id == id)?;
        let finger = &mut self.fingers[index];
        let [across, down] = [0, 1].map(|axis| position[axis] - finger.start[axis]);
        finger.is_dragging |= across * across + down * down > SLOP_MM * SLOP_MM;
        let Finger { start, is_dragging, .. } = *finger;
        if matches!(phase, Phase::Up | Phase::Cancel) {
            self.fingers.swap_remove(index);
        }
        if is_dragging {
            Some(Gesture::Drag { id, phase, start, position })
        } else {
            (phase == Phase::Up).then_some(Gesture::Tap(start))
        }
    }
}
