//! One sensor's lane, between its source and the hub, and the state that `status` shows for it.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tabletide_input::{Input, Reading};
use tabletide_protocol::{Sense, SourceState};
use tabletide_sensing::{Lane, SensingError};

use crate::config::SensorConfig;
use crate::counters::{Counters, SensorCounters};
use crate::hub::Hub;

#[derive(Default)]
struct Tray {
    waiting: Option<Input>,
    is_stopping: bool,
}

struct Worker {
    lane: Lane,
    time_us: u64,
    state: SourceState,
    /// Why it is not live.
    trouble: String,
    note: String,
}

pub(crate) struct Station {
    index: usize,
    sensor: SensorConfig,
    worker: Mutex<Worker>,
    /// Where the next image waits.
    tray: Mutex<Tray>,
    arrived: Condvar,
    stopping: Condvar,
    hub: Arc<Hub>,
    counters: Arc<Counters>,
}

impl Station {
    pub fn new(index: usize, sensor: &SensorConfig, lane: Lane, hub: Arc<Hub>, counters: Arc<Counters>) -> Self {
        let (trouble, note, tray, arrived, stopping) = Default::default();
        let worker = Mutex::new(Worker { lane, time_us: 0, state: SourceState::Waiting, trouble, note });
        Self { index, sensor: sensor.clone(), worker, tray, arrived, stopping, hub, counters }
    }

    pub fn sense(&self) -> Sense {
        self.sensor.sensor.sense()
    }

    /// Touches are processed here and now, so none is lost. An image is left for the lane, where the newest wins.
    pub fn take(&self, input: Input) {
        if self.sense() == Sense::Touch {
            return self.process(&input);
        }
        if lock(&self.tray).waiting.replace(input).is_some() {
            self.counters().skipped.add();
        }
        self.arrived.notify_one();
    }

    /// Processes images until the daemon stops.
    pub fn work(&self) {
        loop {
            let woken = self.arrived.wait_while(lock(&self.tray), |tray| tray.waiting.is_none() && !tray.is_stopping);
            let Some(input) = woken.unwrap_or_else(PoisonError::into_inner).waiting.take() else { return };
            self.process(&input);
        }
    }

    /// Returns false, at once, if the daemon is stopping.
    pub fn sleep(&self, pause: Duration) -> bool {
        let slept = self.stopping.wait_timeout_while(lock(&self.tray), pause, |tray| !tray.is_stopping);
        !slept.unwrap_or_else(PoisonError::into_inner).0.is_stopping
    }

    pub fn stop(&self) {
        lock(&self.tray).is_stopping = true;
        self.arrived.notify_all();
        self.stopping.notify_all();
    }

    pub fn lose(&self, time_us: u64, reason: &str) {
        lock(&self.tray).waiting = None;
        let worker = &mut lock(&self.worker);
        let state = if worker.state == SourceState::Waiting { SourceState::Waiting } else { SourceState::Lost };
        self.fail(worker, state, time_us, reason);
    }

    pub fn go_live(&self) {
        self.succeed(&mut lock(&self.worker));
    }

    pub fn note(&self, note: &str) {
        let (worker, note) = (&mut lock(&self.worker), one_line(note));
        if note == std::mem::replace(&mut worker.note, note.clone()) {
            return;
        }
        if !note.is_empty() {
            tracing::warn!("{}: {note}", self.sensor.name);
        }
        if worker.state == SourceState::Live {
            self.say_live(worker);
        }
    }

    fn counters(&self) -> &SensorCounters {
        &self.counters.sensors[self.index]
    }

    fn process(&self, input: &Input) {
        let worker = &mut lock(&self.worker);
        // An image that was taken from the tray just before its source was lost is older than that loss.
        if input.time_us < worker.time_us {
            return;
        }
        worker.time_us = input.time_us;
        match worker.lane.process(input) {
            Ok(messages) => {
                if !matches!(input.reading, Reading::Tick | Reading::Hangup { .. }) {
                    self.counters().processed.add();
                    self.succeed(worker);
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
                self.fail(worker, SourceState::Lost, input.time_us, &error.to_string());
            }
        }
    }

    fn succeed(&self, worker: &mut Worker) {
        if std::mem::replace(&mut worker.state, SourceState::Live) != SourceState::Live {
            if !std::mem::take(&mut worker.trouble).is_empty() {
                tracing::info!("{} is live", self.sensor.name);
            }
            self.say_live(worker);
        }
    }

    fn say_live(&self, worker: &Worker) {
        let live = self.sensor.status(SourceState::Live).text;
        let text = if worker.note.is_empty() { live } else { format!("{live}; {}", worker.note) };
        self.hub.set_state(self.index, SourceState::Live, text);
    }

    fn fail(&self, worker: &mut Worker, state: SourceState, time_us: u64, reason: &str) {
        let (was, reason) = (std::mem::replace(&mut worker.state, state), one_line(reason));
        worker.time_us = worker.time_us.max(time_us);
        if was == SourceState::Live {
            let lost = Input { time_us: worker.time_us, reading: Reading::Lost };
            self.hub.publish(worker.lane.process(&lost).unwrap_or_default());
        }
        if (was, &worker.trouble) != (state, &reason) {
            let word = if state == SourceState::Lost { "lost" } else { "waiting" };
            tracing::warn!("{} is {word}: {reason}", self.sensor.name);
            self.hub.set_state(self.index, state, reason.clone());
            worker.trouble = reason;
        }
    }
}

/// Reasons quote devices and other programs, whose words must not forge a line of the log or steer a terminal.
pub(crate) fn one_line(text: &str) -> String {
    const MAX_CHARS: usize = 500;
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(MAX_CHARS).collect();
    lines.join("; ").chars().take(MAX_CHARS).map(|each| if each.is_control() { ' ' } else { each }).collect()
}

/// One thread's panic must not take the others with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
