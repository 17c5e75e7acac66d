//! A recording on its way through the engine, as `export` and `bench` need it.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use tabletide_daemon::Config;
use tabletide_input::Input;
use tabletide_sensing::Lane;

#[derive(Debug, clap::Args)]
pub struct RecordingArgs {
    /// A folder with camera.toml and depth/*.png or infrared/*.png, a RealSense .bag or .db3, or a video
    input: PathBuf,
    /// The table's settings. Without them the camera's whole view is the table
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub struct Recording(tabletide_daemon::Recording);

impl Recording {
    pub fn open(arguments: &RecordingArgs) -> Result<Self> {
        let recording =
            tabletide_daemon::Recording::open(&arguments.input, Config::load(arguments.config.as_deref())?)?;
        for sensor in recording.config.sensors.iter().filter(|each| !each.sensor.is_calibrated()) {
            eprintln!(
                "warning: {} is not calibrated, so its whole view is the table; give its corners in a --config",
                sensor.name
            );
        }
        Ok(Self(recording))
    }

    pub fn config(&self) -> &Config {
        &self.0.config
    }

    /// One for each camera.
    pub fn lanes(&self) -> Vec<Lane> {
        let Config { table, sensors, .. } = self.config();
        (0..).zip(sensors).map(|(number, each)| Lane::new(number, &each.name, table, &each.sensor)).collect()
    }

    /// Every frame in order of time, with the index of its lane. Each is read when it is asked for.
    pub fn inputs(&self) -> impl Iterator<Item = Result<(usize, Input)>> {
        let mut reels: Vec<_> = self.0.reels.iter().map(|reel| reel.inputs().peekable()).collect();
        std::iter::from_fn(move || {
            let heads = reels.iter_mut().enumerate();
            let times =
                heads.filter_map(|(lane, reel)| Some((reel.peek()?.as_ref().map_or(0, |input| input.time_us), lane)));
            let (_, lane) = times.min()?;
            Some(reels[lane].next()?.map(|input| (lane, input)))
        })
    }

    /// A bar on standard error, if that is a terminal, which goes away when it is dropped.
    pub fn progress(&self, doing: &'static str) -> ProgressBar {
        let frames: Option<u64> = self.0.reels.iter().map(|reel| reel.frames.map(|count| count as u64)).sum();
        let template =
            if frames.is_some() { "{msg} {wide_bar} {pos}/{len} frames, {eta} left" } else { "{msg} {pos} frames" };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        ProgressBar::with_draw_target(frames, ProgressDrawTarget::stderr())
            .with_style(style)
            .with_message(doing)
            .with_finish(ProgressFinish::AndClear)
    }
}
