//! How shots meet walls, hands and sand.

use glam::{Vec2, vec2};
use tabletide_protocol::{Shape, Touch, ring};
use tabletide_rules::cannons::{Event, Surface, Tuning};

use super::rig::*;

const MIDDLE: Vec2 = vec2(500.0, 375.0);

fn finger(x: f32) -> Shape {
    flat_shape(7, rectangle(vec2(x, 375.0), vec2(14.0, 90.0), 0.0))
}

#[test]
fn shots_bounce_off_walls_cannons_and_bases() {
    let rig = Rig::new();
    for (target, surface) in [
        (vec2(500.0, 0.0), Surface::Wall),
        (rig.game.cannons[2].position, Surface::Cannon),
        (rig.game.bases[5].position, Surface::Base(5)),
    ] {
        let mut rig = Rig::new();
        let direction = (target - MIDDLE).normalize();
        rig.launch(MIDDLE, direction * 1000.0);
        rig.run(0.5);
        assert_eq!(rig.bounces(), [surface]);
        assert!(rig.shot().velocity.dot(direction) < -800.0);
    }
}

#[test]
fn a_shot_leaves_a_slanting_hand_as_from_a_mirror() {
    let mut rig = Rig::new();
    rig.show(vec![flat_shape(7, rectangle(MIDDLE, vec2(20.0, 200.0), std::f32::consts::FRAC_PI_4))]);
    rig.launch(vec2(300.0, 375.0), vec2(1000.0, 0.0));
    rig.run(0.3);
    assert_eq!(rig.bounces(), [Surface::Shape(7)]);
    assert!(rig.shot().velocity.angle_to(Vec2::NEG_Y).abs() < 0.06);
}

#[test]
fn a_shot_passes_between_two_hands_and_under_an_arm_in_the_air() {
    let mut rig = Rig::new();
    let arm = Shape { contacts: Vec::new(), ..finger(600.0) };
    rig.show(vec![
        flat_shape(1, circle(MIDDLE - 57.0 * Vec2::Y, 50.0)),
        flat_shape(2, circle(MIDDLE + 57.0 * Vec2::Y, 50.0)),
        arm,
    ]);
    rig.launch(vec2(300.0, 375.0), vec2(1000.0, 0.0));
    rig.run(0.4);
    assert!(rig.bounces().is_empty() && rig.shot().position.x > 650.0);
}

#[test]
fn a_ring_catches_a_shot_and_carries_it_along() {
    let mut rig = Rig::new();
    rig.launch(MIDDLE, vec2(700.0, 400.0));
    for frame in 0..90 {
        let centre = MIDDLE + Vec2::Y * 200.0 * (frame as f32 / 5.0).sin();
        let velocity = Vec2::Y * 1200.0 * (frame as f32 / 5.0).cos();
        let mut hoop = moving(velocity, flat_shape(7, circle(centre, 56.0)));
        hoop.contacts.push(circle(centre, 50.0).into_iter().rev().collect());
        rig.show(vec![hoop]);
        rig.run(1.0 / 30.0);
        let predicted = ring::centroid(&rig.game.predictor().shapes()[0].outline);
        assert!(rig.shot().position.distance(predicted.into()) < 45.0, "{frame}");
    }
}

#[test]
fn a_moving_hand_bats_a_shot_even_if_it_jumps_over_it_between_frames() {
    let mut rig = Rig::new();
    rig.launch(MIDDLE, vec2(100.0, 0.0));
    for x in [580.0, 530.0, 480.0] {
        rig.show(vec![moving(vec2(-1500.0, 0.0), finger(x))]);
        rig.run(1.0 / 30.0);
    }
    assert!(rig.shot().velocity.x < -2000.0 && rig.shot().position.x < 480.0, "{:?}", rig.shot());
}

#[test]
fn a_shot_meets_a_sweeping_hand_where_it_is_and_not_where_the_camera_last_saw_it() {
    for (delay_s, is_blocked) in [(0.08, true), (0.0, false)] {
        let mut rig = Rig::tuned(Tuning { delay_s, ..quiet() });
        // The shot and the real hand reach the middle together, after 0.2 s. The camera's hand is 80 mm behind.
        rig.launch(MIDDLE - Vec2::X * 400.0, Vec2::X * 2000.0);
        for frame in 0..9 {
            let seen = MIDDLE + Vec2::Y * 1000.0 * (frame as f32 / 30.0 - 0.28);
            rig.show(vec![moving(Vec2::Y * 1000.0, flat_shape(7, circle(seen, 35.0)))]);
            rig.run(1.0 / 30.0);
        }
        assert_eq!(rig.bounces().contains(&Surface::Shape(7)), is_blocked);
    }
}

#[test]
fn a_hand_that_only_changes_its_shape_moves_no_shot() {
    let mut rig = Rig::new();
    // A finger that stays, on a palm that grows to the right.
    let hand = |right: f32| {
        flat_shape(
            7,
            vec![[500.0, 300.0], [510.0, 300.0], [510.0, 400.0], [right, 400.0], [right, 460.0], [500.0, 460.0]],
        )
    };
    rig.launch(vec2(490.0, 340.0), Vec2::ZERO);
    for right in [600.0, 690.0] {
        rig.show(vec![hand(right)]);
        rig.run(0.05);
    }
    assert_eq!(rig.shot().position, vec2(490.0, 340.0));
}

