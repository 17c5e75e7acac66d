//! What is written over a game: an invitation to play, and what is wrong with the table.

use glam::{Vec2, vec2};
use tabletide_kit_core::Seat;
use tabletide_words::tr;

use super::theme::{ACCENT, ALERT, MUTED, PANEL};
use crate::canvas::{Canvas, Colour, Primitive, TextStyle, clock_s};
use crate::connection::Problem;
use crate::hands;
use crate::shell::Shell;

const DETAIL: TextStyle = TextStyle::medium(16.0);
const LINE_HEIGHT: f32 = 22.0;
/// Text of this width fits between the launcher's buttons.
const TEXT_WIDTH: f32 = 424.0;

pub(super) fn draw_invitation(canvas: &mut Canvas, shell: &Shell, is_simulated: bool) {
    let words = tr(if is_simulated { "Click to play" } else { "Touch the table to play" });
    let style = TextStyle::heavy(22.0);
    let pill = Primitive::rect(vec2(0.0, -44.0), vec2(canvas.width(words, style) + 56.0, 48.0), 24.0);
    for seat in Seat::ALL {
        canvas.within(shell.board_from_edge(seat), |canvas| {
            canvas.draw(pill.blurred(26.0), ACCENT.additive(0.5 + 0.3 * (3.0 * clock_s()).sin()));
            canvas.draw(pill, PANEL);
            canvas.draw(pill.outlined(2.0), ACCENT);
            canvas.text(words, pill.centre, style, Colour::WHITE);
            hands::draw_tap(canvas, pill.centre + vec2(pill.size.x / 2.0 + 34.0, -18.0), (0.7 * clock_s()).fract());
        });
    }
}

/// Returns the card that it is written on.
pub(super) fn draw_problem(canvas: &mut Canvas, centre: Vec2, problem: &Problem) -> Primitive {
    let advice = if problem.is_daemon {
        "It picks up once “tabletide serve” is running."
    } else {
        "The game picks up once it works."
    };
    let mut detail_height = 0.0;
    for_each_line(canvas, &problem.detail, |_, _| detail_height += LINE_HEIGHT);
    let card = Primitive::rect(centre, vec2(TEXT_WIDTH + 48.0, 132.0 + detail_height), 20.0);
    canvas.draw(card, PANEL.faded(0.97));
    canvas.draw(card.outlined(1.2), ALERT.faded(0.5));
    let top = centre - card.size.y / 2.0 * Vec2::Y;
    for dot in [-1.0, 0.0, 1.0] {
        let pulse = 0.6 + 0.4 * (4.0 * clock_s() - dot).sin();
        canvas.draw(Primitive::disc(top + vec2(16.0 * dot, 27.0), 4.3), ALERT.faded(pulse));
    }
    canvas.fitted_text(&problem.heading, top + 63.0 * Vec2::Y, TEXT_WIDTH, TextStyle::heavy(27.0), Colour::WHITE);
    let mut pen = top + 98.0 * Vec2::Y;
    for_each_line(canvas, &problem.detail, |canvas, line| {
        canvas.fitted_text(line, pen, TEXT_WIDTH, DETAIL, MUTED);
        pen.y += LINE_HEIGHT;
    });
    canvas.fitted_text(tr(advice), pen + 6.0 * Vec2::Y, TEXT_WIDTH, TextStyle::medium(14.0), MUTED.faded(0.7));
    card
}

fn for_each_line(canvas: &mut Canvas, mut text: &str, mut visit: impl FnMut(&mut Canvas, &str)) {
    while !text.is_empty() {
        let (line, rest) = canvas.split_line(text, TEXT_WIDTH, DETAIL);
        visit(canvas, line);
        text = rest;
    }
}
