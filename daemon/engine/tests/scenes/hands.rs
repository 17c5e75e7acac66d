//! What a shape over the sand tells of its hand, and the touches that fingertips make.

use glam::Vec2;
use tabletide_input::Reading;
use tabletide_protocol::{Phase, Pose, ring};
use tabletide_sensing::DepthSettings;
use tabletide_simulator::SandboxSetup;

use crate::rig::*;

#[test]
fn an_outline_lies_straight_under_its_arm() {
    let mut rig = Rig::settled_sandbox();
    rig.scene.hands.hold(steer(0, Pose::Hover, [780.0, 250.0], -2.2));
    rig.run(1.5);
    let points = (0..200 * 150).map(|index| [2.5 + 5.0 * (index % 200) as f32, 2.5 + 5.0 * (index / 200) as f32]);
    let is_covered = rig.scene.cover();
    let covered: Vec<_> = points.map(|point| (is_covered(point), rig.shape_at(point).is_some())).collect();
    let count = |test: fn(&&(bool, bool)) -> bool| covered.iter().filter(test).count() as f32;
    let overlap = count(|(truly, found)| *truly && *found) / count(|(truly, found)| *truly || *found);
    assert!(overlap > 0.8, "{overlap}");
}

#[test]
fn a_shape_tells_where_its_hand_is_and_how_high() {
    for (pose, heights_mm) in [(Pose::Rest, 15.0..50.0), (Pose::Hover, 135.0..185.0)] {
        let mut rig = Rig::settled_sandbox();
        let spot = [420.0, 430.0];
        rig.scene.hands.hold(steer(0, pose, spot, UP + 0.3));
        rig.run(1.5);
        let hand = rig.only_shape().hand.unwrap();
        assert!(distance(hand.position, spot) < 25.0 && heights_mm.contains(&hand.height_mm), "{pose:?}: {hand:?}");
    }
}

#[test]
fn only_the_parts_that_touch_the_sand_are_contacts() {
    let mut rig = Rig::settled_sandbox();
    let spot = [420.0, 350.0];
    rig.scene.hands.hold(steer(0, Pose::Hover, spot, UP));
    rig.run(1.5);
    assert!(rig.only_shape().contacts.is_empty());
    rig.scene.hands.hold(steer(0, Pose::Rest, spot, UP));
    rig.run(0.5);
    let shape = rig.only_shape();
    let forearm = [420.0, 650.0];
    let touches = |point| shape.contacts.iter().any(|contact| ring::contains(contact, point));
    assert!(touches([420.0, 370.0]) && ring::contains(&shape.outline, forearm) && !touches(forearm));
}

#[test]
fn a_shape_moves_as_fast_as_its_hand() {
    let mut rig = Rig::settled_sandbox();
    rig.scene.hands.hold(steer(0, Pose::Hover, [400.0, 550.0], UP));
    rig.run(1.0);
    rig.watch(1.0, |rig, share| rig.scene.hands.hold(steer(0, Pose::Hover, [400.0, 550.0 - 300.0 * share], UP)));
    assert!(distance(rig.only_shape().velocity, [0.0, -300.0]) < 80.0, "{:?}", rig.only_shape().velocity);
}

#[test]
fn a_fingertip_that_rests_becomes_one_touch_that_points_along_its_arm() {
    for (spot, angle) in [([450.0, 400.0], UP), ([330.0, 380.0], 0.3), ([620.0, 260.0], 2.0), ([700.0, 350.0], 3.0)] {
        let mut rig = Rig::settled_sandbox();
        rig.scene.hands.hold(steer(0, Pose::Point, spot, angle));
        rig.run(3.0);
        let downs = rig.events(Phase::Down);
        let shape = rig.only_shape();
        assert_eq!(downs.len(), 1, "{spot:?}: {downs:?}");
        let touch = rig.state.touches().next().unwrap();
        assert!(distance(touch.position, spot) < 8.0 && turn(touch.angle.unwrap(), angle) < 0.25, "{touch:?}");
        assert_eq!(downs[0].shape, Some(shape.id));
        rig.scene.hands.hold(steer(0, Pose::Away, spot, angle));
        rig.run(1.0);
        let ups = rig.events(Phase::Up);
        assert!(ups.len() == 1 && distance(ups[0].position, spot) < 25.0, "{spot:?}: {ups:?}");
    }
}

