//! Runs the simulator in real time, playing by itself until a client steers it.

use std::sync::mpsc;

use anyhow::{Result, bail};
use tabletide_input::Reading;
use tabletide_protocol::Steer;
use tabletide_sensing::{DepthCorners, ImageCorners, Objects, Sensor};
use tabletide_simulator::{Glass, GlassSetup, Mark, Sand, Sandbox, SandboxSetup};

use super::Source;
use crate::config::{Config, SensorConfig};

const SANDBOX_FPS: u64 = 30;
const GLASS_FPS: u64 = 60;
/// Requests beyond this many between two frames are dropped.
const STEERING_QUEUE: usize = 256;

/// A simulated camera knows where its table is, so it needs no corners. It uses the config's if there are any.
pub(super) fn open(table: &str, sensors: &mut [SensorConfig], config: &mut Config) -> Result<Source> {
    let size_mm = config.table_at_start().size_mm;
    config.table.size_mm = Some(size_mm);
    match &mut sensors[0].sensor {
        Sensor::Depth(settings) if table.is_empty() => {
            let mut sandbox = Sandbox::new(SandboxSetup { size_mm, ..SandboxSetup::default() })?;
            sandbox.hands.play_when_idle(1);
            config.table.floor_mm.get_or_insert(Sand::FLOOR_MM);
            settings.corners.get_or_insert(DepthCorners::new(sandbox.corners_mm())?);
            Ok(in_real_time(SANDBOX_FPS, move |steers, seconds| {
                steers.for_each(|steer| sandbox.hands.steer(steer));
                sandbox.step(seconds);
                Reading::Depth(sandbox.capture())
            }))
        }
        Sensor::Infrared(settings) if matches!(table, "" | "glass") => {
            let mut glass = Glass::new(GlassSetup {
                size_mm,
                is_front_lit: settings.objects == Objects::Dark,
                ..GlassSetup::default()
            })?;
            glass.hands.play_when_idle(1);
            settings.corners.get_or_insert(ImageCorners::new(glass.corners_px())?);
            let mut clock_s = 0.0;
            Ok(in_real_time(GLASS_FPS, move |steers, seconds| {
                steers.for_each(|steer| glass.hands.steer(steer));
                glass.step(seconds);
                clock_s += seconds;
                // The camera first sees the table empty, as it should.
                if glass.marks.is_empty() && clock_s > 0.5 {
                    glass.marks = toys(size_mm);
                }
                Reading::Infrared(glass.capture())
            }))
        }
        _ => bail!("simulator:{table} has no such camera\n  use \"simulator\""),
    }
}

/// A ring and a bar, by the long sides, where the hands leave them alone.
fn toys([width, height]: [f32; 2]) -> Vec<Mark> {
    let ring = Mark { hollow_mm: 30.0, ..Mark::disc([0.38 * width, 0.11 * height], 55.0) };
    vec![ring, Mark::bar([0.55 * width, 0.93 * height], [0.66 * width, 0.89 * height], 20.0)]
}

fn in_real_time(fps: u64, mut next_frame: impl FnMut(mpsc::TryIter<Steer>, f32) -> Reading + Send + 'static) -> Source {
    let (steering, steers) = mpsc::sync_channel(STEERING_QUEUE);
    let source = Source::new(move |feed| {
        let mut due_us = 0;
        while feed.sleep_until(due_us) {
            let reading = next_frame(steers.try_iter(), 1.0 / fps as f32);
            feed.deliver_now(reading);
            due_us = feed.now_us().max(due_us + 1_000_000 / fps);
        }
    });
    Source { steering: Some(steering), ..source }
}
