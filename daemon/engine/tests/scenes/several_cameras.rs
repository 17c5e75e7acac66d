//! Tables with several cameras.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use tabletide_engine::Pipeline;
use tabletide_input::{Input, Reading};
use tabletide_protocol::{Message, Phase, Point, Pose, Shape, ShapeKind, State, Touch, ring};
use tabletide_sensing::*;
use tabletide_simulator::*;

use crate::polygons::assert_polygon;
use crate::rig::{Scene, UP, bell, distance, steer};

const LONG_MM: [f32; 2] = [1500.0, 600.0];
const SEAM_MM: f32 = 760.0;

struct LongTable<S> {
    /// The same scene, for each camera.
    scenes: Vec<S>,
    unplugged: Option<usize>,
    pipeline: Pipeline,
    state: State,
    touches: Vec<Touch>,
    frames: usize,
    time_us: u64,
}

impl<S: Scene> LongTable<S> {
    fn new(scenes: Vec<S>, cameras: &[Sensor]) -> Self {
        let table = TableSettings { size_mm: Some(LONG_MM), grid: Some([500, 200]), ..TableSettings::default() };
        let mut state = State::default();
        state.apply(&Message::Table(table.table(true)));
        let pipeline = Pipeline::of_sources(0, "it", &table, cameras);
        Self { scenes, unplugged: None, pipeline, state, touches: vec![], frames: 0, time_us: 0 }
    }

    fn change(&mut self, change: impl Fn(&mut S)) {
        for scene in &mut self.scenes {
            change(scene);
        }
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            for camera in 0..self.scenes.len() {
                let reading = self.scenes[camera].next(1.0 / 30.0);
                if self.unplugged != Some(camera) {
                    self.feed(camera, reading);
                }
            }
            self.time_us += 33_333;
        }
    }

    fn feed(&mut self, camera: usize, reading: Reading) {
        for message in self.pipeline.process_from(camera, &Input { time_us: self.time_us, reading }).unwrap() {
            self.state.apply(&message);
            match message {
                Message::Touches(touches) => self.touches.extend(touches.events),
                Message::Shapes(_) => self.frames += 1,
                _ => {}
            }
        }
    }

    fn unplug(&mut self, camera: usize) {
        self.unplugged = Some(camera);
        self.feed(camera, Reading::Lost);
    }

    #[track_caller]
    fn only_shape(&self) -> Shape {
        let shapes =
            Vec::from_iter(self.state.shapes().map(|it| (ring::centroid(&it.outline), ring::area(&it.outline))));
        assert_eq!(shapes.len(), 1, "frame {}: {shapes:?}", self.frames);
        let shape = self.state.shapes().next().unwrap();
        assert_polygon(&shape.outline, &shape.holes);
        shape.clone()
    }

    fn phases(&self) -> Vec<Phase> {
        self.touches.iter().map(|touch| touch.phase).filter(|&phase| phase != Phase::Move).collect()
    }
}

impl LongTable<Sandbox> {
    /// Each camera sees some 500 mm to either side. The second one's corners are out by `error_mm`.
    fn sand(methods: [DepthMethod; 2], error_mm: [Vec3; 4], seed: u64) -> Self {
        let sandbox = |index: usize| {
            Sandbox::new(SandboxSetup {
                size_mm: LONG_MM,
                image_px: [440, 320],
                mount: Some(Mount { distance_mm: 1100.0, tilt_rad: 0.0, focal_px: 420.0 }),
                station: Station { index, count: 2 },
                method: methods[index],
                seed,
                ..SandboxSetup::default()
            })
            .unwrap()
        };
        let scenes = vec![sandbox(0), sandbox(1)];
        let mut corners = [0, 1].map(|index| scenes[index].corners_mm());
        corners[1] = std::array::from_fn(|index| (Vec3::from(corners[1][index]) + error_mm[index]).into());
        let camera = |corners| {
            Sensor::Depth(DepthSettings { corners: Some(DepthCorners::new(corners).unwrap()), ..Default::default() })
        };
        let mut table = Self::new(scenes, &corners.map(camera));
        table.run(20);
        table
    }

    fn calibrated(seed: u64) -> Self {
        let methods = [DepthMethod::Stereo, DepthMethod::TimeOfFlight, DepthMethod::StructuredLight { step_mm: 3.0 }];
        let mut random = fastrand::Rng::with_seed(seed);
        let error_mm = std::array::from_fn(|_| Vec3::new(2.0, -1.0, 3.0 + 3.0 * random.f32()));
        Self::sand([0, 1].map(|camera| methods[(seed as usize + camera) % 3]), error_mm, seed)
    }

