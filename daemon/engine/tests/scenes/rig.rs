//! The test rig for cameras: a simulated table, a pipeline, and the state that a client would hold.

use glam::Vec2;
use tabletide_engine::Pipeline;
use tabletide_input::{Input, Reading};
use tabletide_protocol::{Message, Phase, Point, Pose, Shape, State, Steer, Touch, ring};
use tabletide_sensing::*;
use tabletide_simulator::{Capsule, DepthNoise, Glass, GlassSetup, Mark, Sandbox, SandboxSetup};

pub const SIZE_MM: [f32; 2] = [1000.0, 750.0];
pub const UP: f32 = -std::f32::consts::FRAC_PI_2;

pub trait Scene {
    fn next(&mut self, seconds: f32) -> Reading;
}

impl Scene for Sandbox {
    fn next(&mut self, seconds: f32) -> Reading {
        self.step(seconds);
        Reading::Depth(self.capture())
    }
}

impl Scene for Glass {
    fn next(&mut self, seconds: f32) -> Reading {
        self.step(seconds);
        Reading::Infrared(self.capture())
    }
}

pub struct Rig<S> {
    pub scene: S,
    pub state: State,
    /// Every touch event so far.
    pub touches: Vec<Touch>,
    pub tiles_sent: usize,
    pub fps: f32,
    pub pipeline: Pipeline,
    time_us: u64,
}

impl<S: Scene> Rig<S> {
    fn new(scene: S, table: TableSettings, sensor: Sensor, fps: f32) -> Self {
        let mut state = State::default();
        state.apply(&Message::Table(table.table(matches!(sensor, Sensor::Depth(_)))));
        Self {
            scene,
            state,
            touches: vec![],
            tiles_sent: 0,
            fps,
            pipeline: Pipeline::new(0, "it", &table, &sensor),
            time_us: 0,
        }
    }

    pub fn frame(&mut self) {
        let reading = self.scene.next(1.0 / self.fps);
        self.feed(reading);
    }

    pub fn feed(&mut self, reading: Reading) {
        for message in self.pipeline.process(&Input { time_us: self.time_us, reading }).unwrap() {
            self.state.apply(&message);
            match message {
                Message::Touches(touches) => self.touches.extend(touches.events),
                Message::Heights(heights) => self.tiles_sent += heights.tiles.len(),
                _ => {}
            }
        }
        self.time_us += (1e6 / self.fps) as u64;
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_, _| {});
    }

    /// Calls `each` after every frame, with the share of the time that has passed.
    pub fn watch(&mut self, seconds: f32, mut each: impl FnMut(&mut Self, f32)) {
        let frames = (seconds * self.fps).round();
        for frame in 1..=frames as usize {
            self.frame();
            each(self, frame as f32 / frames);
        }
    }

    pub fn shapes(&self) -> Vec<&Shape> {
        self.state.shapes().collect()
    }

    #[track_caller]
    pub fn only_shape(&self) -> Shape {
        let summary =
            |shape: &Shape| (ring::centroid(&shape.outline), ring::area(&shape.outline), self.state.kind_of(shape.id));
        assert_eq!(self.shapes().len(), 1, "{:?}", Vec::from_iter(self.state.shapes().map(summary)));
        self.shapes()[0].clone()
    }

    pub fn shape_at(&self, point: Point) -> Option<&Shape> {
        self.state.shapes().find(|shape| ring::contains(&shape.outline, point))
    }

    pub fn events(&self, phase: Phase) -> Vec<Touch> {
        self.touches.iter().copied().filter(|touch| touch.phase == phase).collect()
    }
}

pub fn table() -> TableSettings {
    TableSettings { size_mm: Some(SIZE_MM), ..TableSettings::default() }
}

pub fn steer(hand: u8, pose: Pose, position: Point, angle: f32) -> Steer {
    Steer { hand, position, angle: Some(angle), pose }
}

pub fn distance(a: Point, b: Point) -> f32 {
    Vec2::from(a).distance(b.into())
}

pub fn turn(a: f32, b: f32) -> f32 {
    Vec2::from_angle(a).angle_to(Vec2::from_angle(b)).abs()
}

pub fn bell(at: Point, centre: Point, radius_mm: f32) -> f32 {
    (-(distance(at, centre) / radius_mm).powi(2)).exp()
}

#[derive(Debug)]
pub struct HeightError {
    pub rms: f32,
    pub highest: f32,
    pub lowest: f32,
    /// Where it is largest.
    #[expect(dead_code, reason = "a failing test prints it")]
    pub worst_at: Point,
}

impl Rig<Sandbox> {
    pub fn sandbox_with(setup: SandboxSetup, table: TableSettings, settings: DepthSettings) -> Self {
        let sandbox = Sandbox::new(setup).unwrap();
        let corners = Some(DepthCorners::new(sandbox.corners_mm()).unwrap());
        Self::new(sandbox, table, Sensor::Depth(DepthSettings { corners, ..settings }), 30.0)
    }

