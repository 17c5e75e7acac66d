//! What the colours mean, the score, and a notice of what a tool has done. Both long sides get their own.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, vec2};
use tabletide_kit::{Board, Canvas, Colour, Primitive, Seat, TextStyle};
use tabletide_rules::sandbox::Goal;

use super::map_mode::{ColourRamp, MapMode, aspect_colour};
use super::terrain::Terrain;

const CARD: Vec2 = vec2(236.0, 92.0);
const PANEL: Colour = Colour::hex(0x0a1222);
const MUTED: Colour = Colour::hex(0xb4c4d8);
const GOLD: Colour = Colour::hex(0xffd24d);
const SMALL: TextStyle = TextStyle::medium(13.0);
const GOOD_SCORE: f32 = 90.0;
const DEGREES: [f32; 5] = [0.0, 10.0, 20.0, 30.0, 40.0];

fn to_colour(colour: Vec3) -> Colour {
    Colour(colour.extend(1.0))
}

pub(super) fn draw(canvas: &mut Canvas, terrain: &Terrain, map_mode: MapMode, goal: Option<&Goal>) {
    if map_mode == MapMode::Height && goal.is_none() {
        return;
    }
    on_both_sides(canvas, |canvas, board| {
        canvas.at(vec2(CARD.x / 2.0 + 14.0 - board.size.x / 2.0, -CARD.y / 2.0 - 14.0), Vec2::X, |canvas| {
            canvas.draw(Primitive::rect(Vec2::ZERO, CARD, 16.0), PANEL.faded(0.9));
            match (map_mode, goal) {
                (MapMode::Height, Some(goal)) => draw_goal(canvas, goal, &terrain.excess_ramp),
                (MapMode::Slope, _) => draw_slopes(canvas, &terrain.slope_ramp),
                _ => draw_compass(canvas),
            }
        });
    });
}

pub(super) fn draw_notice(canvas: &mut Canvas, words: &str) {
    on_both_sides(canvas, |canvas, board| {
        let place = vec2(0.0, 150.0 - board.size.y / 2.0);
        let style = TextStyle::heavy(20.0);
        let max_width = board.size.x - 100.0;
        let width = canvas.width(words, style).min(max_width);
        canvas.draw(Primitive::rect(place, vec2(width + 44.0, 44.0), 22.0), PANEL.faded(0.9));
        canvas.fitted_text(words, place, max_width, style, Colour::WHITE);
    });
}

fn on_both_sides(canvas: &mut Canvas, draw: impl Fn(&mut Canvas, &Board)) {
    let board = Board::on(canvas.size_mm.into());
    for seat in [Seat::Bottom, Seat::Top] {
        canvas.within(board.table_from_board * board.board_from_seat(seat), |canvas| draw(canvas, &board));
    }
}

/// Draws a colour scale. `colour` gets the share of the way along it.
fn draw_scale(canvas: &mut Canvas, [left, right]: [f32; 2], colour: impl Fn(f32) -> Vec3) {
    const PIECES: u8 = 28;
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
    canvas.fitted_text(&goal.landscape.name, vec2(38.0, -23.0), 140.0, TextStyle::heavy(18.0), Colour::WHITE);
    draw_scale(canvas, [-28.0, 104.0], |share| ramp.at(12.0 * share - 6.0));
    for (words, x) in [("add", -16.0), ("right", 38.0), ("dig", 94.0)] {
        canvas.text(words, vec2(x, 26.0), SMALL, MUTED);
    }
}

fn draw_slopes(canvas: &mut Canvas, ramp: &ColourRamp) {
    let steepest = DEGREES[DEGREES.len() - 1];
    canvas.text("How steep it is", -23.0 * Vec2::Y, TextStyle::heavy(18.0), Colour::WHITE);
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
        canvas.text(letter, hill + 33.0 * (table_from_card.inverse() * toward).normalize(), SMALL, MUTED);
    }
    canvas.text("Which way", vec2(40.0, -12.0), TextStyle::heavy(18.0), Colour::WHITE);
    canvas.text("it faces", vec2(40.0, 12.0), TextStyle::heavy(18.0), Colour::WHITE);
}
