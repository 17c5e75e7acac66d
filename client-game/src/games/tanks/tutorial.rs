//! Explains the mine sweep in three moving pictures: search, dig, and press the button.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle, clock_s, hands};
use tabletide_rules::Side;
use tabletide_words::tr;

use super::colours::ALARM;
use super::detector::draw_mine_sign;
use crate::games::sides::{STEEL, YELLOW, side_colour};

const SAND: Colour = Colour::hex(0xd8b676);
const HOLE: Colour = Colour::hex(0x4a3418);
const PICTURE_S: f32 = 1.8;

/// Draws a picture a share of the way through its movement.
type Picture = fn(&mut Canvas, Side, f32);

/// Draws in the side's own space, `y` from its edge. The pictures move one after the other.
pub(super) fn draw(canvas: &mut Canvas, side: Side, y: f32) {
    canvas.draw(Primitive::rect(y * Vec2::Y, vec2(340.0, 96.0), 20.0), STEEL.faded(0.9));
    let progress = clock_s() / PICTURE_S % 3.0;
    let pictures: [(&str, Picture); 3] =
        [(tr("Find a mine"), draw_search), (tr("Dig it up"), draw_digging), (tr("Disarm it"), draw_disarming)];
    for (index, (words, draw)) in pictures.into_iter().enumerate() {
        let share = progress - index as f32;
        let is_current = (0.0..1.0).contains(&share);
        canvas.at(vec2(108.0 * (index as f32 - 1.0), y - 10.0), Vec2::X, |canvas| {
            let frame = Primitive::rect(Vec2::ZERO, vec2(98.0, 60.0), 12.0);
            canvas.draw(frame, SAND);
            canvas.draw(frame.grown(1.0).outlined(3.0), YELLOW.faded(f32::from(is_current)));
            draw(canvas, side, if is_current { share } else { 0.8 });
            canvas.fitted_text(words, 44.0 * Vec2::Y, 100.0, TextStyle::heavy(14.0), Colour::WHITE);
        });
    }
}

fn draw_hand(canvas: &mut Canvas, tip: Vec2) {
    canvas.at(tip, 0.5 * Vec2::X, |canvas| hands::draw_pointing(canvas, Vec2::ZERO));
}

fn draw_search(canvas: &mut Canvas, _: Side, share: f32) {
    let nearness = (1.3 * share).min(1.0);
    let hand = vec2(-20.0 + 38.0 * nearness, 0.0);
    canvas.text("?", vec2(18.0, -8.0), TextStyle::heavy(20.0), HOLE);
    let ring = Primitive::disc(hand, 26.0 - 4.0 * nearness).outlined(2.0 + 3.0 * nearness);
    canvas.draw(ring, Colour::hex(0x2a7fd4).mix(ALARM, nearness));
    draw_hand(canvas, hand + vec2(-3.0, 2.0));
}

fn draw_digging(canvas: &mut Canvas, _: Side, share: f32) {
    canvas.draw(Primitive::disc(vec2(-14.0, 0.0), 8.0 + 18.0 * (1.5 * share).min(1.0)).blurred(4.0), HOLE);
    canvas.faded(5.0 * share - 2.0, |canvas| draw_mine_sign(canvas, vec2(-14.0, 0.0), 0.6 * Vec2::X, true));
    draw_hand(canvas, vec2(-6.0 + 30.0 * (3.0 * share).min(2.99).fract(), -8.0));
}

fn draw_disarming(canvas: &mut Canvas, side: Side, share: f32) {
    let button = Primitive::disc(vec2(24.0, -6.0), 16.0);
    draw_mine_sign(canvas, vec2(-22.0, 0.0), 0.7 * Vec2::X, share < 0.5);
    canvas.draw(button, side_colour(side));
    canvas.draw(button.outlined(2.0), Colour::WHITE);
    canvas.at(button.centre, 0.5 * Vec2::X, |canvas| hands::draw_tap(canvas, Vec2::ZERO, share));
}
