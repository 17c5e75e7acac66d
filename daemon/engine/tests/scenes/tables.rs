//! Tables, cameras and people, drawn at random.

use fastrand::Rng;
use glam::Vec2;
use tabletide_protocol::{Point, Pose};
use tabletide_sensing::{DepthSettings, TableSettings};
use tabletide_simulator::{DepthMethod, DepthNoise, Mount, Sandbox, SandboxSetup};

use crate::rig::*;

/// One table, with a person who stands at it.
pub struct Trial {
    pub rig: Rig<Sandbox>,
    pub random: Rng,
    pub size_mm: Vec2,
    /// The direction in which the person reaches in.
    pub heading: f32,
}

pub fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

/// Any twelve seeds in a row have every kind of camera at every frame rate. `SEEDS=100` tries more of them.
pub fn trials() -> impl Iterator<Item = Trial> {
    let count = std::env::var("SEEDS").map_or(12, |count| count.parse().unwrap());
    (0..count).map(Trial::new)
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let distance_mm = between(&mut random, 600.0, 2000.0);
        let tilt_rad = if random.bool() { 0.0 } else { between(&mut random, 0.0, 40.0).to_radians() };
        let method = [
            DepthMethod::Stereo,
            DepthMethod::StructuredLight { step_mm: between(&mut random, 2.0, 5.0) },
            DepthMethod::TimeOfFlight,
        ][seed as usize % 3];
        // A time-of-flight camera reads no arm that is nearer than half a metre.
        let distance_mm = if method == DepthMethod::TimeOfFlight { distance_mm.max(1000.0) } else { distance_mm };
        let size_mm = Vec2::new(1.0, 0.75) * distance_mm.min(900.0);
        let subpixel = if method == DepthMethod::Stereo { 0.08 } else { 0.04 };
        let setup = SandboxSetup {
            size_mm: size_mm.into(),
            image_px: [480, 400],
            mount: Some(Mount { distance_mm, tilt_rad, focal_px: distance_mm / size_mm.x * 350.0 }),
            method,
            depth_noise: DepthNoise { subpixel, pattern_mm: between(&mut random, 0.0, 1.5), ..DepthNoise::default() },
            is_bare: random.u8(..3) == 0,
            seed,
            ..SandboxSetup::default()
        };
        let table = TableSettings { size_mm: Some(setup.size_mm), ..TableSettings::default() };
        let mut rig = Rig::sandbox_with(setup, table, DepthSettings::default());
        rig.fps = [6.0, 15.0, 30.0, 90.0][seed as usize % 4];
        rig.scene.people[0].size = between(&mut random, 0.6, 1.1);
        // From the side or from the far edge, a tilted camera sees the fingers. From behind, the hand hides them.
        let heading = [0.0, -UP, 2.0 * UP][random.usize(..3)] + between(&mut random, -0.3, 0.3);
        println!("seed {seed}: {} fps, heading {heading}, {setup:?}, {:?}", rig.fps, rig.scene.people[0]);
        Self { rig, random, size_mm, heading }
    }

    /// Shows the camera the empty table.
    pub fn settled(mut self) -> Self {
        for _ in 0..20 {
            self.rig.frame();
        }
        self
    }

    /// A place in the middle of the table.
    pub fn spot(&mut self) -> Point {
        (self.size_mm * Vec2::new(between(&mut self.random, 0.42, 0.58), between(&mut self.random, 0.45, 0.6))).into()
    }

    pub fn hold(&mut self, pose: Pose, position: Point) {
        self.rig.scene.hands.hold(steer(0, pose, position, self.heading));
    }

    /// Moves the scene on without showing it to the camera.
    pub fn skip(&mut self, seconds: f32) {
        for _ in 0..(seconds * 30.0) as usize {
            self.rig.scene.step(1.0 / 30.0);
        }
    }
}
