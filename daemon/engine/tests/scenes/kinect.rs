//! The faults of real Kinects, as their owners see them.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use tabletide_protocol::Pose;
use tabletide_sensing::{DepthSettings, TableSettings};
use tabletide_simulator::{Capsule, DepthMethod, DepthNoise, Mount, Sandbox, SandboxSetup, props};

use crate::rig::*;

const SIZE: Vec2 = Vec2::new(760.0, 1060.0);

fn rig_of(setup: SandboxSetup) -> Rig<Sandbox> {
    let mut rig =
        Rig::sandbox_with(setup, TableSettings { size_mm: Some(setup.size_mm), ..table() }, DepthSettings::default());
    rig.run(1.0);
    rig
}

/// A Kinect v2 whose picture has been cropped to the box.
fn cropped(seed: u64) -> Rig<Sandbox> {
    rig_of(SandboxSetup {
        size_mm: SIZE.into(),
        image_px: [300, 400],
        mount: Some(Mount { distance_mm: 1165.0, tilt_rad: 0.0, focal_px: 365.5 }),
        method: DepthMethod::TimeOfFlight,
        seed,
        ..SandboxSetup::default()
    })
}

fn tilted(degrees: f32, method: DepthMethod, is_bare: bool) -> SandboxSetup {
    let mount = Some(Mount { distance_mm: 1400.0, tilt_rad: degrees.to_radians(), focal_px: 365.5 });
    SandboxSetup { image_px: [512, 424], mount, method, is_bare, ..SandboxSetup::default() }
}

#[test]
fn a_head_that_is_too_near_to_be_read_digs_nothing_and_has_no_hand() {
    for (seed, height_mm) in [(1, 600.0), (2, 650.0), (3, 720.0)] {
        let mut rig = cropped(seed);
        let chest = Vec3::new(420.0, 1150.0, height_mm - 150.0);
        rig.watch(2.0, |rig, share| {
            let head = Vec3::new(330.0 + 90.0 * share, 850.0 - 400.0 * share.min(0.5), height_mm);
            rig.scene.props = props::head(head, chest).into();
            let error = rig.error();
            assert!(error.lowest > -9.0 && error.highest < 9.0, "{height_mm} at {share}: {error:?}");
            assert!(
                rig.shapes().iter().all(|shape| shape.hand.is_none() && shape.contacts.is_empty()),
                "{height_mm} at {share}: {:?}",
                Vec::from_iter(rig.state.shapes().map(|it| (it.hand, it.contacts.len())))
            );
        });
    }
}

#[test]
fn flying_pixels_give_a_raised_fist_no_contact() {
    let mut rig = cropped(1);
    rig.scene.sand.reshape(|_, _| 0.0);
    rig.run(0.5);
    let fist = Vec3::new(380.0, 560.0, 160.0);
    rig.scene.props =
        vec![props::ball(fist, 45.0), Capsule { from: fist, to: Vec3::new(420.0, 1200.0, 300.0), radius_mm: 32.0 }];
    rig.watch(3.0, |rig, _| assert!(rig.only_shape().contacts.is_empty() && rig.only_shape().hand.is_some()));
    assert_eq!(rig.touches, []);
}

#[test]
fn the_hand_stays_the_hand_when_its_arm_leaves_the_picture_over_the_table() {
    let mut rig = cropped(1);
    let hand = (SIZE / 2.0 + Vec2::new(-300.0, 50.0)).extend(250.0);
    let leaving = (SIZE / 2.0 + Vec2::new(50.0, 350.0)).extend(450.0);
    rig.scene.props =
        vec![props::ball(hand, 42.0), Capsule { from: hand, to: hand.lerp(leaving, 1.6), radius_mm: 32.0 }];
    rig.watch(1.0, |rig, _| {
        let found = rig.only_shape().hand.unwrap().position;
        assert!(distance(found, hand.truncate().into()) < 60.0, "{found:?}");
    });
}

#[test]
fn a_hand_in_a_black_sleeve_is_always_there_with_one_id() {
    for (mut rig, size) in [(cropped(1), 1.0), (cropped(2), 0.6), (Rig::settled_sandbox(), 1.0)] {
        let spot = [400.0, 480.0];
        rig.scene.people[0].size = size;
        rig.scene.people[0].has_dark_sleeve = true;
        rig.scene.hands.hold(steer(0, Pose::Rest, spot, UP + 0.3));
        rig.run(1.0);
        let mut ids = BTreeSet::new();
        rig.watch(2.0, |rig, _| {
            let shape = rig.only_shape();
            assert!(
                distance(shape.hand.unwrap().position, spot) < 40.0 && rig.error().highest < 10.0,
                "{size}: {:?}",
                rig.error()
            );
            ids.insert(shape.id);
        });
        assert_eq!(ids.len(), 1);
    }
}

#[test]
fn level_sand_that_a_wall_hides_stays_level() {
    for (degrees, method) in
        [(25.0, DepthMethod::TimeOfFlight), (40.0, DepthMethod::TimeOfFlight), (33.0, DepthMethod::Stereo)]
    {
        let mut rig = Rig::sandbox(tilted(degrees, method, false));
        rig.scene.sand.reshape(|_, _| 0.0);
        rig.run(2.0);
        let error = rig.error();
        assert!(error.highest < 10.0 && error.lowest > -10.0, "{degrees}: {error:?}");
    }
}

#[test]
fn a_patch_that_reads_high_at_the_far_edge_of_a_bare_table_is_no_shape() {
    let mut rig = rig_of(tilted(37.0, DepthMethod::TimeOfFlight, true));
    for height_mm in [7.0, 0.0, 10.0, 0.0] {
        rig.scene.sand.reshape(|at, _| height_mm * (3.0 * bell(at, [400.0, 0.0], 80.0)).min(1.0));
        rig.watch(0.3, |rig, _| assert_eq!(rig.shapes().len(), 0));
    }
}

#[test]
fn still_sand_is_still_under_depth_that_comes_in_steps() {
    for (step_mm, subpixel) in [(3.0, 0.04), (9.0, 0.02), (9.0, 0.06)] {
        let depth_noise = DepthNoise { subpixel, speckle_mm: 0.0, ..DepthNoise::default() };
        let mut rig = rig_of(SandboxSetup {
            method: DepthMethod::StructuredLight { step_mm },
            depth_noise,
            ..SandboxSetup::default()
        });
        rig.run(4.0);
        let flicker = rig.flicker(2.0);
        assert!(flicker.0 < 0.005 && rig.shapes().is_empty(), "{step_mm}, {subpixel}: {flicker:?}");
    }
}
