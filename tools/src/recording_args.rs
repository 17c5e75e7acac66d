//! The arguments that name a recording, a part of one, or a new one.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use tabletide_config::Config;
use tabletide_recording::{Destination, Recording};

#[derive(Debug, clap::Args)]
pub struct RecordingArgs {
    /// An .mcap file, a folder with camera.toml and depth/*.png or infrared/*.png, a camera's .bag, .db3 or .oni, a folder from fakenect, or a video
    pub input: PathBuf,
    /// The table's settings. Without them an .mcap file has its own, and otherwise the camera's whole view is the table
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Debug, Default, clap::Args)]
pub struct PartArgs {
    /// Begin this far into the recording, with what had been learned by then
    #[arg(long, value_name = "SECONDS", value_parser = tabletide_kit::seconds)]
    start: Option<Duration>,
    /// End this far into the recording
    #[arg(long, value_name = "SECONDS", value_parser = tabletide_kit::seconds)]
    end: Option<Duration>,
}

#[derive(Debug, clap::Args)]
pub struct OutArgs {
    /// The new recording
    #[arg(long, value_name = "FILE.mcap")]
    out: PathBuf,
    /// Replace it if it is a recording already
    #[arg(long)]
    force: bool,
}

impl RecordingArgs {
    pub fn config(&self) -> Result<Config> {
        tabletide_daemon::load_config_for_recording(self.config.as_deref(), &self.input)
    }

    pub fn open(&self) -> Result<Recording> {
        open(&self.input, self.config()?)
    }
}

impl PartArgs {
    pub fn range_us(&self) -> Result<Range<u64>> {
        let micros = |time: Duration| time.as_micros().try_into().unwrap_or(u64::MAX);
        let range_us = self.start.map_or(0, micros)..self.end.map_or(u64::MAX, micros);
        ensure!(!range_us.is_empty(), "--end must come after --start\n  both count from the recording's beginning");
        Ok(range_us)
    }
}

impl OutArgs {
    /// `settings` is the config or the scene that the command reads.
    pub fn destination(&self, settings: Option<&Path>) -> Result<Destination> {
        let destination = Destination { path: self.out.clone(), may_replace: self.force };
        if let Some(settings) = settings {
            destination.check_is_not(settings)?;
        }
        destination.check().map(|()| destination)
    }
}

pub fn open(path: &Path, config: Config) -> Result<Recording> {
    let recording = Recording::open(path, config)?;
    for sensor in recording.settings.sensors.iter().filter(|each| !each.sensor.is_calibrated()) {
        tracing::warn!(
            "{} is not calibrated, so its whole view is the table; `tabletide calibrate` writes a --config",
            sensor.name
        );
    }
    Ok(recording)
}

pub fn seconds(time_us: u64) -> f64 {
    time_us as f64 / 1e6
}