    pub fn sandbox_without_corners(setup: SandboxSetup) -> Self {
        Self::new(Sandbox::new(setup).unwrap(), TableSettings::default(), Sensor::Depth(DepthSettings::default()), 30.0)
    }

    pub fn sandbox(setup: SandboxSetup) -> Self {
        Self::sandbox_with(setup, table(), DepthSettings::default())
    }

    pub fn flawed(depth_noise: DepthNoise) -> Self {
        Self::sandbox(SandboxSetup { depth_noise, ..SandboxSetup::default() })
    }

    pub fn under_a_poor_camera() -> Self {
        Self::flawed(DepthNoise { subpixel: 0.15, ..DepthNoise::default() })
    }

    /// A rig that has been looking at the bare sand for a while.
    pub fn settled_sandbox() -> Self {
        let mut rig = Self::sandbox(SandboxSetup::default());
        rig.run(1.5);
        rig
    }

    pub fn height_at(&self, point: Point) -> f32 {
        self.state.heights().unwrap().height_at(point)
    }

    /// The height map less the truth, within a distance of a point and off the walls.
    pub fn error_near(&self, centre: Point, radius_mm: f32) -> HeightError {
        let [columns, rows] = self.state.table().unwrap().size_mm.map(|mm| mm as usize / 10 - 3);
        let points =
            (0..columns * rows).map(|index| [index % columns, index / columns].map(|step| 20.0 + 10.0 * step as f32));
        let points: Vec<Point> = points.filter(|&point| distance(point, centre) < radius_mm).collect();
        let errors: Vec<f32> =
            points.iter().map(|&point| self.height_at(point) - self.scene.sand.height_at(point)).collect();
        HeightError {
            rms: (errors.iter().map(|error| error * error).sum::<f32>() / errors.len() as f32).sqrt(),
            highest: errors.iter().copied().fold(f32::MIN, f32::max),
            lowest: errors.iter().copied().fold(f32::MAX, f32::min),
            worst_at: *points.iter().zip(&errors).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap().0,
        }
    }

    pub fn error(&self) -> HeightError {
        self.error_near([0.0, 0.0], f32::MAX)
    }

    /// The mean change of a cell from one frame to the next, and the largest change from start to end, in millimetres.
    pub fn flicker(&mut self, seconds: f32) -> (f32, f32) {
        let first = self.state.heights().unwrap().cells().to_vec();
        let mut last = first.clone();
        let mut changes = 0.0;
        let mut count = 0.0;
        self.watch(seconds, |rig, _| {
            let cells = rig.state.heights().unwrap().cells();
            changes += cells.iter().zip(&last).map(|(new, old)| u32::from(new.abs_diff(*old))).sum::<u32>() as f32;
            count += cells.len() as f32;
            last.copy_from_slice(cells);
        });
        let farthest = first.iter().zip(&last).map(|(old, new)| old.abs_diff(*new)).max().unwrap();
        (changes / count / 10.0, f32::from(farthest) / 10.0)
    }
}

impl Rig<Glass> {
    pub fn glass_with(setup: GlassSetup, settings: InfraredSettings) -> Self {
        let glass = Glass::new(setup).unwrap();
        let corners = Some(ImageCorners::new(glass.corners_px()).unwrap());
        Self::new(glass, table(), Sensor::Infrared(InfraredSettings { corners, ..settings }), 60.0)
    }

    /// A rig that takes images of any size.
    pub fn glass_without_corners() -> Self {
        let glass = Glass::new(GlassSetup::default()).unwrap();
        Self::new(glass, table(), Sensor::Infrared(InfraredSettings::default()), 30.0)
    }

    pub fn glass() -> Self {
        Self::glass_with(GlassSetup::default(), InfraredSettings::default())
    }

    /// A rig that has been looking at the empty table for a while.
    pub fn settled_glass() -> Self {
        let mut rig = Self::glass();
        rig.run(0.3);
        rig
    }
}

/// A pixel of the default glass table's camera.
pub const PIXEL_MM: f32 = 1.74;

/// How far the middles of a ring's edges and its vertices are from a circle, at most.
pub fn off_circle(outline: &[Point], centre: Point, radius_mm: f32) -> f32 {
    let points = ring::edges(outline).flat_map(|(a, b)| [a, [(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 2.0]]);
    points.map(|point| (distance(point, centre) - radius_mm).abs()).fold(0.0, f32::max)
}

/// A fingertip, with its finger rising behind it.
pub fn finger(tip: [f32; 2], brightness: f32) -> Vec<Mark> {
    let body = Capsule {
        from: Vec2::from(tip).extend(8.0),
        to: (Vec2::from(tip) + Vec2::Y * 80.0).extend(55.0),
        radius_mm: 8.0,
    };
    vec![Mark { body, brightness, ..Mark::disc(tip, 8.0) }]
}
