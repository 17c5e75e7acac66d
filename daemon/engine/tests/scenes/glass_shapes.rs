//! The outlines of what lies on the glass.

use std::collections::BTreeSet;

use glam::Vec2;
use tabletide_input::{Image, InfraredImage, Reading};
use tabletide_protocol::{Pose, ShapeKind, ring};
use tabletide_sensing::{InfraredSettings, Objects};
use tabletide_simulator::{Glass, GlassSetup, Mark};

use crate::rig::*;

#[test]
fn outlines_are_within_a_pixel_in_bright_and_dim_places_for_bright_and_dark_objects() {
    for (objects, is_front_lit) in [(Objects::Bright, false), (Objects::Dark, true)] {
        let settings = InfraredSettings { objects, ..InfraredSettings::default() };
        let mut rig = Rig::glass_with(GlassSetup { is_front_lit, ..GlassSetup::default() }, settings);
        rig.run(0.3);
        let centres = [[450.0, 375.0], [930.0, 70.0], [80.0, 680.0]];
        rig.scene.marks = centres.map(|centre| Mark { hollow_mm: 25.0, ..Mark::disc(centre, 50.0) }).into();
        rig.frame();
        assert_eq!(rig.shapes().len(), 3);
        for centre in centres {
            let shape = rig.shape_at(centre).unwrap();
            let misses = [off_circle(&shape.outline, centre, 50.0), off_circle(&shape.holes[0], centre, 25.0)];
            assert!(misses.iter().all(|&mm| mm < PIXEL_MM), "{objects:?} at {centre:?}: {misses:?}");
            assert!(shape.outline.len() < 40 && ring::area(&shape.holes[0]) < 0.0);
        }
    }
}

#[test]
fn a_shape_comes_and_goes_in_the_same_frame_as_its_object() {
    let mut rig = Rig::settled_glass();
    let mut ids = BTreeSet::new();
    for _ in 0..5 {
        rig.scene.marks = vec![Mark::disc([500.0, 300.0], 30.0)];
        rig.frame();
        assert!(ids.insert(rig.only_shape().id), "an id was used again");
        rig.run(0.2);
        rig.scene.marks.clear();
        rig.frame();
        assert_eq!(rig.shapes().len(), 0);
    }
}

#[test]
fn a_still_object_neither_jitters_nor_fades_in_minutes() {
    let mut rig = Rig::settled_glass();
    rig.scene.marks = vec![Mark::bar([300.0, 500.0], [420.0, 560.0], 25.0)];
    rig.run(0.2);
    let first = rig.only_shape();
    rig.fps = 5.0;
    rig.watch(240.0, |rig, _| assert_eq!((rig.only_shape().id, &rig.only_shape().outline), (first.id, &first.outline)));
    assert!(rig.only_shape().still_s > 239.0);
}

#[test]
fn a_shape_has_its_objects_velocity_and_spin() {
    let mut rig = Rig::settled_glass();
    rig.watch(1.0, |rig, seconds| {
        let x = 300.0 + 400.0 * seconds;
        let y = 300.0 - 100.0 * seconds;
        let (sine, cosine) = (2.0 * seconds).sin_cos();
        rig.scene.marks =
            vec![Mark::bar([x - 60.0 * cosine, y - 60.0 * sine], [x + 60.0 * cosine, y + 60.0 * sine], 15.0)];
    });
    let shape = rig.only_shape();
    assert!(distance(shape.velocity, [400.0, -100.0]) < 20.0 && (shape.spin - 2.0).abs() < 0.3, "{shape:?}");
}

#[test]
fn hands_that_pass_close_to_each_other_keep_their_ids() {
    let mut rig = Rig::settled_glass();
    let mut seen = BTreeSet::new();
    let places = |share: f32| [[200.0 + 600.0 * share, 485.0], [800.0 - 600.0 * share, 265.0]];
    let send = |rig: &mut Rig<Glass>, share| {
        rig.scene.hands.hold(steer(0, Pose::Rest, places(share)[0], UP));
        rig.scene.hands.hold(steer(1, Pose::Rest, places(share)[1], -UP));
    };
    send(&mut rig, 0.0);
    rig.run(1.2);
    rig.watch(1.5, |rig, share| {
        send(rig, share);
        let mut shapes = rig.shapes();
        shapes.sort_by_key(|shape| ring::centroid(&shape.outline)[1] as i32);
        seen.insert(shapes.iter().map(|shape| shape.id).collect::<Vec<_>>());
    });
    assert!(seen.len() == 1 && seen.first().unwrap().len() == 2, "{seen:?}");
}

