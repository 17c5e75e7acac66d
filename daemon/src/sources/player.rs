//! Plays a folder recording at its own pace, round and round.

use anyhow::Result;
use tabletide_sensing::Lane;

use super::Source;
use crate::config::{Config, SensorConfig};
use crate::feed::Feed;
use crate::folder::{Folder, Reel};

/// A player that has fallen this far behind, as after the machine slept, skips ahead.
const MOST_LAG_US: u64 = 500_000;

/// Any path, but not what names a device: `realsense`, or a word and a colon. One letter and a colon is a drive.
pub(super) fn claims(source: &str) -> bool {
    let has_scheme =
        source.split_once(':').is_some_and(|(word, _)| word.len() > 1 && word.chars().all(char::is_alphanumeric));
    source != "realsense" && !has_scheme
}

pub(super) fn open(source: &str, sensor: &mut SensorConfig, config: &mut Config) -> Result<Source> {
    let path = sensor.relative_to.join(source);
    Folder::senses(&path)?;
    let reel = Reel::open(&path, sensor.sensor.sense())?;
    // Settings that do not suit the frames never will, so they are a reason not to start.
    Lane::new(0, &sensor.name, &config.table, &sensor.sensor).process(&reel.read(0)?)?;
    Ok(Source::new(move |feed| play(&reel, &feed)))
}

fn play(reel: &Reel, feed: &Feed) {
    let mut frame = 0;
    loop {
        let input = reel.read(frame);
        if !feed.sleep_until(reel.time_us(frame)) {
            return;
        }
        match input {
            Ok(input) => feed.deliver(input),
            Err(error) => feed.lose(&format!("{error:#}")),
        }
        frame = (frame + 1).max((feed.now_us().saturating_sub(MOST_LAG_US) as f64 * reel.fps / 1e6) as u64);
    }
}
