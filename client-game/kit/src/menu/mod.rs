//! Menus for a table, which fingers, hovering hands, a mouse and sticks can all work. They know no game.

mod button;
mod double_tap;
mod pause_gesture;
mod recent_moves;

use glam::Vec2;
use tabletide_kit_core::Stick;

pub(crate) use button::{Button, Pointers, Press};
pub(crate) use double_tap::DoubleTapFilter;
pub(crate) use pause_gesture::PauseGesture;
pub(crate) use recent_moves::RecentMoves;

/// A stick that is tilted further has been flicked.
const FLICK: f32 = 0.5;
/// The focus moves to a button that is up to this far off the flick's direction.
const MAX_FOCUS_ANGLE_RAD: f32 = 1.2;

/// What a button of a menu stands for.
pub(crate) trait MenuChoice: Copy {
    /// Whether a hold goes on choosing it again and again.
    fn repeats(self) -> bool;

    /// Whether a tap chooses it. A hold or a click always does.
    fn accepts_tap(self) -> bool;
}

pub(crate) struct Menu<C> {
    pub buttons: Vec<(C, Button)>,
    /// The index of the button that a key or a pad would choose.
    focus: usize,
    /// The focus is hidden until somebody uses a key or a pad.
    shows_focus: bool,
    /// The buttons from this index on repeat the first ones, for other seats.
    choices: usize,
}

impl<C: MenuChoice> Menu<C> {
    /// `buttons` holds the same choices once for each of `seats` seats.
    pub fn new(buttons: Vec<(C, Button)>, seats: usize, focus: usize) -> Self {
        Self { choices: buttons.len() / seats, buttons, focus, shows_focus: false }
    }

    pub fn empty() -> Self {
        Self::new(Vec::new(), 1, 0)
    }

    /// Shows another page, and keeps the focus visible if it was.
    pub fn turn_page(&mut self, page: Self) {
        *self = Self { shows_focus: self.shows_focus, ..page };
    }

    pub fn focused(&self) -> Option<C> {
        self.buttons.get(self.focus).filter(|_| self.shows_focus).map(|&(choice, _)| choice)
    }

    pub fn update(&mut self, pointers: &Pointers) -> Option<C> {
        let mut chosen = None;
        for (choice, button) in &mut self.buttons {
            if button.update(pointers).is_some_and(|press| press != Press::Tapped || choice.accepts_tap()) {
                chosen = Some(*choice);
                if choice.repeats() {
                    button.rearm();
                }
            }
        }
        chosen
    }

    /// Moves the focus with a stick, and returns what its button chooses. The tilts are as the player sees them.
    pub fn steer(&mut self, stick: Stick, earlier: Stick) -> Option<C> {
        if stick.is_idle() {
            return None;
        }
        self.shows_focus = true;
        if stick.tilt.length() > FLICK && earlier.tilt.length() <= FLICK {
            self.focus = self.neighbour(stick.tilt.normalize()).unwrap_or(self.focus);
        }
        self.focused().filter(|_| stick.pressed_since(earlier).action)
    }

    /// The button that lies nearest to the focused one, and most nearly in a direction.
    fn neighbour(&self, direction: Vec2) -> Option<usize> {
        let focus_from_board = self.buttons.get(self.focus)?.1.board_from_button.inverse();
        let offsets =
            self.buttons[..self.choices].iter().map(|(_, button)| focus_from_board.transform_point2(button.centre()));
        let ahead = offsets
            .enumerate()
            .filter(|(_, offset)| offset.length() > 1.0 && offset.angle_to(direction).abs() < MAX_FOCUS_ANGLE_RAD);
        let detour = |offset: Vec2| offset.length() + offset.perp_dot(direction).abs();
        ahead.min_by(|a, b| detour(a.1).total_cmp(&detour(b.1))).map(|(index, _)| index)
    }
}
