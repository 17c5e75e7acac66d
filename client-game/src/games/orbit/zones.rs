//! The table's rim: each pilot's zone with its buttons, the corners, and the menu.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, Seat, TextStyle, clock_s};
use tabletide_rules::PlayedBy;
use tabletide_rules::orbit::{
    Control, Orbit, PILOTS, Phase, RIM, TouchRole, TrackedTouch, WAVES_IN_ROUND, ZONES, Zone,
};

use super::icons;
use super::liveries::{HOSTILE, livery};
use super::neon::NIGHT;
use super::objects::draw_hull;
use crate::games::crown::draw_crown;
use crate::games::sides::YELLOW;

pub(super) const MUTED: Colour = Colour::hex(0x9fb0d8);
const GAP: f32 = 4.0;
/// An idle player sees their time run out for this long.
const IDLE_WARNING_S: f32 = 5.0;

pub(super) fn draw(canvas: &mut Canvas, game: &Orbit) {
    for seat in Seat::ALL {
        let size = vec2(game.board.size.dot(seat.right().abs()), RIM);
        canvas.within(game.board.board_from_seat(seat), |canvas| {
            canvas.draw(Primitive::rect(vec2(0.0, -RIM / 2.0), size, 0.0), NIGHT);
        });
    }
    canvas.draw(Primitive::rect(game.field.centre, game.field.size, 3.0).outlined(1.6), Colour::hex(0x4a63c8));
    for pilot in (0..PILOTS).filter(|&pilot| pilot < ZONES || game.pilots[pilot].is_playing()) {
        let zone = Zone::of(pilot, &game.board);
        canvas.within(zone.board_from_zone, |canvas| draw_zone(canvas, game, pilot, &zone));
    }
    let menu = Zone::menu(&game.board);
    canvas.within(menu.board_from_zone, |canvas| draw_menu(canvas, game, &menu));
    for touch in game.touches.iter().filter(|touch| touch.role != TouchRole::Striker) {
        draw_touch(canvas, touch);
    }
}

fn face(zone: &Zone) -> Primitive {
    Primitive::rect(Vec2::ZERO, zone.size - GAP * vec2(2.0, 1.5), 16.0)
}

fn draw_zone(canvas: &mut Canvas, game: &Orbit, pilot: usize, zone: &Zone) {
    let colour = livery(pilot).colour;
    let face = face(zone);
    let state = &game.pilots[pilot];
    let is_person = state.played_by == PlayedBy::Person;
    canvas.draw_gradient(
        face,
        NIGHT.mix(colour, if is_person { 0.3 } else { 0.09 }),
        NIGHT.mix(colour, if is_person { 0.1 } else { 0.03 }),
    );
    canvas.draw(face.outlined(4.0).blurred(9.0), colour.additive(if is_person { 0.35 } else { 0.0 }));
    canvas.draw(face.outlined(if is_person { 2.0 } else { 1.2 }), colour.faded(if is_person { 1.0 } else { 0.45 }));
    match state.played_by {
        PlayedBy::Nobody => {
            canvas.at(-36.0 * Vec2::X, Vec2::X, |canvas| draw_invitation(canvas, pilot));
            canvas.at(36.0 * Vec2::X, 1.15 * Vec2::NEG_Y, |canvas| {
                canvas.faded(0.8, |canvas| draw_hull(canvas, livery(pilot)))
            });
            return;
        }
        _ if pilot >= ZONES => {}
        PlayedBy::Bot => {
            canvas.at(Control::Stick.place() * 1.2, Vec2::X, |canvas| draw_invitation(canvas, pilot));
            canvas.at(Control::Gun.place() * 1.2, 1.5 * Vec2::X, |canvas| icons::robot(canvas, colour.faded(0.7)));
        }
        PlayedBy::Person => draw_controls(canvas, game, pilot, zone),
    }
    canvas.at(vec2(0.0, -10.0), 0.85 * Vec2::NEG_Y, |canvas| {
        canvas.faded(if state.ship.is_some() { 1.0 } else { 0.25 }, |canvas| draw_hull(canvas, livery(pilot)));
    });
    let size = if state.score < 10_000 { 19.0 } else { 15.5 };
    canvas.formatted_text(format_args!("{}", state.score), vec2(0.0, 20.0), TextStyle::heavy(size), Colour::WHITE);
    if game.leader() == Some(pilot) {
        canvas.glow(vec2(0.0, -RIM / 2.0), 26.0, NIGHT);
        draw_crown(canvas, vec2(0.0, -RIM / 2.0), 25.0, YELLOW);
    }
    let left = (game.tuning.walks_away_s - state.idle_s) / IDLE_WARNING_S;
    if left < 1.0 {
        canvas.draw(face, NIGHT.faded(0.6 * (1.0 - left)));
        let end = vec2(left * (face.size.x / 2.0 - 14.0), face.size.y / 2.0 - 4.0);
        canvas.draw(Primitive::capsule(end.with_x(-end.x), end, 4.0), Colour::WHITE);
    }
}

