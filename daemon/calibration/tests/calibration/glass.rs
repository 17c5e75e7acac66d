//! Calibrating a glass table, noticing that its camera has moved, and finding objects on it.

use glam::{Vec2, vec2};
use tabletide_calibration::*;
use tabletide_input::{InfraredImage, Lens};
use tabletide_sensing::{ImageCorners, InfraredSettings, Objects, corners_from_square};
use tabletide_simulator::{Glass, GlassSetup, Mark};

const SIZE_MM: Vec2 = vec2(1000.0, 750.0);
const PINHOLE: Lens = Lens { fx: 640.0, fy: 640.0, cx: 319.5, cy: 239.5, distortion: [0.0; 5] };

fn seen(lens: &Lens, point: Vec2) -> Vec2 {
    let off = (point - SIZE_MM / 2.0) / 900.0;
    lens.pixel((vec2(-off.x, off.y + 0.05 * off.x) / (1.0 + 0.1 * off.y)).to_array()).into()
}

fn touches(lens: &Lens, tremor_mm: f32) -> Vec<(Vec2, Vec2)> {
    let mut random = fastrand::Rng::with_seed(1);
    let targets =
        (0..20).map(|index| (vec2((index % 5) as f32 / 4.0, (index / 5) as f32 / 3.0) * 0.88 + 0.06) * SIZE_MM);
    targets
        .map(|target| (target, seen(lens, target + (vec2(random.f32(), random.f32()) - 0.5) * 2.0 * tremor_mm)))
        .collect()
}

/// The largest error over the table, when pixels are mapped as the engine maps them.
fn worst_mm(glass: &GlassCalibration, truth: &Lens) -> f32 {
    let flatten = |pixel: [f32; 2]| Vec2::from(glass.lens.unwrap_or(PINHOLE).ray(pixel));
    let square_from_flat = corners_from_square(glass.corners.given().map(flatten)).inverse();
    let miss = |point: Vec2| {
        let square = square_from_flat * flatten(seen(truth, point).into()).as_dvec2().extend(1.0);
        ((square.truncate() / square.z).as_vec2() * SIZE_MM).distance(point)
    };
    (0..81).map(|index| miss(vec2((index % 9) as f32, (index / 9) as f32) / 8.0 * SIZE_MM)).fold(0.0, f32::max)
}

#[test]
fn a_wide_lens_is_fitted_and_a_stray_touch_is_dropped() {
    let lens = Lens { fx: 520.0, fy: 520.0, cx: 335.0, cy: 228.0, distortion: [-0.25, 0.06, 0.0, 0.0, 0.0] };
    let mut touches = touches(&lens, 1.0);
    touches[7].1.x += 25.0;
    let fit = fit_glass(&touches, SIZE_MM.into(), PINHOLE).unwrap();
    assert!(
        fit.dropped == [7] && fit.error_mm < 1.2 && worst_mm(&fit.model, &lens) < 3.0,
        "{fit:?} {}",
        worst_mm(&fit.model, &lens)
    );
}

#[test]
fn a_flat_screen_gets_no_lens_from_a_shaky_finger() {
    let fit = fit_glass(&touches(&PINHOLE, 3.0), SIZE_MM.into(), PINHOLE).unwrap();
    assert!(
        fit.model.lens.is_none() && (1.0..3.0).contains(&fit.error_mm) && worst_mm(&fit.model, &PINHOLE) < 3.5,
        "{fit:?}"
    );
}

#[test]
fn a_knock_shifts_the_glass_and_neither_things_nor_daylight_do() {
    let mut glass = Glass::new(GlassSetup::default()).unwrap();
    let then = EdgeMap::of(&glass.capture());
    glass.marks = (1..6).map(|index| Mark::disc([160.0 * index as f32, 130.0 * index as f32], 70.0)).collect();
    glass.daylight = 40.0;
    let InfraredImage::Eight(image) = glass.capture() else { panic!() };
    assert_eq!(then.shift_to(&EdgeMap::of(&InfraredImage::Eight(image.clone()))), Some(0.0));
    for (across, down) in [(8, 5), (9, 0), (0, 9)] {
        let mut moved = image.clone();
        moved.pixels_mut().rotate_right(across + down * 640);
        let shift_px = 640.0 * then.shift_to(&EdgeMap::of(&InfraredImage::Eight(moved))).unwrap();
        assert!((6.0..14.0).contains(&shift_px), "{across} {down}: {shift_px}");
    }
}

#[test]
fn things_are_found_on_the_glass_but_neither_lamps_nor_the_frame_nor_soft_light() {
    for (is_front_lit, distortion) in [(false, [0.0; 5]), (true, [0.0; 5]), (false, [-0.18, 0.03, 0.0, 0.0, 0.0])] {
        let mut glass = Glass::new(GlassSetup { is_front_lit, distortion, ..GlassSetup::default() }).unwrap();
        let objects = if is_front_lit { Objects::Dark } else { Objects::Bright };
        let whole_view = InfraredSettings { objects, ..InfraredSettings::default() };
        let corners = ImageCorners::new(glass.corners_px()).ok();
        let calibrated = InfraredSettings { corners, lens: Some(glass.lens()), ..whole_view.clone() };
        let find = |glass: &mut Glass, settings: &InfraredSettings| {
            let InfraredImage::Eight(image) = glass.capture() else { panic!() };
            find_objects(&image, settings, SIZE_MM.into())
        };
        glass.marks = vec![Mark { blur_mm: 200.0, brightness: 0.3, ..Mark::disc([500.0, 200.0], 90.0) }];
        for settings in [&calibrated, &whole_view] {
            let found = find(&mut glass, settings);
            assert!(found.is_empty(), "{settings:?} {found:?}");
        }

        glass.marks = vec![Mark::disc([850.0, 120.0], 55.0), Mark::disc([100.0, 300.0], 8.0)];
        glass.marks.push(Mark::bar([450.0, 520.0], [450.0, 800.0], 45.0));
        let found = find(&mut glass, &calibrated);
        let [arm, disc, coin] = found[..] else { panic!("{found:?}") };
        assert!((arm.centre_mm.x - 450.0).abs() < 5.0 && (arm.size_mm.y - 270.0).abs() < 15.0, "{arm:?}");
        assert!(disc.centre_mm.distance(vec2(850.0, 120.0)) < 5.0 && (disc.size_mm.x - 110.0).abs() < 10.0, "{disc:?}");
        assert!(coin.centre_mm.distance(vec2(100.0, 300.0)) < 5.0, "{coin:?}");
    }
}
