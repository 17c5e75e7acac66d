//! Joins the daemon's touches, the mouse, the keyboard and the pads into one [`Input`], in table space.

mod bindings;
mod keyboard;
mod mouse;
mod pads;
#[cfg(any(windows, test))]
mod touch_screen;

use glam::Vec2;
use macroquad::input::get_last_key_pressed;
pub use macroquad::input::{KeyCode, is_key_pressed};

use crate::canvas::Canvas;
use crate::connection::Connection;
pub use bindings::Role;
pub(crate) use bindings::{Bindings, Control};
use keyboard::is_held;
use mouse::Mouse;
pub use mouse::{MOUSE_TOUCH, MouseMode, mouse_wheel};
use pads::Pads;
use tabletide_kit_core::{Input, PLAYERS};
#[cfg(windows)]
pub(crate) use touch_screen::Pointer;

/// What the mouse, the screen and the keyboard did in one frame, for the menus. Games do not see it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct UiInput {
    /// The mouse's position in table space, if it is in use.
    pub mouse: Option<Vec2>,
    pub has_moved: bool,
    pub has_clicked: bool,
    /// Whether a finger on the window itself has done something.
    pub has_touched: bool,
    /// Where the first ten such fingers are, in table space. The table's state has only the daemon's.
    pub fingers: [Option<Vec2>; 10],
    pub has_typed: bool,
    pub has_escaped: bool,
}

pub(crate) struct Devices {
    players: [Bindings; PLAYERS],
    mouse: Mouse,
    pads: Pads,
    #[cfg(windows)]
    screen: touch_screen::TouchScreen,
}

/// Whether no player has the key bound.
pub(crate) fn is_free(key: KeyCode, players: &[Bindings]) -> bool {
    players.iter().flat_map(|player| &player.controls).flatten().all(|&control| control != Control::Key(key))
}

impl Devices {
    pub fn new(players: [Bindings; PLAYERS]) -> Self {
        Self {
            players,
            mouse: Mouse::default(),
            pads: pads::watch(),
            #[cfg(windows)]
            screen: Default::default(),
        }
    }

    /// Whether a key that no player has bound has just gone down.
    pub fn is_free_key_pressed(&self, key: KeyCode) -> bool {
        is_key_pressed(key) && is_free(key, &self.players)
    }

    /// Adds to the daemon's touches in `input`, and sets its sticks.
    pub fn read(
        &mut self,
        input: &mut Input,
        canvas: &Canvas,
        connection: &mut Connection,
        mode: MouseMode,
    ) -> UiInput {
        input.touches.extend(self.mouse.update(canvas, connection, mode));
        let others = input.touches.len();
        #[cfg(windows)]
        for pointer in crate::window::windows::pointers() {
            let place =
                |pixel| canvas.table_point(connection.table(), pixel / macroquad::miniquad::window::dpi_scale());
            self.screen.update(pointer, place, &mut input.touches);
        }
        for ((stick, bindings), pad) in input.sticks.iter_mut().zip(&self.players).zip(self.pads.poll()) {
            *stick = bindings.stick(is_held, &pad);
        }
        UiInput {
            mouse: self.mouse.position,
            has_moved: self.mouse.has_moved,
            has_clicked: self.mouse.has_clicked,
            has_touched: input.touches.len() > others,
            #[cfg(windows)]
            fingers: std::array::from_fn(|index| self.screen.positions().nth(index)),
            #[cfg(not(windows))]
            fingers: Default::default(),
            has_typed: get_last_key_pressed().is_some_and(|key| key != KeyCode::F11),
            has_escaped: is_key_pressed(KeyCode::Escape),
        }
    }
}
