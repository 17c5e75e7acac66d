//! Drops the second half of a double tap, which would land on whatever the first half has brought up.

use glam::Vec2;
use tabletide_protocol::{Phase, Touch};

use crate::input::UiInput;

const MAX_GAP_S: f32 = 0.5;
const MAX_DISTANCE_MM: f32 = 30.0;

#[derive(Default)]
pub(crate) struct DoubleTapFilter {
    last: Option<LastTap>,
}

struct LastTap {
    id: u64,
    position: Vec2,
    age_s: f32,
    has_changed_screen: bool,
}

impl DoubleTapFilter {
    pub fn note_new_screen(&mut self) {
        if let Some(tap) = &mut self.last {
            tap.has_changed_screen = true;
        }
    }

    /// A mouse's click comes as a touch too.
    pub fn apply(&mut self, touches: &mut Vec<Touch>, ui: &mut UiInput, elapsed_s: f32) {
        if let Some(tap) = &mut self.last {
            tap.age_s += elapsed_s;
        }
        touches.retain(|touch| {
            let position = Vec2::from(touch.position);
            match (touch.phase, &mut self.last) {
                (Phase::Down, Some(tap)) if tap.is_repeated_at(position) => {
                    ui.has_clicked = false;
                    return false;
                }
                (Phase::Down, last) => {
                    *last = Some(LastTap { id: touch.id, position, age_s: 0.0, has_changed_screen: false });
                }
                (Phase::Up, Some(tap)) if tap.id == touch.id && !tap.has_changed_screen => tap.age_s = 0.0,
                _ => {}
            }
            true
        });
    }
}

impl LastTap {
    fn is_repeated_at(&self, position: Vec2) -> bool {
        self.has_changed_screen && self.age_s < MAX_GAP_S && self.position.distance(position) < MAX_DISTANCE_MM
    }
}
