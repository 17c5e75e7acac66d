//! `tabletide info` describes a recording.

mod frame_timing;
mod rows;
mod stream;

use std::fmt::{self, Display};
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::Serialize;
use tabletide_config::Config;
use tabletide_engine::Entry;
use tabletide_recording::Recording;

use crate::progress::entries;
use crate::recording_args::seconds;
use rows::rows;
use stream::{Stream, StreamStatistics};

/// An earlier start time than this, which is in 2001, means that the recording was made without a clock.
const EARLIEST_UNIX_US: u64 = 1_000_000_000_000_000;

/// Describe a recording: its streams, rates, duration, gaps and noise
#[derive(Debug, clap::Args)]
pub struct InfoArgs {
    /// An .mcap file, a folder, a camera's .bag, .db3 or .oni, or a video
    input: PathBuf,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
    /// Print only the settings at its start, as a file for --config
    #[arg(long, conflicts_with = "json")]
    settings: bool,
}

#[derive(Default, Serialize)]
struct Report {
    format: Option<u32>,
    started: Option<String>,
    duration_s: f64,
    flaw: Option<String>,
    left_out: u64,
    settings_changes: u64,
    streams: Vec<Stream>,
}

impl InfoArgs {
    pub fn run(self) -> Result<()> {
        let recording = Recording::open(&self.input, Config::default())?;
        let text = match self {
            Self { settings: true, .. } => tabletide_config::settings_toml(&recording.settings),
            Self { json: true, .. } => serde_json::to_string(&Report::of(&recording)?)? + "\n",
            _ => Report::of(&recording)?.to_string(),
        };
        Ok(std::io::stdout().write_all(text.as_bytes())?)
    }
}

impl Report {
    fn of(recording: &Recording) -> Result<Self> {
        let mut report = Self::default();
        let mut settings = tabletide_config::settings_toml(&recording.settings);
        let mut all_statistics: Vec<StreamStatistics> =
            recording.settings.sensors.iter().map(|_| StreamStatistics::default()).collect();
        for entry in entries(recording, "reading")?.1 {
            let entry = entry?;
            report.duration_s = report.duration_s.max(seconds(entry.time_us()));
            match entry {
                Entry::Input { sensor, input } => all_statistics[sensor].add(input),
                Entry::Keyframe(keyframe) => {
                    let before = std::mem::replace(&mut settings, tabletide_config::settings_toml(&keyframe.settings));
                    report.settings_changes += u64::from(before != settings);
                }
                Entry::LeftOut { count, .. } => report.left_out = report.left_out.saturating_add(count),
                Entry::Live { .. } => {}
            }
        }
        let started_us = Some(recording.started_unix_us()).filter(|&unix_us| unix_us >= EARLIEST_UNIX_US);
        let started = started_us.map(|unix_us| SystemTime::UNIX_EPOCH + Duration::from_micros(unix_us));
        Ok(Self {
            format: recording.format(),
            started: started.map(|time| humantime::format_rfc3339_seconds(time).to_string()),
            flaw: recording.damage().map(|damage| format!("it {damage}")),
            streams: all_statistics
                .iter()
                .zip(&recording.settings.sensors)
                .map(|(statistics, sensor)| statistics.stream(sensor))
                .collect(),
            ..report
        })
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let counted = |count: u64, what| (count > 0).then(|| format!("{count} {what}"));
        rows(
            out,
            "",
            [
                ("format", self.format.map(|format| format.to_string())),
                ("started", self.started.clone()),
                ("duration", Some(format!("{:.2} s", self.duration_s))),
                ("settings", counted(self.settings_changes, "change(s)")),
                ("left out", counted(self.left_out, "input(s), by a recorder that could not keep up, or by damage")),
                ("flaw", self.flaw.clone()),
            ],
        )?;
        for stream in &self.streams {
            write!(out, "\n{stream}")?;
        }
        Ok(())
    }
}
