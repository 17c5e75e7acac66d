//! The launcher: a row of tiles for each side of the table, around the name.

use glam::{Vec2, vec2};
use tabletide_kit_core::Seat;
use tabletide_protocol::{Sense, State};
use tabletide_words::{phrase, tr};

use super::theme::{ACCENT, ALERT, MUTED, PANEL, draw_feedback};
use crate::canvas::{Canvas, Colour, Primitive, Shader, TextStyle, clock_s};
use crate::catalog::{Catalog, Entry};
use crate::connection::Connection;
use crate::hands;
use crate::interface::THUMBNAIL_SIZE;
use crate::menu::Button;
use crate::shell::Shell;
use crate::shell::layout::{Choice, TILE_SIZE, facing};

pub(super) fn draw(
    canvas: &mut Canvas,
    shell: &Shell,
    catalog: &Catalog,
    connection: &Connection,
    saved: &[Option<String>],
    background: &mut Shader,
) {
    let board = &shell.board;
    let table = connection.table();
    canvas.shader_rect(
        background,
        board.size / 2.0,
        board.size,
        Colour::WHITE,
        board.size.extend(clock_s()).extend(0.0),
    );
    let advice = match connection.simulated() {
        Some(_) => "Click a game, or choose with the keys",
        None if table.sources().iter().any(|source| source.senses == Sense::Depth) => "Hold a hand over a game",
        None => "Touch a game",
    };
    // The notice of a problem takes the title's place.
    if connection.problem.is_none() {
        for seat in [Seat::Bottom, Seat::Top] {
            canvas.within(facing(board, seat), |canvas| {
                canvas.text("TABLETIDE", vec2(0.0, 54.0), TextStyle::heavy(54.0).spaced(0.1), Colour::WHITE);
                canvas.text(tr(advice), vec2(0.0, 98.0), TextStyle::medium(18.0), MUTED);
            });
        }
    }
    canvas.at(board.size / 2.0, Vec2::X, draw_waves);
    for (choice, button) in &shell.menu.buttons {
        let is_focused = shell.menu.focused() == Some(*choice);
        canvas.within(button.board_from_button, |canvas| {
            canvas.at(Vec2::ZERO, Vec2::X * (1.0 + 0.035 * button.glow), |canvas| match *choice {
                Choice::Play(game) => {
                    draw_tile(canvas, &catalog.entries[game], saved[game].as_deref(), table, button, is_focused);
                }
                _ => {
                    let is_elsewhere =
                        |&&game: &&usize| shell.menu.buttons.iter().all(|(it, _)| *it != Choice::Play(game));
                    let waiting = shell.games.iter().filter(is_elsewhere).filter(|&&game| saved[game].is_some());
                    draw_more(canvas, waiting.count(), button, is_focused);
                }
            });
        });
    }
    canvas.within(board.table_from_board.inverse(), |canvas| canvas.faded(0.5, |canvas| hands::draw(canvas, table)));
}

fn draw_waves(canvas: &mut Canvas) {
    for (lag, colour) in [(0.0, Colour::hex(0x3f7dff)), (2.0, Colour::hex(0xffd98a)), (4.0, ACCENT)] {
        let point = |index: i32| {
            let along = index as f32 / 40.0;
            vec2(215.0 * along, 17.0 * (1.0 - along * along) * (6.0 * along + lag - 1.5 * clock_s()).sin())
        };
        canvas.line((-40..=40).map(point), false, 3.0, colour);
    }
}

fn draw_more(canvas: &mut Canvas, to_resume: usize, button: &Button, is_focused: bool) {
    let face = Primitive::rect(Vec2::ZERO, button.size, button.size.y / 2.0);
    let style = TextStyle::heavy(15.0);
    canvas.draw(face, PANEL.mix(ACCENT, 0.12));
    match to_resume {
        0 => canvas.text(tr("More games  →"), Vec2::ZERO, style, Colour::WHITE),
        _ => canvas.fitted_text(
            phrase("More games · {} to resume", &[&to_resume]),
            Vec2::ZERO,
            button.size.x - 20.0,
            style,
            ACCENT,
        ),
    }
    draw_feedback(canvas, button, face, is_focused, ACCENT);
}

fn draw_tile(canvas: &mut Canvas, game: &Entry, saved: Option<&str>, table: &State, button: &Button, is_focused: bool) {
    let face = Primitive::rect(Vec2::ZERO, TILE_SIZE, 20.0);
    let info = &game.info;
    let unmet_message = info.requirement.unmet_message(table);
    canvas.draw(face.blurred(34.0), Colour::BLACK.faded(0.7).mix(info.colour.additive(0.8), button.glow));
    canvas.draw_gradient(face, PANEL.mix(Colour::WHITE, 0.07), PANEL.mix(info.colour, 0.16));
    canvas.at(vec2(0.0, (THUMBNAIL_SIZE.y - TILE_SIZE.y) / 2.0 + 9.0), Vec2::X, |canvas| {
        match &game.picture {
            Some(picture) => canvas.picture(picture, Vec2::ZERO, THUMBNAIL_SIZE, Colour::WHITE),
            None => (info.thumbnail)(canvas),
        }
        let veil = if game.problem.is_some() { 0.92 } else { 0.6 * f32::from(unmet_message.is_some()) };
        canvas.draw(Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE + 1.0, 12.0), PANEL.faded(veil));
        draw_problem(canvas, game.problem.as_deref().unwrap_or_default());
    });
    canvas.fitted_text(tr(&game.title), vec2(0.0, 47.0), TILE_SIZE.x - 20.0, TextStyle::heavy(31.0), Colour::WHITE);
    let (line, colour) =
        saved.map(|it| (it, ACCENT)).or(unmet_message.map(|it| (it, ALERT))).unwrap_or((&game.blurb, MUTED));
    canvas.fitted_text(tr(line), vec2(0.0, 76.0), TILE_SIZE.x - 14.0, TextStyle::medium(15.0), colour);
    draw_feedback(canvas, button, face, is_focused, info.colour);
}

/// Writes as much as fits on a tile's picture.
fn draw_problem(canvas: &mut Canvas, mut text: &str) {
    const STYLE: TextStyle = TextStyle::medium(14.0).align_left();
    let width = THUMBNAIL_SIZE.x - 16.0;
    for row in 0..6 {
        let line;
        (line, text) = canvas.split_line(text, width, STYLE);
        canvas.fitted_text(line, vec2(-width / 2.0, 17.0 * (row as f32 - 2.5)), width, STYLE, ALERT);
    }
}
