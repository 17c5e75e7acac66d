//! From a source to its lane, and on to the hub.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use tabletide_input::{Input, Reading};
use tabletide_protocol::SourceState;
use tabletide_sensing::{Lane, SensingError};

use crate::config::SensorConfig;
use crate::counters::{Counters, SensorCounters};
use crate::hub::Hub;

/// The one clock of all sensors.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Clock {
    start: Instant,
    pub started_unix_us: u64,
}

impl Clock {
    pub fn start() -> Self {
        let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { start: Instant::now(), started_unix_us: since_1970.as_micros() as u64 }
    }
}

/// What a source delivers into.
pub struct Feed {
    station: Arc<Station>,
    clock: Clock,
}

impl Feed {
    pub(crate) fn new(station: Arc<Station>, clock: Clock) -> Self {
        Self { station, clock }
    }

    pub fn now_us(&self) -> u64 {
        self.clock.start.elapsed().as_micros() as u64
    }

    /// Sleeps until a time on the daemon's clock. Returns false, at once, if the daemon is stopping.
    pub fn sleep_until(&self, time_us: u64) -> bool {
        let pause = Duration::from_micros(time_us.saturating_sub(self.now_us()));
        let slept = self.station.stopping.wait_timeout_while(lock(&self.station.tray), pause, |tray| !tray.is_stopping);
        !slept.unwrap_or_else(PoisonError::into_inner).0.is_stopping
    }

    /// A packet is processed here and now, so none is lost. An image is left for the lane, where the newest wins.
    pub fn deliver(&self, input: Input) {
        if matches!(input.reading, Reading::Tuio { .. }) {
            return self.station.process(&input);
        }
        if lock(&self.station.tray).waiting.replace(input).is_some() {
            self.station.counters().skipped.add();
        }
        self.station.arrived.notify_one();
    }

    /// Clears what the source showed, and tells the clients why. The next input makes it live again.
    pub fn lose(&self, reason: &str) {
        lock(&self.station.tray).waiting = None;
        self.station.lose(&mut lock(&self.station.lane), self.now_us(), reason);
    }
}

#[derive(Default)]
struct Tray {
    waiting: Option<Input>,
    is_stopping: bool,
}

struct Worker {
    lane: Lane,
    state: SourceState,
    time_us: u64,
}

/// One sensor's lane, with the tray in which its next image waits.
pub(crate) struct Station {
    index: usize,
    sensor: SensorConfig,
    lane: Mutex<Worker>,
    tray: Mutex<Tray>,
    arrived: Condvar,
    stopping: Condvar,
    hub: Arc<Hub>,
    counters: Arc<Counters>,
}

impl Station {
    pub fn new(index: usize, sensor: &SensorConfig, lane: Lane, hub: Arc<Hub>, counters: Arc<Counters>) -> Self {
        let (lane, (tray, arrived, stopping)) =
            (Mutex::new(Worker { lane, state: SourceState::Waiting, time_us: 0 }), Default::default());
        Self { index, sensor: sensor.clone(), lane, tray, arrived, stopping, hub, counters }
    }

    /// Processes images until the daemon stops.
    pub fn work(&self) {
        loop {
            let woken = self.arrived.wait_while(lock(&self.tray), |tray| tray.waiting.is_none() && !tray.is_stopping);
            let Some(input) = woken.unwrap_or_else(PoisonError::into_inner).waiting.take() else { return };
            self.process(&input);
        }
    }

    pub fn stop(&self) {
        lock(&self.tray).is_stopping = true;
        self.arrived.notify_all();
        self.stopping.notify_all();
    }

    fn counters(&self) -> &SensorCounters {
        &self.counters.sensors[self.index]
    }

    fn process(&self, input: &Input) {
        let mut worker = lock(&self.lane);
        // An image that was taken from the tray just before its source was lost is older than that loss.
        if input.time_us < worker.time_us {
            return;
        }
        worker.time_us = input.time_us;
        match worker.lane.process(input) {
            Ok(messages) => {
                self.counters().processed.add();
                if std::mem::replace(&mut worker.state, SourceState::Live) != SourceState::Live {
                    self.hub.set_state(self.index, SourceState::Live, self.sensor.status(SourceState::Live).text);
                }
                self.hub.publish(messages);
            }
            Err(error @ SensingError::BadPacket(_)) => {
                if let Some(count) = self.counters().rejected.add() {
                    tracing::warn!("{}: {error} ({count} dropped so far)", self.sensor.name);
                }
            }
            Err(error) => {
                self.counters().rejected.add();
                self.lose(&mut worker, input.time_us, &error.to_string());
            }
        }
    }

    fn lose(&self, worker: &mut Worker, time_us: u64, reason: &str) {
        if std::mem::replace(&mut worker.state, SourceState::Lost) != SourceState::Lost {
            tracing::warn!("{} is lost: {reason}", self.sensor.name);
            worker.time_us = worker.time_us.max(time_us);
            self.hub.publish(
                worker.lane.process(&Input { time_us: worker.time_us, reading: Reading::Lost }).unwrap_or_default(),
            );
            self.hub.set_state(self.index, SourceState::Lost, reason.lines().next().unwrap_or_default().into());
        }
    }
}

/// One thread's panic must not take the others with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