#[test]
fn a_lens_correction_puts_the_edge_of_the_picture_right() {
    let miss_if = |is_corrected: bool| {
        let setup = GlassSetup { distortion: [-0.25, 0.05, 0.0, 0.0, 0.0], ..GlassSetup::default() };
        let lens = is_corrected.then(|| Glass::new(setup).unwrap().lens());
        let mut rig = Rig::glass_with(setup, InfraredSettings { lens, ..InfraredSettings::default() });
        rig.run(0.3);
        rig.scene.marks = vec![Mark::disc([500.0, 90.0], 40.0)];
        rig.frame();
        off_circle(&rig.only_shape().outline, [500.0, 90.0], 40.0)
    };
    assert!(miss_if(true) < PIXEL_MM && miss_if(false) > 5.0 * PIXEL_MM, "{} {}", miss_if(true), miss_if(false));
}

#[test]
fn nothing_is_reported_under_the_mask() {
    let mask_mm = vec![vec![[0.0, 0.0], [400.0, 0.0], [400.0, 750.0], [0.0, 750.0]]];
    let mut rig = Rig::glass_with(GlassSetup::default(), InfraredSettings { mask_mm, ..InfraredSettings::default() });
    rig.run(0.3);
    rig.scene.marks = vec![Mark::disc([150.0, 500.0], 40.0), Mark::disc([400.0, 400.0], 60.0)];
    rig.frame();
    let half = rig.only_shape().outline;
    assert!(half.iter().all(|point| point[0] > 400.0 - PIXEL_MM) && (ring::area(&half) / 5655.0 - 1.0).abs() < 0.06);
}

#[test]
fn a_camera_with_ten_or_sixteen_bits_gives_the_same_outline() {
    for scale in [4, 257] {
        let mut rig = Rig::glass();
        for frame in 0..20 {
            rig.scene.marks = vec![Mark::disc([600.0, 300.0], 40.0); frame / 19];
            let InfraredImage::Eight(narrow) = rig.scene.capture() else { unreachable!() };
            let mut wide = Image::new(narrow.size()).unwrap();
            for (out, &level) in wide.pixels_mut().iter_mut().zip(narrow.pixels()) {
                *out = u16::from(level) * scale;
            }
            rig.feed(Reading::Infrared(InfraredImage::Sixteen(wide)));
        }
        assert!(off_circle(&rig.only_shape().outline, [600.0, 300.0], 40.0) < PIXEL_MM);
    }
}

#[test]
fn an_object_that_has_lain_still_follows_a_nudge_and_a_neighbour_in_the_very_frame() {
    let mut rig = Rig::settled_glass();
    let mut centre = [560.0, 260.0];
    for (frames, [right, down]) in [(31, [2.5, 0.0]), (36, [0.0, 2.5]), (43, [-2.0, -2.0])] {
        rig.scene.marks = vec![Mark::disc(centre, 45.0)];
        for _ in 0..frames {
            rig.frame();
        }
        centre = [centre[0] + right, centre[1] + down];
        rig.scene.marks = vec![Mark::disc(centre, 45.0)];
        rig.frame();
        assert!(distance(ring::centroid(&rig.only_shape().outline), centre) < 0.5, "{centre:?}");
    }
    rig.run(0.6);
    rig.watch(1.0, |rig, share| {
        let passing = [centre[0] + 75.0, 60.0 + 400.0 * share];
        rig.scene.marks = vec![Mark::disc(centre, 45.0), Mark::disc(passing, 20.0)];
        rig.frame();
        assert!(off_circle(&rig.shape_at(passing).unwrap().outline, passing, 20.0) < PIXEL_MM, "{passing:?}");
        assert!(off_circle(&rig.shape_at(centre).unwrap().outline, centre, 45.0) < PIXEL_MM);
    });
}

