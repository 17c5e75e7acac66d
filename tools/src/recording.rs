//! A recording on its way through the engine, as `export` and `bench` need it.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tabletide_daemon::{Config, Folder};
use tabletide_input::Input;
use tabletide_sensing::Lane;

#[derive(Debug, clap::Args)]
pub struct RecordingArgs {
    /// A folder recording: camera.toml, with depth/*.png or infrared/*.png
    input: PathBuf,
    /// The table's settings. Without them the camera's whole view is the table
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub struct Recording(Folder);

impl Recording {
    pub fn open(arguments: &RecordingArgs) -> Result<Self> {
        let folder = Folder::open(&arguments.input, Config::load(arguments.config.as_deref())?)?;
        for sensor in folder.config.sensors.iter().filter(|each| !each.sensor.is_calibrated()) {
            eprintln!(
                "warning: {} is not calibrated, so its whole view is the table; give its corners in a --config",
                sensor.name
            );
        }
        Ok(Self(folder))
    }

    pub fn config(&self) -> &Config {
        &self.0.config
    }

    /// One for each camera.
    pub fn lanes(&self) -> Vec<Lane> {
        let Config { table, sensors, .. } = self.config();
        (0..).zip(sensors).map(|(number, each)| Lane::new(number, &each.name, table, &each.sensor)).collect()
    }

    pub fn frames(&self) -> usize {
        self.0.reels.iter().map(|reel| reel.frames()).sum()
    }

    /// Every frame in order of time, with the index of its lane. Each is read when it is asked for.
    pub fn inputs(&self) -> impl Iterator<Item = Result<(usize, Input)>> {
        let longest = self.0.reels.iter().map(|reel| reel.frames()).max().unwrap_or(0);
        (0..longest).flat_map(move |frame| {
            let reels = self.0.reels.iter().enumerate().filter(move |(_, reel)| frame < reel.frames());
            reels.map(move |(lane, reel)| Ok((lane, reel.read(frame as u64)?)))
        })
    }

    /// A bar on standard error, if that is a terminal, which goes away when it is dropped.
    pub fn progress(&self, doing: &'static str) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} frames, {eta} left")
            .expect("the template is valid");
        ProgressBar::new(self.frames() as u64)
            .with_style(style)
            .with_message(doing)
            .with_finish(ProgressFinish::AndClear)
    }
}
