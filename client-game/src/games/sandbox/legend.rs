//! What the map's colours mean, and the score of a copy.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle, tr};
use tabletide_rules::sandbox::{Goal, Sandbox, relief};

use super::cards::{self, GOLD, HEADING, MUTED, PANEL, SMALL};
use super::contour_labels::metres;
use super::map_mode::{ColourRamp, MapMode, aspect_colour};
use super::palette::Palette;
use super::terrain::Terrain;
use super::watersheds;

const GOOD_SCORE: f32 = 90.0;
const DEGREES: [f32; 5] = [0.0, 10.0, 20.0, 30.0, 40.0];
const SIGNS_ACROSS: f32 = 20.0;

fn to_colour(colour: Vec3) -> Colour {
    Colour(colour.extend(1.0))
}

pub(super) fn draw(canvas: &mut Canvas, terrain: &Terrain, game: &Sandbox, map_mode: MapMode, palette: &Palette) {
    if game.land.ground.is_none() {
        return;
    }
    cards::in_corner(canvas, -1.0, |canvas| match (map_mode, &game.land.goal) {
        (MapMode::Height, Some(goal)) => draw_goal(canvas, goal, &terrain.excess_ramp),
        (MapMode::Height, None) => draw_heights(canvas, game, palette),
        (MapMode::Slope, _) => draw_slopes(canvas, &terrain.slope_ramp),
        (MapMode::Aspect, _) => draw_compass(canvas),
        (MapMode::Watersheds, _) => draw_watersheds(canvas),
    });
}

/// Strews plus signs where a copy needs more sand, and minus signs where it needs less.
pub(super) fn draw_signs(canvas: &mut Canvas, game: &Sandbox) {
    let Some((goal, sand)) = game.land.goal.as_ref().zip(game.land.ground.as_ref()) else { return };
    let pitch = sand.size.max_element() / SIGNS_ACROSS;
    let counts = (sand.size / pitch).as_uvec2();
    for index in 0..counts.element_product() {
        let place = (vec2((index % counts.x) as f32, (index / counts.x) as f32) + 0.5) / counts.as_vec2() * sand.size;
        let excess = (sand.height_at(place) - sand.mean) - (goal.ground.height_at(place) - goal.ground.mean);
        let size = (excess.abs() / game.tuning.copy_within_mm - 1.0).min(1.0) * pitch / 8.0;
        if size > 0.0 {
            draw_sign(canvas, place, size, excess < 0.0);
        }
    }
}

fn draw_sign(canvas: &mut Canvas, place: Vec2, size: f32, is_plus: bool) {
    for &arm in &[Vec2::X, Vec2::Y][..1 + usize::from(is_plus)] {
        let bar = Primitive::capsule(place - arm * size, place + arm * size, 0.5 * size);
        canvas.draw(bar, if is_plus { Colour::WHITE } else { PANEL });
    }
}

fn draw_heading(canvas: &mut Canvas, words: &str) {
    canvas.fitted_text(words, -23.0 * Vec2::Y, 210.0, HEADING, Colour::WHITE);
}

/// The height between two marks of a scale.
pub(super) fn scale_step_mm(table_mm: Vec2) -> f32 {
    if relief(table_mm) > 0.6 { 50.0 } else { 20.0 }
}

fn draw_heights(canvas: &mut Canvas, game: &Sandbox, palette: &Palette) {
    let relief = relief(canvas.size_mm);
    let step_mm = scale_step_mm(canvas.size_mm);
    let level_mm = |share: f32| (5.2 * share - 2.4) * step_mm;
    draw_heading(canvas, tr("Height in metres"));
    draw_scale(canvas, [-104.0, 104.0], |share| palette.colour(level_mm(share) - game.land.sea_rise_mm, relief));
    for steps in [-2.0, -1.0, 0.0, 1.0, 2.0] {
        let x = 40.0 * (steps + 2.4) - 104.0;
        canvas.draw(Primitive::rect(vec2(x, 13.0), vec2(1.2, 6.0), 0.0), MUTED);
        canvas.fitted_text(metres(steps * step_mm, game.tuning.metres_per_mm), vec2(x, 27.0), 38.0, SMALL, MUTED);
    }
}