    fn error_at(&self, point: Point) -> f32 {
        self.state.heights().unwrap().height_at(point) - self.scenes[0].sand.height_at(point)
    }

    /// The mean error of a line across the table.
    fn error_across(&self, x: f32) -> f32 {
        (0..50).map(|step| self.error_at([x, 50.0 + 10.0 * step as f32])).sum::<f32>() / 50.0
    }
}

impl LongTable<Glass> {
    fn glass() -> Self {
        let glass = |index| {
            Glass::new(GlassSetup { size_mm: LONG_MM, station: Station { index, count: 2 }, ..Default::default() })
                .unwrap()
        };
        let scenes = vec![glass(0), glass(1)];
        let camera = |index: usize| {
            let corners = scenes[index].corners_px().map(|[x, y]| [x + index as f32, y]);
            Sensor::Infrared(InfraredSettings {
                corners: Some(ImageCorners::new(corners).unwrap()),
                ..Default::default()
            })
        };
        let cameras = [camera(0), camera(1)];
        let mut table = Self::new(scenes, &cameras);
        table.run(10);
        table
    }
}

#[test]
fn two_cameras_that_disagree_a_little_give_one_height_map_with_no_seam() {
    for seed in 0..3 {
        let mut table = LongTable::calibrated(seed);
        table.run(80);
        let errors = Vec::from_iter((2..59).map(|step| table.error_across(25.0 * step as f32)));
        assert!(errors.iter().all(|mm| mm.abs() < 2.5), "{seed}: {errors:.1?}");
        assert!(errors.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 1.0), "{seed}: {errors:.1?}");
        assert_eq!((table.frames, table.state.shapes().count(), table.pipeline.warning(1)), (100, 0, None));
    }
}

#[test]
fn a_camera_that_begins_to_read_deeper_is_matched_again_over_all_of_its_part() {
    let mut table = LongTable::calibrated(0);
    table.run(50);
    for _ in 0..110 {
        for camera in 0..2 {
            table.scenes[camera].step(1.0 / 30.0);
            let mut depth = table.scenes[camera].capture();
            for reading in depth.image.pixels_mut().iter_mut().filter(|reading| camera == 1 && **reading > 0) {
                *reading += 6;
            }
            table.feed(camera, Reading::Depth(depth));
        }
        table.time_us += 33_333;
    }
    for y in (30..=570).step_by(30) {
        let error_mm = (0..40).map(|step| table.error_at([1000.0 + 10.0 * step as f32, y as f32])).sum::<f32>() / 40.0;
        assert!(error_mm.abs() < 3.0, "{y}: {error_mm}");
    }
}

#[test]
fn an_arm_keeps_its_id_and_its_hand_across_the_seam_and_its_finger_drags_one_touch() {
    for (seed, heading, pose) in [
        (0, UP, Pose::Hover),
        (1, UP + 0.6, Pose::Hover),
        (2, UP - 0.6, Pose::Rest),
        (3, UP, Pose::Point),
        (4, UP + 0.5, Pose::Point),
    ] {
        let mut table = LongTable::calibrated(seed);
        let mut ids = BTreeSet::new();
        for step in 0..70 {
            let spot = [SEAM_MM - 350.0 + 10.0 * step as f32, 280.0];
            table.change(|sandbox| sandbox.hands.hold(steer(0, pose, spot, heading)));
            table.run(if step == 0 { 30 } else { 1 });
            let arm = table.only_shape();
            assert!(
                arm.hand.is_some_and(|hand| distance(hand.position, spot) < 150.0),
                "{seed}, {spot:?}: {:?}",
                arm.hand
            );
            ids.insert(arm.id);
        }
        assert_eq!(ids.len(), 1, "{seed}");
        assert_eq!(table.phases(), Vec::from_iter((pose == Pose::Point).then_some(Phase::Down)), "{seed}");
    }
}

#[test]
fn a_toy_on_the_border_of_one_image_and_a_ball_across_the_seam_are_each_one_object() {
    let mut table = LongTable::calibrated(1);
    let mut ids = BTreeSet::new();
    for step in 0..25 {
        table.change(|sandbox| {
            sandbox.props = vec![props::ball(Vec3::new(400.0 + 30.0 * step as f32, 300.0, 200.0), 30.0)]
        });
        table.run(1);
        ids.insert((table.only_shape().id, table.state.kind_of(table.only_shape().id) == Some(ShapeKind::Object)));
    }
    assert!(matches!(Vec::from_iter(&ids)[..], [(_, true)]), "{ids:?}");
    for x in [520.0, 580.0, 900.0, 960.0] {
        table.change(|sandbox| {
            sandbox.props = vec![props::toy(Vec2::new(x, 300.0), Vec2::X, |at| sandbox.sand.height_at(at.into()))]
        });
        table.run(25);
        assert_eq!(table.state.kind_of(table.only_shape().id), Some(ShapeKind::Object), "{x}");
    }
}

