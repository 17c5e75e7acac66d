//! The height map, with nothing over the sand.

use tabletide_input::Reading;
use tabletide_sensing::{DepthSettings, TableSettings};
use tabletide_simulator::{DepthNoise, SandboxSetup};

use crate::rig::*;

const ONLY_NOISE: DepthNoise = DepthNoise { subpixel: 0.08, pattern_mm: 0.0, warm_up_mm: 0.0, speckle_mm: 0.0 };

#[test]
fn the_first_frame_gives_the_whole_landscape_without_parallax() {
    let mut rig = Rig::sandbox(SandboxSetup::default());
    rig.frame();
    let error = rig.error();
    assert!(error.rms < 4.5 && error.highest < 20.0 && error.lowest > -20.0, "{error:?}");
    assert_eq!(rig.shapes().len(), 0);
}

#[test]
fn without_corners_the_plane_is_the_sands_and_not_the_rooms() {
    for (size_mm, image_px) in
        [([1000.0, 750.0], [848, 480]), ([700.0, 525.0], [320, 180]), ([600.0, 600.0], [640, 360])]
    {
        let mut rig = Rig::sandbox_without_corners(SandboxSetup { size_mm, image_px, ..SandboxSetup::default() });
        rig.frame();
        let [width, height] = rig.state.table().unwrap().size_mm;
        for [across, down] in [[0.5, 0.5], [0.4, 0.35], [0.6, 0.35], [0.4, 0.65], [0.6, 0.65]] {
            let height_mm = rig.height_at([across * width, down * height]);
            assert!(height_mm.abs() < 130.0, "{size_mm:?}: {height_mm}");
        }
    }
}

#[test]
fn still_sand_is_still_under_a_fine_camera_and_a_poor_one() {
    for (subpixel, max_error_mm) in [(0.02, 0.5), (0.08, 0.9), (0.15, 1.5), (0.25, 2.5)] {
        let mut rig = Rig::flawed(DepthNoise { subpixel, ..ONLY_NOISE });
        rig.run(5.0);
        let flicker = rig.flicker(3.0);
        let error = rig.error();
        assert!(flicker.0 < 0.01 && error.rms < max_error_mm, "{subpixel}: {flicker:?} {error:?}");
        assert_eq!((rig.shapes().len(), rig.touches.len()), (0, 0));
    }
}

#[test]
fn still_sand_stays_still_under_a_fixed_pattern_and_speckle() {
    let mut rig = Rig::flawed(DepthNoise { pattern_mm: 2.0, speckle_mm: 6.0, ..ONLY_NOISE });
    rig.run(6.0);
    let flicker = rig.flicker(4.0);
    assert!(flicker.0 < 0.01 && rig.error().rms < 2.2, "{flicker:?} {:?}", rig.error());
    assert_eq!(rig.shapes().len(), 0);
}

#[test]
fn still_sand_stays_still_while_the_camera_warms_up() {
    let mut rig = Rig::flawed(DepthNoise { warm_up_mm: 10.0, ..ONLY_NOISE });
    rig.run(4.0);
    rig.fps = 1.5;
    let flicker = rig.flicker(600.0);
    let error = rig.error();
    assert!(flicker.0 < 0.01 && error.rms < 1.5, "{flicker:?} {error:?}");
}

#[test]
fn dug_and_piled_sand_follows_within_four_frames() {
    for (subpixel, change_mm) in [(0.08, -40.0), (0.08, 40.0), (0.15, -40.0), (0.02, -12.0)] {
        let mut rig = Rig::flawed(DepthNoise { subpixel, ..DepthNoise::default() });
        let spot = [400.0, 420.0];
        rig.run(2.0);
        rig.scene.sand.reshape(|at, height| height + change_mm * bell(at, spot, 60.0));
        for _ in 0..4 {
            rig.frame();
        }
        let error = rig.error_near(spot, 50.0);
        assert!(error.rms < 0.2 * f32::abs(change_mm), "{subpixel}, {change_mm}: {error:?}");
        assert_eq!(rig.shapes().len(), 0);
    }
}

#[test]
fn a_change_far_slower_than_the_noise_is_not_lost() {
    let mut rig = Rig::settled_sandbox();
    let spot = [650.0, 300.0];
    for _ in 0..60 {
        rig.scene.sand.reshape(|at, height| height + 0.1 * bell(at, spot, 90.0));
        rig.run(0.2);
    }
    rig.run(3.0);
    assert!(rig.error_near(spot, 50.0).rms < 1.5, "{:?}", rig.error_near(spot, 50.0));
}

#[test]
fn a_wide_rise_that_is_lower_than_the_noise_shows_within_two_seconds() {
    let mut rig = Rig::flawed(DepthNoise { subpixel: 0.15, ..ONLY_NOISE });
    let spot = [220.0, 540.0];
    rig.run(5.0);
    rig.scene.sand.reshape(|at, height| height + 6.0 * bell(at, spot, 110.0));
    rig.run(2.0);
    assert!(rig.error_near(spot, 50.0).rms < 3.5, "{:?}", rig.error_near(spot, 50.0));
}

