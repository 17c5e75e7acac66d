//! One player's stick and buttons, whether real or drawn on the table.

use glam::Vec2;
use tabletide_kit_core::{Board, Input, Stick};
use tabletide_protocol::{Phase, Touch};

use crate::Side;

/// A touch this far outside a drawn control still takes it.
const SLACK: f32 = 16.0;

#[derive(Debug, Clone, Default)]
pub struct Controls {
    /// The stick as it is held, in board space. Any start button is its `menu`.
    pub stick: Stick,
    /// Only the buttons that have just gone down.
    pub pressed: Stick,
    /// Whether keys or a pad were used last, in which case no controls are drawn.
    pub are_real: bool,
    /// The id of the touch on the drawn stick, and its tilt.
    steering: Option<(u64, Vec2)>,
    /// The id of the touch on the drawn button.
    pushing: Option<u64>,
}

impl Controls {
    pub const STICK_RADIUS: f32 = 62.0;
    pub const BUTTON_RADIUS: f32 = 42.0;

    /// The centres of the drawn stick and button. They are away from the edge, because a camera recognises a finger
    /// only once its hand is over the table too.
    pub fn places(side: Side, board: &Board) -> [Vec2; 2] {
        [-255.0, 255.0].map(|right| side.place(board, right, 150.0))
    }

    pub(super) fn are_near(side: Side, board: &Board, place: Vec2) -> bool {
        Self::places(side, board).iter().any(|centre| centre.distance(place) < 1.5 * Self::STICK_RADIUS)
    }

    /// Odd players are red, and even ones blue.
    pub(super) fn read(&mut self, side: Side, input: &Input, board: &Board) {
        let real = input.sticks.iter().skip(side as usize).step_by(2).copied().find(|stick| !stick.is_idle());
        let mut is_tapped = false;
        for touch in &input.touches {
            is_tapped |= self.touch(touch, side, board);
        }
        let drawn = Stick {
            tilt: self.steering.map_or(Vec2::ZERO, |(_, tilt)| tilt),
            action: is_tapped || self.pushing.is_some(),
            ..Stick::default()
        };
        self.are_real = real.is_some() || (self.are_real && drawn.is_idle());
        let stick = real.map_or(drawn, |real| Stick { tilt: board.direction(real.tilt), ..real });
        self.pressed = stick.pressed_since(std::mem::replace(&mut self.stick, stick));
    }

    /// Returns whether the touch has come down on the button.
    fn touch(&mut self, touch: &Touch, side: Side, board: &Board) -> bool {
        let [from_stick, from_button] = Self::places(side, board).map(|centre| board.point(touch.position) - centre);
        let is_new = tabletide_kit_core::is_new_press(touch);
        let steers = self.steering.is_some_and(|(id, _)| id == touch.id);
        if matches!(touch.phase, Phase::Up | Phase::Cancel) {
            self.steering.take_if(|_| steers);
            self.pushing.take_if(|id| *id == touch.id);
        } else if steers || (is_new && from_stick.length() < Self::STICK_RADIUS + SLACK) {
            self.steering = Some((touch.id, (from_stick / (0.8 * Self::STICK_RADIUS)).clamp_length_max(1.0)));
        } else if is_new && from_button.length() < Self::BUTTON_RADIUS + SLACK {
            self.pushing = Some(touch.id);
            return true;
        }
        false
    }
}
