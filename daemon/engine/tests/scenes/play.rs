//! What people do at a table, on tables that are drawn at random.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use tabletide_protocol::{Phase, Point, Pose, ShapeKind, ring};
use tabletide_simulator::{Sandbox, props};

use crate::rig::*;
use crate::tables::*;

#[track_caller]
fn assert_is_not_terrain(rig: &Rig<Sandbox>, spot: Point) {
    let error = rig.error_near(spot, 130.0);
    assert!(error.highest < 14.0, "{error:?}");
}

fn kind_at(rig: &Rig<Sandbox>, spot: Point) -> Option<ShapeKind> {
    rig.state.kind_of(rig.shape_at(spot)?.id)
}

#[test]
fn a_tap_is_one_touch_and_a_hover_is_none() {
    for mut trial in trials().map(Trial::settled) {
        for taps in 1..=2 {
            let spot = trial.spot();
            trial.rig.scene.people[0].raised_mm = 40.0;
            trial.hold(Pose::Point, spot);
            trial.skip(1.5);
            trial.rig.run(0.2);
            assert_eq!(trial.rig.events(Phase::Down).len(), taps - 1);
            for raised_mm in [0.0, 40.0] {
                trial.rig.scene.people[0].raised_mm = raised_mm;
                trial.rig.run(0.2);
            }
            let [downs, ups] = [Phase::Down, Phase::Up].map(|phase| trial.rig.events(phase));
            assert!(downs.len() == taps && ups.len() == taps, "{:?}", trial.rig.touches);
            assert!(distance(downs[taps - 1].position, spot) < 10.0, "{spot:?}: {downs:?}");
        }
    }
}

#[test]
fn two_fingers_of_one_hand_are_two_touches() {
    for mut trial in trials().map(Trial::settled) {
        let spot = trial.spot();
        trial.rig.scene.people[0].uses_two_fingers = true;
        trial.hold(Pose::Point, spot);
        trial.skip(1.5);
        trial.rig.run(0.4);
        let second = Vec2::from(spot) + Vec2::from_angle(trial.heading).perp() * 42.0 * trial.rig.scene.people[0].size;
        let touches = Vec::from_iter(trial.rig.state.touches());
        let is_touched = |place: Point| touches.iter().any(|touch| distance(touch.position, place) < 10.0);
        assert!(touches.len() == 2 && is_touched(spot) && is_touched(second.into()), "{spot:?}: {touches:?}");
    }
}

#[test]
fn a_hand_that_slides_flat_is_an_arm_with_no_touch() {
    for mut trial in trials().map(Trial::settled) {
        let start = Vec2::from(trial.spot());
        trial.hold(Pose::Rest, start.into());
        trial.skip(1.5);
        let heading = trial.heading;
        trial.rig.watch(0.5, |rig, share| {
            let spot = (start + Vec2::from_angle(heading) * 50.0 * share).into();
            rig.scene.hands.hold(steer(0, Pose::Rest, spot, heading));
            assert_is_not_terrain(rig, spot);
            let arm = rig.only_shape();
            assert!(
                distance(arm.hand.unwrap().position, spot) < 90.0 && !arm.contacts.is_empty(),
                "{spot:?}: {:?}",
                arm.hand
            );
            assert_eq!(rig.state.kind_of(arm.id), Some(ShapeKind::Arm));
        });
        assert_eq!(trial.rig.touches, []);
    }
}

#[test]
fn a_spread_hand_that_was_held_still_is_followed_from_its_first_move() {
    for mut trial in trials().map(Trial::settled) {
        let spot = trial.spot();
        trial.hold(Pose::Hover, spot);
        trial.skip(1.5);
        trial.rig.run(0.3);
        let before = trial.rig.only_shape().hand.unwrap();
        trial.hold(Pose::Hover, (Vec2::from(spot) + Vec2::from_angle(trial.heading).perp() * 30.0).into());
        trial.skip(1.0);
        trial.rig.frame();
        let moved = trial.rig.only_shape().hand.unwrap();
        assert!((distance(moved.position, before.position) - 30.0).abs() < 12.0, "{before:?} {moved:?}");

        trial.rig.run(0.3);
        trial.rig.scene.people[0].raised_mm = 40.0;
        trial.rig.frame();
        let raised = trial.rig.only_shape().hand.unwrap();
        assert!((raised.height_mm - moved.height_mm - 40.0).abs() < 15.0, "{moved:?} {raised:?}");
    }
}

