//! The calibrator's work with patterns: on request, for a new exhibit, and after a knock.
//!
//! It takes many seconds, so it runs on the calibrator's thread with the state unlocked. Whoever takes the job out of the
//! state has cancelled it.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tabletide_calibration::find_sandbox;
use tabletide_calibration::patterns::{Scan, ScanRecording, TooFlat, has_heap, stripes};
use tabletide_config::{Config, settings_toml};
use tabletide_input::one_line;
use tabletide_protocol::{Guide, Sense, Sign, SourceState};

use super::scan_fit::{self, BY_PATTERNS, cameras_for_patterns};
use super::scanner::{NO_WINDOW, Scanner};
use super::schedule::{Needs, Purpose, somebody_reaches_in};
use super::state::{Job, State};
use super::{Calibrator, ROUND_TIMEOUT, WHOLE_PICTURE, guide};
use crate::config_file::Draft;
use crate::images;
use crate::lock::lock;

/// The step's name on the Undo button.
pub(super) const AFTER_KNOCK: &str = "the recalibration after a knock";
const CALIBRATING: &str = "The table is calibrating itself. Please keep your arms out";
const HEAP: &str = "Please heap up a hill as high as your hand, and step back";
/// A heap must stay for so many looks, a second apart, so that the arms have left.
const HEAP_LOOKS: u32 = 4;
/// People get this long to read that they should keep out, before the stripes cover the words.
const READING_TIME: Duration = Duration::from_secs(2);
const NOTICE_TIME: Duration = Duration::from_secs(3600);

impl Calibrator {
    pub(super) fn request_patterns(&self, state: &mut State, name: Option<&str>, is_kept: bool) -> Result<()> {
        if state.has_requested_job() {
            return Ok(());
        }
        let cameras = cameras_for_patterns(&self.runtime.config(), name)?;
        ensure!(self.hub.has_client(|client| client.patterns), NO_WINDOW);
        self.prepare_step(state)?;
        state.start_job(Purpose::Requested { is_kept }, cameras, Some(CALIBRATING));
        Ok(())
    }

    /// Starts a job that nobody has asked for, if one is due.
    pub(super) fn start_due_job(&self, state: &mut State) {
        let config = self.runtime.config();
        let Ok(cameras) = cameras_for_patterns(&config, None) else { return };
        let counters = &self.runtime.counters.sensors;
        if state.recalibrated_at.take_if(|then| then.elapsed() > NOTICE_TIME).is_some() {
            lock(&counters[cameras.start].notice).clear();
        }
        let sense = config.sensors[cameras.start].sensor.sense();
        let all = config.indices_of(sense);
        let is_glass = sense == Sense::Infrared;
        let is_new = config.sensors[all.clone()].iter().all(|each| !each.sensor.is_calibrated())
            && (is_glass || config.table.clip_from_table.is_none());
        let has_window = self.hub.has_client(|client| client.patterns);
        let can_heal = !is_new && (!is_glass || (config.references.sees_projector && has_window));
        let needs = Needs {
            is_new_exhibit: is_new
                && !state.lacks_picture
                && self.hub.has_client(|client| client.is_exhibit && client.patterns),
            has_moved: can_heal && counters[all.clone()].iter().any(|each| each.has_moved.load(Ordering::Relaxed)),
            can_be_checked: can_heal && (has_window || all.len() > 1),
        };
        let due = state.schedule.due(self.uptime(), self.hub.with_state(somebody_reaches_in), needs);
        let Some(purpose) = due.filter(|_| state.job.is_none() && state.guided_at.is_none()) else { return };
        // Whoever has taken a recalibration back does not want it again.
        let is_refused = self.view().redo.is_some_and(|name| name == AFTER_KNOCK);
        let are_live = self.hub.with_state(|shown| {
            shown.sources().get(all).is_some_and(|all| all.iter().all(|each| each.state == SourceState::Live))
        });
        if state.has_own_cameras && !config.references.is_pinned && !is_refused && are_live {
            state.start_job(purpose, cameras, None);
        }
    }

    pub(super) fn run_job(&self, job: &Job) {
        let outcome = match job.purpose {
            Purpose::Requested { .. } | Purpose::FirstStart => self.calibrate(job).map(Some),
            Purpose::MovedCamera | Purpose::Check => self.heal(job),
        };
        let state = &mut *lock(&self.state);
        if state.job.take_if(|current| current.id == job.id).is_none() || self.runtime.shutdown.is_requested() {
            return;
        }
        self.end_guide(state);
        state.schedule.note_outcome(self.uptime(), outcome.is_err());
        let outcome = outcome.map_err(|error| format!("{error:#}")).transpose();
        if let Some(Err(reason)) = &outcome {
            tracing::warn!("the table could not calibrate itself: {}", one_line(reason));
        }
        match (job.purpose, outcome) {
            (Purpose::Requested { .. } | Purpose::FirstStart, Some(outcome)) => self.show_outcome(state, outcome),
            (_, Some(outcome)) => {
                if let Ok(summary) = &outcome {
                    lock(&self.runtime.counters.sensors[job.cameras.start].notice).clone_from(summary);
                    state.recalibrations += 1;
                    state.recalibrated_at = Some(Instant::now());
                }
                state.outcome = Some(outcome);
            }
            (_, None) => {}
        }
        self.update_view(state);
    }

