//! What is written over a game: its controls, and what is wrong with the table.

use macroquad::prelude::*;

use crate::canvas::{Canvas, Patch};
use crate::mouse::Control;

const PANEL: Color = Color::new(0.04, 0.07, 0.11, 0.86);
const KEY: Color = Color::new(1.0, 1.0, 1.0, 0.16);
const QUIET: Color = Color::new(0.78, 0.84, 0.9, 1.0);
const ALERT: Color = Color::new(1.0, 0.74, 0.3, 1.0);
const MOST_DETAIL_CHARS: usize = 110;

/// A bar along the bottom of the screen.
pub(crate) fn help(canvas: &mut Canvas, controls: &[Control]) {
    let size = canvas.text_size();
    let (padding, gap) = (0.5 * size, 1.2 * size);
    let widths = controls.iter().map(|(key, action)| canvas.width(key, size) + canvas.width(action, size));
    let width = widths.map(|width| width + 3.0 * padding + gap).sum::<f32>() - gap;
    let centre = vec2(screen_width() / 2.0, screen_height() - 2.3 * size);
    canvas.patch(Patch::panel(centre, vec2(width + 3.0 * padding, 2.7 * size), 0.8 * size), PANEL);
    let mut left = centre.x - width / 2.0;
    for (key, action) in controls {
        let cap = vec2(canvas.width(key, size) + 2.0 * padding, 1.7 * size);
        canvas.patch(Patch::panel(vec2(left + cap.x / 2.0, centre.y), cap, 0.4 * size), KEY);
        canvas.text(key, vec2(left + padding, centre.y), size, WHITE);
        canvas.text(action, vec2(left + cap.x + padding, centre.y), size, QUIET);
        left += cap.x + padding + canvas.width(action, size) + gap;
    }
}

/// A card in the middle of the screen.
pub(crate) fn trouble(canvas: &mut Canvas, heading: &str, detail: &str, is_daemon: bool) {
    let size = canvas.text_size();
    let detail: String = detail.replace(char::is_control, " ").chars().take(MOST_DETAIL_CHARS).collect();
    let advice = if is_daemon {
        "The game picks up as soon as “tabletide serve” is running."
    } else {
        "The game picks up when it is back."
    };
    let lines = [(heading, 1.7 * size, WHITE, -0.9), (advice, size, QUIET, 1.3), (&detail, 0.85 * size, GRAY, 2.9)];
    let width = lines.iter().map(|&(text, size, ..)| canvas.width(text, size)).fold(0.0, f32::max);
    let centre = vec2(screen_width(), screen_height()) / 2.0;
    canvas.patch(Patch::panel(centre, vec2(width + 4.0 * size, 9.6 * size), size), PANEL);
    for dot in [-1.0, 0.0, 1.0] {
        let pulse = 0.6 + 0.4 * (get_time() * 4.0 - f64::from(dot)).sin() as f32;
        canvas.patch(Patch::disc(centre + vec2(dot, -3.1) * size, 0.27 * size), ALERT.with_alpha(pulse));
    }
    for (text, its_size, colour, line) in lines {
        canvas.text(text, centre + vec2(-canvas.width(text, its_size) / 2.0, line * size), its_size, colour);
    }
}