#[test]
fn a_fingertip_that_lands_beside_another_moves_no_shot() {
    let mut rig = Rig::new();
    let [first, second] = [470.0, 530.0].map(|x| circle(vec2(x, 375.0), 9.0));
    rig.launch(MIDDLE, Vec2::ZERO);
    for contacts in [vec![first.clone()], vec![second, first]] {
        rig.show(vec![Shape { contacts, ..finger(0.0) }]);
        rig.run(0.05);
    }
    assert_eq!(rig.shot().position, MIDDLE);
}

#[test]
fn a_hand_that_comes_down_on_a_shot_sends_it_back() {
    let mut rig = Rig::new();
    rig.launch(MIDDLE + 20.0 * Vec2::X, vec2(800.0, 0.0));
    rig.show(vec![flat_shape(7, circle(MIDDLE, 60.0))]);
    rig.step();
    assert!(rig.shot().position.x < 435.0 && rig.shot().velocity.x < -600.0, "{:?}", rig.shot());
}

#[test]
fn a_shot_never_meets_a_hand_that_has_gone() {
    let mut rig = Rig::new();
    rig.show(vec![finger(500.0)]);
    rig.launch(vec2(475.0, 375.0), vec2(1200.0, 0.0));
    rig.step();
    rig.show(Vec::new());
    rig.run(0.1);
    assert!(rig.bounces().is_empty());
}

#[test]
fn a_shot_that_is_squeezed_against_a_wall_bursts() {
    let mut rig = Rig::new();
    rig.launch(vec2(500.0, 10.0), Vec2::ZERO);
    for y in [40.0, 8.0] {
        rig.show(vec![flat_shape(7, rectangle(vec2(500.0, y), vec2(300.0, 14.0), 0.0))]);
        rig.run(0.03);
    }
    assert!(rig.game.shots().is_empty() && matches!(rig.events[..], [Event::Crushed { .. }]));
}

#[test]
fn the_finger_that_fires_does_not_block_at_the_muzzle_but_does_later() {
    for shape in [Some(7), None] {
        let mut rig = Rig::new();
        let cannon = rig.game.cannons[0].position;
        rig.show(vec![flat_shape(7, rectangle(cannon + 40.0 * Vec2::X, vec2(100.0, 30.0), 0.0))]);
        rig.hold(Touch { shape, ..rig.finger(0, Some(0.0)) }, 0.0);
        rig.run(0.5);
        assert!(rig.bounces().is_empty());
        rig.show(vec![flat_shape(7, circle(cannon + 400.0 * Vec2::X, 50.0))]);
        rig.run(0.4);
        assert_eq!(rig.bounces(), [Surface::Shape(7)]);
    }
}

#[test]
fn somebody_elses_hand_does_block_at_the_muzzle() {
    let mut rig = Rig::new();
    rig.show(vec![flat_shape(8, circle(rig.game.cannons[0].position + 90.0 * Vec2::X, 20.0))]);
    rig.hold(Touch { shape: Some(7), ..rig.finger(0, Some(0.0)) }, 0.0);
    rig.run(0.06);
    assert_eq!(rig.bounces(), [Surface::Shape(8)]);
}

#[test]
fn a_wall_of_sand_blocks_until_it_is_dug_away_whatever_the_level_of_the_box() {
    for level_mm in [-80.0, 0.0, 120.0] {
        let mut rig = Rig::new();
        for (wall_mm, bounces) in [(60.0, &[Surface::Sand][..]), (20.0, &[])] {
            rig.shape_sand(|x, _| level_mm + (wall_mm - 0.6 * (x - 560.0).abs()).max(0.0));
            rig.launch(vec2(400.0, 375.0), vec2(1000.0, 0.0));
            rig.events.clear();
            rig.run(0.2);
            assert_eq!(rig.bounces(), bounces);
        }
    }
}

#[test]
fn sand_that_is_piled_on_a_shot_or_a_cannon_buries_neither() {
    let mut rig = Rig::new();
    let cannon = rig.game.cannons[0].position;
    rig.launch(MIDDLE, Vec2::ZERO);
    rig.shape_sand(
        |x, y| if [MIDDLE, cannon].iter().any(|pile| pile.distance(vec2(x, y)) < 80.0) { 90.0 } else { 0.0 },
    );
    assert!(rig.shot().position.distance(MIDDLE) > 80.0);
    rig.events.clear();
    rig.hold(rig.finger(0, Some(0.0)), 0.0);
    rig.run(0.3);
    assert!(rig.bounces().is_empty() && rig.shot().position.x > cannon.x + 150.0);
}

#[test]
fn outlines_that_make_no_sense_are_ignored_or_survived() {
    let mut rig = Rig::new();
    let odd = [
        vec![],
        vec![[1.0, 1.0]],
        vec![[f32::NAN, 0.0], [9.0, 0.0], [0.0, 9.0]],
        rectangle(Vec2::splat(-1e30), Vec2::splat(1e29), 0.3),
    ];
    let wild = Shape { velocity: [f32::INFINITY, 0.0], spin: f32::NAN, ..finger(520.0) };
    rig.show((0..).zip(odd).map(|(id, each)| flat_shape(id, each)).chain([wild]).collect());
    rig.launch(MIDDLE, vec2(500.0, 0.0));
    rig.run(1.0);
    assert!(ring::contains(&rectangle(MIDDLE, 2.0 * MIDDLE, 0.0), rig.shot().position.into()));
}
