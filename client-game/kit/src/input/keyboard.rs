//! The state of the keys.

use macroquad::input::{KeyCode, is_key_down, is_key_pressed};

/// A key that went down and up within one frame counts too.
pub(super) fn is_held(key: KeyCode) -> bool {
    is_key_down(key) || is_key_pressed(key)
}
