//! What the calibrator is doing, and what it has done.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use tabletide_calibration::patterns::ScanRecording;
use tabletide_config::Config;

use super::procedure::Procedure;
use super::schedule::{Purpose, Schedule};
use super::serial::SerialWriter;
use super::store::Store;
use super::targets::TargetRound;
use crate::config_file::Draft;
use crate::overview::RoundView;
use crate::sources::is_path;

pub(super) struct State {
    pub store: Store,
    pub serials: SerialWriter,
    /// While the projector shows a guide: when the operator last did something.
    pub guided_at: Option<Instant>,
    pub round: Option<ActiveRound>,
    pub job: Option<Job>,
    /// How the last round of targets or patterns ended.
    pub outcome: Option<Result<String, String>>,
    pub schedule: Schedule,
    /// Whether the cameras are live, and are those that the config file names. Other images must not change that file.
    pub has_own_cameras: bool,
    /// Asking a camera for a picture restarts it, so one that has shown no patterns is not asked again unprompted.
    pub lacks_picture: bool,
    pub kept_scan: Option<ScanRecording>,
    pub recalibrations: u64,
    pub recalibrated_at: Option<Instant>,
    jobs_started: u64,
}

pub(super) struct ActiveRound {
    pub sensor: usize,
    pub procedure: Arc<Procedure>,
    pub targets: TargetRound,
}

/// Work with patterns that is waiting for the calibrator's thread, or is running on it.
#[derive(Clone)]
pub(super) struct Job {
    pub id: u64,
    pub purpose: Purpose,
    /// The cameras that read the patterns.
    pub cameras: Range<usize>,
    /// What the table says. There is nothing while the game goes on.
    pub text: Option<&'static str>,
    pub progress: f32,
}

impl State {
    pub fn new(config: &Config) -> Self {
        Self {
            store: config.path.clone().map_or(Store::Memory(None), Store::File),
            serials: SerialWriter::new(config),
            guided_at: None,
            round: None,
            job: None,
            outcome: None,
            schedule: Schedule::NEW,
            has_own_cameras: has_own_cameras(config),
            lacks_picture: false,
            kept_scan: None,
            recalibrations: 0,
            recalibrated_at: None,
            jobs_started: 0,
        }
    }

    pub fn start_job(&mut self, purpose: Purpose, cameras: Range<usize>, text: Option<&'static str>) {
        self.jobs_started += 1;
        self.job = Some(Job { id: self.jobs_started, purpose, cameras, text, progress: 0.0 });
        if matches!(purpose, Purpose::Requested { .. }) {
            self.outcome = None;
            self.kept_scan = None;
        }
    }

    /// Fails if the job has been cancelled.
    pub fn check_wanted(&self, job: &Job) -> Result<()> {
        ensure!(self.job.as_ref().is_some_and(|current| current.id == job.id), "it was cancelled");
        Ok(())
    }

    /// Whether patterns that an operator has asked for are waiting or running.
    pub fn has_requested_job(&self) -> bool {
        self.job.as_ref().is_some_and(|job| matches!(job.purpose, Purpose::Requested { .. }))
    }

    /// What the table shows in place of its game.
    pub fn round_view(&self) -> Option<RoundView> {
        let view = |job: &Job| Some(RoundView { text: job.text?.into(), has_targets: false, progress: job.progress });
        let of_job = self.job.as_ref().and_then(view);
        self.round.as_ref().map(|round| round.targets.view()).or(of_job)
    }
}

fn has_own_cameras(config: &Config) -> bool {
    let source = |config: &Config| config.sensors.first()?.source.clone();
    let is_named_in =
        |path| Draft::of_file(path).and_then(|draft| draft.config()).is_ok_and(|file| source(&file) == source(config));
    source(config).is_some_and(|source| !is_path(&source)) && config.path.as_deref().is_none_or(is_named_in)
}
