//! The mine sweep: the alarm, the mines that show, and a ring round each hand that says how near one is.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, SoundEffect, TextStyle, ViewContext, clock_s};
use tabletide_protocol::State;
use tabletide_rules::Side;
use tabletide_rules::tanks::{Mine, MineState, Phase, Tanks};
use tabletide_words::tr;

use super::colours::{ALARM, SHADE};
use super::sounds;
use crate::games::sides::{STEEL, YELLOW, result_opacity};

const NIGHT: Colour = Colour::hex(0x7d8cc4);
const SAFE: Colour = Colour::hex(0x6dffb0);
/// Each hint, with the nearness from which it is shown.
const HINTS: [(f32, &str, Colour); 4] = [
    (0.0, "COLD", Colour::hex(0x7cc8ff)),
    (0.45, "WARM", YELLOW),
    (0.72, "HOT", Colour::hex(0xff9a2e)),
    (0.88, "DIG HERE", ALARM),
];
/// The ring's radius far from a mine and right over it. It is wide because the hand is in the way of the picture.
const RING_RADIUS: [f32; 2] = [104.0, 66.0];
const BEEPS_PER_S: [f32; 2] = [1.2, 9.0];
const DIMS_S: f32 = 0.5;

#[derive(Default)]
pub(super) struct Detector {
    /// For each side: the progress toward its next beep, from 0 to 1.
    beats: [f32; 2],
}

/// What the land's colours are multiplied by. Night falls for a sweep, and for the fireworks.
pub(super) fn daylight(game: &Tanks) -> Colour {
    let fall = (game.phase_s / DIMS_S).min(1.0);
    match game.phase {
        Phase::Warning => {
            Colour::WHITE.mix(NIGHT.mix(Colour::hex(0xff5c4d), 0.5 - 0.5 * (TAU * game.phase_s).cos()), fall)
        }
        Phase::Sweep | Phase::Blasts => NIGHT,
        Phase::Clearing => NIGHT.mix(Colour::WHITE, fall),
        Phase::Over(_) => Colour::WHITE.mix(NIGHT.mix(Colour::BLACK, 0.55), result_opacity(game.phase_s)),
        Phase::Shaping | Phase::Drop | Phase::Battle => Colour::WHITE,
    }
}

/// Draws the border between the halves during a sweep.
pub(super) fn draw_border(canvas: &mut Canvas, game: &Tanks) {
    let dashes = if matches!(game.phase, Phase::Warning | Phase::Sweep) { game.board.size.y / 30.0 } else { 0.0 };
    for dash in 0..dashes as u32 {
        let top = vec2(game.board.size.x / 2.0, 8.0 + 30.0 * dash as f32);
        canvas.draw(Primitive::capsule(top, top + 14.0 * Vec2::Y, 3.0), Colour::WHITE.faded(0.6));
    }
}

impl Detector {
    pub fn draw(&mut self, canvas: &mut Canvas, context: &mut ViewContext, game: &Tanks, table: &State) {
        if game.follows_sand() {
            for mine in &game.mines {
                draw_mine(canvas, mine);
            }
        }
        let hands = table.shapes().filter_map(|shape| Some(game.board.point(shape.hand?.position)));
        let is_searched = |side: &Side| {
            game.phase == Phase::Sweep && game.live_mines(*side).any(|mine| mine.state == MineState::Buried)
        };
        for side in Side::BOTH.into_iter().filter(is_searched) {
            let own = hands.clone().filter(|&hand| Side::of_half(&game.board, hand) == side);
            let beat = &mut self.beats[side as usize];
            let Some(nearest) = own.clone().map(|hand| game.nearness(hand)).reduce(f32::max) else { continue };
            *beat += BEEPS_PER_S[0].lerp(BEEPS_PER_S[1], nearest.powi(3)) * context.elapsed_s;
            if *beat >= 1.0 {
                *beat = beat.fract();
                context.speaker.play(SoundEffect {
                    pitch: [1.0, 1.335][side as usize] * (1.0 + nearest),
                    ..sounds::BEEP.effect()
                });
            }
            for hand in own {
                canvas.at(hand, side.seat().right(), |canvas| draw_ring(canvas, game.nearness(hand), *beat));
            }
        }
    }
}

/// Draws the ring around the origin, upright for the player, whose arm comes from below.
fn draw_ring(canvas: &mut Canvas, nearness: f32, beat: f32) {
    let (_, hint, colour) = HINTS[HINTS.partition_point(|&(from, ..)| from <= nearness).saturating_sub(1)];
    let hint = tr(hint);
    let ring = Primitive::disc(Vec2::ZERO, RING_RADIUS[0].lerp(RING_RADIUS[1], nearness));
    canvas.draw(ring.outlined(3.0 + 7.0 * nearness), colour);
    canvas.draw(ring.grown(34.0 * beat).outlined(3.0), colour.faded(1.0 - beat));
    let place = vec2(0.0, -ring.corner_radius - 26.0);
    let style = TextStyle::heavy(22.0).spaced(0.1);
    let width = canvas.width(hint, style);
    canvas.draw(Primitive::rect(place, vec2(width + 28.0, 34.0), 17.0), STEEL.faded(0.9));
    canvas.text(hint, place, style, colour);
}

fn draw_mine(canvas: &mut Canvas, mine: &Mine) {
    if matches!(mine.state, MineState::Showing | MineState::Disarmed) {
        let pop = (1.0 - mine.state_s / 0.25).max(0.0);
        let x_axis = mine.side.seat().right() * (1.0 + 0.5 * pop);
        draw_mine_sign(canvas, mine.position, x_axis, mine.state == MineState::Showing);
    }
}

pub(super) fn draw_mine_sign(canvas: &mut Canvas, centre: Vec2, x_axis: Vec2, is_armed: bool) {
    let lamp = if is_armed { ALARM } else { SAFE };
    let blink = if is_armed { (2.5 * clock_s()).fract() } else { 0.0 };
    canvas.at(centre, x_axis, |canvas| {
        let body = Primitive::disc(Vec2::ZERO, 21.0);
        canvas.glow(Vec2::ZERO, 80.0, lamp.additive(0.6 - 0.3 * blink));
        canvas.draw(body.grown(4.0).blurred(8.0), SHADE.faded(0.7));
        for spoke in (0..8).map(|index| Vec2::from_angle(index as f32 * TAU / 8.0)) {
            canvas.draw(Primitive::capsule(spoke * 18.0, spoke * 25.0, 6.0), Colour::hex(0xb9c0cc));
        }
        canvas.draw_gradient(body, Colour::hex(0x77808f), Colour::hex(0x262b36));
        canvas.draw(body.grown(-7.0), STEEL);
        if is_armed {
            canvas.draw(Primitive::disc(Vec2::ZERO, 9.0), lamp.mix(Colour::WHITE, 0.6 - blink));
            canvas.draw(body.grown(8.0 + 26.0 * blink).outlined(3.0), lamp.faded(1.0 - blink));
        } else {
            canvas.line([vec2(-8.0, 0.0), vec2(-2.0, 7.0), vec2(9.0, -7.0)], false, 4.5, lamp);
        }
    });
}
