//! A base shows its health in its colour, its length of bar and a number.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle, clock_s};
use tabletide_rules::cannons::{Base, PowerUpKind};

use super::power_ups;
use crate::games::sides::{FLAME, STEEL};

const GREEN: Colour = Colour::hex(0x2fe673);
const AMBER: Colour = Colour::hex(0xffc933);
const RED: Colour = Colour::hex(0xff2a2a);
/// This stays under three a second, which is the limit for people with photosensitive epilepsy.
const FLASHES_PER_S: f32 = 2.5;
const HIT_SHOWS_S: f32 = 0.18;
/// A shield blinks before it fails.
const SHIELD_WARNS_S: f32 = 1.5;

fn tint(base: &Base, seconds: f32) -> Colour {
    let health = base.health as f32 / base.full_health as f32;
    if base.health == 0 {
        STEEL.mix(FLAME, base.presence * base.presence)
    } else if base.is_critical() {
        if (seconds * FLASHES_PER_S).fract() < 0.5 { Colour::WHITE } else { RED }
    } else {
        RED.mix(AMBER, 2.5 * health - 0.5).mix(GREEN, 2.5 * health - 1.5)
    }
}

pub(super) fn draw(canvas: &mut Canvas, base: &Base, shield_s: f32) {
    let colour = tint(base, clock_s());
    let struck = (1.0 - base.since_hit_s / HIT_SHOWS_S).max(0.0);
    let hull = Primitive::rect(Vec2::ZERO, vec2(base.width, Base::THICKNESS), Base::THICKNESS / 2.0);
    canvas.at(base.position, base.side.seat().right(), |canvas| {
        canvas.faded(2.0 * base.presence, |canvas| {
            canvas.draw(hull.grown(4.0 + 8.0 * struck).blurred(40.0), colour.additive(0.5 + 0.5 * struck));
            canvas.draw_gradient(hull, STEEL.mix(colour, 0.45), STEEL.mix(colour, 0.25));

            let inner = hull.grown(-5.0);
            let share = base.health as f32 / base.full_health as f32;
            let left =
                Primitive { size: inner.size.with_x(inner.size.y + (inner.size.x - inner.size.y) * share), ..inner };
            if base.stands() {
                canvas.draw_gradient(left, colour.mix(Colour::WHITE, 0.35), colour.mix(Colour::BLACK, 0.15));
                canvas.formatted_text(format_args!("{}", base.health), Vec2::ZERO, TextStyle::heavy(20.0), STEEL);
            }
            canvas.draw(hull.grown(-1.0).outlined(2.0), colour.mix(Colour::WHITE, 0.3));
            canvas.draw(hull, Colour::WHITE.faded(0.8 * struck));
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
    fn a_base_turns_from_green_to_red_and_flashes_white_and_red_at_two_points() {
        let flank = Cannons::new(1, false, Default::default()).bases[0];
        let seen = |health: u32| [0.1, 0.3].map(|seconds| tint(&Base { health, ..flank }, seconds));
        assert_eq!([20, 3, 2, 1].map(seen), [[GREEN; 2], [RED; 2], [Colour::WHITE, RED], [Colour::WHITE, RED]]);
        let redness = (4..=20).map(|health| seen(health)[0].0).map(|colour| colour.x - colour.y);
        assert!(redness.is_sorted_by(|hurt, less_hurt| hurt > less_hurt));
    }
}
