//! A toy on the table is a wall, and an arm is not.

use glam::{Vec2, vec2};
use tabletide_kit_core::Game;
use tabletide_protocol::{Shape, ShapeKind};
use tabletide_rules::Side;
use tabletide_rules::tanks::{Phase, Tank, Tanks, Tuning};

use super::rig::*;
use crate::game_rig::{SIZE, flat_shape};

/// It is 40 mm thick and 240 mm long, and lies across the middle line of the table.
fn bar(x: f32) -> Vec<Shape> {
    vec![flat_shape(1, vec![[x, 255.0], [x + 40.0, 255.0], [x + 40.0, 495.0], [x, 495.0]])]
}

#[test]
fn a_toy_stops_a_tank_and_an_arm_does_not() {
    let [toy, arm] = [ShapeKind::Object, ShapeKind::Arm].map(|kind| {
        let mut rig = Rig::battle(quiet(), |_| 0.0);
        rig.show_as(kind, bar(SIZE.x / 2.0 + 70.0));
        distance_driven(&mut rig, Vec2::X)
    });
    assert!((toy - (70.0 - Tank::RADIUS)).abs() < 1.0 && arm > 110.0, "{toy} {arm}");
}

#[test]
fn a_toy_gives_cover_until_it_is_taken_away() {
    let mut rig = Rig::battle(quiet(), |_| 0.0);
    rig.place(Side::Blue, vec2(520.0, 375.0), Vec2::Y);
    rig.place(Side::Red, vec2(100.0, 375.0), Vec2::X);
    let unhurt = rig.healths();
    rig.show_as(ShapeKind::Object, bar(300.0));
    assert!((300.0..340.0).contains(&rig.shoot().unwrap().x) && rig.healths() == unhurt);
    rig.show(Vec::new());
    rig.shoot();
    assert!(rig.healths()[1] < unhurt[1]);
}

#[test]
fn a_toy_that_lay_there_before_the_battle_leaves_no_hill() {
    let sand = |at: Vec2| 0.05 * at.y;
    let mut rig = Rig::on_sand(Tanks::new(1, false, quiet()), sand);
    rig.show_as(ShapeKind::Object, bar(480.0));
    rig.shape(|at| sand(at) + if (at - vec2(500.0, 375.0)).abs().cmplt(vec2(26.0, 126.0)).all() { 60.0 } else { 0.0 });
    for side in Side::BOTH {
        rig.press(side);
    }
    rig.until(Phase::Battle);
    for place in [vec2(500.0, 375.0), vec2(520.0, 300.0), vec2(500.0, 490.0)] {
        assert!((rig.game.terrain.ground.height_at(place) - sand(place)).abs() < 7.0, "{place}");
    }
}

#[test]
fn a_toy_that_is_put_on_a_tank_pushes_it_out() {
    let mut rig = Rig::battle(quiet(), |_| 0.0);
    rig.place(Side::Red, vec2(310.0, 375.0), Vec2::X);
    rig.show_as(ShapeKind::Object, bar(300.0));
    rig.run(0.5);
    assert!(rig.red().stance.position.distance(vec2(300.0 - Tank::RADIUS, 375.0)) < 1.0);
}

#[test]
fn bots_finish_a_match_around_a_toy() {
    let mut rig = Rig::on_sand(Tanks::new(1, true, Tuning { mines: 0, ..Tuning::default() }), |_| 0.0);
    rig.show_as(ShapeKind::Object, bar(480.0));
    let has_ended = (0..300).any(|_| {
        rig.run(1.0);
        rig.game.is_over()
    });
    assert!(has_ended, "{}", rig.game.status_line());
}
