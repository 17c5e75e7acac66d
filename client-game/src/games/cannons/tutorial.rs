//! Shows the goal without words: targets on the other side's castles, and a hand that fires at one.

use glam::Vec2;
use tabletide_kit::{Canvas, Colour, Primitive, clock_s, hands};
use tabletide_rules::cannons::{Cannons, PlayedBy, Side};

use super::guns;
use crate::games::sides::{FLAME, YELLOW, side_colour};

/// The hand comes down, drags and lets go, and the shot lands, at these times.
const STAGES_S: [f32; 4] = [0.6, 1.5, 2.5, 3.2];
/// The targets show until a player has done this share of the damage that wins.
const LEARNT_AT: f32 = 0.1;

pub(super) fn draw(canvas: &mut Canvas, game: &Cannons) {
    for side in Side::BOTH.into_iter().filter(|_| game.winner.is_none()) {
        let played_by = game.teams[side as usize].played_by;
        // Two empty sides take turns, so that nobody takes their own castles for targets.
        let has_turn =
            game.teams[side.other() as usize].played_by != PlayedBy::Person && example() % 2 == side as usize;
        if played_by == PlayedBy::Bot || (played_by == PlayedBy::Nobody && !has_turn) {
            continue;
        }
        let still_to_learn = 1.0 - (1.0 - game.health_share(side.other())) / LEARNT_AT;
        for base in game.bases.iter().filter(|base| base.side != side && base.stands()) {
            canvas.faded(3.0 * still_to_learn, |canvas| draw_target(canvas, base.position));
        }
        if played_by == PlayedBy::Nobody {
            draw_example(canvas, game, side);
        }
    }
}

/// How many examples have been shown.
fn example() -> usize {
    (clock_s() / STAGES_S[3]) as usize
}

fn draw_target(canvas: &mut Canvas, centre: Vec2) {
    let radius = 42.0 + 4.0 * (4.0 * clock_s()).sin();
    canvas.draw(Primitive::disc(centre, radius).outlined(3.5), YELLOW);
    for outward in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        canvas.draw(
            Primitive::capsule(centre + outward * (radius - 12.0), centre + outward * (radius + 12.0), 4.0),
            YELLOW,
        );
    }
}

/// It takes turns at the side's two cannons.
fn draw_example(canvas: &mut Canvas, game: &Cannons, side: Side) {
    let [down_s, fired_s, landed_s, end_s] = STAGES_S;
    let time_s = clock_s() % end_s;
    let share = |from_s: f32, to_s: f32| ((time_s - from_s) / (to_s - from_s)).clamp(0.0, 1.0);
    let turn = example() / 2 % 2;
    let cannon = game.cannons[2 * side as usize + turn].position;
    let target = game.bases[3 * side.other() as usize + 1 - turn].position;
    let aim = (target - cannon).normalize();
    let flown = share(fired_s, landed_s);
    let place = |flown: f32| (cannon + 50.0 * aim).lerp(target, flown.max(0.0));
    if time_s > landed_s {
        let burst = share(landed_s, end_s);
        canvas.glow(target, 60.0 + 90.0 * burst, FLAME.additive(1.5 * (1.0 - burst)));
        canvas.draw(Primitive::disc(target, 20.0 + 70.0 * burst).outlined(5.0), Colour::WHITE.faded(1.0 - burst));
    } else if time_s > fired_s {
        let trail = (1..=8).map(|index| index as f32 / 8.0).map(|age| (place(flown - 0.25 * age), age));
        guns::draw_shot(canvas, place(flown), trail, 11.0, side_colour(side));
    }
    let lifted = 1.0 - share(0.0, down_s) + flown;
    let tip = cannon + 45.0 * aim * share(down_s, fired_s);
    canvas.at(tip, side.seat().right() * (1.3 + 0.5 * lifted), |canvas| {
        canvas.faded(3.0 * (1.0 - lifted), |canvas| hands::draw_pointing(canvas, 30.0 * lifted * Vec2::Y));
    });
}
