//! Placing a further camera from the sand that it shares with another.

use glam::Vec3;
use tabletide_calibration::{find_sandbox_across, median_depth, moved, register};
use tabletide_input::DepthImage;
use tabletide_sensing::DepthCorners;
use tabletide_simulator::{DepthMethod, Mount, Sandbox, SandboxSetup, Station};

const SIZE_MM: [f32; 2] = [1600.0, 750.0];

/// What a camera of a row of `count` sees, and its true corners. It hangs askew, and is turned any way.
fn view(index: usize, count: usize, seed: u64, prepare: impl Fn(&mut Sandbox)) -> (DepthImage, DepthCorners) {
    let mut random = fastrand::Rng::with_seed(10 * seed + index as u64);
    let mut sandbox = Sandbox::new(SandboxSetup {
        size_mm: [SIZE_MM[0] * count as f32 / 2.0, SIZE_MM[1]],
        image_px: [480, 480],
        askew_rad: [0.1, 0.1, 3.2].map(|most| most * (2.0 * random.f32() - 1.0)),
        mount: Some(Mount { distance_mm: 1050.0 + 200.0 * random.f32(), tilt_rad: 0.0, focal_px: 400.0 }),
        station: Station { index, count },
        method: [DepthMethod::Stereo, DepthMethod::TimeOfFlight, DepthMethod::StructuredLight { step_mm: 3.0 }]
            [random.usize(..3)],
        seed,
        ..SandboxSetup::default()
    })
    .unwrap();
    prepare(&mut sandbox);
    let frames = Vec::from_iter((0..9).map(|_| sandbox.capture()));
    (median_depth(&Vec::from_iter(&frames)).unwrap(), DepthCorners::new(sandbox.corners_mm()).unwrap())
}

#[test]
fn a_second_camera_gets_its_corners_from_the_overlap_and_together_they_find_the_box() {
    for seed in 0..8 {
        let [(left, left_corners), (right, truth)] = [0, 1].map(|index| view(index, 2, seed, |_| {}));
        let left_from_right = register(&left, &right).unwrap_or_else(|error| panic!("{seed}: {error}"));
        let placed = moved(&left_corners, &left_from_right.inverse()).unwrap();
        let misses = [1, 2].map(|corner| placed.points()[corner] - truth.points()[corner]);
        assert!(misses.iter().all(|miss: &Vec3| miss.length() < 10.0), "{seed}: {misses:?}");

        let mut size_mm = find_sandbox_across(&left, &[(&right, left_from_right)]).unwrap().size_mm;
        size_mm.sort_by(|a, b| b.total_cmp(a));
        assert!((0..2).all(|axis| (size_mm[axis] - SIZE_MM[axis]).abs() < 20.0), "{seed}: {size_mm:?}");
    }
}

#[test]
fn level_sand_and_views_that_do_not_meet_are_refused() {
    for seed in 0..10 {
        let [left, right] = [0, 1].map(|index| view(index, 2, seed, |sandbox| sandbox.sand.reshape(|_, _| 0.0)).0);
        assert!(
            register(&left, &right).is_err_and(|error| error.to_string().contains("hills")),
            "{seed}: {:?}",
            register(&left, &right)
        );
        let [left, far] = [0, 3].map(|index| view(index, 4, seed, |_| {}).0);
        assert!(register(&left, &far).is_err(), "{seed}");
    }
}
