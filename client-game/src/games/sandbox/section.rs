//! The section: its line on the map, and a card with the land's profile along it.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle};
use tabletide_rules::sandbox::{Sandbox, Section, relief};

use super::cards::{self, CARD, MUTED, PANEL, SMALL};

const LETTERS: [&str; 2] = ["A", "B"];
const SLICES: u8 = 92;
const PLOT: Vec2 = vec2(184.0, 72.0);
/// The plot reaches from so far under the sea to so far above it, in a box of the usual size.
const RANGE_MM: [f32; 2] = [-100.0, 160.0];

pub(super) fn draw(canvas: &mut Canvas, game: &Sandbox, section: &Section) {
    let ends = section.ends.map(|end| end * canvas.size_mm);
    canvas.draw(Primitive::capsule(ends[0], ends[1], 7.0), PANEL);
    canvas.draw(Primitive::capsule(ends[0], ends[1], 3.5), Colour::WHITE);
    for (end, letter) in ends.into_iter().zip(LETTERS) {
        canvas.draw(Primitive::disc(end, 16.0), Colour::WHITE);
        canvas.draw(Primitive::disc(end, 13.5), PANEL);
        canvas.text(letter, end, TextStyle::heavy(16.0), Colour::WHITE);
    }
    cards::in_corner(canvas, -1.0, CARD.y + 8.0, |canvas| {
        // The profile runs the way that its reader sees the line run.
        let right = (canvas.screen_from_table.inverse() * canvas.screen_from_local).x_axis;
        draw_profile(canvas, game, section, (ends[1] - ends[0]).dot(right).signum());
    });
}

fn draw_profile(canvas: &mut Canvas, game: &Sandbox, section: &Section, direction: f32) {
    let [low, high] = RANGE_MM.map(|mm| mm * relief(canvas.size_mm));
    let width = PLOT.x / f32::from(SLICES);
    for share in (0..SLICES).map(|slice| (f32::from(slice) + 0.5) / f32::from(SLICES)) {
        let [ground_mm, water_mm] = section.sample(&game.land, share);
        let surface_mm = (ground_mm + water_mm).max(game.land.sea_rise_mm);
        for (mm, rgb) in [(surface_mm, 0x2f8fe0), (ground_mm, 0xe0c48a)] {
            let height = PLOT.y * ((mm - low) / (high - low)).clamp(0.0, 1.0);
            let corner = vec2(direction * (share - 0.5) * PLOT.x - width / 2.0, PLOT.y / 2.0 - height);
            canvas.block(corner, vec2(width, height), Colour::hex(rgb));
        }
    }
    for (side, letter) in [-direction, direction].into_iter().zip(LETTERS) {
        canvas.text(letter, vec2(side * (PLOT.x / 2.0 + 13.0), 0.0), SMALL.bold(), MUTED);
    }
}
