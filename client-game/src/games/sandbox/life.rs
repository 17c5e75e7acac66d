//! Trees and animals, seen from above.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, clock_s};
use tabletide_rules::sandbox::{Life, Organism, Snow, Species};

const SHADOW: Colour = Colour::hex(0x06140a);
const FISH: [Colour; 3] = [Colour::hex(0xff9a2e), Colour::hex(0xffe066), Colour::hex(0xf2f6ff)];
/// In winter, spring, summer and autumn.
const LEAVES: [Colour; 4] =
    [Colour::hex(0x8a7460), Colour::hex(0x6fc243), Colour::hex(0x2f8a36), Colour::hex(0xdb7a22)];
const NEEDLES: Colour = Colour::hex(0x14532f);

pub(super) fn draw(canvas: &mut Canvas, life: &Life, snow: Option<&Snow>) {
    let scale = (canvas.size_mm.min_element() / 750.0).min(1.4);
    let season = snow.map_or(2.0, |snow| 4.0 * snow.year);
    let leaves = LEAVES[season as usize % 4].mix(LEAVES[(season as usize + 1) % 4], season.fract());
    for (index, organism) in life.animals.iter().chain(&life.trees).enumerate().filter(|(_, it)| it.presence > 0.0) {
        let &Organism { species, position, heading, presence } = organism;
        let size = scale * presence.sqrt() * (0.85 + 0.07 * (index * 7 % 5) as f32);
        let sway = (6.0 * clock_s() + index as f32).sin();
        canvas.at(position, heading * size, |canvas| match species {
            Species::Fish => draw_fish(canvas, FISH[index % FISH.len()], sway),
            Species::Sheep => draw_grazer(canvas, [Colour::hex(0xfaf6ea), Colour::hex(0x2e2a2a)], 11.0, sway),
            Species::Goat => draw_goat(canvas, sway),
            Species::Broadleaf => draw_broadleaf(canvas, leaves),
            Species::Conifer => draw_conifer(canvas),
        });
    }
}

fn draw_fish(canvas: &mut Canvas, colour: Colour, sway: f32) {
    let root = vec2(-7.0, 1.2 * sway);
    for side in [-1.0, 1.0] {
        canvas.draw(Primitive::capsule(root, vec2(-13.0, 3.0 * sway + 3.2 * side), 2.6), colour);
        canvas.draw(Primitive::capsule(vec2(3.0, 2.0 * side), vec2(0.0, 5.5 * side), 1.8), colour.faded(0.8));
    }
    canvas.draw(Primitive::capsule(Vec2::ZERO, root, 4.0), colour);
    canvas.draw(Primitive::capsule(vec2(-1.0, 0.0), vec2(5.0, 0.0), 7.0), colour);
    for side in [-1.8, 1.8] {
        canvas.draw(Primitive::disc(vec2(6.0, side), 0.8), SHADOW);
    }
}

fn draw_grazer(canvas: &mut Canvas, [coat, head]: [Colour; 2], width: f32, sway: f32) {
    let body = Primitive::capsule(vec2(-3.0, 0.0), vec2(3.0, 0.0), width);
    canvas.draw(body.grown(1.5).blurred(4.0), SHADOW.faded(0.5));
    canvas.draw(body, coat);
    canvas.draw(Primitive::capsule(vec2(7.0, 0.0), vec2(10.5, 0.5 * sway), 4.8), head);
    canvas.draw(Primitive::capsule(vec2(7.0, -3.8), vec2(7.0, 3.8), 1.8), head);
}

fn draw_goat(canvas: &mut Canvas, sway: f32) {
    draw_grazer(canvas, [Colour::hex(0x5b4030), Colour::hex(0x3a281d)], 8.0, sway);
    for side in [-1.0, 1.0] {
        canvas.line([vec2(8.5, side), vec2(5.5, 4.0 * side), vec2(1.0, 5.0 * side)], false, 1.8, Colour::hex(0xfff1cf));
    }
}

fn draw_broadleaf(canvas: &mut Canvas, leaves: Colour) {
    canvas.draw(Primitive::disc(Vec2::splat(2.5), 7.5).blurred(4.0), SHADOW.faded(0.45));
    canvas.draw(Primitive::disc(Vec2::ZERO, 7.5), leaves.mix(SHADOW, 0.25));
    canvas.draw(Primitive::disc(Vec2::splat(-1.3), 5.4), leaves);
    canvas.draw(Primitive::disc(Vec2::splat(-2.6), 2.6).blurred(2.5), leaves.mix(Colour::hex(0xf4ffb8), 0.4));
}

/// Two squares make a star of eight points.
fn draw_conifer(canvas: &mut Canvas) {
    canvas.draw(Primitive::disc(Vec2::splat(2.5), 6.0).blurred(4.0), SHADOW.faded(0.45));
    for (side, turns, colour) in
        [(10.0, 0.0, NEEDLES), (10.0, 0.125, NEEDLES), (5.5, 0.0625, NEEDLES.mix(Colour::hex(0x8fdc9a), 0.4))]
    {
        let square = Primitive::rect(Vec2::ZERO, Vec2::splat(side), 0.0);
        canvas.draw(Primitive { direction: Vec2::from_angle(TAU * turns), ..square }, colour);
    }
}