#[test]
fn an_arm_in_the_first_frame_is_an_arm_and_leaves_no_hill() {
    for mut trial in trials() {
        let spot = trial.spot();
        let pose = if trial.random.bool() { Pose::Rest } else { Pose::Hover };
        trial.hold(pose, spot);
        trial.skip(1.5);
        for _ in 0..8 {
            trial.rig.frame();
            assert_eq!(kind_at(&trial.rig, spot), Some(ShapeKind::Arm), "{pose:?}");
        }
        trial.hold(Pose::Away, spot);
        trial.skip(1.5);
        let trial = trial.settled();
        assert_is_not_terrain(&trial.rig, spot);
        assert_eq!((trial.rig.shapes().len(), trial.rig.touches.len()), (0, 0));
    }
}

#[test]
fn an_arm_in_the_first_frame_can_tap_where_it_is() {
    for mut trial in trials() {
        let spot = trial.spot();
        trial.hold(Pose::Point, spot);
        trial.skip(1.5);
        for (raised_mm, seconds) in [(40.0, 1.0), (0.0, 0.2), (40.0, 0.2)] {
            trial.rig.scene.people[0].raised_mm = raised_mm;
            trial.rig.run(seconds);
        }
        assert_eq!([Phase::Down, Phase::Up].map(|phase| trial.rig.events(phase).len()), [1, 1]);
    }
}

#[test]
fn a_spread_hand_is_one_shape_while_it_comes_in_and_goes_out() {
    let mut rig = Rig::settled_sandbox();
    for pose in [Pose::Hover, Pose::Away] {
        rig.scene.hands.hold(steer(0, pose, [700.0, 500.0], UP));
        rig.watch(1.0, |rig, share| assert!(rig.shapes().len() <= 1, "{pose:?} at {share}: {}", rig.shapes().len()));
    }
}

#[test]
fn a_toy_against_the_wall_stays_a_shape() {
    let mut rig = Rig::settled_sandbox();
    rig.scene.props = vec![props::toy(Vec2::new(500.0, 22.0), Vec2::X, |at| rig.scene.sand.height_at(at.into()))];
    rig.run(1.5);
    assert_eq!(kind_at(&rig, [500.0, 25.0]), Some(ShapeKind::Object));
}

#[test]
fn an_arm_that_comes_steeply_down_a_wall_is_an_arm_and_can_tap() {
    for mut trial in trials().map(Trial::settled) {
        let size = trial.rig.scene.people[0].size;
        trial.rig.scene.people[0].slope_at_wall = between(&mut trial.random, 2.0, 5.0);
        let inward = Vec2::from_angle(trial.heading);
        let wall = trial.size_mm / 2.0 * (1.0 - inward.round());
        let spot = (wall + inward * between(&mut trial.random, 110.0, 170.0) * size).into();
        trial.hold(Pose::Point, spot);
        trial.skip(1.5);
        trial.rig.watch(1.0, |rig, _| assert_eq!(rig.state.kind_of(rig.only_shape().id), Some(ShapeKind::Arm)));
        assert_eq!([Phase::Down, Phase::Up].map(|phase| trial.rig.events(phase).len()), [1, 0], "{spot:?}");
    }
}

#[test]
fn arms_that_cross_keep_their_hands_and_their_ids() {
    for mut trial in trials().map(Trial::settled) {
        let low = Vec2::new(0.5, 0.3) * trial.size_mm;
        let high = |share: f32| Vec2::new(0.3 + 0.4 * share, 0.62) * trial.size_mm;
        let rig = &mut trial.rig;
        rig.scene.people[1].raised_mm = 90.0;
        rig.scene.hands.hold(steer(0, Pose::Rest, low.into(), UP));
        rig.scene.hands.hold(steer(1, Pose::Hover, high(0.0).into(), 0.0));
        for _ in 0..45 {
            rig.scene.step(1.0 / 30.0);
        }
        let mut ids = BTreeSet::new();
        rig.watch(0.7, |rig, share| {
            rig.scene.hands.hold(steer(1, Pose::Hover, high(share).into(), 0.0));
            let hands = Vec::from_iter(rig.state.shapes().filter_map(|shape| Some((shape.id, shape.hand?.position))));
            let id_near =
                |place: Vec2| hands.iter().find(|(_, hand)| distance(*hand, place.into()) < 140.0).map(|(id, _)| *id);
            ids.insert([id_near(low), id_near(high(share))]);
        });
        let ids = Vec::from_iter(ids);
        assert!(matches!(ids[..], [[Some(low), Some(high)]] if low != high), "{ids:?}");
    }
}