fn draw_watersheds(canvas: &mut Canvas) {
    draw_heading(canvas, tr("Watersheds"));
    for (side, rgb) in [-1.0, 1.0].into_iter().zip(watersheds::COLOURS) {
        canvas.draw(Primitive::rect(vec2(-56.0 + 17.0 * side, 4.0), vec2(34.0, 16.0), 2.0), Colour::hex(rgb));
    }
    canvas.draw(Primitive::rect(vec2(-56.0, 4.0), vec2(5.0, 20.0), 1.0), Colour::WHITE);
    canvas.draw(Primitive::rect(vec2(56.0, 4.0), vec2(68.0, 16.0), 2.0), Colour::hex(watersheds::COLOURS[0]));
    canvas.line(
        (0..16).map(|step| vec2(26.0 + 4.0 * step as f32, 4.0 + 3.0 * (0.7 * step as f32).sin())),
        false,
        3.0,
        watersheds::RIVER,
    );
    for (words, x) in [(tr("divide"), -56.0), (tr("river"), 56.0)] {
        canvas.fitted_text(words, vec2(x, 27.0), 104.0, SMALL, MUTED);
    }
}

/// Draws a colour scale. `colour` gets the share of the way along it.
fn draw_scale(canvas: &mut Canvas, [left, right]: [f32; 2], colour: impl Fn(f32) -> Vec3) {
    const PIECES: u8 = 52;
    let width = (right - left) / f32::from(PIECES);
    for piece in (0..PIECES).map(f32::from) {
        let swatch = Primitive::rect(vec2(left + (piece + 0.5) * width, 4.0), vec2(width + 1.2, 14.0), 0.0);
        canvas.draw(swatch, to_colour(colour(piece / f32::from(PIECES - 1))));
    }
}

fn draw_goal(canvas: &mut Canvas, goal: &Goal, ramp: &ColourRamp) {
    let dial = vec2(-74.0, 0.0);
    let colour = if goal.score >= GOOD_SCORE { GOLD } else { Colour::WHITE };
    canvas.draw(Primitive::disc(dial, 31.0).outlined(5.0), Colour::WHITE.faded(0.14));
    canvas.arc(dial, 31.0, [-FRAC_PI_2, TAU * goal.score / 100.0], 5.0, colour);
    canvas.formatted_text(format_args!("{}%", goal.score.floor()), dial, TextStyle::heavy(18.0), colour);
    canvas.fitted_text(tr(&goal.landscape.name), vec2(38.0, -23.0), 140.0, TextStyle::heavy(18.0), Colour::WHITE);
    draw_scale(canvas, [-28.0, 104.0], |share| ramp.at(12.0 * share - 6.0));
    for (words, x) in [(tr("add"), -12.0), (tr("good"), 38.0), (tr("dig"), 88.0)] {
        canvas.fitted_text(words, vec2(x, 26.0), 46.0, SMALL, MUTED);
    }
    for x in [-12.0, 88.0] {
        draw_sign(canvas, vec2(x, 4.0), 4.5, x < 0.0);
    }
}

fn draw_slopes(canvas: &mut Canvas, ramp: &ColourRamp) {
    let steepest = DEGREES[DEGREES.len() - 1];
    draw_heading(canvas, tr("How steep it is"));
    draw_scale(canvas, [-96.0, 96.0], |share| ramp.at((share * steepest).to_radians().tan()));
    for degrees in DEGREES {
        canvas.formatted_text(format_args!("{degrees}°"), vec2(192.0 * degrees / steepest - 96.0, 26.0), SMALL, MUTED);
    }
}

/// Draws a little hill, whose colours follow the table's own directions from whichever side it is read.
fn draw_compass(canvas: &mut Canvas) {
    const PIECES: u8 = 24;
    let table_from_card = (canvas.screen_from_table.inverse() * canvas.screen_from_local).matrix2;
    let hill = vec2(-70.0, 0.0);
    let sweep = TAU / f32::from(PIECES);
    for angle in (0..PIECES).map(|piece| f32::from(piece) * sweep) {
        let colour = to_colour(aspect_colour(-(table_from_card * Vec2::from_angle(angle)).normalize()));
        canvas.arc(hill, 15.0, [angle - 0.6 * sweep, 1.2 * sweep], 16.0, colour);
    }
    for (letter, toward) in [("N", Vec2::NEG_Y), ("E", Vec2::X), ("S", Vec2::Y), ("W", Vec2::NEG_X)] {
        canvas.text(tr(letter), hill + 33.0 * (table_from_card.inverse() * toward).normalize(), SMALL, MUTED);
    }
    let (first, second) = canvas.split_line(tr("Which way it faces"), 110.0, HEADING);
    for (words, y) in [(first, -12.0), (second, 12.0)] {
        canvas.fitted_text(words, vec2(42.0, y), 130.0, HEADING, Colour::WHITE);
    }
}
