//! Finding a sandbox in a depth image, and noticing that its camera has moved.

use glam::{Vec3, vec3};
use tabletide_calibration::*;
use tabletide_input::{DepthImage, Image};
use tabletide_sensing::DepthCorners;
use tabletide_simulator::{Capsule, DepthMethod, DepthNoise, Sandbox, SandboxSetup};

use crate::capture_median;

fn truth(sandbox: &Sandbox) -> DepthCorners {
    DepthCorners::new(sandbox.corners_mm()).unwrap()
}

/// The largest error of a corner. It is measured along the plane, since height 0 is wherever the sand's median is.
fn worst_corner_mm(found: &DepthCorners, truth: &DepthCorners) -> f32 {
    let pairs = ordered_like(found, truth).unwrap().points().into_iter().zip(truth.points());
    pairs.map(|(found, right)| (found - right).reject_from(truth.up()).length()).fold(0.0, f32::max)
}

/// Two people stand against the rim. One of them leans over the sand, with an arm in it.
fn people() -> Vec<Capsule> {
    let part = |from, to, radius_mm| Capsule { from, to, radius_mm };
    vec![
        part(vec3(300.0, 930.0, -600.0), vec3(300.0, 900.0, 380.0), 150.0),
        part(vec3(300.0, 800.0, 520.0), vec3(300.0, 790.0, 520.0), 85.0),
        part(vec3(420.0, 850.0, 330.0), vec3(520.0, 480.0, 90.0), 38.0),
        part(vec3(1190.0, 250.0, -600.0), vec3(1190.0, 250.0, 200.0), 150.0),
        part(vec3(1020.0, 100.0, 190.0), vec3(1020.0, 380.0, 190.0), 35.0),
    ]
}

#[test]
fn a_box_is_found_in_one_frame_under_a_crooked_camera_with_people_standing_by() {
    let mut random = fastrand::Rng::with_seed(8);
    for seed in 0..12 {
        let askew_rad = [0.12, 0.3, 0.25].map(|max_rad| (2.0 * random.f32() - 1.0) * max_rad);
        let depth_noise = DepthNoise { subpixel: if seed % 2 == 0 { 0.08 } else { 0.15 }, ..DepthNoise::default() };
        let mut sandbox = Sandbox::new(SandboxSetup { seed, askew_rad, depth_noise, ..Default::default() }).unwrap();
        sandbox.props = if seed % 3 == 0 { Vec::new() } else { people() };
        let found = find_sandbox(&sandbox.capture()).unwrap();
        let truth = truth(&sandbox);
        let off_mm = worst_corner_mm(&found.corners, &truth);
        let tilt = found.corners.up().angle_between(truth.up());
        assert!(off_mm < 8.0 && tilt < 0.01, "seed {seed}: {off_mm} mm, {tilt} rad");
    }
}

#[test]
fn neither_an_arm_along_a_side_nor_sand_that_slopes_down_to_it_is_its_wall() {
    let mut sandbox = Sandbox::new(SandboxSetup::default()).unwrap();
    sandbox.sand.reshape(|[_, y], _| (0.62 * (750.0 - y) - 60.0).min(10.0));
    sandbox.props = vec![Capsule { from: vec3(700.0, -100.0, 200.0), to: vec3(700.0, 500.0, 70.0), radius_mm: 35.0 }];
    let off_mm = worst_corner_mm(&find_sandbox(&capture_median(&mut sandbox, 5)).unwrap().corners, &truth(&sandbox));
    assert!(off_mm < 8.0, "{off_mm}");
}

#[test]
fn a_small_box_is_found_however_the_camera_is_turned() {
    for turn in [0.5, 0.785, 1.2, 3.0] {
        let setup = SandboxSetup { size_mm: [560.0, 400.0], askew_rad: [0.05, -0.2, turn], ..Default::default() };
        let mut sandbox = Sandbox::new(setup).unwrap();
        let off_mm = worst_corner_mm(&find_sandbox(&sandbox.capture()).unwrap().corners, &truth(&sandbox));
        assert!(off_mm < 12.0, "{turn}: {off_mm}");
    }
}