#[test]
fn a_thrown_ball_is_one_object_that_touches_nothing() {
    for mut trial in trials().map(Trial::settled) {
        let size_mm = trial.size_mm;
        let ball =
            |share: f32| (Vec2::new(0.35 + 0.3 * share, 0.5) * size_mm).extend(210.0 + 100.0 * share * (1.0 - share));
        let mut ids = BTreeSet::new();
        let mut centre = ball(0.0);
        trial.rig.scene.props = vec![props::ball(centre, 30.0)];
        trial.rig.watch(0.35, |rig, share| {
            let shape = rig.only_shape();
            assert!(
                distance(ring::centroid(&shape.outline), centre.truncate().into()) < 15.0 && shape.contacts.is_empty()
            );
            assert_eq!(rig.state.kind_of(shape.id), Some(ShapeKind::Object));
            assert_is_not_terrain(rig, (size_mm / 2.0).into());
            ids.insert(shape.id);
            centre = ball(share);
            rig.scene.props = vec![props::ball(centre, 30.0)];
        });
        assert_eq!(ids.len(), 1);
    }
}

#[test]
fn a_toy_is_one_object_while_it_lies_and_when_it_is_pushed_and_leaves_nothing_behind() {
    for mut trial in trials().map(Trial::settled) {
        let start = Vec2::from(trial.spot());
        let direction = Vec2::from_angle(trial.heading);
        let rig = &mut trial.rig;
        let mut ids = BTreeSet::new();
        for spot in [start, start + direction.perp() * 20.0] {
            rig.scene.props = vec![props::toy(spot, direction, |at| rig.scene.sand.height_at(at.into()))];
            rig.watch(0.8, |rig, _| {
                let toy = rig.only_shape();
                assert!(
                    distance(ring::centroid(&toy.outline), spot.into()) < 12.0 && toy.hand.is_none(),
                    "{spot}: {toy:?}"
                );
                assert_eq!(rig.state.kind_of(toy.id), Some(ShapeKind::Object));
                ids.insert(toy.id);
            });
            assert!(rig.only_shape().contacts.iter().any(|contact| ring::contains(contact, spot.into())));
        }
        rig.scene.props.clear();
        rig.frame();
        assert_eq!((ids.len(), rig.shapes().len()), (1, 0));
        assert_is_not_terrain(rig, start.into());
    }
}

#[test]
fn a_sandcastle_from_a_bucket_is_terrain() {
    for mut trial in trials().map(Trial::settled) {
        let spot = trial.spot();
        let rig = &mut trial.rig;
        let top_mm = rig.scene.sand.height_at(spot) + 110.0;
        rig.scene.sand.reshape(|at, height| height.max(top_mm - 6.0 * (distance(at, spot) - 50.0).max(0.0)));
        rig.run(1.2);
        assert!((rig.height_at(spot) - top_mm).abs() < 10.0, "{}", rig.height_at(spot) - top_mm);
        assert!(rig.touches.is_empty() && rig.shapes().iter().all(|shape| shape.hand.is_none()));
    }
}

#[test]
fn a_fingertip_that_is_followed_by_its_palm_is_cancelled() {
    let mut rig = Rig::settled_sandbox();
    for pose in [Pose::Point, Pose::Rest] {
        rig.scene.hands.hold(steer(0, pose, [450.0, 400.0], UP));
        rig.run(1.2);
    }
    assert_eq!([Phase::Down, Phase::Up, Phase::Cancel].map(|phase| rig.events(phase).len()), [1, 0, 1]);
}

#[test]
fn a_lamp_or_a_boom_over_the_table_is_no_shape_and_no_hill() {
    let lamp = props::ball(Vec3::new(450.0, 300.0, 520.0), 25.0);
    let mut boom = props::ball(lamp.from, 12.0);
    boom.to.x = -200.0;
    for fixture in [lamp, boom] {
        let mut rig = Rig::sandbox(Default::default());
        rig.scene.props = vec![fixture];
        rig.watch(1.0, |rig, _| assert_eq!(rig.shapes().len(), 0, "{fixture:?}"));
        assert!(rig.error().highest < 25.0, "{:?}", rig.error());
    }
}
