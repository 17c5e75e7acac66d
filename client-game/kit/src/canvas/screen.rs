//! The window's size, and the clock for animations.

use glam::{Vec2, vec2};
use macroquad::window::{screen_height, screen_width};

pub(crate) fn screen_size() -> Vec2 {
    vec2(screen_width(), screen_height()).max(Vec2::ONE)
}

/// The time in seconds, for things that only sway and pulse. It wraps after 200π s, so that an `f32` stays precise for
/// months. A sine whose rate is a whole number of hundredths does not jump at the wrap.
pub fn clock_s() -> f32 {
    (macroquad::time::get_time() % (200.0 * std::f64::consts::PI)) as f32
}