#[test]
fn a_flat_hand_is_a_contact_in_every_frame_and_its_forearm_in_the_air_is_not() {
    for (spot, angle) in [([500.0, 300.0], UP), ([420.0, 375.0], 0.0), ([800.0, 180.0], -0.7), ([200.0, 560.0], 2.4)] {
        let mut rig = Rig::settled_glass();
        let along = |forward: f32, right: f32| {
            (Vec2::from(spot) + Vec2::from_angle(angle).rotate(Vec2::new(forward, right))).into()
        };
        rig.scene.hands.hold(steer(0, Pose::Rest, spot, angle));
        rig.run(1.5);
        rig.watch(1.0, |rig, seconds| {
            let contacts = &rig.shape_at(spot).unwrap().contacts;
            let touches = |point| contacts.iter().any(|each| ring::contains(each, point));
            let palm = along(-25.0, 0.0);
            let finger = along(60.0, -12.0);
            let thumb = along(-16.0, -70.0);
            let forearm = along(-190.0, 0.0);
            assert_eq!([palm, finger, thumb, forearm].map(touches), [true, true, true, false], "{spot:?} at {seconds}");
        });
    }
}

#[test]
fn a_pointing_hand_touches_only_with_its_finger_and_one_in_the_air_not_at_all() {
    for (pose, reach_mm) in [(Pose::Point, 45.0), (Pose::Hover, 0.0)] {
        let mut rig = Rig::settled_glass();
        let spot = [520.0, 330.0];
        rig.scene.hands.hold(steer(0, pose, spot, UP));
        rig.run(1.5);
        rig.watch(1.5, |rig, seconds| {
            let mut points = rig.state.shapes().flat_map(|shape| &shape.contacts).flatten().peekable();
            assert_eq!(points.peek().is_some(), pose == Pose::Point, "at {seconds}");
            assert!(points.all(|&point| distance(point, spot) < reach_mm), "{pose:?} at {seconds}");
        });
    }
}

#[test]
fn a_board_that_covers_a_third_of_the_table_stays_an_object() {
    let mut rig = Rig::settled_glass();
    rig.fps = 10.0;
    rig.scene.marks = vec![Mark::bar([400.0, 375.0], [600.0, 375.0], 220.0)];
    rig.watch(12.0, |rig, _| assert_eq!(rig.state.kind_of(rig.only_shape().id), Some(ShapeKind::Object)));
}

#[test]
fn the_tips_of_bent_fingers_are_part_of_their_hand_and_a_piece_that_lay_there_first_is_not() {
    let mut rig = Rig::settled_glass();
    let piece = Mark::disc([420.0, 390.0], 9.0);
    rig.scene.marks = vec![piece];
    rig.run(0.4);
    let palm = Mark { brightness: 0.6, blur_mm: 20.0, ..Mark::disc([500.0, 400.0], 42.0) };
    let tips = [[465.0, 320.0], [505.0, 310.0], [545.0, 325.0]];
    rig.scene.marks.extend(tips.map(|tip| Mark { brightness: 0.6, ..Mark::disc(tip, 8.0) }).into_iter().chain([palm]));
    rig.watch(0.5, |rig, _| {
        let hand = rig.shape_at([500.0, 400.0]).unwrap();
        assert!(tips.iter().all(|&tip| ring::contains(&hand.outline, tip)) && rig.shapes().len() == 2);
        assert_eq!((rig.state.kind_of(hand.id), rig.state.touches().count()), (Some(ShapeKind::Arm), 3));
    });
}

#[test]
fn a_blurred_shape_keeps_its_id_if_it_fades_only_for_a_moment() {
    let mut rig = Rig::settled_glass();
    let ids = [0.0, 0.1, 0.5].map(|gone_s| {
        rig.scene.marks.clear();
        rig.run(gone_s);
        rig.scene.marks = vec![Mark { blur_mm: 30.0, ..Mark::disc([560.0, 260.0], 45.0) }];
        rig.run(0.1);
        rig.only_shape().id
    });
    assert!(ids[0] == ids[1] && ids[1] < ids[2], "{ids:?}");
}

#[test]
fn the_noise_does_not_make_the_outline_of_an_arm_in_the_air_ragged() {
    let mut rig = Rig::settled_glass();
    rig.watch(1.5, |rig, _| rig.scene.hands.hold(steer(0, Pose::Point, [400.0, 340.0], 0.1)));
    rig.watch(1.0, |rig, _| {
        rig.scene.hands.hold(steer(0, Pose::Point, [400.0, 340.0], 0.1));
        let vertices = rig.only_shape().outline.len();
        assert!(vertices < 80, "{vertices}");
    });
}
