//! Everything that a config file says.

use std::net::SocketAddr;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use tabletide_engine::{Keyframe, NamedSensor, Settings};
use tabletide_input::InfraredImage;
use tabletide_protocol::{Sense, SourceState, Table};
use tabletide_sensing::{DepthCorners, Memory, Sensor, TableSettings};

use crate::camera::CameraConfig;
use crate::server::ServerConfig;
use crate::tuio_target::TuioTarget;

pub const MAX_KEPT_MB: f32 = 16_000.0;

/// The default has no sensors.
#[derive(Debug, Clone, Default)]
pub struct Config {
    pub table: TableSettings,
    /// Depth comes first, then infrared, then touch.
    pub sensors: Vec<SensorConfig>,
    pub references: References,
    pub tuio_out: Vec<TuioTarget>,
    pub server: ServerConfig,
    /// The most memory for keeping the last 30 seconds of inputs. With 0 they are not kept.
    pub keep_last_mb: f32,
    /// The true size of a simulated table, which stays when a calibration changes `table.size_mm`.
    pub simulated_size_mm: Option<[f32; 2]>,
    /// The file that this came from, in which a calibration is saved.
    pub path: Option<PathBuf>,
}

/// How the table was when it was calibrated, to compare with how it is now.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct References {
    /// The corners of the sandbox's walls.
    pub walls: Option<DepthCorners>,
    /// For each infrared camera, an image of the empty glass.
    pub backgrounds: Vec<Option<Arc<InfraredImage>>>,
    /// Whether there are infrared cameras, and all have read the projector's patterns.
    pub sees_projector: bool,
    /// The size of the table for which the projector's matrix was written, if the file says.
    pub calibrated_size_mm: Option<[f32; 2]>,
    /// Whether only an operator may change the calibration.
    pub is_pinned: bool,
}

#[derive(Debug, Clone)]
pub struct SensorConfig {
    pub name: String,
    pub sensor: Sensor,
    pub source: Option<String>,
    pub camera: CameraConfig,
    /// The folder in which a source's relative path starts, and in which its command runs.
    pub relative_to: PathBuf,
    /// Whether the source supplies the table's corners, as the simulator and an MCAP recording do.
    pub source_has_corners: bool,
}

impl Config {
    /// The part that the engine uses.
    pub fn settings(&self) -> Settings {
        let sensors = self.sensors.iter().map(|each| NamedSensor::new(&each.name, each.sensor.clone()));
        Settings { table: self.table, sensors: sensors.collect() }
    }

    /// The state from which an engine with this config starts.
    pub fn initial_keyframe(&self, state: SourceState) -> Keyframe {
        let mut keyframe = Keyframe::initial(self.settings(), state);
        for (index, snapshot) in keyframe.snapshots.iter_mut().enumerate() {
            snapshot.memory = self.background(index).cloned().map(Memory::Background);
        }
        keyframe
    }

    /// The saved image of the empty glass, if the source with this index is an infrared camera that has one.
    pub fn background(&self, index: usize) -> Option<&InfraredImage> {
        let number = self.indices_of(Sense::Infrared).position(|each| each == index)?;
        self.references.backgrounds.get(number)?.as_deref()
    }

    pub fn indices_of(&self, sense: Sense) -> Range<usize> {
        self.settings().indices_of(sense)
    }

    /// The table as clients are told it before any frame.
    pub fn initial_table(&self) -> Table {
        self.settings().initial_table()
    }

    /// The index of the first sensor of a kind.
    pub fn index_of(&self, sense: Sense) -> Option<usize> {
        self.settings().index_of(sense)
    }

    pub fn depth_corners(&self) -> Option<DepthCorners> {
        self.settings().depth_corners()
    }

    /// Overrides `server.listen`, if there is an address.
    pub fn listen_on(&mut self, address: Option<SocketAddr>) {
        self.server.listen = address.unwrap_or(self.server.listen);
    }

    /// The same sensors, for a daemon that only tries them out: it listens on a free port, and sends and saves nothing.
    pub fn for_trial(&self) -> Self {
        let mut config = Self { sensors: self.sensors.clone(), ..self.with_settings(self.settings()) };
        config.server.listen.set_port(0);
        config.references.is_pinned = true;
        config
    }

    /// Keeps only the cameras that `input` has, given by their kinds and names. If the config has no camera at all, they
    /// get the defaults. Where either has several of a kind, they are matched by name.
    pub fn use_cameras(&mut self, cameras: &[(Sense, String)], input: &str) -> Result<()> {
        let is_camera = |each: &SensorConfig| each.sensor.sense() != Sense::Touch;
        if !self.sensors.iter().any(is_camera) {
            let default = |(sense, name): &(Sense, String)| match sense {
                Sense::Depth => SensorConfig::new(name, Sensor::Depth(Default::default())),
                _ => SensorConfig::new(name, Sensor::Infrared(Default::default())),
            };
            self.sensors.splice(..0, cameras.iter().map(default));
        }
        self.sensors.retain(|each| !is_camera(each) || cameras.iter().any(|(sense, _)| *sense == each.sensor.sense()));
        for each in self.sensors.iter().filter(|each| is_camera(each)) {
            let of_kind = cameras.iter().filter(|(sense, _)| *sense == each.sensor.sense());
            let names = Vec::from_iter(of_kind.map(|(_, name)| name));
            ensure!(
                names.contains(&&each.name) || (names.len() == 1 && self.indices_of(each.sensor.sense()).len() == 1),
                "{input} has no camera named {:?}, but only {names:?}\n  give each of the config's cameras one of those as its `name`",
                each.name
            );
        }
        let kind = if cameras.iter().any(|(sense, _)| *sense == Sense::Depth) { "depth" } else { "infrared" };
        ensure!(
            self.sensors.iter().any(is_camera),
            "{input} gives {kind} images, but the config has no [{kind}] section\n  add one, or leave out --config"
        );
        self.fix_size_if_shared();
        Ok(())
    }

    /// A config with these settings and its own references, and with no source, server or file.
    pub(crate) fn with_settings(&self, settings: Settings) -> Self {
        Self {
            table: settings.table,
            sensors: settings.sensors.into_iter().map(|each| SensorConfig::new(&each.name, each.sensor)).collect(),
            references: self.references.clone(),
            simulated_size_mm: self.simulated_size_mm,
            ..Self::default()
        }
    }

    /// A sensor that is alone may size the table from what it sees. Several would disagree, so they get a fixed size.
    pub(crate) fn fix_size_if_shared(&mut self) {
        if self.sensors.len() > 1 {
            self.table.size_mm = Some(self.initial_table().size_mm);
        }
    }
}

impl SensorConfig {
    /// A sensor without a source.
    pub fn new(name: &str, sensor: Sensor) -> Self {
        Self {
            name: name.into(),
            sensor,
            source: None,
            camera: CameraConfig::default(),
            relative_to: PathBuf::new(),
            source_has_corners: false,
        }
    }
}
