//! What all video cameras share, whichever system reads them: the choice of a mode, and the watch over their frames.

mod pixels;

use std::fmt::Display;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use tabletide_config::{CameraConfig, SensorConfig};
use tabletide_input::{InfraredImage, Mode, Reading};
use tabletide_sensing::{CameraFault, Sensor};

use crate::sources::feed::Feed;
pub(super) use pixels::Layout;

/// Every camera has a mode near this one, and it is fine enough for fingertips on a table of a metre.
pub(crate) const DEFAULT_MODE: Mode = Mode { size: [640, 480], fps: 60 };
const START_TIMEOUT: Duration = Duration::from_secs(5);
const HUNG_AFTER: Duration = Duration::from_millis(1500);
/// A new exposure takes a few frames to show, and the engine learns the table from the first that it gets.
const SETTLING_FRAMES: u32 = 5;

/// The config's mode, or else the size that the camera was calibrated in.
pub(super) fn wanted_mode(sensor: &SensorConfig) -> Mode {
    let measured_px = if let Sensor::Infrared(settings) = &sensor.sensor { settings.image_px } else { None };
    sensor.camera.mode.unwrap_or(Mode { size: measured_px.unwrap_or(DEFAULT_MODE.size), ..DEFAULT_MODE })
}

/// A note for the operator, if the camera lacks what the config asks for.
pub(super) fn mode_note(camera: &CameraConfig, wanted: Mode, used: Mode) -> Option<String> {
    match camera.mode {
        Some(_) => (wanted != used).then(|| format!("it has no mode {wanted}, so {used} is used")),
        None => (wanted.size != DEFAULT_MODE.size && wanted.size != used.size)
            .then(|| format!("it has no mode with the size of image_px, so {used} is used")),
    }
}

/// Delivers frames until the daemon stops. `next` waits a moment, and fails if the camera is gone. It gives `None` if no
/// frame came, and an inner error for one that cannot be read.
pub(super) fn relay(
    name: impl Display,
    feed: &Feed,
    mut next: impl FnMut() -> Result<Option<Result<InfraredImage>>>,
) -> Result<()> {
    let start = Instant::now();
    let mut deadline = start + START_TIMEOUT;
    let mut frames = 0;
    let mut fault = String::new();
    while feed.is_running() {
        ensure!(frames < SETTLING_FRAMES || !feed.is_frozen(start.elapsed()), CameraFault::Frozen);
        match next()? {
            Some(Ok(image)) => {
                deadline = Instant::now() + HUNG_AFTER;
                frames = SETTLING_FRAMES.min(frames + 1);
                fault.clear();
                if frames == SETTLING_FRAMES {
                    feed.deliver_now(Reading::Infrared(image));
                }
            }
            // USB spoils a frame now and then.
            Some(Err(error)) => fault = format!(" that can be read: {error}"),
            None => {}
        }
        if Instant::now() > deadline {
            bail!("{name} gives no frames{fault}");
        }
    }
    Ok(())
}
