//! One sensor: its pipeline and its sources, and how it starts again with other settings or from a keyframe.

use std::ops::Range;

use tabletide_input::Input;
use tabletide_protocol::SourceState;
use tabletide_sensing::{Memory, Sensor, TableSettings};

use crate::entry::{Keyframe, Snapshot};
use crate::pipeline::Pipeline;
use crate::settings::Settings;
use crate::status::{SourceStatus, Update};

/// Each method adds what clients must be told to `updates`.
pub(crate) struct SensorProcessor {
    table: TableSettings,
    pub pipeline: Pipeline,
    pub sources: Vec<SourceStatus>,
}

impl SensorProcessor {
    /// `sources` are indices into the keyframe's settings.
    pub fn new(sources: Range<usize>, Keyframe { settings, snapshots, .. }: &Keyframe) -> Self {
        let own = Vec::from_iter(settings.sensors[sources.clone()].iter().map(|each| each.sensor.clone()));
        let mut sensor = Self {
            table: settings.table,
            pipeline: Pipeline::of_sources(
                sources.start as u8,
                settings.stream_name(sources.start),
                &settings.table,
                &own,
            ),
            sources: sources.clone().map(|index| SourceStatus::new(index, settings.sensors[index].clone())).collect(),
        };
        sensor.restart_pipeline(snapshots[sources].iter().map(|each| each.memory.clone()).collect());
        sensor
    }

    /// Replaces what has been learned from one source, which then waits for a frame. The next keyframe shows that state,
    /// which tells a playback to do the same.
    pub fn relearn(&mut self, source: usize, memory: Memory, updates: &mut Vec<Update>) {
        self.interrupt(updates);
        let mut memories = Vec::from_iter((0..self.sources.len()).map(|each| self.pipeline.memory(each)));
        memories[source] = Some(memory);
        self.restart_pipeline(memories);
        self.sources[source].state = SourceState::Waiting;
        self.sources[source].push(updates);
    }

    /// Relearns at the same point of a recording as the daemon did.
    pub fn relearn_as_recorded(&mut self, keyframe: &Keyframe, updates: &mut Vec<Update>) {
        for source in 0..self.sources.len() {
            if let Some(memory) = keyframe.snapshots[self.sources[source].index].restarted_from()
                && self.sources[source].state != SourceState::Waiting
            {
                self.relearn(source, memory.clone(), updates);
            }
        }
    }

    /// Cancels the sensor's touches, and clears its shapes.
    pub fn interrupt(&mut self, updates: &mut Vec<Update>) {
        updates.push(Update::Messages(self.pipeline.interrupt(self.time_us())));
    }

    pub fn add_to(&self, keyframe: &mut Keyframe) {
        keyframe.settings.table = self.table;
        for (number, source) in self.sources.iter().enumerate() {
            keyframe.settings.sensors.push(source.settings.clone());
            keyframe.snapshots.push(Snapshot { state: source.state, memory: self.pipeline.memory(number) });
        }
    }

    /// Continues from a keyframe. Call [`interrupt`](Self::interrupt) first. A source that has been live does not go back
    /// to waiting.
    pub fn jump(&mut self, keyframe: &Keyframe, updates: &mut Vec<Update>) {
        let mut memories = Vec::new();
        for source in &mut self.sources {
            let Snapshot { state, memory } = keyframe.snapshots[source.index].clone();
            if state != SourceState::Waiting {
                source.state = state;
                source.error.clear();
            }
            source.time_us = keyframe.time_us;
            memories.push(memory);
        }
        self.restart(&keyframe.settings, memories, updates);
    }

    pub fn has_table(&self, settings: &Settings) -> bool {
        self.table == settings.table
    }

    pub fn has_settings(&self, settings: &Settings) -> bool {
        self.has_table(settings)
            && self.sources.iter().all(|each| each.settings.sensor == settings.sensors[each.index].sensor)
    }

    /// What has been learned from each source, if that still holds under new settings. New corners may mean that the
    /// camera has moved, and then the sand is no longer where it was learned.
    pub fn memories_for(&self, settings: &Settings) -> Vec<Option<Memory>> {
        let memory = |(number, source): (usize, &SourceStatus)| match (
            &source.settings.sensor,
            &settings.sensors[source.index].sensor,
        ) {
            (Sensor::Depth(old), Sensor::Depth(new)) if old.corners != new.corners => None,
            _ => self.pipeline.memory(number),
        };
        self.sources.iter().enumerate().map(memory).collect()
    }

    pub fn restart(&mut self, settings: &Settings, mut memories: Vec<Option<Memory>>, updates: &mut Vec<Update>) {
        let old_statuses = Vec::from_iter(self.sources.iter().map(SourceStatus::message));
        self.table = settings.table;
        for source in &mut self.sources {
            source.settings.sensor = settings.sensors[source.index].sensor.clone();
        }
        // A tracker's memory is the packets that bring its touches back.
        let readings =
            if let Some(Memory::Touches(readings)) = &mut memories[0] { std::mem::take(readings) } else { Vec::new() };
        self.restart_pipeline(memories);
        for (source, _) in self.sources.iter().zip(old_statuses).filter(|(source, old)| source.message() != *old) {
            source.push(updates);
        }
        for reading in readings {
            let messages = self.pipeline.process(&Input { time_us: self.time_us(), reading });
            updates.push(Update::Messages(messages.unwrap_or_default()));
        }
    }

    fn restart_pipeline(&mut self, memories: Vec<Option<Memory>>) {
        let settings = Vec::from_iter(self.sources.iter().map(|source| source.settings.sensor.clone()));
        self.pipeline.restart(&self.table, &settings, memories);
        for (number, source) in self.sources.iter_mut().enumerate() {
            source.is_left_out = self.pipeline.is_left_out(number);
        }
    }

    /// The time of its latest input.
    fn time_us(&self) -> u64 {
        self.sources.iter().map(|source| source.time_us).max().unwrap_or(0)
    }
}