#[test]
fn a_steep_pile_against_the_wall_is_sand() {
    for wall in [[0.0, 400.0], [500.0, 750.0], [1000.0, 0.0]] {
        let mut rig = Rig::settled_sandbox();
        let base = rig.scene.sand.height_at(wall);
        rig.scene.sand.reshape(|at, height| height.max(base + 130.0 - 1.2 * distance(at, wall)));
        rig.watch(1.0, |rig, _| assert_eq!(rig.shapes().len(), 0, "{wall:?}"));
        assert!(rig.error_near(wall, 110.0).rms < 4.0, "{wall:?}: {:?}", rig.error_near(wall, 110.0));
    }
}

#[test]
fn lens_distortion_is_corrected_when_the_camera_reports_it() {
    let error_if = |is_reported: bool| {
        let mut rig = Rig::sandbox(SandboxSetup { distortion: [-0.2, 0.05, 0.002, -0.002, 0.0], ..Default::default() });
        for _ in 0..45 {
            let mut depth = rig.scene.capture();
            if !is_reported {
                depth.lens.distortion = [0.0; 5];
            }
            rig.feed(Reading::Depth(depth));
        }
        rig.error().rms
    };
    let corrected = error_if(true);
    let uncorrected = error_if(false);
    assert!(corrected < 1.3 && uncorrected > 3.0, "{corrected} {uncorrected}");
}

#[test]
fn heights_stay_within_the_accepted_range() {
    let table = TableSettings { height_range_mm: [-40.0, 60.0], ..table() };
    let mut rig = Rig::sandbox_with(SandboxSetup::default(), table, DepthSettings::default());
    rig.run(1.5);
    assert!(rig.state.heights().unwrap().cells().iter().all(|tenths| (-400..=600).contains(tenths)));
    assert!(rig.error_near([900.0, 450.0], 40.0).rms < 1.5);
    assert_eq!(rig.shapes().len(), 0);
}

#[test]
fn smoothing_rounds_a_narrow_ridge_off_as_much_as_it_is_set_to() {
    let crest = |smoothing_mm| {
        let settings = DepthSettings { smoothing_mm, ..DepthSettings::default() };
        let mut rig =
            Rig::sandbox_with(SandboxSetup { depth_noise: ONLY_NOISE, ..Default::default() }, table(), settings);
        rig.scene.sand.reshape(|[x, _], _| (30.0 - (x - 502.0).abs()).max(0.0));
        rig.run(2.0);
        (200..500).map(|y| rig.height_at([502.0, y as f32])).sum::<f32>() / 300.0
    };
    // A Gaussian takes 0.8 of its deviation off the top of a roof.
    let sharp = crest(0.0);
    let soft = crest(12.0);
    assert!(sharp > 27.5 && (soft - 20.4).abs() < 1.5, "{sharp} {soft}");
}

#[test]
fn lost_and_wild_readings_leave_the_sand_as_it_was() {
    let mut rig = Rig::settled_sandbox();
    for reading in [0, 5000, u16::MAX].repeat(10) {
        let mut depth = rig.scene.capture();
        for row in depth.image.pixels_mut().chunks_mut(848).skip(200).take(60) {
            row[380..470].fill(reading);
        }
        rig.feed(Reading::Depth(depth));
    }
    let error = rig.error();
    assert!(error.highest < 6.0 && error.lowest > -6.0, "{error:?}");
}

#[test]
fn a_change_sends_only_the_tiles_that_it_touches() {
    let mut rig = Rig::sandbox(SandboxSetup::default());
    rig.frame();
    let whole = rig.tiles_sent;
    rig.run(8.0);
    rig.tiles_sent = 0;
    rig.scene.sand.reshape(|at, height| height - 30.0 * bell(at, [500.0, 400.0], 30.0));
    for _ in 0..3 {
        rig.frame();
    }
    assert!((1..whole / 5).contains(&rig.tiles_sent), "{} of {whole}", rig.tiles_sent);
}

#[test]
fn the_first_frames_noise_is_taken_out_soon_but_not_all_in_one_frame() {
    let mut rig = Rig::sandbox(SandboxSetup::default());
    rig.frame();
    let first = rig.state.heights().unwrap().cells().to_vec();
    let changed_share = |before: &[i16], now: &[i16]| {
        before.iter().zip(now).filter(|(before, now)| before != now).count() as f32 / now.len() as f32
    };
    let mut last = first.clone();
    rig.watch(0.3, |rig, _| {
        let now = rig.state.heights().unwrap().cells();
        assert!(changed_share(&last, now) < 0.5, "{}", changed_share(&last, now));
        last = now.to_vec();
    });
    assert!(changed_share(&first, &last) > 0.9, "{}", changed_share(&first, &last));
}
