//! Plays a recording at its own pace, round and round.

use anyhow::{Context, Result};
use tabletide_input::Input;
use tabletide_sensing::Lane;

use super::Source;
use crate::config::{Config, SensorConfig};
use crate::feed::Feed;
use crate::recording::Reel;

/// A player that has fallen this far behind, as after the machine slept, goes on from the present.
const MOST_LAG_US: u64 = 500_000;

pub(super) fn open(source: &str, sensors: &mut [SensorConfig], config: &mut Config) -> Result<Source> {
    let sensor = &sensors[0];
    let reel = Reel::open(&sensor.relative_to.join(source), sensor.sensor.sense())?;
    // Settings that do not suit the frames never will, so they are a reason not to start.
    let first = reel.inputs().next().with_context(|| format!("{source} has no frames"))??;
    Lane::new(0, &sensor.name, &config.table, &sensor.sensor).process(&first)?;
    Ok(Source::new(move |feed| play(&reel, &feed)))
}

fn play(reel: &Reel, feed: &Feed) {
    let mut start = 0;
    while feed.is_running() {
        let mut played = start;
        for (frame, reading) in reel.numbered() {
            start = start.max(reel.frame_at(feed.now_us().saturating_sub(MOST_LAG_US)).saturating_sub(frame));
            played = start + frame;
            let time_us = reel.time_us(played);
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
