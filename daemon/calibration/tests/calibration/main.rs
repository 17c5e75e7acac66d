//! Checks calibration against the simulator's ground truth.

mod glass;
mod patterns;
mod projector;
mod registration;
mod sandbox;
mod sarndbox;

use tabletide_input::DepthImage;
use tabletide_simulator::Sandbox;

fn capture_median(sandbox: &mut Sandbox, frames: usize) -> DepthImage {
    let frames = Vec::from_iter((0..frames).map(|_| sandbox.capture()));
    tabletide_calibration::median_depth(&Vec::from_iter(&frames)).unwrap()
}
