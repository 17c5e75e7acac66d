//! Turns the fingers that the window system reports into touches. Only Windows gives them to the window.

use std::collections::BTreeMap;

use glam::Vec2;
use tabletide_protocol::{Phase, Touch};

/// Above every id of the daemon's, and far below the mouse's.
const FIRST_ID: u64 = 1 << 63;

/// One report of a finger or a pen.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pointer {
    /// The system uses a number again for a later finger.
    pub number: u16,
    pub phase: Phase,
    /// In the window's real pixels. A cancellation has none.
    pub pixel: Vec2,
}

#[derive(Default)]
pub(super) struct TouchScreen {
    down: BTreeMap<u16, Touch>,
    count: u64,
}

impl TouchScreen {
    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.down.values().map(|touch| touch.position.into())
    }

    /// Adds the pointer's events to `touches`. `place` gives a pixel's position in table space.
    pub fn update(&mut self, pointer: Pointer, place: impl Fn(Vec2) -> Vec2, touches: &mut Vec<Touch>) {
        let Pointer { number, phase, pixel } = pointer;
        let before = self.down.remove(&number);
        let touch = match (phase, before) {
            (Phase::Down, _) => {
                touches.extend(before.map(|lost| Touch { phase: Phase::Cancel, ..lost }));
                self.count += 1;
                Touch::finger(FIRST_ID + self.count, place(pixel).into())
            }
            // A pen also reports while it hovers.
            (_, None) => return,
            (Phase::Cancel, Some(before)) => Touch { phase, ..before },
            (_, Some(before)) => Touch { phase, position: place(pixel).into(), ..before },
        };
        if matches!(phase, Phase::Down | Phase::Move) {
            self.down.insert(number, touch);
        }
        // A screen repeats a resting finger with every report of any other.
        if phase != Phase::Move || before.is_some_and(|before| before.position != touch.position) {
            touches.push(touch);
        }
    }
}

#[cfg(test)]
mod tests {
    use Phase::{Cancel, Down, Move, Up};

    use super::*;

    fn touches(reports: impl IntoIterator<Item = (u16, Phase, f32)>) -> Vec<(u64, Phase, f32)> {
        let mut screen = TouchScreen::default();
        let mut touches = Vec::new();
        for (number, phase, x) in reports {
            screen.update(Pointer { number, phase, pixel: Vec2::splat(x) }, |pixel| 2.0 * pixel, &mut touches);
        }
        assert_eq!(screen.positions().count(), 0);
        touches.iter().map(|touch| (touch.id - FIRST_ID, touch.phase, touch.position[0])).collect()
    }

    #[test]
    fn ten_fingers_keep_their_own_ids() {
        let steps = [(Down, 0.0), (Move, 1.0), (Up, 2.0)];
        let reports = steps.iter().flat_map(|&(phase, x)| (0..10).map(move |finger| (50 - finger, phase, x)));
        let expected = steps.iter().flat_map(|&(phase, x)| (1..=10).map(move |id| (id, phase, 2.0 * x)));
        assert_eq!(touches(reports), Vec::from_iter(expected));
    }

    #[test]
    fn hovering_and_resting_are_silent_and_a_number_that_is_used_again_is_a_new_finger() {
        let reports = [(Move, 9.0), (Down, 1.0), (Move, 1.0), (Down, 2.0), (Cancel, 0.0), (Up, 2.0)];
        let expected = [(1, Down, 2.0), (1, Cancel, 2.0), (2, Down, 4.0), (2, Cancel, 4.0)];
        assert_eq!(touches(reports.map(|(phase, x)| (7, phase, x))), expected);
    }
}
