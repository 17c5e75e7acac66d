//! Has the game's window show patterns, and collects the camera's images of them.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use tabletide_calibration::patterns::{Scan, Sequencer};
use tabletide_input::{Image, Reading};
use tabletide_protocol::{Message, Pattern, Sense};

use super::editor::NO_IMAGE;
use crate::hub::Hub;
use crate::runtime::{Runtime, SensorWorker};
use crate::sources::{SensorInput, SimulatorCommand};

/// A capture process starts again to turn its colour camera on.
const PICTURE_TIMEOUT: Duration = Duration::from_secs(10);
/// The last pattern may stay on the glass for this much longer than the delay, if the window stutters.
const FADING_TIME: Duration = Duration::from_millis(500);
const NO_PICTURE: &str = "the camera gives no visible picture\n  calibrate with a disc instead";
pub(super) const NO_WINDOW: &str = "nothing draws the patterns\n  start `tabletide play --fullscreen` on the projector";

/// While this exists, a depth camera is asked for its visible picture, and a glass table senses nothing.
pub(super) struct Scanner<'a> {
    runtime: &'a Runtime,
    hub: &'a Hub,
    worker: &'a SensorWorker,
    /// How long a pattern takes through the projector and the camera.
    delay: Cell<Duration>,
}

impl<'a> Scanner<'a> {
    /// Waits for the first picture, so that no pattern is shown in vain.
    pub fn start(runtime: &'a Runtime, hub: &'a Hub, sensor: usize) -> Result<Self> {
        ensure!(hub.has_client(|client| client.patterns), NO_WINDOW);
        let scanner = Self { runtime, hub, worker: &runtime.workers[sensor], delay: Cell::default() };
        scanner.set_scanning(true);
        scanner.next_picture().map(|_| scanner)
    }

    /// `carry_on` gets the progress with each picture, and may end the scan with an error. Also returns the delay from
    /// the daemon through the projector and the camera.
    pub fn scan(&self, patterns: Vec<Pattern>, carry_on: impl Fn(f32) -> Result<()>) -> Result<(Scan, Duration)> {
        let mut sequencer = Sequencer::new(patterns, self.runtime.clock.now_us());
        let mut scan = Scan::default();
        self.show(sequencer.pattern());
        while sequencer.pattern().is_some() {
            carry_on(sequencer.progress())?;
            ensure!(self.hub.has_client(|client| client.patterns), NO_WINDOW);
            let picture = self.next_picture()?;
            if sequencer.observe(self.runtime.clock.now_us(), &picture) {
                self.show(sequencer.pattern());
                scan.pictures.push(picture);
                if !self.is_on_glass() {
                    let Some(Reading::Depth(depth)) = self.worker.next_image() else { bail!(NO_IMAGE) };
                    scan.depths.push(depth);
                }
            }
        }
        self.delay.set(Duration::from_micros(sequencer.delay_us()));
        Ok((scan, self.delay.get()))
    }

    pub fn is_on_glass(&self) -> bool {
        self.worker.sense() == Sense::Infrared
    }

    fn set_scanning(&self, is_scanning: bool) {
        self.worker.want_picture(is_scanning);
        for worker in self.runtime.workers.iter().filter(|worker| worker.sense() == Sense::Infrared) {
            worker.set_paused(is_scanning && self.is_on_glass());
        }
    }

    fn next_picture(&self) -> Result<Image<u8>> {
        let start = Instant::now();
        while start.elapsed() < PICTURE_TIMEOUT && !self.runtime.shutdown.is_requested() {
            if let Some(picture) = self.worker.next_picture() {
                return Ok(picture);
            }
        }
        bail!(if self.worker.next_image().is_some() { NO_PICTURE } else { NO_IMAGE })
    }

    fn show(&self, pattern: Option<&Pattern>) {
        self.hub.publish(vec![Message::Pattern(pattern.cloned().unwrap_or_default())]);
    }
}

impl Drop for Scanner<'_> {
    fn drop(&mut self) {
        if self.hub.with_state(|state| state.pattern().is_some()) {
            self.show(None);
        }
        self.runtime.steering.send(SimulatorCommand::Project(None));
        if self.is_on_glass() {
            self.runtime.shutdown.sleep(self.delay.get() + FADING_TIME);
        }
        self.set_scanning(false);
    }
}
