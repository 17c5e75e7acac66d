//! The engine's share of one core for a row of depth cameras of 848 x 480 at 30 frames a second, beside that for one.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use tabletide_engine::Pipeline;
use tabletide_input::{Input, Reading};
use tabletide_protocol::{Pose, Steer};
use tabletide_sensing::{DepthCorners, DepthSettings, Sensor, TableSettings};
use tabletide_simulator::{Sandbox, SandboxSetup, Station};

const FPS: f32 = 30.0;
const FRAMES: u64 = 300;
/// The engine learns the sand meanwhile.
const UNTIMED_FRAMES: u64 = 30;
const STRETCH_MM: [f32; 2] = [900.0, 600.0];

/// One hand digs under each camera, and sweeps into the next one's view.
fn steer(sandbox: &mut Sandbox, hands: usize, seconds: f32) {
    for hand in 0..hands {
        let x = STRETCH_MM[0] * (hand as f32 + 0.5 + 0.45 * (seconds + hand as f32).sin());
        sandbox.hands.hold(Steer { hand: hand as u8, position: [x, 330.0], angle: None, pose: Pose::Dig });
    }
}

/// The mean and the longest time for an image from each camera, in milliseconds.
fn frame_ms(count: usize) -> Result<[f32; 2]> {
    let size_mm = [STRETCH_MM[0] * count as f32, STRETCH_MM[1]];
    let mut sandboxes = Vec::new();
    let mut cameras = Vec::new();
    for index in 0..count {
        let station = Station { index, count };
        let sandbox = Sandbox::new(SandboxSetup { size_mm, image_px: [848, 480], station, ..Default::default() })?;
        let corners = Some(DepthCorners::new(sandbox.corners_mm())?);
        cameras.push(Sensor::Depth(DepthSettings { corners, ..Default::default() }));
        sandboxes.push(sandbox);
    }
    let table = TableSettings { size_mm: Some(size_mm), ..Default::default() };
    let mut pipeline = Pipeline::of_sources(0, "depth", &table, &cameras);
    let mut times_ms = vec![0.0; FRAMES as usize];
    for (frame, time_ms) in (0..).zip(&mut times_ms) {
        for (camera, sandbox) in sandboxes.iter_mut().enumerate() {
            steer(sandbox, count, frame as f32 / FPS);
            sandbox.step(1.0 / FPS);
            let input = Input { time_us: frame * 33_333, reading: Reading::Depth(sandbox.capture()) };
            let start = Instant::now();
            black_box(pipeline.process_from(camera, &input)?);
            *time_ms += start.elapsed().as_secs_f32() * 1000.0;
        }
    }
    let timed = &times_ms[UNTIMED_FRAMES as usize..];
    Ok([timed.iter().sum::<f32>() / timed.len() as f32, timed.iter().copied().fold(0.0, f32::max)])
}

fn main() -> Result<()> {
    println!("Cameras  mean ms  longest ms  share of a core  beside one camera");
    let mut one_ms = None;
    for count in [1, 2, 4] {
        let [mean_ms, longest_ms] = frame_ms(count)?;
        let ratio = mean_ms / *one_ms.get_or_insert(mean_ms);
        println!("{count:7} {mean_ms:8.2} {longest_ms:11.2} {:15.0}% {ratio:12.1} times", mean_ms * FPS / 10.0);
    }
    Ok(())
}