#[test]
fn sand_that_a_hill_hides_from_one_camera_comes_from_the_other() {
    let mut table = LongTable::calibrated(1);
    // The ridge's right side is upright, so it hides 45 mm from the left camera.
    let ridge = |[x, _]: Point, _| if x < 750.0 { (x - 630.0).max(0.0) } else { 0.0 };
    table.change(|sandbox| sandbox.sand.reshape(ridge));
    for _ in 0..40 {
        for camera in 0..2 {
            let image = table.scenes[camera].capture();
            table.feed(camera, Reading::Depth(image));
        }
        table.time_us += 33_333;
    }
    let errors = [778.0, 788.0].map(|x| table.error_across(x));
    assert!(errors.iter().all(|mm| mm.abs() < 5.0), "{errors:?}");
}

#[test]
fn when_one_camera_is_lost_the_other_carries_on_and_later_they_agree_again() {
    let mut table = LongTable::calibrated(0);
    table.change(|sandbox| sandbox.hands.hold(steer(0, Pose::Point, [1300.0, 300.0], UP)));
    table.run(30);
    table.unplug(1);
    table.change(|sandbox| sandbox.hands.hold(steer(0, Pose::Away, [1300.0, 300.0], UP)));
    let before = table.error_at([1200.0, 100.0]);
    table.change(|sandbox| sandbox.sand.reshape(|at, height| height + 30.0 * bell(at, [820.0, 300.0], 90.0)));
    table.run(30);
    assert_eq!((table.frames, table.state.shapes().count(), table.phases()), (80, 0, vec![Phase::Down, Phase::Cancel]));
    assert!(table.error_at([820.0, 300.0]).abs() < 5.0 && (table.error_at([1200.0, 100.0]) - before).abs() < 0.2);
    table.unplugged = None;
    table.run(30);
    assert!(table.error_at([820.0, 300.0]).abs() < 4.0 && table.pipeline.warning(1).is_none());
}

#[test]
fn corners_that_do_not_overlap_or_do_not_fit_are_named() {
    // The second camera is turned, so a shift along its x moves its view away from the first.
    for (shift_mm, words) in
        [(Vec3::X * 600.0, "does not overlap"), (Vec3::Y * 200.0, "other sand"), (Vec3::Z * 70.0, "other sand")]
    {
        let table = LongTable::sand([DepthMethod::Stereo; 2], [shift_mm; 4], 1);
        assert!(
            table.pipeline.warning(1).is_some_and(|text| text.contains(words)),
            "{shift_mm}: {:?}",
            table.pipeline.warning(1)
        );
    }
}

#[test]
fn on_glass_a_finger_drags_one_touch_across_the_seam() {
    let mut table = LongTable::glass();
    let mut ids = BTreeSet::new();
    for step in 0..70 {
        let spot = [SEAM_MM - 210.0 + 6.0 * step as f32, 280.0];
        table.change(|glass| glass.hands.hold(steer(0, Pose::Point, spot, UP + 0.4)));
        table.run(if step == 0 { 30 } else { 1 });
        let touch = table.state.touches().next().unwrap();
        assert!(
            distance(touch.position, spot) < 25.0 && touch.shape == Some(table.only_shape().id),
            "{spot:?}: {touch:?}"
        );
        ids.insert(table.only_shape().id);
    }
    assert_eq!(
        (ids.len(), table.phases()),
        (1, vec![Phase::Down]),
        "{:?}",
        Vec::from_iter(table.touches.iter().filter(|it| it.phase != Phase::Move))
    );
    table.unplug(1);
    table.run(1);
    assert_eq!(table.phases(), [Phase::Down, Phase::Cancel]);
}

#[test]
fn on_glass_a_bar_that_no_camera_sees_whole_is_one_object() {
    let mut table = LongTable::glass();
    table.change(|glass| glass.marks = vec![Mark::bar([450.0, 300.0], [1050.0, 320.0], 20.0)]);
    table.run(30);
    let bar = table.only_shape();
    assert!((ring::area(&bar.outline) / 25_260.0 - 1.0).abs() < 0.1, "{}", ring::area(&bar.outline));
    assert_eq!((table.state.kind_of(bar.id), table.touches.len(), bar.contacts.len()), (Some(ShapeKind::Object), 0, 1));
}
