//! What the sandbox's cards along the edge share. Both long sides get their own.

use glam::{Vec2, vec2};
use tabletide_kit::{Board, Canvas, Colour, Primitive, Seat, TextStyle};

pub(super) const CARD: Vec2 = vec2(236.0, 92.0);
pub(super) const MARGIN: f32 = 14.0;
pub(super) const PANEL: Colour = Colour::hex(0x0a1222);
pub(super) const MUTED: Colour = Colour::hex(0xb4c4d8);
pub(super) const GOLD: Colour = Colour::hex(0xffd24d);
pub(super) const SMALL: TextStyle = TextStyle::medium(13.0);
pub(super) const HEADING: TextStyle = TextStyle::heavy(18.0);

/// Draws in each long side's space.
pub(super) fn on_both_sides(canvas: &mut Canvas, draw: impl Fn(&mut Canvas, &Board)) {
    let board = Board::on(canvas.size_mm.into());
    for seat in [Seat::Bottom, Seat::Top] {
        canvas.within(board.table_from_board * board.board_from_seat(seat), |canvas| draw(canvas, &board));
    }
}

/// Draws a card in a corner, and `draw` around its middle. A `side` of -1 is on the reader's left, and 1 on the right.
pub(super) fn in_corner(canvas: &mut Canvas, side: f32, draw: impl Fn(&mut Canvas)) {
    above_corner(canvas, side, 0.0, CARD, draw);
}

/// The same for a card of any size, which is `raised` from the edge.
pub(super) fn above_corner(canvas: &mut Canvas, side: f32, raised: f32, size: Vec2, draw: impl Fn(&mut Canvas)) {
    on_both_sides(canvas, |canvas, board| {
        let centre = vec2(side * (board.size.x / 2.0 - size.x / 2.0 - MARGIN), -size.y / 2.0 - MARGIN - raised);
        canvas.at(centre, Vec2::X, |canvas| {
            canvas.draw(Primitive::rect(Vec2::ZERO, size, 16.0), PANEL.faded(0.9));
            draw(canvas);
        });
    });
}

/// Says what a tool has done.
pub(super) fn draw_notice(canvas: &mut Canvas, words: &str) {
    on_both_sides(canvas, |canvas, board| {
        draw_line(canvas, words, vec2(0.0, 150.0 - board.size.y / 2.0), board.size.x - 100.0, TextStyle::heavy(20.0));
    });
}

/// A lesson's prompt lies between the corners' cards.
pub(super) fn draw_prompt(canvas: &mut Canvas, words: &str) {
    on_both_sides(canvas, |canvas, board| {
        let max_width = board.size.x - 2.0 * (CARD.x + MARGIN) - 56.0;
        let width = canvas.width(words, HEADING);
        if width <= max_width {
            return draw_line(canvas, words, vec2(0.0, -22.0 - MARGIN), max_width, HEADING);
        }
        let (first, second) = canvas.split_line(words, 0.58 * width, HEADING);
        let card = Primitive::rect(vec2(0.0, -33.0 - MARGIN), vec2(max_width.min(0.6 * width) + 40.0, 66.0), 22.0);
        canvas.draw(card, PANEL.faded(0.9));
        let lines: &[_] = if second.is_empty() { &[(first, 0.0)] } else { &[(first, -12.0), (second, 12.0)] };
        for &(line, y) in lines {
            canvas.fitted_text(line, card.centre + y * Vec2::Y, card.size.x - 40.0, HEADING, Colour::WHITE);
        }
    });
}

fn draw_line(canvas: &mut Canvas, words: &str, place: Vec2, max_width: f32, style: TextStyle) {
    if !words.is_empty() {
        let width = canvas.width(words, style).min(max_width);
        canvas.draw(Primitive::rect(place, vec2(width + 40.0, 44.0), 22.0), PANEL.faded(0.9));
        canvas.fitted_text(words, place, max_width, style, Colour::WHITE);
    }
}
