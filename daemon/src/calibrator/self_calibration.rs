//! The calibrator's work with patterns: on request, for a new exhibit, and after a knock.
//!
//! It takes many seconds, so it runs on the calibrator's thread with the state unlocked. Whoever takes the job out of the
//! state has cancelled it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tabletide_calibration::find_sandbox;
use tabletide_calibration::patterns::{TooFlat, has_heap, marks, marks_are_in_place, stripes};
use tabletide_config::Config;
use tabletide_input::one_line;
use tabletide_protocol::{Guide, Sense, Sign, SourceState};

use super::editor::{ConfigEditor, full_projection};
use super::scan_fit::{self, BY_PATTERNS, Knock, camera_for_patterns};
use super::scanner::{NO_WINDOW, Scanner};
use super::schedule::{Needs, Purpose, somebody_reaches_in};
use super::state::{Job, State};
use super::{Calibrator, FRAMES_PER_SAMPLE, ROUND_TIMEOUT, WHOLE_PICTURE, guide, placement};
use crate::config_file::Draft;
use crate::images;
use crate::lock::lock;

/// The step's name on the Undo button.
const AFTER_KNOCK: &str = "the recalibration after a knock";
const CALIBRATING: &str = "The table is calibrating itself. Please keep your arms out";
const HEAP: &str = "Please heap up a hill as high as your hand, and step back";
/// A heap must stay for so many looks, a second apart, so that the arms have left.
const HEAP_LOOKS: u32 = 4;
const NOTICE_TIME: Duration = Duration::from_secs(3600);

impl Calibrator {
    pub(super) fn request_patterns(&self, state: &mut State, name: Option<&str>, is_kept: bool) -> Result<()> {
        if state.has_requested_job() {
            return Ok(());
        }
        let sensor = camera_for_patterns(&self.runtime.config(), name)?;
        ensure!(self.hub.has_client(|client| client.patterns), NO_WINDOW);
        self.prepare_step(state)?;
        state.start_job(Purpose::Requested { is_kept }, sensor, CALIBRATING);
        Ok(())
    }

    /// Starts a job that nobody has asked for, if one is due.
    pub(super) fn start_due_job(&self, state: &mut State) {
        let config = self.runtime.config();
        let Some(counters) = config.index_of(Sense::Depth).map(|camera| self.runtime.workers[camera].counters()) else {
            return;
        };
        if state.recalibrated_at.take_if(|then| then.elapsed() > NOTICE_TIME).is_some() {
            lock(&counters.notice).clear();
        }
        let is_alone = config.indices_of(Sense::Depth).len() == 1;
        let needs = Needs {
            is_new_exhibit: config.depth_corners().is_none()
                && config.table.clip_from_table.is_none()
                && self.hub.has_client(|client| client.is_exhibit && client.patterns),
            has_moved: lock(&counters.walls)[1].is_some(),
            can_be_checked: is_alone
                && !state.lacks_picture
                && full_projection(&config).is_some()
                && self.hub.has_client(|client| client.patterns),
        };
        // Whoever has taken a recalibration back does not want it again.
        let is_refused = self.view().redo.is_some_and(|name| name == AFTER_KNOCK);
        let is_allowed = state.has_own_cameras && !config.references.is_pinned && !is_refused;
        let is_live =
            self.hub.with_state(|shown| shown.sources().first().is_some_and(|it| it.state == SourceState::Live));
        let is_free = is_allowed && is_live && state.job.is_none() && state.guided_at.is_none();
        let due = state.schedule.due(self.uptime(), self.hub.with_state(somebody_reaches_in), needs);
        if let Some(purpose) = due.filter(|_| is_free) {
            state.start_job(purpose, placement::main_camera(&config), "");
        }
    }

    pub(super) fn run_job(&self, job: &Job) {
        let outcome = match job.purpose {
            Purpose::Requested { .. } | Purpose::FirstStart => self.calibrate(job).map(Some),
            Purpose::MovedCamera | Purpose::Check => self.recalibrate(job),
        };
        let state = &mut *lock(&self.state);
        if state.job.take_if(|current| current.id == job.id).is_none() {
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
            (_, outcome @ Some(_)) => state.outcome = outcome,
            _ => {}
        }
        self.update_view(state);
    }

    /// The images of the last scan that an operator asked to keep.
    pub fn take_kept_scan(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        lock(&self.state).kept_scan.take()?.write(&mut bytes).ok().map(|()| bytes)
    }

