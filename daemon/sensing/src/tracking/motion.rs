//! Speeds, turns and stillness, as all trackers measure them.

use std::f32::consts::{FRAC_PI_2, PI};

/// The time constant with which speeds are smoothed.
const SPEED_LAG_S: f32 = 0.03;
/// A shape is still while it stays within this distance, which is more than a resting hand trembles.
pub(crate) const STILL_WITHIN_MM: f32 = 6.0;

/// Exponential smoothing of a speed, after a step that took `seconds`. The result is finite even if no time has passed.
pub(crate) fn smoothed_speed<T>(speed: T, step: T, seconds: f32) -> T
where
    T: std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    (speed * SPEED_LAG_S + step) * (1.0 / (seconds + SPEED_LAG_S))
}

pub(crate) fn seconds_between(earlier_us: u64, later_us: u64) -> f32 {
    later_us.saturating_sub(earlier_us) as f32 / 1e6
}

/// The smaller turn from one axis to another. An axis has no direction, so half a turn leaves it unchanged.
pub(crate) fn turn_of_axis(was: f32, now: f32) -> f32 {
    (now - was + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2
}

/// Whether one of a sensor's cameras has sent an image so lately that what it showed still counts.
pub(crate) fn is_recent(seen_us: u64, now_us: u64) -> bool {
    /// Two frames of the slowest camera.
    const STALE_S: f32 = 0.35;
    seconds_between(seen_us.min(now_us), now_us) < STALE_S
}
