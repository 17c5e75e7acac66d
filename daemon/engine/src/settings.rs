//! The engine's settings: the part of a config that a recording holds, and that can change while the daemon runs.

use std::ops::Range;

use tabletide_protocol::{Sense, Source, SourceState, Table};
use tabletide_sensing::{DepthCorners, Sensor, TableSettings};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    pub table: TableSettings,
    /// Depth comes first, then infrared, then touch. Each of several cameras has an entry of its own, and is known by
    /// its index here.
    pub sensors: Vec<NamedSensor>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NamedSensor {
    pub name: String,
    pub sensor: Sensor,
}

impl Settings {
    /// The table as clients are told it before any frame.
    pub fn initial_table(&self) -> Table {
        self.table.table(self.index_of(Sense::Depth).is_some())
    }

    /// The index of the first sensor of a kind.
    pub fn index_of(&self, sense: Sense) -> Option<usize> {
        self.sensors.iter().position(|each| each.sensor.sense() == sense)
    }

    /// The indices of the sources that make one sensor with this one. All the cameras of one kind do.
    pub fn fused_with(&self, index: usize) -> Range<usize> {
        let sense = self.sensors[index].sensor.sense();
        if sense == Sense::Touch { index..index + 1 } else { self.indices_of(sense) }
    }

    pub fn indices_of(&self, sense: Sense) -> Range<usize> {
        let first = self.index_of(sense).unwrap_or(0);
        first..first + self.sensors.iter().filter(|each| each.sensor.sense() == sense).count()
    }

    /// The name under which a source's shapes and touches are sent. Several cameras have the name of their kind.
    pub fn stream_name(&self, index: usize) -> &str {
        match self.sensors[index].sensor.sense() {
            _ if self.fused_with(index).len() == 1 => &self.sensors[index].name,
            Sense::Depth => "depth",
            _ => "infrared",
        }
    }

    /// The corners of the first depth camera that has any. The projector is calibrated in that camera's space.
    pub fn depth_corners(&self) -> Option<DepthCorners> {
        self.sensors.iter().find_map(|each| match &each.sensor {
            Sensor::Depth(depth) => depth.corners,
            _ => None,
        })
    }

    /// Whether both have sensors of the same names and kinds, in the same order.
    pub fn has_same_sensors(&self, other: &Self) -> bool {
        self.sensors.iter().map(NamedSensor::identity).eq(other.sensors.iter().map(NamedSensor::identity))
    }
}

impl NamedSensor {
    pub fn new(name: &str, sensor: Sensor) -> Self {
        Self { name: name.into(), sensor }
    }

    /// The sensor's entry in `status`, with the default text for a state.
    pub fn status(&self, state: SourceState) -> Source {
        let calibrated = self.sensor.is_calibrated();
        let text = match (state, self.sensor.sense()) {
            (SourceState::Waiting, Sense::Touch) => "waiting for a tracker",
            (SourceState::Waiting, _) => "waiting for the first frame",
            (SourceState::Lost, _) => "its source failed while this was recorded",
            (SourceState::Ended, _) => "the recording has ended",
            _ if calibrated => "live",
            _ => "live, but not calibrated: the camera's whole view is the table",
        };
        Source {
            name: self.name.clone(),
            senses: self.sensor.sense(),
            steerable: false,
            calibrated,
            state,
            text: text.into(),
        }
    }

    fn identity(&self) -> (&str, Sense) {
        (&self.name, self.sensor.sense())
    }
}
