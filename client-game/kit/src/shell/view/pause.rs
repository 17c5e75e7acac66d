//! The pause menu, its questions, and the signs that open it.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};
use tabletide_kit_core::Seat;
use tabletide_words::tr;

use super::theme::{ACCENT, ALERT, FADE_IN_S, MUTED, PANEL, draw_feedback};
use crate::canvas::{CORNERS, Canvas, Colour, Primitive, TextStyle};
use crate::menu::{Button, PauseGesture};
use crate::shell::Shell;
use crate::shell::layout::{Choice, facing};
use crate::shell::state::VOLUME_STEPS;

const SIGN_RADIUS: f32 = 21.0;
const WORDS_Y: f32 = -50.0;
const WORDS_WIDTH: f32 = 144.0;

/// The corners of each area that the gesture is drawn on just now, in board space.
pub(super) fn areas(PauseGesture { first, second, open_s, .. }: &PauseGesture) -> impl Iterator<Item = [Vec2; 4]> {
    let to_second = first.board_from_button.inverse().transform_point2(second.centre());
    let reach = if *open_s > 0.0 { to_second } else { Vec2::ZERO };
    let radius = SIGN_RADIUS + if first.progress + open_s > 0.0 { 9.0 } else { 1.0 };
    let signs = (reach / 2.0, reach / 2.0 + radius);
    let words = (first.glow + open_s > 0.0).then_some((vec2(reach.x, WORDS_Y), vec2(WORDS_WIDTH / 2.0 + 12.0, 14.0)));
    let corners =
        |(centre, half): (Vec2, Vec2)| CORNERS.map(|it| first.board_from_button.transform_point2(centre + it * half));
    std::iter::once(signs).chain(words).map(corners)
}

pub(super) fn draw_pause_gesture(canvas: &mut Canvas, pause_gesture: &PauseGesture) {
    let PauseGesture { first, second, .. } = pause_gesture;
    let opened = pause_gesture.open_s / FADE_IN_S;
    canvas.within(first.board_from_button, |canvas| {
        let to_second = first.board_from_button.inverse().transform_point2(second.centre());
        canvas.faded(opened, |canvas| {
            canvas.draw(Primitive::capsule(Vec2::ZERO, to_second, 2.0 * SIGN_RADIUS + 12.0), PANEL.faded(0.9));
            for share in [0.35, 0.5, 0.65] {
                canvas.line(
                    [vec2(-4.0, -8.0), vec2(4.0, 0.0), vec2(-4.0, 8.0)].map(|at| at + to_second * share),
                    false,
                    3.0,
                    ACCENT,
                );
            }
        });
        canvas.faded(first.glow.max(opened), |canvas| {
            let words = tr(if opened > 0.0 { "Move here to pause" } else { "Hold to pause" });
            let place = vec2(if opened > 0.0 { to_second.x } else { 0.0 }, WORDS_Y);
            let width = canvas.width(words, TextStyle::medium(15.0)).min(WORDS_WIDTH);
            canvas.draw(Primitive::rect(place, vec2(width + 24.0, 28.0), 14.0), PANEL.faded(0.9));
            canvas.fitted_text(words, place, WORDS_WIDTH, TextStyle::medium(15.0), Colour::WHITE);
        });
    });
    draw_pause_sign(canvas, first, 0.7 + 0.3 * first.glow);
    draw_pause_sign(canvas, second, opened);
}

fn draw_pause_sign(canvas: &mut Canvas, button: &Button, opacity: f32) {
    canvas.within(button.board_from_button, |canvas| {
        canvas.faded(opacity, |canvas| {
            canvas.draw(Primitive::disc(Vec2::ZERO, SIGN_RADIUS), PANEL);
            canvas.draw(Primitive::disc(Vec2::ZERO, SIGN_RADIUS).outlined(1.5), MUTED);
            for x in [-5.0, 5.0] {
                canvas.draw(Primitive::capsule(vec2(x, -6.0), vec2(x, 6.0), 4.5), Colour::WHITE);
            }
            canvas.arc(Vec2::ZERO, SIGN_RADIUS + 6.0, [-FRAC_PI_2, TAU * button.progress], 5.0, ACCENT);
        });
    });
}

pub(super) fn draw_menu(canvas: &mut Canvas, shell: &Shell, seat: Seat) {
    draw_panel(canvas, shell, seat, "Paused", 372.0);
    canvas.within(facing(&shell.board, seat), |canvas| {
        canvas.text(tr("VOLUME"), vec2(-118.0, 84.0), TextStyle::medium(13.0).spaced(0.15).align_left(), MUTED);
        for step in 0..VOLUME_STEPS as u32 {
            let foot = vec2(25.0 * (step as f32 - 4.5), 134.0);
            let is_on = (step as f32 + 0.5) / VOLUME_STEPS < shell.volume;
            let bar = Primitive::capsule(foot, foot - Vec2::Y * (6.0 + 4.6 * step as f32), 13.0);
            canvas.draw(bar, if is_on { ACCENT } else { Colour::WHITE.faded(0.14) });
        }
    });
    draw_buttons(canvas, shell);
}

pub(super) fn draw_confirmation(canvas: &mut Canvas, shell: &Shell, seat: Seat) {
    draw_panel(canvas, shell, seat, shell.confirmation.map_or("", |confirmation| confirmation.words), 282.0);
    draw_buttons(canvas, shell);
}

fn draw_panel(canvas: &mut Canvas, shell: &Shell, seat: Seat, title: &str, height: f32) {
    canvas.draw(Primitive::rect(shell.board.size / 2.0, shell.board.size, 0.0), Colour::BLACK.faded(0.55));
    canvas.within(facing(&shell.board, seat), |canvas| {
        let panel = Primitive::rect(vec2(0.0, height / 2.0 - 198.0), vec2(516.0, height), 30.0);
        canvas.draw_gradient(panel, PANEL.mix(ACCENT, 0.08).faded(0.96), PANEL.faded(0.96));
        canvas.draw(panel.outlined(1.2), Colour::WHITE.faded(0.16));
        canvas.fitted_text(tr(title), vec2(0.0, -153.0), 460.0, TextStyle::heavy(38.0), Colour::WHITE);
    });
}

fn draw_buttons(canvas: &mut Canvas, shell: &Shell) {
    for (choice, button) in &shell.menu.buttons {
        let (label, size) = match choice {
            Choice::Play(_) | Choice::More(_) | Choice::Tool(_) => continue,
            Choice::Resume => ("Resume", 26.0),
            Choice::Yes => ("Hold for yes", 26.0),
            Choice::No => ("No", 26.0),
            Choice::Restart => ("Restart", 20.0),
            Choice::Leave => ("Leave", 20.0),
            Choice::FullScreen => ("Full screen", 20.0),
            Choice::Quieter => ("−", 38.0),
            Choice::Louder => ("+", 38.0),
        };
        canvas.within(button.board_from_button, |canvas| {
            let face = Primitive::rect(Vec2::ZERO, button.size, 18.0);
            let colour = match choice {
                Choice::Resume | Choice::No => ACCENT.faded(0.3),
                Choice::Yes => ALERT.faded(0.3),
                _ => Colour::WHITE.faded(0.08),
            };
            canvas.draw_gradient(face, colour, colour.faded(0.6));
            canvas.fitted_text(tr(label), Vec2::ZERO, button.size.x - 16.0, TextStyle::heavy(size), Colour::WHITE);
            draw_feedback(canvas, button, face, shell.menu.focused() == Some(*choice), ACCENT);
        });
    }
}
