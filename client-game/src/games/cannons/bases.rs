//! A base is a castle in its side's colour. It loses its battlements as it loses its health, which a number shows too.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle, clock_s};
use tabletide_rules::cannons::{Base, PowerUpKind};

use super::power_ups;
use crate::games::sides::{FLAME, STEEL, draw_emblem, side_colour};

const STONE: Colour = Colour::hex(0xd9dce6);
const TOWER_SIZE: Vec2 = vec2(28.0, 48.0);
const MERLON_SIZE: Vec2 = vec2(9.0, 9.0);
/// This stays under three a second, which is the limit for people with photosensitive epilepsy.
const FLASHES_PER_S: f32 = 2.5;
const HIT_SHOWS_S: f32 = 0.18;
/// A shield blinks before it fails.
const SHIELD_WARNS_S: f32 = 1.5;

fn tint(base: &Base, seconds: f32) -> Colour {
    if base.health == 0 {
        STEEL.mix(FLAME, base.presence * base.presence)
    } else if base.is_critical() && (seconds * FLASHES_PER_S).fract() < 0.5 {
        Colour::WHITE
    } else {
        side_colour(base.side)
    }
}

/// Whether one of `count` battlements still stands. They fall in an order that looks random.
fn has_merlon(base: &Base, index: u32, count: u32) -> bool {
    (index * 7 + 3) % count * base.full_health < base.health * count
}

fn draw_castle(canvas: &mut Canvas, base: &Base, colour: Colour) {
    let light = colour.mix(STONE, 0.3);
    let dark = colour.mix(STEEL, 0.4);
    let wall = Primitive::rect(vec2(0.0, 3.0), vec2(base.width - 20.0, Base::THICKNESS - 6.0), 2.0);
    let between_towers = base.width - 2.0 * TOWER_SIZE.x;
    let count = (between_towers / 15.0) as u32;
    let merlons = (0..count)
        .map(|index| (between_towers * ((index as f32 + 0.5) / count as f32 - 0.5), has_merlon(base, index, count)));
    for (x, _) in merlons.clone().filter(|&(_, stands)| stands) {
        canvas.draw(Primitive::rect(vec2(x, -15.0), MERLON_SIZE, 1.0), light);
    }
    canvas.draw_gradient(wall, light, dark);
    for (x, _) in merlons.filter(|&(_, stands)| !stands) {
        let crack = [vec2(0.0, -12.0), vec2(-3.0, -4.0), vec2(3.0, 1.0), vec2(-1.0, 10.0)];
        canvas.line(crack.map(|point| point + x * Vec2::X), false, 2.2, STEEL);
    }
    for x in [-0.5, 0.5].map(|share| share * (base.width - TOWER_SIZE.x)) {
        let tower = Primitive::rect(vec2(x, -6.0), TOWER_SIZE, 2.0);
        canvas.draw(tower.grown(1.5), STEEL.faded(0.6));
        for step in [-10.5, 0.0, 10.5] {
            canvas.draw(Primitive::rect(vec2(x + step, -32.0), vec2(7.0, 10.0), 1.0), light);
        }
        canvas.draw_gradient(tower, light, dark);
        draw_emblem(canvas, base.side, vec2(x, -10.0), 8.0, Colour::WHITE);
    }
    if base.stands() {
        canvas.draw(Primitive::rect(vec2(0.0, 6.0), vec2(32.0, 24.0), 9.0), STEEL);
        canvas.fitted_text(base.health, vec2(0.0, 6.0), 27.0, TextStyle::heavy(17.0), Colour::WHITE);
    }
}

pub(super) fn draw(canvas: &mut Canvas, base: &Base, shield_s: f32) {
    let colour = tint(base, clock_s());
    let struck = (1.0 - base.since_hit_s / HIT_SHOWS_S).max(0.0);
    let hull = Primitive::rect(vec2(0.0, -8.0), vec2(base.width, Base::THICKNESS + 20.0), 12.0);
    canvas.at(base.position, base.side.seat().right(), |canvas| {
        canvas.faded(2.0 * base.presence, |canvas| {
            canvas.draw(hull.grown(8.0 * struck).blurred(40.0), colour.additive(0.25 + 0.75 * struck));
            draw_castle(canvas, base, colour.mix(Colour::WHITE, 0.8 * struck));
        });
        if base.stands() && shield_s > 0.0 {
            let blink = if shield_s < SHIELD_WARNS_S { 0.6 + 0.4 * (15.0 * shield_s).sin() } else { 1.0 };
            let bubble = hull.grown(7.0);
            let colour = power_ups::kind_colour(PowerUpKind::Shield);
            canvas.draw(bubble.outlined(8.0).blurred(14.0), colour.additive(0.9 * blink));
            canvas.draw(bubble.outlined(2.5), colour.mix(Colour::WHITE, 0.5).faded(blink));
        }
    });
}

#[cfg(test)]
mod tests {
    use tabletide_kit::Game;
    use tabletide_rules::cannons::Cannons;

    use super::*;

    #[test]
    fn a_castle_loses_its_battlements_one_by_one_and_flashes_at_two_points() {
        let flank = Cannons::new(1, false, Default::default()).bases[0];
        let standing = |health| (0..4).filter(|&index| has_merlon(&Base { health, ..flank }, index, 4)).count();
        assert_eq!([20, 15, 10, 5, 0].map(standing), [4, 3, 2, 1, 0]);
        let seen = |health: u32| [0.1, 0.3].map(|seconds| tint(&Base { health, ..flank }, seconds));
        let red = side_colour(flank.side);
        assert_eq!([20, 3, 2].map(seen), [[red; 2], [red; 2], [Colour::WHITE, red]]);
    }
}
