//! The walls that the daemon leaves where an arm hides the sand.

use glam::{Vec2, vec2};
use tabletide_rules::sandbox::Sandbox;

use super::sandbox;
use crate::game_rig::{GameRig, dunes, hand};

#[test]
fn a_wall_beside_an_arm_becomes_a_slope_until_well_after_it_has_left_while_other_walls_and_real_slopes_stay() {
    let pits = |place: Vec2| if (place.x - 500.0).abs() > 300.0 && place.y < 400.0 { -100.0 } else { dunes(place) };
    let mut rig = GameRig::on_sand(sandbox(), pits);
    let seen = |rig: &mut GameRig<Sandbox>| {
        rig.run(0.1);
        let ground = rig.game.land.ground.as_ref().unwrap();
        let steepest = |x: f32| (100..300).map(|y| ground.slope_at(vec2(x, y as f32)).length()).fold(0.0, f32::max);
        (steepest(200.0), steepest(800.0), ground.height_at(vec2(350.0, 200.0)))
    };
    rig.show(vec![hand(vec2(260.0, 200.0), 20.0)]);
    let (near, far, dune_mm) = seen(&mut rig);
    rig.run(3.0);
    rig.show(Vec::new());
    rig.run(0.3);
    let just_after = rig.game.land.ground.as_ref().unwrap().slope_at(vec2(200.0, 200.0)).length();
    rig.run(1.5);
    let after = seen(&mut rig);
    assert!(just_after < 1.5, "{just_after}");
    assert!(near < 1.5 && far > 4.0 && after.0 > 4.0, "{near} {far} {after:?}");
    assert!((dune_mm - after.2).abs() < 0.1);
}

#[test]
fn a_block_keeps_its_shape_when_an_arm_comes_and_leaves_no_trace_when_the_arm_takes_it() {
    let mut rig = GameRig::on_sand(sandbox(), |_| 0.0);
    let mut seen = |block_mm: f32, sand_mm: f32, arms| {
        rig.shape(|place| if (place.x - 200.0).abs() < 15.0 { block_mm } else { sand_mm });
        rig.show(arms);
        rig.run(0.1);
        [175.0, 200.0].map(|x| rig.game.land.ground.as_ref().unwrap().height_at(vec2(x, 200.0)).round())
    };
    let arm = || vec![hand(vec2(260.0, 200.0), 20.0)];
    assert_eq!(seen(80.0, 0.0, Vec::new()), [0.0, 80.0]);
    assert_eq!(seen(80.0, 0.1, arm()), [0.0, 80.0]);
    assert_eq!(seen(0.0, 0.0, arm()), [0.0, 0.0]);
}
