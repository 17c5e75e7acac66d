//! What a source sees of the daemon: a clock, and a place to deliver its inputs and its errors.

use std::sync::Arc;
use std::time::Duration;

use tabletide_input::{Image, Input, Reading};
use tabletide_protocol::Sense;

use crate::clock::Clock;
use crate::threads::Shutdown;

pub(crate) const RETRY_DELAY: Duration = Duration::from_millis(500);
/// How often a source that gets no data checks whether the daemon is stopping.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// After a camera has been restarted, the engine needs this long to see that its images are no longer frozen.
const FROZEN_GRACE: Duration = Duration::from_secs(2);

/// The receiving end of one sensor. The methods of [`Feed`] say what these do.
pub(crate) trait SensorInput: Send + Sync {
    fn sense(&self) -> Sense;
    fn deliver(&self, input: Input);
    fn lose(&self, time_us: u64, reason: &str);
    fn go_live(&self);
    fn note(&self, note: &str);
    fn is_frozen(&self) -> bool;
    fn set_serial(&self, serial: &str);
    fn wants_picture(&self) -> bool;
    fn deliver_picture(&self, picture: Image<u8>);
}

/// A running source delivers everything through its feed.
#[derive(Clone)]
pub struct Feed {
    /// One sensor, two for a camera that gives both depth and infrared, or all the cameras of a simulated table.
    pub(crate) sensors: Vec<Arc<dyn SensorInput>>,
    pub(crate) clock: Clock,
    pub(crate) shutdown: Arc<Shutdown>,
    /// The name under which this daemon sends TUIO, if it does.
    pub(crate) tuio_name: Option<String>,
}

impl Feed {
    pub(crate) fn now_us(&self) -> u64 {
        self.clock.now_us()
    }

    /// Sleeps until a time on the daemon's clock. Returns false, at once, if the daemon is stopping.
    pub fn sleep_until(&self, time_us: u64) -> bool {
        self.sleep(Duration::from_micros(time_us.saturating_sub(self.now_us())))
    }

    pub(crate) fn sleep(&self, pause: Duration) -> bool {
        self.shutdown.sleep(pause)
    }

    pub(crate) fn is_running(&self) -> bool {
        !self.shutdown.is_requested()
    }

    /// Hands an input to its sensor. Returns false for a kind of image that no sensor was set up for.
    pub fn deliver(&self, input: Input) -> bool {
        let sense = match input.reading {
            Reading::Depth(_) => Sense::Depth,
            Reading::Infrared(_) => Sense::Infrared,
            _ => Sense::Touch,
        };
        let Some(sensor) = self.sensors.iter().find(|sensor| sensor.sense() == sense) else { return false };
        sensor.deliver(input);
        true
    }

    pub(crate) fn deliver_now(&self, reading: Reading) -> bool {
        self.deliver(Input { time_us: self.now_us(), reading })
    }

    /// Whether a calibration needs the visible picture just now.
    pub(crate) fn wants_picture(&self) -> bool {
        self.sensors.iter().any(|sensor| sensor.wants_picture())
    }

    /// The visible picture shows visitors, so it goes to a calibration that waits for it, and nowhere else.
    pub(crate) fn deliver_picture(&self, picture: Image<u8>) {
        if let Some(sensor) = self.sensors.iter().find(|sensor| sensor.wants_picture()) {
            sensor.deliver_picture(picture);
        }
    }

    /// Clears what the source showed, and tells the clients why. The next input makes it live again.
    /// A source that has never been live is still `waiting`.
    pub fn lose(&self, reason: &str) {
        for sensor in &self.sensors {
            sensor.lose(self.now_us(), reason);
        }
    }

    /// Like [`lose`](Self::lose), for one of a camera's two kinds of image.
    pub(crate) fn lose_only(&self, sense: Sense, reason: &str) {
        for each in self.sensors.iter().filter(|each| each.sense() == sense) {
            each.lose(self.now_us(), reason);
        }
    }

    /// Marks the source as live before its first input, as when a quiet tracker has connected.
    pub(crate) fn go_live(&self) {
        for sensor in &self.sensors {
            sensor.go_live();
        }
    }

    /// Adds a note to the live sensor's `status`. An empty note removes it.
    pub(crate) fn note(&self, note: &str) {
        for sensor in &self.sensors {
            sensor.note(note);
        }
    }

    /// Whether the camera repeats one image and should be restarted. `sending_for` is the time since its first image.
    pub(crate) fn is_frozen(&self, sending_for: Duration) -> bool {
        sending_for > FROZEN_GRACE && self.sensors.iter().any(|sensor| sensor.is_frozen())
    }

    /// Reports the serial number of the camera that streams. Only the first one counts.
    pub(crate) fn set_serial(&self, serial: &str) {
        for sensor in &self.sensors {
            sensor.set_serial(serial);
        }
    }

    /// Reads a device until the daemon stops, and opens it again whenever that fails.
    pub(crate) fn keep_trying(&self, mut read: impl FnMut() -> anyhow::Result<()>) {
        while let Err(error) = read() {
            self.lose(&format!("{error:#}"));
            if !self.sleep(RETRY_DELAY) {
                return;
            }
        }
    }
}