#[test]
fn a_resting_fingertip_is_one_touch_under_a_poor_camera_too() {
    for (spot, angle) in [([437.0, 331.0], 0.9), ([674.0, 482.0], 1.8), ([548.0, 384.0], 3.6)] {
        let mut rig = Rig::under_a_poor_camera();
        rig.run(1.0);
        rig.scene.hands.hold(steer(0, Pose::Point, spot, angle));
        rig.run(2.5);
        let downs = rig.events(Phase::Down);
        assert!(downs.len() == 1 && distance(downs[0].position, spot) < 20.0, "{spot:?}: {downs:?}");
    }
}

#[test]
fn digging_sweeping_and_hovering_make_no_touch() {
    for (pose, circle_mm) in [(Pose::Dig, 30.0), (Pose::Rest, 80.0), (Pose::Hover, 0.0)] {
        let mut rig = Rig::settled_sandbox();
        rig.watch(4.0, |rig, share| {
            let (sine, cosine) = (share * 12.0).sin_cos();
            rig.scene.hands.hold(steer(0, pose, [450.0 + circle_mm * cosine, 400.0 + circle_mm * sine], UP));
        });
        assert_eq!(rig.touches, [], "{pose:?}");
    }
}

#[test]
fn a_hand_that_digs_or_piles_in_one_place_makes_no_touch() {
    for pose in [Pose::Dig, Pose::Pile] {
        for (spot, angle) in [([500.0, 415.0], UP), ([300.0, 300.0], UP), ([700.0, 450.0], 3.0), ([250.0, 500.0], 0.2)]
        {
            let mut rig = Rig::settled_sandbox();
            rig.scene.hands.hold(steer(0, pose, spot, angle));
            rig.run(4.0);
            assert_eq!(rig.touches, [], "{pose:?} at {spot:?}");
        }
    }
}

#[test]
fn fingertips_can_be_turned_off() {
    let settings = DepthSettings { fingertips: false, ..DepthSettings::default() };
    let mut rig = Rig::sandbox_with(SandboxSetup::default(), table(), settings);
    rig.scene.hands.hold(steer(0, Pose::Point, [450.0, 400.0], UP));
    rig.run(3.0);
    assert_eq!((rig.shapes().len(), rig.touches.len()), (1, 0));
}

#[test]
fn a_lost_camera_cancels_its_touches_and_clears_its_shapes() {
    let mut rig = Rig::settled_sandbox();
    rig.scene.hands.hold(steer(0, Pose::Point, [450.0, 400.0], UP));
    rig.run(2.0);
    rig.feed(Reading::Lost);
    assert_eq!((rig.events(Phase::Cancel).len(), rig.events(Phase::Up).len(), rig.shapes().len()), (1, 0, 0));
}

#[test]
fn a_finger_that_draws_a_circle_is_one_touch_that_follows_it() {
    let mut rig = Rig::settled_sandbox();
    let place = |share: f32| (Vec2::new(450.0, 400.0) + 80.0 * Vec2::from_angle(share * 6.0)).into();
    rig.scene.hands.hold(steer(0, Pose::Point, place(0.0), UP));
    rig.run(1.0);
    rig.watch(2.0, |rig, share| {
        rig.scene.hands.hold(steer(0, Pose::Point, place(share), UP));
        assert!(rig.state.touches().any(|touch| distance(touch.position, place(share)) < 40.0), "{share}");
    });
    assert_eq!(rig.events(Phase::Down).len(), 1);
}
