//! The section: its line on the map, and a card with the land's profile along it.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle};
use tabletide_rules::sandbox::{Sandbox, Section, relief};

use super::cards::{self, CARD, MUTED, PANEL, SMALL};
use super::contour_labels::metres;
use super::legend::scale_step_mm;

const SCALE: TextStyle = TextStyle::medium(11.0);
const LETTERS: [&str; 2] = ["A", "B"];
const SLICES: u8 = 88;
const PLOT: Vec2 = vec2(176.0, 72.0);
/// The plot lies to the right of its scale.
const PLOT_SHIFT: Vec2 = vec2(20.0, 0.0);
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
        canvas.at(PLOT_SHIFT, Vec2::X, |canvas| {
            draw_profile(canvas, game, section, (ends[1] - ends[0]).dot(right).signum());
        });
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
    for mm in [-1.0, 0.0, 1.0, 2.0].map(|steps| steps * scale_step_mm(canvas.size_mm)) {
        let y = PLOT.y * (0.5 - (mm - low) / (high - low));
        canvas.draw(Primitive::rect(vec2(0.0, y), vec2(PLOT.x, 0.8), 0.0), MUTED.faded(0.45));
        canvas.fitted_text(metres(mm, game.tuning.metres_per_mm), vec2(-PLOT.x / 2.0 - 22.0, y), 36.0, SCALE, MUTED);
    }
    for (side, letter) in [-direction, direction].into_iter().zip(LETTERS) {
        let place = vec2(side * (PLOT.x / 2.0 - 6.0), 2.0 - PLOT.y / 2.0);
        canvas.text(letter, place, SMALL.bold(), Colour::WHITE);
    }
}
