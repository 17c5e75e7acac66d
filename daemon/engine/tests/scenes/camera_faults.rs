//! Cameras that go on sending while they see nothing: dark, white, empty and repeated images.

use tabletide_input::{Image, InfraredImage, Reading};
use tabletide_protocol::{Phase, Pose};
use tabletide_sensing::CameraFault;
use tabletide_simulator::{Glass, Sandbox};

use crate::rig::*;

/// Glass of 60 levels with noise of 2, on which a puck and a fingertip are 60 brighter.
fn glass(random: &mut fastrand::Rng, has_things: bool, light: impl Fn(usize) -> f32) -> Reading {
    let mut image = Image::new([320, 240]).unwrap();
    for (index, pixel) in image.pixels_mut().iter_mut().enumerate() {
        let at = [(index % 320) as f32, (index / 320) as f32];
        let is_covered = has_things && (distance(at, [90.0, 120.0]) < 20.0 || distance(at, [220.0, 100.0]) < 3.5);
        let noise = 4.0 * (random.f32() + random.f32() + random.f32() - 1.5);
        *pixel = (light(index / 320) * (if is_covered { 120.0 } else { 60.0 } + noise)).round() as u8;
    }
    Reading::Infrared(InfraredImage::Eight(image))
}

/// The touches' phases, once a puck and a finger have lain through these frames and ten good ones.
fn phases_after(frames: &[impl Fn(usize) -> f32]) -> Vec<Phase> {
    let mut rig = Rig::glass_without_corners();
    let mut random = fastrand::Rng::with_seed(1);
    for frame in 0..60 {
        rig.feed(glass(&mut random, frame >= 30, |_| 1.0));
    }
    for light in frames {
        rig.feed(glass(&mut random, true, light));
    }
    for _ in 0..10 {
        rig.feed(glass(&mut random, true, |_| 1.0));
    }
    assert_eq!((rig.shapes().len(), rig.state.touches().count()), (2, 1));
    rig.touches.iter().map(|touch| touch.phase).filter(|&phase| phase != Phase::Move).collect()
}

fn evenly(share: f32) -> impl Fn(usize) -> f32 + Copy {
    move |_| share
}

#[test]
fn a_puck_and_a_finger_outlast_frames_that_are_dark_white_or_torn() {
    for share in [0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 5.0] {
        assert_eq!(phases_after(&[evenly(share); 2]), [Phase::Down], "{share}");
    }
    for torn_at in [30, 100, 150, 200] {
        assert_eq!(phases_after(&[|row| f32::from(row < torn_at); 2]), [Phase::Down], "{torn_at}");
    }
}

#[test]
fn a_lasting_blackout_cancels_the_finger_and_the_light_brings_everything_back() {
    for share in [0.0, 0.1] {
        assert_eq!(phases_after(&[evenly(share); 400]), [Phase::Down, Phase::Cancel, Phase::Down], "{share}");
    }
    let fade = Vec::from_iter((-20_i8..20).map(|step| evenly((f32::from(step.abs()) / 10.0 - 1.0).max(0.0))));
    assert_eq!(phases_after(&fade), [Phase::Down, Phase::Cancel, Phase::Down]);
}

fn repeat(rig: &mut Rig<impl Scene>, reading: &Reading, seconds: f32) {
    for _ in 0..(seconds * rig.fps) as usize {
        rig.feed(reading.clone());
    }
}

#[test]
fn a_camera_that_repeats_one_image_is_a_fault_and_leaves_the_sand_as_it_was() {
    let mut rig = Rig::settled_sandbox();
    let last = rig.scene.next(0.03);
    rig.feed(last.clone());
    let tiles = rig.tiles_sent;
    let error = rig.error().rms;
    repeat(&mut rig, &last, 4.0);
    assert_eq!((rig.pipeline.fault(0), rig.tiles_sent), (Some(CameraFault::Frozen), tiles));
    assert!(rig.flicker(1.0).0 < 0.01 && rig.error().rms < 1.05 * error && rig.pipeline.fault(0).is_none());
}

#[test]
fn a_frozen_camera_cancels_the_finger_that_it_shows() {
    let mut rig = Rig::settled_glass();
    rig.scene.hands.hold(steer(0, Pose::Point, [500.0, 400.0], UP));
    rig.run(1.5);
    let last = rig.scene.next(0.01);
    repeat(&mut rig, &last, 1.0);
    assert_eq!(rig.state.touches().count(), 1);
    repeat(&mut rig, &last, 1.0);
    assert_eq!((rig.events(Phase::Cancel).len(), rig.shapes().len()), (1, 0));
}

#[test]
fn a_source_without_noise_may_rest_after_any_movement() {
    let mut rig = Rig::<Glass>::glass_without_corners();
    for frame in 0..400 {
        let mut image = Image::new([320, 240]).unwrap();
        let step = frame.min(60);
        for (index, pixel) in image.pixels_mut().iter_mut().enumerate() {
            let is_covered = frame > 0 && (2 * step..2 * step + 60).contains(&(index % 320)) && index / 320 > 100;
            *pixel = 60 + step as u8 + 60 * u8::from(is_covered);
        }
        rig.feed(Reading::Infrared(InfraredImage::Eight(image)));
    }
    assert!(rig.pipeline.fault(0).is_none() && rig.shape_at([470.0, 600.0]).is_some());
}

#[test]
fn a_depth_camera_without_readings_is_a_fault_from_its_start_or_later() {
    for mut rig in [Rig::<Sandbox>::sandbox(Default::default()), Rig::settled_sandbox()] {
        let mut blank = rig.scene.capture();
        blank.image.pixels_mut().fill(0);
        repeat(&mut rig, &Reading::Depth(blank), 2.0);
        assert!(rig.pipeline.fault(0) == Some(CameraFault::Blind) && rig.state.heights().is_some());
        rig.run(1.0);
        assert!(rig.pipeline.fault(0).is_none() && rig.error().rms < 2.0);
    }
}
