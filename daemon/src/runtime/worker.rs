//! Runs one sensor of the live engine: it takes a source's inputs, and publishes what the engine makes of them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use tabletide_engine::{Engine, Entry, Update};
use tabletide_input::{Image, InfraredImage, Input, Reading};
use tabletide_protocol::Sense;
use tabletide_sensing::{CameraFault, Memory, SensingError};

use super::counters::{Counters, SensorCounters};
use super::heartbeat::Heartbeat;
use super::latest_frame::LatestFrame;
use crate::images;
use crate::sources::SensorInput;

/// Receives the engine's updates, and the entries that caused them.
pub(crate) trait Output: Send + Sync {
    /// `cause` is what a recording must hold to give the same updates. This is called while the sensor is locked, so
    /// the causes arrive in the order in which the engine took them.
    fn publish(&self, updates: Vec<Update>, cause: Option<Entry>);
}

pub(crate) struct SensorWorker {
    index: usize,
    name: String,
    sense: Sense,
    engine: Arc<Engine>,
    output: Arc<dyn Output>,
    counters: Arc<Counters>,
    latest_frame: LatestFrame,
    pictures: LatestFrame,
    wants_picture: AtomicBool,
    is_paused: AtomicBool,
    /// Whether the camera repeats one image. It is a copy, so that the source need not wait for the engine.
    is_frozen: AtomicBool,
    /// The serial number of the camera that streams, if its source knows one.
    serial: OnceLock<String>,
}

impl SensorWorker {
    pub(super) fn new(index: usize, engine: Arc<Engine>, output: Arc<dyn Output>, counters: Arc<Counters>) -> Self {
        let status = engine.source(index).status();
        Self {
            index,
            name: status.name,
            sense: status.senses,
            engine,
            output,
            counters,
            latest_frame: LatestFrame::default(),
            pictures: LatestFrame::default(),
            wants_picture: AtomicBool::new(false),
            is_paused: AtomicBool::new(false),
            is_frozen: AtomicBool::new(false),
            serial: OnceLock::new(),
        }
    }

    /// Processes images until it is stopped. The heartbeat stops if the sensor hangs or panics, whether on this thread
    /// or on a tracker's.
    pub fn run(&self) {
        loop {
            // This is read first, so that an image that arrived before the stop is still processed.
            let is_stopping = self.latest_frame.is_closed();
            match self.latest_frame.take(Heartbeat::INTERVAL) {
                Some(input) => self.process(input),
                None if is_stopping => return,
                None => {}
            }
            if !self.engine.has_panicked(self.index) {
                self.counters().heartbeat.beat();
            }
        }
    }

    pub(super) fn stop(&self) {
        self.latest_frame.close();
        self.pictures.close();
    }

    /// A copy of the camera's next image, whether or not the engine can use it.
    pub fn next_image(&self) -> Option<Reading> {
        self.latest_frame.copy_next()
    }

    /// Returns fewer than `count` if the camera falls silent.
    pub fn next_images(&self, count: usize) -> Vec<Reading> {
        std::iter::from_fn(|| self.next_image()).take(count).collect()
    }

    /// Asks a depth camera for its visible picture, or for no more of it.
    pub fn want_picture(&self, is_wanted: bool) {
        self.wants_picture.store(is_wanted && self.sense == Sense::Depth, Ordering::Relaxed);
    }

    /// Keeps a camera's images from the engine, which would take patterns on the glass for hands.
    pub fn set_paused(&self, is_paused: bool) {
        self.is_paused.store(is_paused, Ordering::Relaxed);
    }

    pub(super) fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::Relaxed)
    }

    pub(super) fn is_misplaced(&self) -> bool {
        self.engine.source(self.index).is_misplaced()
    }

    /// The next image in which the projector's light can show: a depth camera's visible picture, or an infrared image.
    pub fn next_picture(&self) -> Option<Image<u8>> {
        let reading = if self.sense == Sense::Depth { self.pictures.copy_next() } else { self.next_image() };
        if let InfraredImage::Eight(picture) = images::preview(reading?)? { Some(picture) } else { None }
    }

    pub fn memory(&self) -> Option<Memory> {
        self.engine.source(self.index).memory()
    }

    pub fn tracker_names(&self) -> Vec<String> {
        self.engine.source(self.index).tracker_names()
    }

    pub fn serial(&self) -> Option<&String> {
        self.serial.get()
    }

    pub(super) fn set_warning(&self, warning: &str) {
        let mut sensor = self.engine.source(self.index);
        let mut updates = Vec::new();
        sensor.set_warning(warning, &mut updates);
        self.output.publish(updates, None);
    }

    pub fn counters(&self) -> &SensorCounters {
        &self.counters.sensors[self.index]
    }

    fn process(&self, input: Input) {
        let mut sensor = self.engine.source(self.index);
        // The source may have been lost between taking this image and getting the lock. The image is then out of date.
        if input.time_us < sensor.time_us() {
            return;
        }
        let mut updates = Vec::new();
        if let Err(error) = sensor.process(&input, &mut updates) {
            if let Some(count) = self.counters().rejected.increment()
                && matches!(error, SensingError::BadPacket(_))
            {
                tracing::warn!("{}: {error} ({count} dropped so far)", self.name);
            }
            sensor.reject(&error, &mut updates);
        } else if input.reading.is_frame() {
            self.counters().processed.increment();
        }
        self.is_frozen.store(sensor.fault() == Some(CameraFault::Frozen), Ordering::Relaxed);
        self.output.publish(updates, Some(Entry::Input { sensor: self.index, input }));
    }
}

impl SensorInput for SensorWorker {
    fn sense(&self) -> Sense {
        self.sense
    }

    /// Touches are processed on the source's own thread, so none is lost. An image is left for the worker's thread.
    fn deliver(&self, input: Input) {
        if self.sense == Sense::Touch {
            self.process(input);
        } else if self.is_paused() {
            self.latest_frame.show_observers(&input.reading);
        } else if self.latest_frame.put(input) {
            self.counters().skipped.increment();
        }
    }

    fn lose(&self, time_us: u64, reason: &str) {
        self.latest_frame.clear();
        let mut sensor = self.engine.source(self.index);
        let mut updates = Vec::new();
        if sensor.lose(time_us, reason, &mut updates) {
            let input = Input { time_us: sensor.time_us(), reading: Reading::Lost };
            self.output.publish(updates, Some(Entry::Input { sensor: self.index, input }));
        }
    }

    fn go_live(&self) {
        let mut sensor = self.engine.source(self.index);
        let mut updates = Vec::new();
        if sensor.go_live(&mut updates) {
            self.output.publish(updates, Some(Entry::Live { sensor: self.index, time_us: sensor.time_us() }));
        }
    }

    fn note(&self, note: &str) {
        let mut sensor = self.engine.source(self.index);
        let mut updates = Vec::new();
        sensor.set_note(note, &mut updates);
        self.output.publish(updates, None);
    }

    fn is_frozen(&self) -> bool {
        self.is_frozen.load(Ordering::Relaxed)
    }

    fn wants_picture(&self) -> bool {
        self.wants_picture.load(Ordering::Relaxed)
    }

    fn deliver_picture(&self, picture: Image<u8>) {
        self.pictures.show_observers(&Reading::Infrared(InfraredImage::Eight(picture)));
    }

    fn set_serial(&self, serial: &str) {
        self.serial.get_or_init(|| serial.into());
    }
}
