//! A source that plays one camera of a recording in real time, in a loop.

use anyhow::{Context, Result};
use tabletide_engine::Pipeline;
use tabletide_input::Input;
use tabletide_recording::{CameraFrames, open_camera};

use crate::sources::feed::Feed;
use crate::sources::source::Source;
use tabletide_config::{Config, SensorConfig};

/// If playing has fallen this far behind, as after the machine slept, it continues from the present.
const MAX_LAG_US: u64 = 500_000;

pub(super) fn open(source: &str, sensors: &mut [SensorConfig], config: &mut Config) -> Result<Source> {
    let sensor = &sensors[0];
    let camera = open_camera(&sensor.relative_to.join(source), sensor.sensor.sense(), &sensor.name)?;
    // Settings that do not suit the first frame will suit no other, so the daemon refuses to start.
    let first = camera.inputs().next().with_context(|| format!("{source} has no frames"))??;
    Pipeline::new(0, &sensor.name, &config.table, &sensor.sensor).process(&first)?;
    Ok(Source::new(move |feed| play(&camera, &feed)))
}

fn play(camera: &CameraFrames, feed: &Feed) {
    let mut start = 0;
    while feed.is_running() {
        let mut played = start;
        for (frame, reading) in camera.numbered() {
            start = start.max(camera.frame_at(feed.now_us().saturating_sub(MAX_LAG_US)).saturating_sub(frame));
            played = start + frame;
            let time_us = camera.time_us(played);
            if !feed.sleep_until(time_us) {
                return;
            }
            match reading {
                Ok(reading) => _ = feed.deliver(Input { time_us, reading }),
                Err(error) => feed.lose(&format!("{error:#}")),
            }
        }
        start = played + 1;
    }
}
