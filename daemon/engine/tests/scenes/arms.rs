//! What reaches in over the sand never becomes terrain.

use glam::{Vec2, Vec3};
use tabletide_protocol::Pose;
use tabletide_simulator::{Sandbox, SandboxSetup, props};

use crate::rig::*;

/// The most that the height map may be too high. It is above the noise of a young mean, and far below a finger's
/// thickness.
const MAX_RISE_MM: f32 = 9.0;

#[track_caller]
fn assert_no_mountain(rig: &Rig<Sandbox>) {
    assert!(rig.error().highest < MAX_RISE_MM, "{:?}", rig.error());
}

#[test]
fn a_moving_arm_is_one_shape_and_never_terrain() {
    for pose in [Pose::Hover, Pose::Rest, Pose::Point] {
        let mut rig = Rig::settled_sandbox();
        let mut ids = std::collections::BTreeSet::new();
        rig.watch(4.0, |rig, share| {
            rig.scene.hands.hold(steer(0, pose, [200.0 + 600.0 * share, 380.0 + 90.0 * (share * 9.0).sin()], UP));
            assert_no_mountain(rig);
            ids.extend(rig.shapes().iter().map(|shape| shape.id).filter(|_| share > 0.15));
        });
        assert_eq!(ids.len(), 1, "{pose:?}");
    }
}

#[test]
fn a_hand_that_rests_for_minutes_never_becomes_terrain() {
    let mut rig = Rig::settled_sandbox();
    rig.scene.hands.hold(steer(0, Pose::Rest, [450.0, 400.0], UP));
    rig.run(2.0);
    let id = rig.only_shape().id;
    rig.fps = 4.0;
    rig.watch(240.0, |rig, _| assert_eq!(rig.only_shape().id, id));
    assert_no_mountain(&rig);
    assert!(rig.only_shape().still_s > 60.0, "{}", rig.only_shape().still_s);
}

#[test]
fn arms_side_by_side_under_a_poor_camera_leave_the_sand_alone() {
    let mut rig = Rig::under_a_poor_camera();
    rig.run(3.0);
    for (hand, x) in [(0, 380.0), (1, 450.0), (2, 520.0)] {
        rig.scene.hands.hold(steer(hand, Pose::Rest, [x, 400.0], UP));
    }
    rig.watch(5.0, |rig, _| assert!(rig.error().highest < 14.0, "{:?}", rig.error()));
    assert!([380.0, 450.0, 520.0].iter().all(|&x| rig.shape_at([x, 560.0]).is_some()));
}

#[test]
fn a_resting_arm_stays_one_whole_shape_under_a_poor_camera_wherever_it_lies() {
    for step in 0..6 {
        let mut rig = Rig::under_a_poor_camera();
        let spot = [560.0 + 23.0 * step as f32, 400.0];
        let angle = UP + 0.05 * step as f32;
        rig.run(1.0);
        rig.scene.hands.hold(steer(0, Pose::Rest, spot, angle));
        rig.run(1.0);
        let forearm =
            (130..330).step_by(10).map(|mm| [spot[0] - mm as f32 * angle.cos(), spot[1] - mm as f32 * angle.sin()]);
        let id = rig.only_shape().id;
        rig.watch(1.5, |rig, _| {
            assert_eq!(rig.only_shape().id, id);
            assert_eq!(forearm.clone().find(|&point| rig.shape_at(point).is_none()), None, "{spot:?}");
        });
    }
}

#[test]
fn an_arm_in_the_first_frame_is_filled_in_and_put_right_when_it_leaves() {
    for (pose, spot, angle) in [(Pose::Rest, [420.0, 420.0], UP), (Pose::Hover, [380.0, 380.0], 0.2)] {
        let mut rig = Rig::sandbox(SandboxSetup::default());
        rig.scene.hands.hold(steer(0, pose, spot, angle));
        for _ in 0..60 {
            rig.scene.step(1.0 / 30.0);
        }
        rig.frame();
        assert!(rig.shape_at(spot).is_some(), "{pose:?}");
        rig.watch(2.0, |rig, _| assert!(rig.error().highest < 25.0, "{pose:?}: {:?}", rig.error()));
        rig.scene.hands.hold(steer(0, Pose::Away, spot, angle));
        rig.run(2.5);
        let error = rig.error();
        assert!(error.rms < 1.3 && error.highest < MAX_RISE_MM && error.lowest > -MAX_RISE_MM, "{pose:?}: {error:?}");
        assert_eq!(rig.shapes().len(), 0);
    }
}

#[test]
fn sand_that_is_dug_or_piled_under_a_hand_shows_as_soon_as_the_hand_has_gone() {
    for pose in [Pose::Dig, Pose::Pile] {
        let mut rig = Rig::settled_sandbox();
        let spot = [450.0, 380.0];
        let before = rig.height_at(spot);
        rig.scene.hands.hold(steer(0, pose, spot, UP));
        rig.run(1.2);
        rig.scene.hands.hold(steer(0, Pose::Away, spot, UP));
        while (0..20).map(|step| [spot[0], spot[1] + 10.0 * step as f32]).any(rig.scene.cover()) {
            rig.frame();
        }
        for _ in 0..4 {
            rig.frame();
        }
        assert!((rig.scene.sand.height_at(spot) - before).abs() > 40.0);
        assert!(rig.error_near(spot, 80.0).rms < 6.0, "{pose:?}: {:?}", rig.error_near(spot, 80.0));
    }
}

