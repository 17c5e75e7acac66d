//! The stick and the button that are drawn on the table, for players who have no real ones.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Game, Primitive, TextStyle, clock_s, hands};
use tabletide_rules::tanks::{Controls, Phase, Tanks};
use tabletide_rules::{PlayedBy, Side};
use tabletide_words::tr;

use crate::games::sides::{STEEL, side_colour};

const HINT_S: f32 = 1.4;

/// What a player has done in this match. Until then, a hand shows how to do it.
#[derive(Default)]
pub(super) struct Tried {
    has_driven: bool,
    has_fired: bool,
}

impl Tried {
    pub fn update(&mut self, game: &Tanks, side: Side) {
        let player = &game.players[side as usize];
        if game.awaits_start() {
            *self = Self::default();
        } else if game.phase == Phase::Battle && player.played_by != PlayedBy::Bot {
            self.has_driven |= player.controls.stick.tilt != Vec2::ZERO;
            self.has_fired |= player.controls.stick.action;
        }
    }
}

pub(super) fn draw(canvas: &mut Canvas, game: &Tanks, side: Side, tried: &Tried) {
    let player = &game.players[side as usize];
    let held = player.controls.stick;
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
    canvas.faded(if player.played_by == PlayedBy::Bot { 0.55 } else { 1.0 }, |canvas| {
        if has_stick {
            let is_hinted = !tried.has_driven && held.tilt == Vec2::ZERO;
            draw_stick(canvas, side, stick, (!is_hinted).then_some(held.tilt));
        }
        canvas.at(button, side.seat().right() * if held.action { 0.92 } else { 1.0 }, |canvas| {
            let face = Primitive::disc(Vec2::ZERO, Controls::BUTTON_RADIUS);
            canvas.draw_gradient(face, base_colour.faded(0.9), base_colour.mix(STEEL, 0.5).faded(0.9));
            canvas.draw(face.outlined(2.5), Colour::WHITE);
            let (label_y, label_radii, tap_y, is_hinted) = if has_stick {
                draw_crosshair(canvas, -13.0 * Vec2::Y);
                (16.0, 1.5, 24.0, !tried.has_fired)
            } else {
                (0.0, 1.8, 16.0, game.phase == Phase::Shaping && !player.is_ready)
            };
            let width = label_radii * Controls::BUTTON_RADIUS;
            canvas.fitted_text(tr(label), label_y * Vec2::Y, width, TextStyle::heavy(16.0).spaced(0.04), Colour::WHITE);
            if is_hinted {
                hands::draw_tap(canvas, tap_y * Vec2::Y, (clock_s() / HINT_S).fract());
            }
        });
    });
}

/// Without a `tilt`, a hand pushes the stick forward again and again.
fn draw_stick(canvas: &mut Canvas, side: Side, centre: Vec2, tilt: Option<Vec2>) {
    let right = side.seat().right();
    let well = Primitive::disc(centre, Controls::STICK_RADIUS);
    canvas.draw(well, STEEL.faded(0.45));
    canvas.draw(well.outlined(2.5), Colour::WHITE.faded(0.7));
    for outward in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let arrow = [vec2(42.0, -8.0), vec2(50.0, 0.0), vec2(42.0, 8.0)].map(|at| centre + outward.rotate(at));
        canvas.line(arrow, false, 3.5, Colour::WHITE);
    }
    let shown = tilt.unwrap_or(-right.perp() * (2.0 * (clock_s() / HINT_S).fract()).min(1.0));
    let knob = Primitive::disc(centre + shown * 0.6 * Controls::STICK_RADIUS, 23.0);
    canvas.draw(knob, side_colour(side).faded(0.9));
    canvas.draw(knob.outlined(2.0), Colour::WHITE);
    if tilt.is_none() {
        canvas.at(knob.centre, right, |canvas| hands::draw_pointing(canvas, Vec2::ZERO));
    }
}

fn draw_crosshair(canvas: &mut Canvas, centre: Vec2) {
    canvas.draw(Primitive::disc(centre, 11.0).outlined(2.5), Colour::WHITE);
    for outward in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        canvas.draw(Primitive::capsule(centre + 6.0 * outward, centre + 15.0 * outward, 2.5), Colour::WHITE);
    }
}
