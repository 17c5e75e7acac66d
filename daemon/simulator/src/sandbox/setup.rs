//! The settings of a simulated sandbox.

use super::stereo::DepthNoise;
use crate::station::Station;

#[derive(Debug, Clone, Copy)]
pub struct SandboxSetup {
    pub size_mm: [f32; 2],
    pub image_px: [usize; 2],
    /// The lens's k1, k2, p1, p2 and k3.
    pub distortion: [f32; 5],
    /// How far the camera is turned about its x, y and z from looking straight down.
    pub askew_rad: [f32; 3],
    /// By default, a camera like a RealSense D435 hangs over the box, as high as the box is long.
    pub mount: Option<Mount>,
    pub station: Station,
    pub method: DepthMethod,
    pub depth_noise: DepthNoise,
    /// A flat table, with no sand and no walls.
    pub is_bare: bool,
    pub seed: u64,
}

impl Default for SandboxSetup {
    fn default() -> Self {
        Self {
            size_mm: [1000.0, 750.0],
            image_px: [848, 480],
            distortion: [0.0; 5],
            askew_rad: [-0.035, -0.05, 0.025],
            mount: None,
            station: Station::ONLY,
            method: DepthMethod::Stereo,
            depth_noise: DepthNoise::default(),
            is_bare: false,
            seed: 1,
        }
    }
}

/// Where a camera is, which looks at the middle of the table.
#[derive(Debug, Clone, Copy)]
pub struct Mount {
    pub distance_mm: f32,
    /// How far it is swung from straight above toward the table's bottom edge.
    pub tilt_rad: f32,
    pub focal_px: f32,
}

/// How a camera measures depth, which decides its errors.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DepthMethod {
    Stereo,
    /// Like stereo, but the depth comes in steps, which have this size at the table's distance.
    StructuredLight {
        step_mm: f32,
    },
    /// Of the [`DepthNoise`], only the fixed pattern applies.
    TimeOfFlight,
}

/// Whose hand it is, and how it is held.
#[derive(Debug, Clone, Copy)]
pub struct Person {
    /// 1 for an adult, and 0.6 for a child of four.
    pub size: f32,
    /// The camera gets no readings from the forearm.
    pub has_dark_sleeve: bool,
    /// The middle finger points too.
    pub uses_two_fingers: bool,
    /// The whole hand is held this much higher than its pose says.
    pub raised_mm: f32,
    /// How steeply the forearm comes down to point near a wall.
    pub slope_at_wall: f32,
}

impl Default for Person {
    fn default() -> Self {
        Self { size: 1.0, has_dark_sleeve: false, uses_two_fingers: false, raised_mm: 0.0, slope_at_wall: 2.0 }
    }
}
