//! Light that changes, and marks that are not objects.

use tabletide_input::{Image, InfraredImage, Reading};
use tabletide_protocol::Pose;
use tabletide_sensing::{InfraredSettings, Objects};
use tabletide_simulator::{GlassSetup, Mark};

use crate::rig::*;

const CENTRE: [f32; 2] = [560.0, 260.0];

#[test]
fn daylight_that_drifts_makes_no_shape_and_moves_no_outline() {
    let mut rig = Rig::settled_glass();
    rig.scene.marks = vec![Mark::disc(CENTRE, 45.0)];
    rig.watch(12.0, |rig, share| {
        rig.scene.daylight = 50.0 * (share * 3.5).sin();
        assert!(off_circle(&rig.only_shape().outline, CENTRE, 45.0) < PIXEL_MM);
    });
}

#[test]
fn daylight_that_jumps_makes_no_shape_even_for_a_frame() {
    let mut rig = Rig::settled_glass();
    rig.scene.marks = vec![Mark::disc(CENTRE, 45.0)];
    for daylight in [60.0, 0.0, 25.0, -15.0] {
        rig.scene.daylight = daylight;
        rig.watch(0.3, |rig, _| assert!(off_circle(&rig.only_shape().outline, CENTRE, 45.0) < PIXEL_MM));
    }
    assert_eq!(rig.touches, []);
}

#[test]
fn the_reflection_of_a_lamp_is_no_shape_and_no_hole() {
    let mut rig = Rig::glass();
    let lamp = [270.0, 247.5];
    rig.watch(1.0, |rig, _| assert_eq!(rig.shapes().len(), 0));
    rig.scene.marks = vec![Mark::disc(lamp, 60.0)];
    rig.frame();
    assert!(rig.only_shape().holes.is_empty() && off_circle(&rig.only_shape().outline, lamp, 60.0) < PIXEL_MM);
}

#[test]
fn a_hand_in_the_first_frame_leaves_no_lasting_ghost() {
    let mut rig = Rig::glass();
    rig.scene.hands.hold(steer(0, Pose::Rest, CENTRE, UP));
    for _ in 0..120 {
        rig.scene.step(1.0 / 60.0);
    }
    rig.run(1.0);
    rig.scene.hands.hold(steer(0, Pose::Away, CENTRE, UP));
    rig.run(2.0);
    assert_eq!((rig.shapes().len(), rig.state.touches().count()), (0, 0));
    // Nor is the table blind where it lay.
    rig.scene.marks = vec![Mark::disc(CENTRE, 45.0)];
    rig.frame();
    assert!(off_circle(&rig.only_shape().outline, CENTRE, 45.0) < PIXEL_MM);
}

#[test]
fn a_black_frame_at_the_start_or_later_leaves_no_ghost() {
    for mut rig in [Rig::glass(), Rig::settled_glass()] {
        let black = Image::new(rig.scene.capture().size()).unwrap();
        rig.feed(Reading::Infrared(InfraredImage::Eight(black)));
        rig.watch(1.0, |rig, _| assert_eq!((rig.shapes().len(), rig.touches.len()), (0, 0)));
        rig.scene.marks = vec![Mark::disc(CENTRE, 45.0)];
        rig.frame();
        assert!(off_circle(&rig.only_shape().outline, CENTRE, 45.0) < PIXEL_MM);
    }
}

#[test]
fn a_smear_and_a_patch_of_sun_do_not_stay_obstacles_but_the_object_beside_them_does() {
    let smear = Mark { brightness: 0.15, ..Mark::bar([200.0, 500.0], [300.0, 540.0], 30.0) };
    let sun = Mark { brightness: 0.9, blur_mm: 50.0, ..Mark::bar([200.0, 500.0], [350.0, 560.0], 110.0) };
    for mark in [smear, sun] {
        let mut rig = Rig::settled_glass();
        rig.fps = 20.0;
        rig.scene.marks = vec![mark, Mark::disc(CENTRE, 45.0)];
        rig.frame();
        assert!(rig.shapes().len() >= 2);
        rig.run(12.0);
        assert!(off_circle(&rig.only_shape().outline, CENTRE, 45.0) < PIXEL_MM);
        rig.scene.marks.remove(0);
        rig.watch(2.0, |rig, _| assert_eq!(rig.shapes().len(), 1));
    }
}

#[test]
fn a_shadow_on_a_white_table_survives_a_change_of_the_light() {
    let mut rig = Rig::glass_with(
        GlassSetup { is_front_lit: true, ..GlassSetup::default() },
        InfraredSettings { objects: Objects::Dark, ..InfraredSettings::default() },
    );
    rig.scene.daylight = 90.0;
    rig.run(0.5);
    let centre = [500.0, 375.0];
    rig.scene.marks = vec![Mark::disc(centre, 45.0)];
    for daylight in [90.0, 80.0, 100.0] {
        rig.scene.daylight = daylight;
        rig.watch(0.2, |rig, _| assert!(off_circle(&rig.only_shape().outline, centre, 45.0) < 2.0 * PIXEL_MM));
    }
}