    /// The images of the last scan that an operator asked to keep.
    pub fn take_kept_scan(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        lock(&self.state).kept_scan.take()?.write(&mut bytes).ok().map(|()| bytes)
    }

    fn calibrate(&self, job: &Job) -> Result<String> {
        loop {
            let (seen, delay) = self.scan_all(job)?;
            match self.save(job, BY_PATTERNS, |draft, config| scan_fit::calibrate(&seen, draft, config)) {
                Err(error) if error.is::<TooFlat>() => self.wait_for_heap(job, error)?,
                saved => return Ok(format!("{} The camera sees the picture after {} ms.", saved?, delay.as_millis())),
            }
        }
    }

    /// Each of the job's cameras reads the stripes in turn, until one fails to. Also returns the last one's delay.
    pub(super) fn scan_all(&self, job: &Job) -> Result<(ScanRecording, Duration)> {
        let settings = self.config_as_shown().settings();
        let mut seen = ScanRecording { settings: settings_toml(&settings), ..ScanRecording::default() };
        let mut delay = Duration::ZERO;
        let mut is_whole = true;
        for camera in job.cameras.clone() {
            let scan;
            (scan, delay) = self.scan_stripes(job, Scanner::start(&self.runtime, &self.hub, camera)?)?;
            is_whole = scan.check_whole().is_ok();
            seen.scans.push((camera, scan));
            if !is_whole {
                break;
            }
        }
        let is_glass = settings.sensors[job.cameras.start].sensor.sense() == Sense::Infrared;
        for camera in settings.fused_with(job.cameras.start).filter(|camera| is_glass || !job.cameras.contains(camera))
        {
            seen.samples.push((camera, self.sample(camera)?));
        }
        let state = &mut *lock(&self.state);
        // Most infrared cameras have a filter against the projector's light, and then no later try can succeed.
        state.lacks_picture = job.purpose == Purpose::FirstStart && is_glass && !is_whole;
        state.kept_scan = (job.purpose == Purpose::Requested { is_kept: true }).then(|| seen.clone());
        Ok((seen, delay))
    }

    pub(super) fn scan_stripes(&self, job: &Job, scanner: Scanner) -> Result<(Scan, Duration)> {
        self.report(job, CALIBRATING, 0.0)?;
        self.runtime.shutdown.sleep(READING_TIME);
        scanner.scan(stripes(scanner.is_on_glass()), |progress| self.report(job, CALIBRATING, progress))
    }

    /// Fails with `too_flat` if nobody makes a heap, or if there is one already.
    fn wait_for_heap(&self, job: &Job, too_flat: anyhow::Error) -> Result<()> {
        let look = || images::median_depth(&self.runtime.workers[job.cameras.start].next_images(3));
        let first = look().context(TooFlat)?;
        let corners = find_sandbox(&first).ok().map(|found| found.corners).or(self.runtime.config().depth_corners());
        let Some(corners) = corners.filter(|corners| !has_heap(&first, corners)) else { return Err(too_flat) };
        let start = Instant::now();
        let mut looks = 0;
        while looks < HEAP_LOOKS {
            self.report(job, HEAP, 0.0)?;
            if start.elapsed() > ROUND_TIMEOUT || !self.runtime.shutdown.sleep(Duration::from_secs(1)) {
                return Err(too_flat);
            }
            looks = if look().is_some_and(|depth| has_heap(&depth, &corners)) { looks + 1 } else { 0 };
        }
        Ok(())
    }

    /// Tells the table and the console how far the job is, and fails if it has been cancelled.
    fn report(&self, job: &Job, text: &'static str, progress: f32) -> Result<()> {
        let state = &mut *lock(&self.state);
        state.check_wanted(job)?;
        let is_shown = |current: &Job| (current.text, current.progress) == (Some(text), progress);
        if let Some(current) = state.job.as_mut().filter(|current| !is_shown(current) || state.guided_at.is_none()) {
            current.text = Some(text);
            current.progress = progress;
            state.guided_at = Some(Instant::now());
            guide::show(&self.hub, Guide { sign: Some(Sign::Corners(WHOLE_PICTURE)), text: text.into(), progress });
            self.update_view(state);
        }
        Ok(())
    }

    pub(super) fn save(
        &self,
        job: &Job,
        step_name: &str,
        edit: impl FnOnce(&mut Draft, &Config) -> Result<String>,
    ) -> Result<String> {
        let state = &mut *lock(&self.state);
        state.check_wanted(job)?;
        let config = self.config_as_shown();
        self.edit_config(state, step_name, |draft| edit(draft, &config))
    }
}
