//! How shells fly, and what they hit.

use glam::{Vec2, vec2};
use tabletide_kit_core::STEP_S;
use tabletide_rules::Side;
use tabletide_rules::tanks::{Phase, Tuning};

use super::rig::*;
use crate::game_rig::bell;

const GUN: Vec2 = vec2(100.0, 375.0);
const TARGET: Vec2 = vec2(520.0, 375.0);

fn duel(tuning: Tuning, foe: Vec2, height_mm: impl Fn(Vec2) -> f32) -> Rig {
    let mut rig = Rig::battle(tuning, height_mm);
    rig.place(Side::Blue, foe, Vec2::Y);
    rig.place(Side::Red, GUN, Vec2::X);
    rig
}

#[test]
fn a_shell_flies_on_a_parabola() {
    let mut rig = duel(quiet(), Vec2::ZERO, |_| 0.0);
    rig.press(Side::Red);
    let [a, b, c, d] = [(); 4].map(|()| {
        for _ in 0..20 {
            rig.step();
        }
        rig.game.shells[0].position
    });
    let [first, second] = [a - 2.0 * b + c, b - 2.0 * c + d].map(|bend| bend / (20.0 * STEP_S).powi(2));
    assert!(first.abs_diff_eq(second, 0.5) && first.z < -100.0 && first.truncate().length() < 0.5, "{first} {second}");
}

#[test]
fn a_tank_that_points_uphill_lobs_further_and_one_that_points_down_falls_short() {
    let [up, level, down] = [0.2, 0.0, -0.2]
        .map(|rise| duel(quiet(), Vec2::ZERO, |place| rise * (place.x - GUN.x).clamp(-50.0, 50.0)).shoot().unwrap().x);
    assert!(up > level + 150.0 && level > down + 100.0, "{up} {level} {down}");
}

#[test]
fn a_hill_stops_a_shell_and_a_valley_gives_cover() {
    let hill = |place| 70.0 * bell(place, GUN.midpoint(TARGET), 70.0);
    let near = GUN + 360.0 * Vec2::X;
    let valley = |place| -80.0 * bell(place, near, 70.0);
    let healths = [
        duel(quiet(), TARGET, |_| 0.0),
        duel(quiet(), TARGET, hill),
        duel(quiet(), near, |_| 0.0),
        duel(quiet(), near, valley),
    ]
    .map(|mut rig| {
        rig.shoot();
        rig.healths()[1]
    });
    assert_eq!(healths, [92, 100, 92, 100]);
}

#[test]
fn enough_hits_win() {
    let mut rig = duel(Tuning { health: 20, ..quiet() }, TARGET, |_| 0.0);
    for phase in [Phase::Battle, Phase::Battle, Phase::Over(Some(Side::Red))] {
        rig.shoot();
        assert_eq!(rig.game.phase, phase);
    }
}
