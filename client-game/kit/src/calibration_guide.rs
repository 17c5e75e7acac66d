//! What the projector shows while the table is being calibrated.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};
use tabletide_protocol::{Guide, Pattern, Sign, State};
use tabletide_words::tr;

use crate::canvas::{CORNERS, Canvas, Colour, Primitive, TextStyle, screen_size};

const ACCENT: Colour = Colour::hex(0x4fe3e0);
const PROGRESS: Colour = Colour::hex(0x6dffb0);
/// The background gives enough light to see the disc and the box by.
const DIM: Colour = Colour::hex(0x101c2e);

/// Returns whether the guide was drawn in table space, in which case the frame must still be warped.
pub(crate) fn draw(canvas: &mut Canvas, guide: &Guide) -> bool {
    match guide.sign {
        Some(Sign::Touch(point)) => {
            let size = canvas.size_mm;
            let unit = canvas.size_mm.min_element() / 750.0;
            canvas.at(Vec2::ZERO, Vec2::X * unit, |canvas| {
                draw_target(canvas, size / unit, Vec2::from(point) / unit, guide)
            });
            return true;
        }
        Some(Sign::Disc(place)) => {
            canvas.on_screen(|canvas, size| draw_target(canvas, size, Vec2::from(place) * size, guide))
        }
        Some(Sign::Corners(places)) => {
            canvas.on_screen(|canvas, size| {
                draw_frame(canvas, places.map(|place| Vec2::from(place) * size), &guide.text)
            });
        }
        None => {}
    }
    false
}

/// The corners of each black or white cell, in the window.
pub(crate) fn cells(canvas: &Canvas, table: &State, pattern: &Pattern) -> impl Iterator<Item = [Vec2; 4]> {
    let pixel = |share: Vec2| {
        if pattern.is_on_table { canvas.pixel_of(table, share * canvas.size_mm) } else { share * screen_size() }
    };
    opaque_cells(pattern).map(move |(corner, size, _)| CORNERS.map(|each| pixel(corner + size * (each + 1.0) / 2.0)))
}

/// Each has its corner and its size, in shares of the grid, and its colour.
fn opaque_cells(pattern: &Pattern) -> impl Iterator<Item = (Vec2, Vec2, Colour)> {
    let [columns, rows] = pattern.size();
    let size = vec2(columns as f32, rows as f32).recip();
    let cells = pattern.cells[..columns * rows].iter().enumerate().filter(|(_, value)| **value != Pattern::CLEAR);
    cells.map(move |(index, &value)| {
        let colour = if value == Pattern::WHITE { Colour::WHITE } else { Colour::BLACK };
        (vec2((index % columns) as f32, (index / columns) as f32) * size, size, colour)
    })
}

pub(crate) fn draw_pattern(canvas: &mut Canvas, pattern: &Pattern) {
    let draw = |canvas: &mut Canvas, whole: Vec2| {
        for (corner, size, colour) in opaque_cells(pattern) {
            canvas.block(corner * whole, size * whole, colour);
        }
    };
    if pattern.is_on_table {
        let size_mm = canvas.size_mm;
        canvas.mask_outside_table();
        draw(canvas, size_mm);
    } else {
        canvas.on_screen(draw);
    }
}

fn draw_target(canvas: &mut Canvas, size: Vec2, centre: Vec2, guide: &Guide) {
    canvas.draw(Primitive::rect(size / 2.0, size, 0.0), DIM);
    // Lines across the whole picture lead to the target, even where a hand hides it.
    for axis in Vec2::AXES {
        canvas.draw(Primitive::capsule(centre - axis * size, centre + axis * size, 1.5), ACCENT.faded(0.45));
        canvas.draw(Primitive::capsule(centre - axis * 44.0, centre + axis * 44.0, 3.0), Colour::WHITE);
    }
    for radius in [14.0, 30.0] {
        canvas.draw(Primitive::disc(centre, radius).outlined(2.0), Colour::WHITE);
    }
    canvas.draw(Primitive::disc(centre, 58.0).outlined(8.0), ACCENT.faded(0.3));
    canvas.arc(centre, 58.0, [-FRAC_PI_2, TAU * guide.progress.clamp(0.0, 1.0)], 8.0, PROGRESS);
    let text_centre = size * vec2(0.5, if centre.y < size.y / 2.0 { 0.62 } else { 0.38 });
    canvas.draw(Primitive::rect(text_centre, vec2(0.66 * size.x, 44.0), 22.0), DIM);
    canvas.fitted_text(tr(&guide.text), text_centre, 0.62 * size.x, TextStyle::heavy(24.0), Colour::WHITE);
}

fn draw_frame(canvas: &mut Canvas, corners @ [a, b, c, d]: [Vec2; 4], text: &str) {
    let centre = (a + b + c + d) / 4.0;
    canvas.fill(&corners.map(Into::into), &[], DIM);
    for share in [0.25, 0.5, 0.75] {
        canvas.line([a.lerp(b, share), d.lerp(c, share)], false, 1.5, ACCENT.faded(0.35));
        canvas.line([a.lerp(d, share), b.lerp(c, share)], false, 1.5, ACCENT.faded(0.35));
    }
    for (side, number) in ["1", "2", "3", "4"].into_iter().enumerate() {
        let corner = corners[side];
        canvas.draw(Primitive::capsule(corner, corners[(side + 1) % 4], 4.0), Colour::WHITE);
        let badge = corner + (centre - corner).normalize_or_zero() * 62.0;
        canvas.draw(Primitive::disc(badge, 24.0), ACCENT);
        canvas.text(number, badge, TextStyle::heavy(28.0), DIM);
    }
    let along = (b - a + c - d) / 2.0;
    canvas.at(centre, along.normalize_or(Vec2::X), |canvas| {
        canvas.draw(Primitive::rect(Vec2::ZERO, vec2(0.84 * along.length(), 44.0), 22.0), DIM);
        canvas.fitted_text(text, Vec2::ZERO, 0.8 * along.length(), TextStyle::heavy(26.0), Colour::WHITE);
    });
}
