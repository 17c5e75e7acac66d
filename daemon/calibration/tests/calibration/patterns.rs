//! Calibration by patterns, in a closed loop with the simulator.

use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Vec2, Vec3};
use tabletide_calibration::patterns::*;
use tabletide_calibration::{Projection, find_sandbox};
use tabletide_input::{Image, Lens, Reading};
use tabletide_protocol::{Pattern, Pose, Steer};
use tabletide_sensing::DepthCorners;
use tabletide_simulator::*;

const FRAME_US: u64 = 66_667;
const SIZE_MM: [f32; 2] = [1000.0, 750.0];
const METHODS: [DepthMethod; 3] =
    [DepthMethod::Stereo, DepthMethod::TimeOfFlight, DepthMethod::StructuredLight { step_mm: 3.0 }];

struct Room {
    sandbox: Sandbox,
    projector: Projector,
    late_frames: usize,
    has_waving_arm: bool,
    is_mirrored: bool,
}

/// A game is an even grey.
fn picture_of(pattern: &Pattern) -> Image<u8> {
    let mut picture = Image::new(pattern.size().map(|side| side.max(1))).unwrap();
    for (pixel, &cell) in picture.pixels_mut().iter_mut().zip(&pattern.cells) {
        *pixel = [125, 0, 255][usize::from(cell)];
    }
    picture
}

impl Room {
    fn random(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let askew_rad = [0.06, 0.06, 0.1].map(|most| most * (2.0 * random.f32() - 1.0));
        let setup = SandboxSetup {
            image_px: [424, 240],
            askew_rad,
            method: METHODS[seed as usize % 3],
            seed,
            ..Default::default()
        };
        let mut sandbox = Sandbox::new(setup).unwrap();
        sandbox.colour_camera.ambient = 0.05 + random.f32();
        let projector = sandbox.projector().turned([0.0, 0.0, PI * (seed % 2) as f32]);
        Self { sandbox, projector, late_frames: random.usize(1..7), has_waving_arm: false, is_mirrored: false }
    }

    /// Also returns the delay that was measured, in frames.
    fn scan(&mut self, patterns: Vec<Pattern>) -> (Scan, u64) {
        let mut sequencer = Sequencer::new(patterns, 0);
        let mut scan = Scan::default();
        let mut on_the_way = VecDeque::from(vec![Pattern::default(); self.late_frames]);
        let mut frame = 0;
        while let Some(mut pattern) = sequencer.pattern().cloned() {
            frame += 1;
            if self.is_mirrored && pattern.columns > 1 {
                pattern.cells.reverse();
            }
            on_the_way.push_back(pattern);
            if self.has_waving_arm {
                let position = [500.0 + 300.0 * (frame as f32 / 15.0).sin(), 450.0];
                self.sandbox.hands.hold(Steer { hand: 0, position, angle: Some(-FRAC_PI_2), pose: Pose::Hover });
                self.sandbox.step(FRAME_US as f32 / 1e6);
            }
            let depth = self.sandbox.capture();
            let picture = self.sandbox.film(&self.projector, &picture_of(&on_the_way.pop_front().unwrap()));
            if sequencer.observe(frame * FRAME_US, &picture) {
                scan.pictures.push(picture);
                scan.depths.push(depth);
            }
        }
        assert!(frame * FRAME_US < 45_000_000);
        (scan, sequencer.delay_us() / FRAME_US)
    }

    fn calibrate(&mut self) -> anyhow::Result<(Projection, DepthCorners)> {
        let (scan, delay) = self.scan(stripes(false));
        let sightings = scan.sightings()?;
        assert_eq!(delay as usize, self.late_frames + 1);
        let corners = upright(&sightings, &DepthCorners::new(self.sandbox.corners_mm())?)?;
        Ok((fit_projector(&sightings, &corners, corners.size_mm())?.model, corners))
    }

    /// The farthest that light falls from the point that it is meant for, up to 150 mm above the sand.
    fn worst_mm(&self, (projection, corners): (Projection, DepthCorners)) -> f32 {
        let [a, b, _, d] = corners.given_mm().map(Vec3::from);
        let spots = (0..18).map(|index| {
            Vec3::new(
                (index % 3) as f32 * 400.0 + 100.0,
                (index / 3 % 3) as f32 * 275.0 + 100.0,
                (index / 9) as f32 * 150.0,
            )
        });
        let miss_mm = |spot: Vec3| {
            let offset = self.sandbox.camera_from_table(spot) - a;
            let place = projection.place_of(Vec3::new(
                offset.dot((b - a).normalize()),
                offset.dot((d - a).normalize()),
                spot.z,
            ));
            let place = if self.is_mirrored { Vec2::new(1.0 - place.x, place.y) } else { place };
            self.projector.lit_point(place, spot.z).distance(spot)
        };
        spots.map(miss_mm).fold(0.0, f32::max)
    }
}

#[test]
fn any_camera_delay_and_room_light_give_the_picture_to_2_mm_and_the_table_its_way_up() {
    for seed in 0..6 {
        let mut room = Room::random(seed);
        room.has_waving_arm = seed >= 4;
        room.is_mirrored = seed == 2;
        let calibration = room.calibrate().unwrap_or_else(|error| panic!("{seed}: {error}"));
        assert!(room.worst_mm(calibration) < 2.0, "{seed}: {}", room.worst_mm(calibration));
        let [top_left, ..] = calibration.0.places_of_corners(SIZE_MM);
        assert!(top_left[0] < 0.3 && top_left[1] < 0.3, "{seed}: {top_left:?}");
    }
}

