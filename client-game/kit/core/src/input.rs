//! What the players do, in table space, whatever they do it with.

use glam::Vec2;
use tabletide_protocol::{Phase, Touch, TouchKind};

/// How many can play with keys, gamepads and arcade sticks.
pub const PLAYERS: usize = 4;

/// What the players have done in one step.
#[derive(Debug, Clone, Default)]
pub struct Input {
    /// The events since the last step, from the daemon and from the mouse.
    pub touches: Vec<Touch>,
    /// One for each player.
    pub sticks: [Stick; PLAYERS],
}

/// One player's keys, gamepad or arcade stick, as they are held.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stick {
    /// Its length is at most 1.
    pub tilt: Vec2,
    /// The main button: Space, or a gamepad's south button.
    pub action: bool,
    /// The second button: E, or a gamepad's east button.
    pub second: bool,
    /// The start button.
    pub menu: bool,
}

impl Stick {
    /// Whether nothing is held.
    pub fn is_idle(self) -> bool {
        self == Self::default()
    }

    /// This stick with only the buttons that have gone down since `earlier`.
    pub fn pressed_since(self, earlier: Self) -> Self {
        Self {
            action: self.action && !earlier.action,
            second: self.second && !earlier.second,
            menu: self.menu && !earlier.menu,
            ..self
        }
    }
}

/// Whether a finger has just come down. A touch that was already down when the game connected does not count.
pub fn is_new_press(touch: &Touch) -> bool {
    touch.phase == Phase::Down && touch.kind != TouchKind::Object && !touch.held
}
