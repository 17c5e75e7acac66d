//! Everything that can happen to the engine. A recording is a list of these entries.

use tabletide_input::{InfraredImage, Input, Reading};
use tabletide_protocol::SourceState;
use tabletide_sensing::Memory;

use crate::settings::Settings;

/// `sensor` is an index into the settings. Times never go back for one sensor, but may a little between two.
#[derive(Debug, Clone)]
pub enum Entry {
    Input {
        sensor: usize,
        input: Input,
    },
    /// A source has connected, though it has sent nothing yet.
    Live {
        sensor: usize,
        time_us: u64,
    },
    /// A keyframe also changes the engine's settings, if its own differ.
    Keyframe(Box<Keyframe>),
    /// So many entries are missing, because the recorder could not keep up or a part of the file is damaged.
    LeftOut {
        time_us: u64,
        count: u64,
    },
}

/// The engine's settings and state at one moment, from which a playback can start.
#[derive(Debug, Clone, Default)]
pub struct Keyframe {
    pub time_us: u64,
    pub settings: Settings,
    /// One for each sensor.
    pub snapshots: Vec<Snapshot>,
}

/// One sensor's part of a keyframe.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub state: SourceState,
    pub memory: Option<Memory>,
}

impl Snapshot {
    /// The memory from which the sensor was restarted at this keyframe, if it was. A sensor that has been live goes
    /// back to `Waiting` only when it is given a new background.
    pub fn restarted_from(&self) -> Option<&Memory> {
        self.memory.as_ref().filter(|_| self.state == SourceState::Waiting)
    }
}

impl Entry {
    pub fn time_us(&self) -> u64 {
        match self {
            Self::Input { input, .. } => input.time_us,
            Self::Keyframe(keyframe) => keyframe.time_us,
            Self::Live { time_us, .. } | Self::LeftOut { time_us, .. } => *time_us,
        }
    }

    /// The size of its image or its packet.
    pub fn bytes(&self) -> usize {
        let Self::Input { input, .. } = self else { return 0 };
        match &input.reading {
            Reading::Depth(depth) => size_of_val(depth.image.pixels()),
            Reading::Infrared(InfraredImage::Eight(image)) => size_of_val(image.pixels()),
            Reading::Infrared(InfraredImage::Sixteen(image)) => size_of_val(image.pixels()),
            Reading::Tuio { packet, .. } => packet.len(),
            _ => 0,
        }
    }

    /// The sensor's index, if this entry is a frame: an image, a packet or a screen's contacts.
    pub fn frame_sensor(&self) -> Option<usize> {
        match self {
            Self::Input { sensor, input } if input.reading.is_frame() => Some(*sensor),
            _ => None,
        }
    }
}

impl Keyframe {
    /// The keyframe at time 0, when nothing has been learned yet.
    pub fn initial(settings: Settings, state: SourceState) -> Self {
        let snapshots = vec![Snapshot { state, memory: None }; settings.sensors.len()];
        Self { time_us: 0, settings, snapshots }
    }
}
