//! All the sensors of one table.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tabletide_protocol::{Message, Source};
use tabletide_sensing::Memory;

use crate::entry::Keyframe;
use crate::locked_source::LockedSource;
use crate::sensor::SensorProcessor;
use crate::settings::Settings;
use crate::status::Update;

/// Each sensor has its own lock, so the daemon can run each on its own thread, and a touch never waits behind an image.
/// A thread that needs several of the locks takes them in the order of the sensors.
pub struct Engine {
    sensors: Vec<Mutex<SensorProcessor>>,
    /// For each source: its sensor, and its number among that sensor's sources.
    places: Vec<(usize, usize)>,
}

/// The whole engine, stopped between two inputs of every sensor.
pub struct LockedEngine<'a> {
    pub(crate) sensors: Vec<MutexGuard<'a, SensorProcessor>>,
    places: &'a [(usize, usize)],
}

impl Engine {
    /// Each sensor starts with the keyframe's settings and memory, and waits for its first frame.
    pub fn new(keyframe: &Keyframe) -> Self {
        let mut engine = Self { sensors: Vec::new(), places: Vec::new() };
        while engine.places.len() < keyframe.settings.sensors.len() {
            let sources = keyframe.settings.fused_with(engine.places.len());
            engine.places.extend((0..sources.len()).map(|number| (engine.sensors.len(), number)));
            engine.sensors.push(Mutex::new(SensorProcessor::new(sources, keyframe)));
        }
        engine
    }

    /// Locks the sensor of the source with an index. A panic on another thread does not make this fail.
    pub fn source(&self, index: usize) -> LockedSource<'_> {
        let (sensor, number) = self.places[index];
        LockedSource { sensor: lock(&self.sensors[sensor]), number }
    }

    /// Waits until a source's sensor is idle, and says whether a thread has panicked while it held that sensor.
    pub fn has_panicked(&self, index: usize) -> bool {
        self.sensors[self.places[index].0].lock().is_err()
    }

    pub fn statuses(&self) -> Vec<Source> {
        (0..self.places.len()).map(|index| self.source(index).status()).collect()
    }

    pub fn lock_all(&self) -> LockedEngine<'_> {
        LockedEngine { sensors: self.sensors.iter().map(lock).collect(), places: &self.places }
    }

    /// Gives `receive` a keyframe, and lets no sensor take another input until it returns.
    pub fn with_keyframe<T>(&self, time_us: u64, receive: impl FnOnce(Keyframe) -> T) -> T {
        let mut keyframe = Keyframe { time_us, ..Keyframe::default() };
        let mut locked = Vec::new();
        // Each sensor is copied as soon as it is locked. Trackers come last, so no touch waits while an image is copied.
        for sensor in &self.sensors {
            locked.push_mut(lock(sensor)).add_to(&mut keyframe);
        }
        receive(keyframe)
    }
}

impl LockedEngine<'_> {
    pub fn keyframe(&self, time_us: u64) -> Keyframe {
        let mut keyframe = Keyframe { time_us, ..Keyframe::default() };
        for sensor in &self.sensors {
            sensor.add_to(&mut keyframe);
        }
        keyframe
    }

    /// Restarts each sensor whose settings differ, with what it has learned. Returns whether there was one.
    pub fn reconfigure(&mut self, settings: &Settings, updates: &mut Vec<Update>) -> bool {
        let mut changed = Vec::new();
        for sensor in self.sensors.iter_mut().filter(|sensor| !sensor.has_settings(settings)) {
            // Interrupting a tracker makes it forget its touches, so its memory is taken first.
            let memories = sensor.memories_for(settings);
            sensor.interrupt(updates);
            changed.push((sensor, memories));
        }
        if changed.iter().any(|(sensor, _)| !sensor.has_table(settings)) {
            updates.push(Update::Messages(vec![Message::Table(settings.initial_table())]));
        }
        for (sensor, memories) in &mut changed {
            sensor.restart(settings, std::mem::take(memories), updates);
        }
        !changed.is_empty()
    }

    /// Replaces what has been learned from one source, as when a new background has been captured.
    pub fn relearn(&mut self, index: usize, memory: Memory, updates: &mut Vec<Update>) {
        let (sensor, number) = self.places[index];
        self.sensors[sensor].relearn(number, memory, updates);
    }
}

fn lock(sensor: &Mutex<SensorProcessor>) -> MutexGuard<'_, SensorProcessor> {
    sensor.lock().unwrap_or_else(PoisonError::into_inner)
}
