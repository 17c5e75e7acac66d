//! What is written over a game: an invitation to play, and what is wrong with the table.

use glam::{Vec2, vec2};
use tabletide_rules::Seat;

use super::{ALERT, PANEL, QUIET, TIDE};
use crate::canvas::{Canvas, Ink, Patch, Type, clock_s};
use crate::link::Trouble;
use crate::shell::Shell;

pub(super) fn invitation(canvas: &mut Canvas, shell: &Shell, is_simulated: bool) {
    let (words, style) = (if is_simulated { "Click to play" } else { "Touch the table to play" }, Type::heavy(22.0));
    let pill = Patch::panel(vec2(0.0, -44.0), vec2(canvas.width(words, style) + 56.0, 48.0), 24.0);
    for seat in [Seat::Bottom, Seat::Top] {
        canvas.within(shell.board_from_edge(seat), |canvas| {
            canvas.patch(pill.blurred(26.0), TIDE.light(0.5 + 0.3 * (3.0 * clock_s()).sin()));
            canvas.patch(pill, PANEL);
            canvas.patch(pill.outlined(2.0), TIDE);
            canvas.text(words, pill.centre, style, Ink::WHITE);
        });
    }
}

pub(super) fn trouble(canvas: &mut Canvas, centre: Vec2, trouble: &Trouble) {
    let advice = if trouble.is_daemon {
        "It picks up once “tabletide serve” is running."
    } else {
        "The game picks up once it works."
    };
    let lines = [
        (&*trouble.heading, Type::heavy(27.0), Ink::WHITE, -14.0),
        (advice, Type::medium(16.0), QUIET, 21.0),
        (&trouble.detail, Type::medium(12.5), QUIET.faded(0.7), 46.0),
    ];
    let width = lines.iter().map(|&(text, style, ..)| canvas.width(text, style)).fold(0.0, f32::max);
    let card = Patch::panel(centre, vec2(width + 40.0, 154.0), 20.0);
    canvas.patch(card, PANEL.faded(0.97));
    canvas.patch(card.outlined(1.2), ALERT.faded(0.5));
    for dot in [-1.0, 0.0, 1.0] {
        let pulse = 0.6 + 0.4 * (4.0 * clock_s() - dot).sin();
        canvas.patch(Patch::disc(centre + vec2(16.0 * dot, -50.0), 4.3), ALERT.faded(pulse));
    }
    for (text, style, ink, y) in lines {
        canvas.text(text, centre + y * Vec2::Y, style, ink);
    }
}
