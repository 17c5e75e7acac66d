//! Aiming, charging and firing, with fingers and with sticks.

use glam::{Vec2, vec2};
use tabletide_kit_core::{Game, Stick};
use tabletide_protocol::{Phase, Touch, TouchKind};
use tabletide_rules::cannons::{Cannons, Event, Side};

use super::rig::*;

fn assert_flies_at(rig: &Rig, angle: f32) {
    let on_table = rig.game.board.table_from_board.transform_vector2(rig.shot().velocity);
    assert!(on_table.angle_to(Vec2::from_angle(angle)).abs() < 0.01, "{on_table}");
}

#[test]
fn a_lifted_finger_fires_where_it_last_pointed() {
    let mut rig = Rig::new();
    rig.touch(rig.finger(0, Some(0.0)), Phase::Down);
    rig.run(0.3);
    assert!(rig.game.shots().is_empty());
    rig.touch(rig.finger(0, Some(0.4)), Phase::Up);
    assert_flies_at(&rig, 0.4);
    assert_eq!(rig.shot().side, Side::Red);
}

#[test]
fn without_a_direction_a_drag_aims_and_a_tremble_does_not() {
    for (drag, angle) in [(vec2(-60.0, 60.0), 2.356), (vec2(3.0, 4.0), std::f32::consts::PI)] {
        let mut rig = Rig::new();
        let finger = rig.finger(2, None);
        let dragged = Touch { position: (Vec2::from(finger.position) + drag).into(), ..finger };
        rig.touch(finger, Phase::Down);
        rig.touch(dragged, Phase::Move);
        rig.touch(dragged, Phase::Up);
        assert_flies_at(&rig, angle);
        assert_eq!(rig.shot().side, Side::Blue);
    }
}

#[test]
fn a_longer_hold_gives_a_bigger_stronger_shot_up_to_a_maximum() {
    let [tap, half, full, longer] = [0.0, 0.6, 1.3, 5.0].map(|seconds| {
        let mut rig = Rig::new();
        rig.hold(rig.finger(0, Some(0.0)), seconds);
        (rig.shot().radius, rig.shot().velocity.length(), rig.shot().damage)
    });
    for (less, more) in [(tap, half), (half, full)] {
        assert!(less.0 < more.0 && less.1 < more.1 && less.2 < more.2, "{less:?} {more:?}");
    }
    assert_eq!(full, longer);
}

#[test]
fn a_cancelled_touch_fires_nothing_and_frees_the_cannon() {
    let mut rig = Rig::new();
    let finger = rig.finger(0, Some(0.0));
    rig.touch(finger, Phase::Down);
    rig.run(0.5);
    rig.touch(finger, Phase::Cancel);
    rig.run(1.0);
    assert!(rig.game.shots().is_empty());
    rig.hold(Touch { id: 9, ..finger }, 0.0);
    assert!(rig.shot().power < 0.1);
}

#[test]
fn only_a_new_finger_on_a_free_cannon_takes_it() {
    let mut rig = Rig::new();
    let finger = rig.finger(0, Some(0.0));
    rig.hold(Touch { position: [500.0, 375.0], ..finger }, 0.1);
    rig.hold(Touch { kind: TouchKind::Object, ..finger }, 0.1);
    rig.hold(Touch { held: true, ..finger }, 0.1);
    rig.touch(finger, Phase::Down);
    rig.hold(Touch { id: 9, ..finger }, 0.1);
    assert!(rig.game.shots().is_empty());
}

#[test]
fn a_flat_hand_that_lands_on_a_cannon_fires_nothing() {
    let mut rig = Rig::new();
    let on_cannon = rig.finger(0, Some(0.0));
    let fingers = (0..4).map(|id| Touch {
        id,
        shape: Some(7),
        position: [165.0, on_cannon.position[1] + 30.0 * id as f32],
        ..on_cannon
    });
    for phase in [Phase::Down, Phase::Up] {
        for finger in fingers.clone() {
            rig.touch(finger, phase);
        }
        rig.run(0.5);
    }
    assert!(rig.game.shots().is_empty());
}

#[test]
fn four_players_fire_at_once() {
    let mut rig = Rig::new();
    for phase in [Phase::Down, Phase::Up] {
        rig.input.touches = (0..4).map(|cannon| Touch { phase, ..rig.finger(cannon, None) }).collect();
        rig.step();
    }
    assert_eq!(rig.game.shots().len(), 4);
}

#[test]
fn drumming_fingers_fire_no_faster_than_the_cannon_reloads() {
    let mut rig = Rig::new();
    for _ in 0..120 {
        rig.hold(rig.finger(0, Some(0.0)), 0.0);
    }
    assert_eq!(rig.events.iter().filter(|event| matches!(event, Event::Fired { .. })).count(), 5);
}

#[test]
fn a_stick_turns_charges_fires_and_changes_cannon() {
    let mut rig = Rig::new();
    let mut press = |stick: Stick, seconds: f32| {
        rig.input.sticks[1] = stick;
        rig.run(seconds);
        rig.input.sticks[1] = Stick::default();
        rig.step();
        rig.game.shots().back().copied()
    };
    let upper = press(Stick { tilt: Vec2::Y, action: true, ..Stick::default() }, 0.4).unwrap();
    assert!(upper.side == Side::Blue && upper.position.y < 375.0 && upper.power > 0.3);
    assert!(upper.velocity.x < 0.0 && upper.velocity.y > 200.0, "{upper:?}");
    press(Stick { second: true, ..Stick::default() }, 0.1);
    assert!(press(Stick { action: true, ..Stick::default() }, 0.1).unwrap().position.y > 375.0);
}

#[test]
fn a_small_upright_table_is_played_along_its_length() {
    let mut rig = Rig::of(Cannons::new(1, false, quiet()), [400.0, 700.0]);
    let finger = rig.finger(0, Some(1.4));
    assert!(finger.position[0] < 400.0 && finger.position[1] < 150.0);
    rig.hold(finger, 0.1);
    assert_flies_at(&rig, 1.4);
}

#[test]
fn a_faster_shot_has_a_longer_trail() {
    let [slow, fast] = [300.0, 900.0].map(|speed| {
        let mut rig = Rig::new();
        rig.launch(vec2(300.0, 375.0), speed * Vec2::X);
        rig.run(0.4);
        rig.shot().trail().last().unwrap().0.distance(rig.shot().position)
    });
    assert!(slow > 40.0 && (fast / slow - 3.0).abs() < 0.01, "{slow} {fast}");
}

#[test]
fn pulling_back_like_a_catapult_fires_forward() {
    let mut rig = Rig::new();
    let finger = rig.finger(0, None);
    let pulled = Touch { position: (Vec2::from(finger.position) + vec2(-60.0, 60.0)).into(), ..finger };
    rig.touch(finger, Phase::Down);
    rig.touch(pulled, Phase::Up);
    assert_flies_at(&rig, -std::f32::consts::FRAC_PI_4);
}

#[test]
fn the_sight_turns_at_walls_and_at_sand_and_stays_out_of_both() {
    for angle in [-1.2, -0.7, 0.0, 0.3] {
        let mut rig = Rig::new();
        rig.shape_sand(|x, _| 120.0 * f32::from((450.0..550.0).contains(&x)));
        rig.touch(rig.finger(0, Some(angle)), Phase::Down);
        let dots = Vec::from_iter(rig.game.sight(&rig.game.cannons[0], 0.0, 10.0).take(60));
        assert!(dots.len() > 30 && dots.iter().all(|dot| dot.x < 455.0 && dot.y > 0.0), "{angle}: {dots:?}");
    }
}
