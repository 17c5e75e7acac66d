//! Health, timers and what to do next. Each side gets its own, the right way up.

use std::fmt::Display;

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Game, Primitive, TextStyle};
use tabletide_rules::tanks::{Event, MineState, Phase, Tanks, WARNING_S};
use tabletide_rules::{PlayedBy, Side};
use tabletide_words::{phrase, tr};

use super::colours::ALARM;
use super::{controls, tutorial};
use crate::games::sides::{STEEL, YELLOW, draw_emblem, side_colour};

const MUTED: Colour = Colour::hex(0xc5d0e0);
const BAR_WIDTH: f32 = 210.0;
const TIMER_WIDTH: f32 = 130.0;
/// The share of a bar that the pale trace of a hit loses in a second.
const TRACE_PER_S: f32 = 0.25;
const SKIPPED_S: f32 = 6.0;
const HURRY_S: f32 = 8.0;

#[derive(Default)]
pub(super) struct Hud {
    /// For each side: the share of health that the trace still shows.
    traces: [f32; 2],
    /// How much longer the notice of a skipped sweep is shown.
    skipped_s: f32,
    tried: [controls::Tried; 2],
}

impl Hud {
    pub fn react(&mut self, event: &Event) {
        if *event == Event::SweepSkipped {
            self.skipped_s = SKIPPED_S;
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, game: &Tanks, elapsed_s: f32) {
        self.skipped_s = (self.skipped_s - elapsed_s).max(0.0);
        for side in Side::BOTH {
            let share = game.tanks[side as usize].health as f32 / game.tuning.health as f32;
            let trace = &mut self.traces[side as usize];
            *trace = (*trace - TRACE_PER_S * elapsed_s).max(share);
            let trace = *trace;
            self.tried[side as usize].update(game, side);
            controls::draw(canvas, game, side, &self.tried[side as usize]);
            canvas.within(game.board.board_from_seat(side.seat()), |canvas| {
                if !game.awaits_start() {
                    draw_dashboard(canvas, game, side, [share, trace], self.skipped_s > 0.0);
                }
                draw_instructions(canvas, game, side);
            });
        }
    }
}

fn draw_instructions(canvas: &mut Canvas, game: &Tanks, side: Side) {
    let player = &game.players[side as usize];
    let other = &game.players[side.other() as usize];
    let is_showing = game.live_mines(side).any(|mine| mine.state == MineState::Showing);
    // Near the edge, a card leaves the sand in view.
    let near = -58.0;
    let far = -290.0;
    let has_found_none = game.mines.iter().all(|mine| mine.side != side || mine.state == MineState::Buried);
    match game.phase {
        _ if game.tuning.mines == 0 || player.played_by == PlayedBy::Bot => {}
        Phase::Shaping => tutorial::draw(canvas, side, -156.0),
        Phase::Warning | Phase::Sweep if has_found_none => tutorial::draw(canvas, side, -120.0),
        _ => {}
    }
    match game.phase {
        Phase::Shaping if !player.is_ready && other.is_ready && player.played_by == PlayedBy::Nobody => {
            let left_s = (game.tuning.bot_joins_s - player.idle_s).max(0.0).ceil();
            draw_card(canvas, near, "Press start to join", Colour::WHITE, phrase("or a bot plays in {}", &[&left_s]));
        }
        Phase::Shaping if player.is_ready => {
            draw_card(canvas, near, "Ready", YELLOW, phrase("Waiting for {}", &[&tr(side.other().name())]))
        }
        Phase::Shaping => {
            draw_card(canvas, near, "Shape the land", Colour::WHITE, tr("Hills give cover. Then press start"))
        }
        Phase::Warning => {
            let left_s = (WARNING_S - game.phase_s).ceil();
            draw_card(
                canvas,
                far,
                "MINES!",
                ALARM.mix(YELLOW, 0.5),
                phrase("Get ready to dig in your half: {}", &[&left_s]),
            );
        }
        Phase::Sweep if is_showing && player.played_by != PlayedBy::Bot => {
            draw_card(canvas, -118.0, "Found one!", YELLOW, tr("Press the button to disarm it"));
        }
        Phase::Clearing => draw_card(canvas, far, "Hands off", Colour::WHITE, tr("The battle goes on")),
        _ => {}
    }
}

fn draw_card(canvas: &mut Canvas, y: f32, heading: &str, colour: Colour, detail: impl Display) {
    let card = Primitive::rect(y * Vec2::Y, vec2(340.0, 84.0), 20.0);
    canvas.draw(card, STEEL.faded(0.86));
    canvas.fitted_text(tr(heading), card.centre - 13.0 * Vec2::Y, 316.0, TextStyle::heavy(31.0), colour);
    canvas.fitted_text(detail, card.centre + 22.0 * Vec2::Y, 316.0, TextStyle::medium(17.0), MUTED);
}

fn draw_dashboard(canvas: &mut Canvas, game: &Tanks, side: Side, [share, trace]: [f32; 2], has_skipped: bool) {
    let index = side as usize;
    let left = -172.0;
    let caption = TextStyle::medium(12.0).spaced(0.14);
    let panel = Primitive::rect(vec2(0.0, -38.0), vec2(380.0, 58.0), 18.0);
    canvas.draw(panel, STEEL.faded(0.86));
    canvas.draw(panel.outlined(1.5), side_colour(side).faded(0.7));
    let name =
        [["RED", "RED BOT"], ["BLUE", "BLUE BOT"]][index][usize::from(game.players[index].played_by == PlayedBy::Bot)];
    draw_emblem(canvas, side, vec2(left + 6.0, -50.0), 7.0, Colour::WHITE);
    canvas.text(
        tr(name),
        vec2(left + 20.0, -50.0),
        TextStyle::heavy(15.0).spaced(0.12).align_left(),
        side_colour(side).mix(Colour::WHITE, 0.45),
    );
    canvas.formatted_text(
        format_args!("{}", game.tanks[index].health),
        vec2(left + BAR_WIDTH, -50.0),
        TextStyle::heavy(17.0).align_right(),
        Colour::WHITE,
    );
    for (share, colour) in [(1.0, Colour::WHITE.faded(0.15)), (trace, Colour::WHITE), (share, side_colour(side))] {
        let width = share * BAR_WIDTH;
        canvas.faded(width, |canvas| {
            canvas.draw(
                Primitive::rect(vec2(left + width / 2.0, -28.0), vec2(width, 14.0), width.min(10.0) / 2.0),
                colour,
            )
        });
    }

    let middle = 116.0;
    let running_s = if matches!(game.phase, Phase::Battle | Phase::Sweep) { game.phase_s } else { 0.0 };
    if game.tuning.mines == 0 {
        return;
    }
    if has_skipped {
        canvas.fitted_text(tr("NO MINES"), vec2(middle, -53.0), TIMER_WIDTH, caption, YELLOW);
        canvas.fitted_text(
            tr("Too little sand"),
            vec2(middle, -30.0),
            TIMER_WIDTH,
            TextStyle::heavy(16.0),
            Colour::WHITE,
        );
        return;
    }
    let left_s = match (game.phase, game.live_mines(side).count()) {
        (Phase::Warning | Phase::Sweep | Phase::Blasts, mines) => {
            match mines {
                0 => canvas.fitted_text(tr("ALL CLEAR"), vec2(middle, -53.0), TIMER_WIDTH, caption, MUTED),
                _ => {
                    canvas.fitted_text(phrase("{} TO GO", &[&mines]), vec2(middle, -53.0), TIMER_WIDTH, caption, YELLOW)
                }
            }
            if game.phase == Phase::Blasts { 0.0 } else { game.tuning.sweep_s - running_s }
        }
        _ => {
            canvas.fitted_text(tr("MINES IN"), vec2(middle, -53.0), TIMER_WIDTH, caption, MUTED);
            game.tuning.sweep_every_s - running_s
        }
    };
    let seconds = left_s.max(0.0).ceil() as u32;
    let colour = if left_s < HURRY_S { ALARM.mix(YELLOW, 0.4) } else { Colour::WHITE };
    canvas.formatted_text(
        format_args!("{}:{:02}", seconds / 60, seconds % 60),
        vec2(middle, -29.0),
        TextStyle::heavy(27.0),
        colour,
    );
}
