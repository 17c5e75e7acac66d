//! The cannons, and their shots.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, RibbonNode, TextStyle, clock_s};
use tabletide_rules::cannons::{Cannon, Cannons, Holder, PlayedBy, PowerUpKind};

use super::power_ups;
use crate::games::sides::{STEEL, YELLOW, draw_emblem, side_colour};

const RECOIL_S: f32 = 0.3;
const METAL: Colour = Colour::hex(0xc9d3e8);
const BAR_SIZE: Vec2 = vec2(15.0, 80.0);
const SIGHT_SPACING: f32 = 24.0;

pub(super) fn draw(canvas: &mut Canvas, game: &Cannons, between_steps: f32) {
    for (index, cannon) in game.cannons.iter().enumerate() {
        let team = game.teams[cannon.side as usize];
        let post = game.stick_cannons().iter().position(|&post| post == Some(index));
        if team.played_by == PlayedBy::Nobody {
            let spread = clock_s().fract();
            let ripple = Primitive::disc(cannon.position, Cannon::RADIUS + 30.0 * spread).outlined(3.0);
            canvas.draw(ripple, side_colour(cannon.side).mix(Colour::WHITE, 0.4).faded(1.0 - spread));
        }
        if post.is_some() || cannon.holder.is_some_and(|holder| holder != Holder::Bot) {
            draw_sight(canvas, game, cannon);
        }
        let recoil = (1.0 - cannon.since_fired_s / RECOIL_S).max(0.0).powi(2);
        draw_cannon(canvas, cannon.position, cannon.aim, side_colour(cannon.side), [cannon.power, recoil]);
        if team.triple_s > 0.0 {
            let sweep = TAU * team.triple_s / game.tuning.triple_s;
            canvas.arc(
                cannon.position,
                Cannon::RADIUS + 7.0,
                [0.0, sweep],
                4.0,
                power_ups::kind_colour(PowerUpKind::Triple),
            );
        }
        canvas.at(cannon.position, cannon.side.seat().right(), |canvas| {
            draw_emblem(
                canvas,
                cannon.side,
                Vec2::X * [64.0, -64.0][index % 2],
                10.0,
                side_colour(cannon.side).mix(Colour::WHITE, 0.6),
            );
            // The bar is on the outer side, where the player's own hand does not cover it.
            draw_charge(canvas, Vec2::X * [-64.0, 64.0][index % 2], cannon);
            if let Some(player) = post {
                canvas.formatted_text(
                    format_args!("P{}", player + 1),
                    58.0 * Vec2::Y,
                    TextStyle::heavy(16.0),
                    Colour::WHITE,
                );
            }
        });
    }
    for shot in game.shots() {
        let colour = if shot.is_scattered { YELLOW } else { side_colour(shot.side) };
        let head = shot.earlier.lerp(shot.position, between_steps);
        draw_shot(canvas, head, shot.trail(), shot.radius * shot.presence(), colour);
    }
}

pub(super) fn draw_cannon(canvas: &mut Canvas, position: Vec2, aim: Vec2, colour: Colour, [power, recoil]: [f32; 2]) {
    let mount = Primitive::disc(position, Cannon::RADIUS);
    canvas.glow(position, Cannon::RADIUS * (2.3 + power), colour.additive(0.55 + 0.45 * power));
    canvas.draw_gradient(mount, STEEL.mix(METAL, 0.2), STEEL);
    canvas.draw(mount.grown(-2.0).outlined(4.0), colour.mix(Colour::WHITE, 0.15 + 0.5 * power));
    canvas.at(position, aim, |canvas| {
        for tooth in 0..12 {
            let outward = Vec2::from_angle((tooth as f32 + 0.5) * TAU / 12.0);
            canvas.draw(Primitive::capsule(outward * 27.0, outward * 31.0, 2.5), METAL.faded(0.35));
        }
        let back = Vec2::NEG_X * 12.0 * recoil;
        let bore = 19.0 + 7.0 * power;
        let barrel = Primitive::rect(back + 26.0 * Vec2::X, vec2(56.0, bore), 4.0);
        canvas.draw(barrel.grown(2.0).blurred(6.0), Colour::BLACK.faded(0.7));
        canvas.draw_gradient(barrel, METAL, STEEL.mix(METAL, 0.3));
        canvas.draw_gradient(
            Primitive::rect(back + 51.0 * Vec2::X, vec2(9.0, bore + 7.0), 3.0),
            colour.mix(Colour::WHITE, 0.4),
            colour.mix(STEEL, 0.3),
        );
        canvas.draw(Primitive::disc(back / 3.0, 22.0).blurred(5.0), Colour::BLACK.faded(0.7));
        canvas.draw_gradient(
            Primitive::disc(back / 3.0, 20.0),
            colour.mix(Colour::WHITE, 0.25),
            colour.mix(STEEL, 0.45),
        );
        canvas.draw(Primitive::disc(back / 3.0, 6.0 + 8.0 * power), Colour::WHITE.faded(0.55 + 0.45 * power));
        canvas.glow(58.0 * Vec2::X, 46.0 * power, colour.mix(Colour::WHITE, 0.45).additive(power));
    });
}

/// `trail` has the shot's earlier positions, each with its age from 0 to 1.
pub(super) fn draw_shot(
    canvas: &mut Canvas,
    head: Vec2,
    trail: impl Iterator<Item = (Vec2, f32)>,
    radius: f32,
    colour: Colour,
) {
    canvas.streak([(head, 0.0)].into_iter().chain(trail).map(|(centre, age)| {
        let left = (1.0 - age).max(0.0);
        RibbonNode {
            centre,
            width: 4.0 * radius * left,
            colour: colour.mix(Colour::WHITE, 0.25 - age).additive(1.2 * left),
        }
    }));
    canvas.glow(head, 4.0 * radius, colour.additive(0.5));
    canvas.draw(Primitive::disc(head, radius), colour.mix(Colour::WHITE, 0.2));
    canvas.glow(head, 1.25 * radius, Colour::WHITE);
}

fn draw_sight(canvas: &mut Canvas, game: &Cannons, cannon: &Cannon) {
    let dots = 12.0 + 12.0 * cannon.power;
    let drift = (2.0 * clock_s()).fract();
    let colour = side_colour(cannon.side).mix(Colour::WHITE, 0.6);
    for (dot, centre) in game.sight(cannon, drift * SIGHT_SPACING, SIGHT_SPACING).take(dots as usize).enumerate() {
        canvas.draw(Primitive::disc(centre, 3.6), colour.faded(1.0 - (dot as f32 + drift) / dots));
    }
}

fn draw_charge(canvas: &mut Canvas, centre: Vec2, cannon: &Cannon) {
    let frame = Primitive::rect(centre, BAR_SIZE, 5.0);
    canvas.draw(frame, STEEL.faded(0.8));
    canvas.draw(frame.outlined(1.4), Colour::WHITE.faded(if cannon.holder.is_some() { 0.85 } else { 0.25 }));
    if cannon.power > 0.0 {
        let inner = frame.grown(-3.0);
        let tip = if cannon.power == 1.0 { Colour::WHITE } else { YELLOW };
        let size = inner.size * vec2(1.0, cannon.power);
        let filled = Primitive { centre: centre + (inner.size - size) / 2.0, size, ..inner };
        canvas.draw(
            frame.blurred(22.0),
            YELLOW.additive(f32::from(cannon.power == 1.0) * (0.6 + 0.2 * (14.0 * clock_s()).sin())),
        );
        canvas.draw_gradient(filled, side_colour(cannon.side).mix(tip, cannon.power), side_colour(cannon.side));
    }
}