/// Draws a tapping finger. Each zone's tap is a little later, so the taps run round the table.
fn draw_invitation(canvas: &mut Canvas, pilot: usize) {
    let colour = livery(pilot).colour;
    let tip = vec2(0.0, -11.0);
    let beat = ((3.0 * clock_s()) / TAU - pilot as f32 / ZONES as f32).rem_euclid(1.0);
    canvas.draw(Primitive::disc(tip, 7.0 + 15.0 * beat).outlined(2.0), colour.faded(1.0 - beat));
    canvas.draw(Primitive::disc(tip, 9.0).outlined(2.0), colour);
    canvas.at(tip, Vec2::X, |canvas| icons::finger(canvas, colour.mix(Colour::WHITE, 0.55)));
}

fn draw_controls(canvas: &mut Canvas, game: &Orbit, pilot: usize, zone: &Zone) {
    let colour = livery(pilot).colour;
    let token = game.touches.on(TouchRole::Joystick(pilot));
    for control in [Control::Leave, Control::Stick, Control::Gun, Control::Sun] {
        let touch = game.touches.on(TouchRole::Control(pilot, control));
        let tilt = touch.or(token).map_or(Vec2::ZERO, |touch| zone.board_from_zone.matrix2.transpose() * touch.tilt());
        canvas.at(control.place(), Vec2::X, |canvas| {
            let mark = draw_button(canvas, control, touch.is_some(), colour);
            match control {
                Control::Stick => {
                    icons::arrows(canvas, mark);
                    canvas
                        .draw(Primitive::disc(17.0 * tilt, 11.5), if touch.is_some() { Colour::WHITE } else { colour });
                }
                Control::Gun => canvas.at(8.0 * tilt, Vec2::X, |canvas| icons::sights(canvas, mark)),
                Control::Sun => {
                    icons::sun(canvas, mark.faded(if game.suns.charge < 1.0 { 0.3 } else { 1.0 }));
                    canvas.arc(Vec2::ZERO, control.radius(), [-FRAC_PI_2, TAU * game.suns.charge], 2.2, colour);
                }
                Control::Leave | Control::Bots => {
                    icons::cross(canvas, mark.faded(0.75));
                    let sweep = TAU * touch.map_or(0.0, TrackedTouch::leaving);
                    canvas.arc(Vec2::ZERO, control.radius() + 4.0, [-FRAC_PI_2, sweep], 4.0, Colour::WHITE);
                }
            }
        });
    }
}

/// Returns the colour for its icon.
fn draw_button(canvas: &mut Canvas, control: Control, is_down: bool, colour: Colour) -> Colour {
    let face = Primitive::disc(Vec2::ZERO, control.radius());
    canvas.draw(face.blurred(16.0), colour.additive(if is_down { 0.8 } else { 0.0 }));
    canvas.draw(face, if is_down { colour.mix(NIGHT, 0.4) } else { NIGHT.faded(0.72) });
    canvas.draw(face.outlined(1.5), if is_down { Colour::WHITE } else { colour.faded(0.55) });
    if is_down { Colour::WHITE } else { colour.mix(Colour::WHITE, 0.45) }
}

/// Draws the menu's zone, in which the shell adds its pause sign.
fn draw_menu(canvas: &mut Canvas, game: &Orbit, zone: &Zone) {
    canvas.draw(face(zone), NIGHT.mix(MUTED, 0.07));
    canvas.draw(face(zone).outlined(1.2), MUTED.faded(0.35));
    let (number, is_on) = match game.phase {
        Phase::Before(number) => (number, false),
        Phase::Wave(number) => (number, true),
        Phase::RoundOver(_) => (WAVES_IN_ROUND + 1, false),
    };
    for wave in 1..=WAVES_IN_ROUND {
        let pip = Primitive::disc(vec2(21.0 * wave as f32 - 36.0, 0.0), if wave == WAVES_IN_ROUND { 9.0 } else { 6.0 });
        canvas.glow(pip.centre, 22.0, HOSTILE.additive(f32::from(wave == number && is_on)));
        let colour = if wave == number { HOSTILE } else { MUTED.faded(0.7) };
        canvas.draw(if wave < number + u32::from(is_on) { pip } else { pip.outlined(1.5) }, colour);
    }
    canvas.at(Control::Bots.place(), Vec2::X, |canvas| {
        let mark = draw_button(canvas, Control::Bots, game.has_bots, MUTED);
        icons::robot(canvas, mark);
    });
}

/// Draws a ring that is wider than the finger or the token on it, and a line back to its zone.
fn draw_touch(canvas: &mut Canvas, touch: &TrackedTouch) {
    let colour =
        touch.pilot().map_or(MUTED, |pilot| livery(pilot).colour).additive(if touch.is_stuck { 0.2 } else { 0.9 });
    let position = touch.body.position;
    let radius = touch.body.radius + 7.0;
    canvas.draw(Primitive::disc(position, radius).outlined(2.0), colour);
    if position.distance(touch.origin) > 2.0 * radius {
        canvas.draw(
            Primitive::capsule(touch.origin, position.move_towards(touch.origin, radius), 2.0),
            colour.faded(0.6),
        );
    }
}
