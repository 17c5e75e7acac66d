//! What is written on the field: points, the wave, the winner, and the police's scolding.

use glam::{Affine2, Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, Seat, TextStyle};
use tabletide_rules::PlayedBy;
use tabletide_rules::orbit::{Event, Orbit, Phase, RIM, SWARM_COOLDOWN_S, WAVES_IN_ROUND, Zone};
use tabletide_words::{phrase, tr};

use super::icons;
use super::liveries::{HOSTILE, livery};
use super::neon::NIGHT;
use super::objects::{POLICE_BLUE, draw_hull};
use super::police::MicrophoneState;
use super::zones::MUTED;
use crate::games::crown::draw_crown;
use crate::games::sides::YELLOW;

const POPUP_DURATION_S: f32 = 0.9;
const RING_DURATION_S: f32 = 0.4;
const SCOLDINGS: [&str; 4] = ["MIND YOUR LANGUAGE!", "WE HEARD THAT!", "WASH YOUR MOUTH OUT!", "NOT AT THE TABLE!"];

#[derive(Default)]
pub(super) struct Hud {
    /// The events that are shown where they happened, each with its age in seconds.
    popups: Vec<(Event, f32)>,
    scoldings: usize,
}

impl Hud {
    pub fn advance(&mut self, game: &Orbit, events: &[Event], seconds: f32) {
        for (_, age_s) in &mut self.popups {
            *age_s += seconds;
        }
        self.popups.retain(|&(_, age_s)| age_s < POPUP_DURATION_S);
        for &event in events {
            match event {
                Event::Scored { pilot, .. } if game.pilots[pilot].played_by == PlayedBy::Bot => {}
                Event::Scored { .. } | Event::Pressed { .. } => self.popups.push((event, 0.0)),
                Event::Scolded => self.scoldings += 1,
                _ => {}
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, game: &Orbit) {
        for &(event, age_s) in &self.popups {
            draw_popup(canvas, game, event, age_s);
        }
        if game.since_swarm_s < SWARM_COOLDOWN_S {
            let flash = HOSTILE.mix(POLICE_BLUE, 0.5 + 2.0 * (7.0 * game.since_swarm_s).sin());
            let border = Primitive::rect(game.field.centre, game.field.size - 14.0, 10.0).outlined(12.0).blurred(30.0);
            canvas.draw(border, flash.additive(SWARM_COOLDOWN_S - game.since_swarm_s));
            let words = SCOLDINGS[(self.scoldings + SCOLDINGS.len() - 1) % SCOLDINGS.len()];
            return announce(canvas, game, (SWARM_COOLDOWN_S - game.since_swarm_s).min(game.since_swarm_s), |canvas| {
                headline(canvas, tr(words), 50.0, flash)
            });
        }
        match game.phase {
            Phase::Wave(number) => announce(canvas, game, (2.0 - game.phase_s).min(game.phase_s), |canvas| {
                let words = if number == WAVES_IN_ROUND {
                    tr("THE HIVE").into()
                } else {
                    phrase("WAVE {}", &[&number]).to_string()
                };
                headline(canvas, &words, 40.0, HOSTILE);
            }),
            Phase::RoundOver(winner) => announce(canvas, game, (6.0 - game.phase_s).min(game.phase_s), |canvas| {
                let Some(livery) = winner.map(livery) else { return headline(canvas, tr("A DRAW"), 58.0, MUTED) };
                headline(canvas, &phrase("{} WINS", &[&tr(livery.name)]).to_string(), 58.0, livery.colour);
                draw_crown(canvas, vec2(-44.0, -64.0), 58.0, YELLOW);
                canvas.glow(vec2(44.0, -68.0), 64.0, NIGHT);
                canvas.at(vec2(44.0, -62.0), 1.8 * Vec2::NEG_Y, |canvas| draw_hull(canvas, livery));
            }),
            Phase::Before(_) => {}
        }
    }
}

fn draw_popup(canvas: &mut Canvas, game: &Orbit, event: Event, age_s: f32) {
    match event {
        Event::Pressed { pilot, position } => {
            let colour = pilot.map_or(MUTED, |pilot| livery(pilot).colour).mix(Colour::WHITE, 0.5);
            let spread = age_s / RING_DURATION_S;
            canvas.draw(Primitive::disc(position, 18.0 + 34.0 * spread).outlined(3.0), colour.additive(1.0 - spread));
        }
        // Points face whoever won them.
        Event::Scored { pilot, points, position } => {
            canvas.at(position, Zone::of(pilot, &game.board).board_from_zone.matrix2.x_axis, |canvas| {
                let colour =
                    livery(pilot).colour.mix(Colour::WHITE, 0.35).faded(3.0 * (1.0 - age_s / POPUP_DURATION_S));
                canvas.formatted_text(
                    format_args!("+{points}"),
                    -28.0 * age_s * Vec2::Y,
                    TextStyle::heavy(15.0),
                    colour,
                );
            });
        }
        _ => {}
    }
}

/// Draws an announcement for each side, smaller for the short ones. `margin_s` is the time to its start or its end,
/// whichever is nearer, and fades it.
fn announce(canvas: &mut Canvas, game: &Orbit, margin_s: f32, draw: impl Fn(&mut Canvas)) {
    for seat in Seat::ALL {
        let is_long = matches!(seat, Seat::Bottom | Seat::Top);
        let (reach, scale) = if is_long { (170.0, 1.0) } else { (game.field.size.x / 2.0 - 60.0, 0.5) };
        let place = game.field.centre + seat.right().perp() * reach;
        canvas.at(place, scale * seat.right(), |canvas| canvas.faded(margin_s / 0.3, &draw));
    }
}

fn headline(canvas: &mut Canvas, words: &str, size: f32, colour: Colour) {
    let style = TextStyle::heavy(size).spaced(0.08);
    let ground = Primitive::rect(Vec2::ZERO, vec2(canvas.width(words, style) + size, 1.5 * size), size / 2.0);
    canvas.draw(ground.blurred(size), NIGHT.faded(0.6));
    canvas.text(words, 0.07 * size * Vec2::Y, style, colour);
    canvas.text(words, Vec2::ZERO, style, colour.mix(Colour::WHITE, 0.8));
}

/// Shows that the microphone is in use. It is drawn on both short sides, where the shell covers nothing.
pub(super) fn draw_microphone_state(canvas: &mut Canvas, game: &Orbit, microphone_state: MicrophoneState) {
    let (words, colour, level) = match microphone_state {
        MicrophoneState::Off => return,
        MicrophoneState::On { level } => ("Listening for rude words", HOSTILE, level),
        MicrophoneState::Broken => ("Not listening", MUTED.mix(NIGHT, 0.5), 0.0),
    };
    let words = tr(words);
    let style = TextStyle::medium(13.0).align_left();
    for seat in [Seat::Left, Seat::Right] {
        canvas.within(
            game.board.board_from_seat(seat) * Affine2::from_translation(vec2(-80.0, -RIM - 24.0)),
            |canvas| {
                let end = Vec2::X * (canvas.width(words, style) + 20.0);
                canvas.draw(Primitive::capsule(Vec2::ZERO, end, 34.0), NIGHT.faded(0.8));
                canvas.glow(Vec2::ZERO, 18.0 + 26.0 * level, colour.additive(1.0));
                canvas.draw(Primitive::disc(Vec2::ZERO, 15.0), colour);
                icons::microphone(canvas, Colour::WHITE);
                canvas.text(words, 23.0 * Vec2::X, style, Colour::WHITE);
            },
        );
    }
}
