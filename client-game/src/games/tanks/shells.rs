//! Shells, whose shadows show how high they are, and the arc on which a player's next one would fly.

use glam::{Vec2, Vec3};
use tabletide_kit::{Canvas, Colour, Primitive, RibbonNode, STEP_S};
use tabletide_rules::Side;
use tabletide_rules::tanks::{Impact, Phase, Shell, Tanks};

use super::colours::SHADE;
use crate::games::sides::{YELLOW, side_colour};
use crate::games::sunlight::SHADOW_OFFSET;

const RADIUS: f32 = 4.2;
/// A shell that is this high looks twice as large.
const DOUBLES_AT: f32 = 150.0;
const TRAIL_S: f32 = 0.16;
const DOTS_APART: f32 = 22.0;

fn altitude(game: &Tanks, place: Vec3) -> f32 {
    (place.z - game.terrain.ground.height_at(place.truncate())).max(0.0)
}

pub(super) fn draw(canvas: &mut Canvas, game: &Tanks, between_steps: f32) {
    for shell in &game.shells {
        let place = shell.after((between_steps - 1.0) * STEP_S);
        let centre = place.truncate();
        let height = altitude(game, place);
        canvas.draw(
            Primitive::disc(centre + SHADOW_OFFSET * height, RADIUS + 1.0).blurred(3.0 + 0.04 * height),
            SHADE.faded(0.7),
        );
        // The trail does not reach back through the barrel.
        let flown_s =
            (centre.distance(game.tanks[shell.side as usize].stance.position) - 30.0) / shell.velocity.length();
        draw_shell(
            canvas,
            centre,
            shell.velocity.truncate() * flown_s.clamp(0.001, TRAIL_S),
            RADIUS * (1.0 + height / DOUBLES_AT),
            side_colour(shell.side),
        );
    }
}

/// `wake` is the vector along which the shell has just flown.
pub(super) fn draw_shell(canvas: &mut Canvas, centre: Vec2, wake: Vec2, radius: f32, colour: Colour) {
    canvas.streak([0.0, 0.4, 1.0].map(|age| RibbonNode {
        centre: centre - wake * age,
        width: radius * (5.0 - 3.5 * age),
        colour: colour.mix(Colour::WHITE, 0.25).faded(1.0 - age),
    }));
    canvas.draw(Primitive::disc(centre, radius), YELLOW);
    canvas.draw(Primitive::disc(centre, 0.65 * radius), Colour::WHITE);
}

pub(super) fn draw_aim(canvas: &mut Canvas, game: &Tanks, side: Side) {
    let tank = &game.tanks[side as usize];
    let foe = &game.tanks[side.other() as usize];
    if game.phase != Phase::Battle {
        return;
    }
    let shell = Shell::fired(side, &tank.stance, &game.tuning);
    let (end, impact) = shell.predict_impact(&game.terrain, &foe.stance);
    let way = (end - shell.position).truncate().length();
    let pale = side_colour(side).mix(Colour::WHITE, 0.7);
    canvas.faded(if tank.reload_s > 0.0 { 0.4 } else { 0.9 }, |canvas| {
        for dot in 1..(way / DOTS_APART) as u32 {
            let place = shell.after(dot as f32 * DOTS_APART / shell.velocity.truncate().length());
            let mark = Primitive::disc(place.truncate(), 1.8 * (1.0 + altitude(game, place) / DOUBLES_AT));
            canvas.draw(mark.grown(1.0), SHADE.faded(0.35));
            canvas.draw(mark, pale);
        }
        let ring = Primitive::disc(end.truncate(), if impact == Impact::Tank { 17.0 } else { 11.0 });
        canvas.draw(ring.outlined(5.0), SHADE.faded(0.35));
        canvas.draw(ring.outlined(2.6), if impact == Impact::Tank { YELLOW } else { pale });
    });
}