#[test]
fn a_fresh_heap_is_no_part_of_the_arm_that_piled_it_and_no_shape_when_that_leaves() {
    for (spot, angle) in [([300.0, 400.0], UP), ([700.0, 330.0], -UP), ([450.0, 380.0], 0.2), ([250.0, 550.0], -1.2)] {
        let mut rig = Rig::settled_sandbox();
        for (pose, seconds) in [(Pose::Pile, 2.2), (Pose::Away, 1.0)] {
            rig.watch(seconds, |rig, share| {
                let circling = 35.0 * Vec2::from_angle(6.6 * share);
                rig.scene.hands.hold(steer(0, pose, (Vec2::from(spot) + circling).into(), angle));
                let around = (0..900).map(|index| [index % 30, index / 30].map(|step| 10.0 * step as f32 - 145.0));
                let is_covered = rig.scene.cover();
                let bare = around.map(|[x, y]| [spot[0] + x, spot[1] + y]).filter(|&at| !is_covered(at));
                let false_mm2 = 100 * bare.filter(|&at| rig.shape_at(at).is_some()).count();
                // On its way out the hand brushes the heap, and is one with it for a moment.
                assert!(false_mm2 < 6_000 || pose == Pose::Away, "{spot:?}, {share}: {false_mm2}");
                let is_at_edge =
                    |&at: &[f32; 2]| Vec2::from(at).min(Vec2::from(SIZE_MM) - Vec2::from(at)).min_element() < 20.0;
                assert!(rig.shapes().iter().all(|shape| shape.outline.iter().any(is_at_edge)), "{spot:?}, {share}");
            });
        }
    }
}

#[test]
fn a_hand_that_digs_itself_in_stays_a_hand_and_never_becomes_sand() {
    for (spot, angle) in [
        ([500.0, 415.0], UP),
        ([300.0, 300.0], -1.9),
        ([700.0, 450.0], 3.0),
        ([250.0, 500.0], 0.2),
        ([152.0, 298.0], 0.0),
    ] {
        let mut rig = Rig::settled_sandbox();
        let before = rig.state.heights().unwrap().clone();
        for (pose, seconds) in [(Pose::Dig, 1.5), (Pose::Rest, 1.0)] {
            rig.scene.hands.hold(steer(0, pose, spot, angle));
            rig.run(seconds);
            let around = (0..400).map(|index| [index % 20, index / 20].map(|step| 10.0 * step as f32 - 95.0));
            let is_covered = rig.scene.cover();
            let covered = around.map(|[x, y]| [spot[0] + x, spot[1] + y]).filter(|&at| is_covered(at));
            // The map may show some of the hole already, but the hand must raise it nowhere.
            let moved_mm = covered.map(|at| rig.height_at(at) - before.height_at(at)).fold(0.0, f32::max);
            let off_mm = distance(rig.only_shape().hand.unwrap().position, spot);
            assert!(moved_mm < 10.0 && off_mm < 70.0, "{pose:?} at {spot:?}: {moved_mm} {off_mm}");
        }
    }
}

#[test]
fn a_long_spell_of_digging_and_piling_leaves_nothing_behind() {
    let mut rig = Rig::settled_sandbox();
    rig.scene.hands.play_when_idle(3);
    rig.run(40.0);
    for _ in 0..30 {
        rig.scene.hands.steer(steer(0, Pose::Away, [0.0, 0.0], UP));
        rig.run(0.1);
    }
    let error = rig.error();
    assert!(error.rms < 1.3 && error.highest < 12.0 && error.lowest > -12.0, "{error:?}");
    assert_eq!(rig.shapes().len(), 0);
}

#[test]
fn a_head_over_the_box_holds_the_sand_and_is_no_hand() {
    for height_mm in [330.0, 480.0, 620.0] {
        let mut rig = Rig::settled_sandbox();
        let chest = Vec3::new(500.0, 980.0, height_mm - 100.0);
        let head = Vec3::new(500.0, 560.0, height_mm);
        rig.watch(4.0, |rig, share| {
            rig.scene.props = props::head(chest.lerp(head, (share * 3.0).min(1.0)), chest).into();
            assert_no_mountain(rig);
        });
        assert!(rig.shapes().iter().all(|shape| shape.hand.is_none() && shape.contacts.is_empty()), "{height_mm}");
        assert_eq!(rig.touches, []);
    }
}

#[test]
fn a_spade_left_on_the_rim_stops_being_a_shape_until_it_is_moved() {
    let mut rig = Rig::settled_sandbox();
    let spade = |x: f32, ground_mm: f32| {
        Vec::from(props::spade(Vec3::new(x, 540.0, ground_mm + 10.0), Vec3::new(x, 860.0, 260.0)))
    };
    let ground_mm = rig.scene.sand.height_at([450.0, 560.0]);
    rig.scene.props = spade(450.0, ground_mm);
    rig.run(1.0);
    assert_eq!(rig.shapes().len(), 1);
    rig.fps = 10.0;
    rig.run(25.0);
    rig.watch(10.0, |rig, _| assert_eq!((rig.shapes().len(), rig.state.touches().count()), (0, 0)));
    assert_no_mountain(&rig);
    rig.scene.props = spade(480.0, ground_mm);
    rig.run(0.2);
    assert_eq!(rig.shapes().len(), 1);
}
