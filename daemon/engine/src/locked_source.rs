//! Gives one source's inputs and failures to its sensor.

use std::sync::MutexGuard;

use tabletide_input::{Input, Reading};
use tabletide_protocol::{Source, SourceState};
use tabletide_sensing::{CameraFault, Memory, SensingError};

use crate::sensor::SensorProcessor;
use crate::status::{Remark, SourceStatus, Update};

/// One source, while its sensor is locked. Each method adds what clients must be told to `updates`.
pub struct LockedSource<'a> {
    pub(crate) sensor: MutexGuard<'a, SensorProcessor>,
    /// Its number among the sensor's sources.
    pub(crate) number: usize,
}

impl LockedSource<'_> {
    /// Makes `status` say that clients can steer this source.
    pub fn set_steerable(&mut self, is_steerable: bool) {
        self.own().is_steerable = is_steerable;
    }

    /// The time of its latest input.
    pub fn time_us(&self) -> u64 {
        self.sensor.sources[self.number].time_us
    }

    pub fn status(&self) -> Source {
        self.sensor.sources[self.number].message()
    }

    pub fn memory(&self) -> Option<Memory> {
        self.sensor.pipeline.memory(self.number)
    }

    pub fn fault(&self) -> Option<CameraFault> {
        self.sensor.pipeline.fault(self.number)
    }

    /// Whether it is a depth camera whose heights do not match those of the others.
    pub fn is_misplaced(&self) -> bool {
        self.sensor.pipeline.is_misplaced(self.number)
    }

    /// The names that the TUIO trackers give themselves.
    pub fn tracker_names(&self) -> Vec<String> {
        self.sensor.pipeline.tracker_names()
    }

    /// After an error, the caller either gives up or calls [`reject`](Self::reject).
    pub fn process(&mut self, input: &Input, updates: &mut Vec<Update>) -> Result<(), SensingError> {
        self.own().time_us = input.time_us;
        let messages = self.sensor.pipeline.process_from(self.number, input)?;
        if input.reading.is_frame() && self.fault().is_none() {
            self.go_live(updates);
        }
        updates.push(Update::Messages(messages));
        if let Some(fault) = self.fault() {
            self.own().show_error(SourceState::Lost, &fault.to_string(), updates);
        }
        let SensorProcessor { pipeline, sources, .. } = &mut *self.sensor;
        for (number, source) in sources.iter_mut().enumerate() {
            source.set_remark(Remark::Pipeline, &pipeline.warning(number).unwrap_or_default(), updates);
        }
        Ok(())
    }

    /// Carries on after an input that could not be used. A bad packet is only dropped, but a bad image loses the source.
    pub fn reject(&mut self, error: &SensingError, updates: &mut Vec<Update>) {
        if !matches!(error, SensingError::BadPacket(_)) {
            self.fail(SourceState::Lost, &error.to_string(), updates);
        }
    }

    /// The source has failed. One that has never been live goes on waiting. Returns whether the status changed.
    pub fn lose(&mut self, time_us: u64, reason: &str, updates: &mut Vec<Update>) -> bool {
        let own = self.own();
        own.time_us = own.time_us.max(time_us);
        let state = if own.state == SourceState::Waiting { SourceState::Waiting } else { SourceState::Lost };
        self.fail(state, reason, updates)
    }

    /// Like [`lose`](Self::lose), for a recording, which does not hold the reason.
    pub(crate) fn lose_as_recorded(&mut self, time_us: u64, updates: &mut Vec<Update>) {
        let reason = self.own().settings.status(SourceState::Lost).text;
        self.lose(time_us, &reason, updates);
    }

    /// Returns whether the status changed.
    pub fn go_live(&mut self, updates: &mut Vec<Update>) -> bool {
        self.own().go_live(updates)
    }

    /// Shows a note from the source in `status`. An empty one removes it.
    pub fn set_note(&mut self, note: &str, updates: &mut Vec<Update>) {
        self.own().set_remark(Remark::Source, note, updates);
    }

    /// Shows a warning from the monitor in `status`, such as that the camera has moved. An empty one removes it.
    pub fn set_warning(&mut self, warning: &str, updates: &mut Vec<Update>) {
        self.own().set_remark(Remark::Monitor, warning, updates);
    }

    fn fail(&mut self, state: SourceState, reason: &str, updates: &mut Vec<Update>) -> bool {
        if self.own().state == SourceState::Live {
            let lost = Input { time_us: self.time_us(), reading: Reading::Lost };
            updates.push(Update::Messages(self.sensor.pipeline.process_from(self.number, &lost).unwrap_or_default()));
        }
        self.own().show_error(state, reason, updates)
    }

    fn own(&mut self) -> &mut SourceStatus {
        &mut self.sensor.sources[self.number]
    }
}