#[test]
fn a_level_table_is_too_flat_until_it_has_a_heap() {
    let mut room = Room::random(1);
    room.sandbox = Sandbox::new(SandboxSetup { image_px: [424, 240], is_bare: true, ..Default::default() }).unwrap();
    let corners = DepthCorners::new(room.sandbox.corners_mm()).unwrap();
    assert!(room.calibrate().unwrap_err().is::<TooFlat>() && !has_heap(&room.sandbox.capture(), &corners));
    room.sandbox.sand.heap(Vec2::new(400.0, 300.0), 140.0, 110.0);
    assert!(has_heap(&room.sandbox.capture(), &corners));
}

#[test]
fn one_heap_is_enough_whatever_the_cameras_noise() {
    for seed in 15..24 {
        let mut room = Room::random(seed);
        let method = METHODS[seed as usize % 3];
        let setup = SandboxSetup { image_px: [424, 240], is_bare: true, method, seed, ..Default::default() };
        room.sandbox = Sandbox::new(setup).unwrap();
        room.sandbox.sand.heap(Vec2::new(400.0, 300.0), 140.0, 110.0);
        let calibration = room.calibrate().unwrap_or_else(|error| panic!("{seed}: {error}"));
        assert!(room.worst_mm(calibration) < 2.0, "{seed}: {}", room.worst_mm(calibration));
    }
}

#[test]
fn a_projector_that_is_off_and_patterns_that_are_misread_are_refused_also_in_a_replay() {
    let mut room = Room::random(3);
    let (mut misread, _) = room.scan(stripes(false));
    misread.pictures.swap(0, 1);
    misread.pictures.swap(4, 6);
    room.projector = room.projector.turned([FRAC_PI_2, 0.0, 0.0]);
    let (dark, _) = room.scan(stripes(false));
    let mut room = Room::random(3);
    let mut stalling = stripes(false);
    let last = stalling[6].clone();
    stalling[7..].fill(last);
    let (frozen, _) = room.scan(stalling);
    for (scan, words) in [(frozen, "stopped changing"), (dark, "does not see the patterns"), (misread, "misread")] {
        let mut file = Vec::new();
        let samples = vec![(1, vec![Reading::Depth(room.sandbox.capture())])];
        let recording = ScanRecording { settings: "[depth]\n\n".into(), scans: vec![(0, scan)], samples };
        recording.write(&mut file).unwrap();
        assert!(
            ScanRecording::read(&file[..file.len() - 1]).is_err_and(|error| error.to_string().contains("cut short"))
        );
        assert!(ScanRecording::read(&file[..]).unwrap() == recording);
        let replayed = &recording.scans[0].1;
        let found = find_sandbox(&replayed.depth().unwrap()).unwrap();
        let fit = replayed.sightings().and_then(|sightings| fit_projector(&sightings, &found.corners, found.size_mm));
        assert!(
            fit.as_ref()
                .is_err_and(|error| error.to_string().contains(words) || error.to_string().contains("too little")),
            "{fit:?}"
        );
    }
}

#[test]
fn marks_notice_a_knock_to_the_projector_but_not_digging_a_cover_or_darkness() {
    let mut room = Room::random(4);
    let (projection, corners) = room.calibrate().unwrap();
    let marks = Marks::OnSand { projection, corners, size_mm: SIZE_MM };
    let check = |room: &mut Room| marks.are_in_place(&room.scan(marks.patterns()).0);
    assert_eq!(check(&mut room), Some(true));
    room.sandbox.sand.heap(Vec2::new(500.0, 375.0), 200.0, -90.0);
    assert_eq!(check(&mut room), Some(true));
    room.sandbox.sand.reshape(|_, _| 160.0);
    assert_eq!(check(&mut room), Some(true));
    let straight = room.projector;
    for (turn_rad, verdict) in
        [([0.006, 0.0, 0.0], Some(false)), ([0.0, 0.08, 0.0], Some(false)), ([FRAC_PI_2, 0.0, 0.0], None)]
    {
        room.projector = straight.turned(turn_rad);
        assert_eq!(check(&mut room), verdict, "{turn_rad:?}");
    }
}

#[test]
fn a_camera_under_glass_gets_its_corners_and_its_lens() {
    let lens = Lens { fx: 400.0, fy: 400.0, cx: 199.5, cy: 149.5, distortion: [-0.15, 0.0, 0.0, 0.0, 0.0] };
    // The camera is mirrored, and looks a little aslant.
    let place = |ray: Vec2| ray * Vec2::new(-1.15, 1.55) / (1.0 + 0.1 * ray.x) + 0.5;
    let film = |pattern: &Pattern| {
        let mut picture = Image::new([400, 300]).unwrap();
        for (index, pixel) in picture.pixels_mut().iter_mut().enumerate() {
            let ray = lens.ray([(index % 400) as f32, (index / 400) as f32]);
            *pixel = if pattern.at(place(ray.into()).into()) == Some(Pattern::WHITE) { 70 } else { 40 };
        }
        picture
    };
    let scan = Scan { pictures: stripes(true).iter().map(film).collect(), depths: Vec::new() };
    let fit = fit_glass_to(&scan, SIZE_MM).unwrap();
    let top_left = place(lens.ray(fit.model.corners.given()[0]).into()) * Vec2::from(SIZE_MM);
    assert!(fit.error_mm < 1.0 && top_left.length() < 2.0 && fit.model.lens.is_some(), "{fit:?} {top_left}");

    let marks = Marks::OnGlass { glass: fit.model, image_px: [400, 300] };
    for (shift, verdict) in [(0, true), (1, false)] {
        let mut patterns = marks.patterns();
        patterns.iter_mut().for_each(|pattern| pattern.cells.rotate_right(shift));
        let scan = Scan { pictures: patterns.iter().map(film).collect(), depths: Vec::new() };
        assert_eq!(marks.are_in_place(&scan), Some(verdict));
    }
}