#[test]
fn the_plane_is_level_though_the_sand_slopes() {
    let mut sandbox = Sandbox::new(SandboxSetup::default()).unwrap();
    sandbox.sand.reshape(|[x, _], _| 0.15 * (x - 500.0));
    let found = find_sandbox(&capture_median(&mut sandbox, 5)).unwrap();
    assert!(found.corners.up().angle_between(truth(&sandbox).up()) < 0.005, "{found:?}");
}

#[test]
fn a_bare_floor_and_a_blind_camera_are_no_sandbox() {
    let lens = Sandbox::new(SandboxSetup::default()).unwrap().capture().lens;
    for (size, reading) in [([848, 480], 1200), ([848, 480], 0), ([1, 1], 900), ([40, 30], u16::MAX)] {
        let mut image = Image::new(size).unwrap();
        image.pixels_mut().fill(reading);
        assert!(find_sandbox(&DepthImage { image, lens, unit_mm: 1.0 }).is_err(), "{size:?} {reading}");
    }
}

#[test]
fn dragged_corners_land_on_the_plane() {
    let mut sandbox = Sandbox::new(SandboxSetup::default()).unwrap();
    sandbox.sand.reshape(|_, _| 0.0);
    let depth = sandbox.capture();
    let truth = truth(&sandbox);
    let pixels = pixels_of(&truth, &depth.lens);
    for (found, within_mm) in [(corners_at_pixels(&truth, &depth, pixels), 0.2), (plane_within(&depth, pixels), 3.0)] {
        let off: Vec<Vec3> = found.unwrap().points().iter().zip(truth.points()).map(|(a, b)| *a - b).collect();
        assert!(off.iter().all(|off| off.length() < within_mm), "{off:?}");
    }
}

#[test]
fn a_knock_moves_the_walls_and_neither_digging_nor_people_do() {
    let walls = |tilt_rad: f32, seed, props| {
        let setup = SandboxSetup { seed, askew_rad: [-0.035, -0.05 + tilt_rad, 0.025], ..Default::default() };
        let mut sandbox = Sandbox::new(setup).unwrap();
        sandbox.props = props;
        find_sandbox(&capture_median(&mut sandbox, 3)).unwrap().corners
    };
    let then = walls(0.0, 1, Vec::new());
    for seed in 2..6 {
        let shift_mm = depth_shift_mm(&then, &walls(0.0, seed, people()));
        assert!(shift_mm.is_none_or(|mm| mm < 8.0), "{shift_mm:?}");
    }
    let shift_mm = depth_shift_mm(&then, &walls(0.02, 2, Vec::new())).unwrap();
    assert!((15.0..27.0).contains(&shift_mm), "{shift_mm}");
}

#[test]
fn landmarks_stay_in_place_while_people_dig_but_not_after_the_least_knock_that_is_reported() {
    let methods = [DepthMethod::Stereo, DepthMethod::StructuredLight { step_mm: 3.0 }, DepthMethod::TimeOfFlight];
    for method in methods {
        let sandbox = |seed, knock_rad: Vec3| {
            let askew_rad = (vec3(-0.035, -0.05, 0.025) + knock_rad).into();
            Sandbox::new(SandboxSetup { seed, askew_rad, method, ..Default::default() }).unwrap()
        };
        let mut unmoved = sandbox(1, Vec3::ZERO);
        let landmarks = Landmarks::around(&truth(&unmoved), &capture_median(&mut unmoved, 3));
        unmoved.sand.reshape(|[x, _], mm| mm + 0.08 * (x - 500.0));
        unmoved.props = people().split_off(2);
        assert!(landmarks.are_in_place(&unmoved.capture()), "{method:?}");

        // Each moves a corner by 12 mm.
        for knock_rad in [0.012 * Vec3::X, 0.012 * Vec3::Y, 0.019 * Vec3::Z].into_iter().flat_map(|it| [it, -it]) {
            assert!(!landmarks.are_in_place(&sandbox(1, knock_rad).capture()), "{method:?}, {knock_rad}");
        }
        let mut covered = unmoved.capture();
        covered.image.pixels_mut().fill(0);
        assert!(!landmarks.are_in_place(&covered));
    }
}
