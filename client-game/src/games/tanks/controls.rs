//! The stick and the button that are drawn on the table, for players who have no real ones.

use glam::Vec2;
use tabletide_kit::{Canvas, Colour, Game, Primitive, TextStyle, clock_s, hands};
use tabletide_rules::tanks::{Controls, Phase, Tanks};
use tabletide_rules::{PlayedBy, Side};
use tabletide_words::tr;

use crate::games::sides::{STEEL, side_colour};

pub(super) fn draw(canvas: &mut Canvas, game: &Tanks, side: Side) {
    let player = &game.players[side as usize];
    let [stick, button] = Controls::places(side, &game.board);
    if player.controls.are_real && !game.awaits_start() {
        return;
    }
    let (label, has_stick) = match game.phase {
        Phase::Shaping if player.is_ready && player.played_by != PlayedBy::Bot => ("READY", false),
        Phase::Shaping | Phase::Over(_) => ("START", false),
        _ if player.played_by == PlayedBy::Bot => ("JOIN", false),
        Phase::Drop | Phase::Battle => ("FIRE", true),
        Phase::Warning | Phase::Sweep => ("DISARM", false),
        Phase::Blasts | Phase::Clearing => return,
    };
    let base_colour = side_colour(side);
    let held = player.controls.stick;
    canvas.faded(if player.played_by == PlayedBy::Bot { 0.55 } else { 1.0 }, |canvas| {
        if has_stick {
            let well = Primitive::disc(stick, Controls::STICK_RADIUS);
            let knob = Primitive::disc(stick + held.tilt * 0.6 * Controls::STICK_RADIUS, 23.0);
            canvas.draw(well, STEEL.faded(0.45));
            canvas.draw(well.outlined(2.5), Colour::WHITE.faded(0.7));
            canvas.draw(knob, base_colour.faded(0.9));
            canvas.draw(knob.outlined(2.0), Colour::WHITE);
        }
        canvas.at(button, side.seat().right() * if held.action { 0.92 } else { 1.0 }, |canvas| {
            let face = Primitive::disc(Vec2::ZERO, Controls::BUTTON_RADIUS);
            canvas.draw_gradient(face, base_colour.faded(0.9), base_colour.mix(STEEL, 0.5).faded(0.9));
            canvas.draw(face.outlined(2.5), Colour::WHITE);
            canvas.fitted_text(
                tr(label),
                Vec2::ZERO,
                1.8 * Controls::BUTTON_RADIUS,
                TextStyle::heavy(16.0).spaced(0.04),
                Colour::WHITE,
            );
            if game.phase == Phase::Shaping && !player.is_ready {
                hands::draw_tap(canvas, 16.0 * Vec2::Y, (clock_s() / 1.4).fract());
            }
        });
    });
}