    fn calibrate(&self, job: &Job) -> Result<String> {
        let is_glass = self.runtime.config().sensors[job.sensor].sensor.sense() != Sense::Depth;
        loop {
            let scanner = Scanner::start(&self.runtime, &self.hub, job.sensor)?;
            let (scan, delay) = scanner.scan(stripes(is_glass), |progress| self.report(job, CALIBRATING, progress))?;
            drop(scanner);
            lock(&self.state).lacks_picture = false;
            if job.purpose == (Purpose::Requested { is_kept: true }) {
                lock(&self.state).kept_scan = Some(scan.clone());
            }
            let sample = |camera: usize| Ok(self.runtime.workers[camera].next_images(FRAMES_PER_SAMPLE));
            let saved = self
                .save(job, BY_PATTERNS, |draft, config| scan_fit::calibrate(&scan, job.sensor, draft, config, &sample));
            match saved {
                Err(error) if error.is::<TooFlat>() => self.wait_for_heap(job, error)?,
                saved => return Ok(format!("{} The camera sees the picture after {} ms.", saved?, delay.as_millis())),
            }
        }
    }

    /// Fails with `too_flat` if nobody makes a heap, or if there is one already.
    fn wait_for_heap(&self, job: &Job, too_flat: anyhow::Error) -> Result<()> {
        let look = || images::median_depth(&self.runtime.workers[job.sensor].next_images(3));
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

    /// Returns a summary, unless nothing has moved. Without patterns, the corners at least follow the walls.
    fn recalibrate(&self, job: &Job) -> Result<Option<String>> {
        let counters = self.runtime.workers[job.sensor].counters();
        let by_patterns = self.recalibrate_by_patterns(job);
        let walls = *lock(&counters.walls);
        let summary = match (by_patterns, walls) {
            (Err(error), [Some(then), Some(now)]) => {
                tracing::info!("no patterns were read: {}", one_line(&format!("{error:#}")));
                let follow = |draft: &mut Draft, config: &Config| {
                    scan_fit::follow_walls([then, now], &mut ConfigEditor { draft, config })?;
                    Ok("The camera was knocked. The table has calibrated itself again from the box's walls, so check the picture.".into())
                };
                Some(self.save(job, AFTER_KNOCK, follow)?)
            }
            (summary, _) => summary?,
        };
        if let Some(summary) = &summary {
            lock(&counters.notice).clone_from(summary);
            let state = &mut *lock(&self.state);
            state.recalibrations += 1;
            state.recalibrated_at = Some(Instant::now());
        }
        Ok(summary)
    }

    fn recalibrate_by_patterns(&self, job: &Job) -> Result<Option<String>> {
        let config = self.runtime.config();
        let (projection, corners) =
            full_projection(&config).zip(config.depth_corners()).context("the projector is not calibrated")?;
        let size_mm = config.initial_table().size_mm;
        let scanner = match Scanner::start(&self.runtime, &self.hub, job.sensor) {
            Err(error) if job.purpose == Purpose::Check => {
                tracing::info!("the projector is not watched for knocks: {}", one_line(&format!("{error:#}")));
                lock(&self.state).lacks_picture = true;
                return Ok(None);
            }
            started => started?,
        };
        if job.purpose == Purpose::Check {
            let (scan, _) = scanner.scan(marks(&projection, size_mm), |_| self.report(job, "", 0.0))?;
            if marks_are_in_place(&scan, &projection, &corners, size_mm) != Some(false) {
                return Ok(None);
            }
        }
        let (scan, _) = scanner.scan(stripes(false), |progress| self.report(job, CALIBRATING, progress))?;
        drop(scanner);
        let [old_walls, _] = *lock(&self.runtime.workers[job.sensor].counters().walls);
        let knock = Knock::of_scan(&scan, &config, old_walls)?;
        let save = |knock: Knock| {
            self.save(job, AFTER_KNOCK, |draft, config| knock.recalibrate(&mut ConfigEditor { draft, config }))
        };
        knock.map(save).transpose()
    }

    /// Tells the table and the console how far the job is, and fails if it has been cancelled. With no text, the game goes on.
    fn report(&self, job: &Job, text: &'static str, progress: f32) -> Result<()> {
        let state = &mut *lock(&self.state);
        let current = state.job.as_mut().filter(|current| current.id == job.id).context("it was cancelled")?;
        if (current.text, current.progress) != (text, progress) || (state.guided_at.is_none() && !text.is_empty()) {
            current.text = text;
            current.progress = progress;
            state.guided_at = Some(Instant::now());
            guide::show(&self.hub, Guide { sign: Some(Sign::Corners(WHOLE_PICTURE)), text: text.into(), progress });
            self.update_view(state);
        }
        Ok(())
    }

    fn save(
        &self,
        job: &Job,
        step_name: &str,
        edit: impl FnOnce(&mut Draft, &Config) -> Result<String>,
    ) -> Result<String> {
        let state = &mut *lock(&self.state);
        ensure!(state.job.as_ref().is_some_and(|current| current.id == job.id), "it was cancelled");
        let config = self.config_as_shown();
        self.edit_config(state, step_name, |draft| edit(draft, &config))
    }
}
