//! Calibrates a running daemon.
//!
//! A calibration edits a draft of the config file. The draft is checked like any other config, saved, and then put into
//! effect, so one set of checks serves both what is typed and what is measured.

mod change;
mod editor;
mod empty_glass;
mod file;
mod guide;
mod healing;
mod knock;
mod placement;
mod procedure;
mod request;
mod scan_fit;
mod scanner;
mod schedule;
mod self_calibration;
mod serial;
mod state;
mod store;
mod targets;
mod undo;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tabletide_calibration::Projection;
use tabletide_config::{Config, SensorConfig};
use tabletide_input::{Reading, one_line};
use tabletide_protocol::{Guide, Sense, Sign};

use crate::config_file::Draft;
use crate::hub::Hub;
use crate::lock::lock;
use crate::overview::CalibrationView;
use crate::runtime::Runtime;
use crate::sources::SimulatorCommand;
pub use change::Change;
use editor::{ConfigEditor, full_projection, projector_corners};
pub use file::undo_in_file;
pub(crate) use file::{apply_and_save, apply_scan_and_save};
use procedure::Procedure;
pub use request::CalibrationRequest;
use state::{ActiveRound, State};
use targets::TargetRound;

/// A third of a second. The median of so many frames has no noise and no passing hand in it.
pub(crate) const FRAMES_PER_SAMPLE: usize = 9;
const ROUND_POLL_INTERVAL: Duration = Duration::from_millis(20);
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(200);
/// The table goes back to its game if the operator has walked away.
const ROUND_TIMEOUT: Duration = Duration::from_secs(300);
/// How long a preview frame or a result is shown. An open console asks for its frame again every few seconds.
const FRAME_TIMEOUT: Duration = Duration::from_secs(10);
const WHOLE_PICTURE: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
const PATTERNS_ARE_RUNNING: &str = "patterns are being shown\n  wait for them to end, or cancel them in the console";
const ROUND_IS_RUNNING: &str = "targets are being shown\n  finish them first, or cancel them in the console";

pub(crate) struct Calibrator {
    runtime: Arc<Runtime>,
    hub: Arc<Hub>,
    /// It is locked for as long as a request or a reload takes, so they never overlap.
    state: Mutex<State>,
    /// A copy for the overview, which must not wait for a request.
    view: Mutex<CalibrationView>,
}

impl Calibrator {
    pub fn new(config: &Config, runtime: Arc<Runtime>, hub: Arc<Hub>) -> Self {
        let calibrator = Self { runtime, hub, state: Mutex::new(State::new(config)), view: Mutex::default() };
        calibrator.update_view(&lock(&calibrator.state));
        calibrator
    }

    pub fn view(&self) -> CalibrationView {
        lock(&self.view).clone()
    }

    /// For each sensor, the serial number that the config had at the start or has been given since.
    pub fn serials(&self) -> Vec<Option<String>> {
        lock(&self.state).serials.sensors.iter().map(|sensor| sensor.camera.serial.clone()).collect()
    }

    /// Puts a reloaded config file into effect, and cancels any targets if it differs. Returns whether the engine changed.
    pub fn apply_reloaded(&self, file: &Config) -> bool {
        let state = &mut *lock(&self.state);
        if !self.runtime.differs_from(file) {
            return false;
        }
        self.cancel_round(state, "given up, because the config was reloaded");
        let adjusted = editor::keep_matrix_fitting(&self.runtime.config(), file).unwrap_or_else(|error| {
            tracing::warn!("the projector's calibration no longer fits the table: {}", one_line(&format!("{error:#}")));
            None
        });
        let has_changed = self.runtime.apply_config(adjusted.as_ref().unwrap_or(file));
        self.update_view(state);
        has_changed
    }

    /// Returns a summary of what was done, for the operator.
    pub fn handle(&self, request: &CalibrationRequest) -> Result<String> {
        let state = &mut *lock(&self.state);
        let summary = self.dispatch(state, request);
        self.update_view(state);
        summary
    }

    /// The calibrator's thread. It shows patterns, and watches for the disc or the finger, until the daemon stops.
    pub fn run(&self) {
        let interval = || if self.view().round.is_some() { ROUND_POLL_INTERVAL } else { IDLE_POLL_INTERVAL };
        while self.runtime.shutdown.sleep(interval()) {
            let job = lock(&self.state).job.clone();
            if let Some(job) = job {
                self.run_job(&job);
            }
            // Observing waits for a frame, so the state is not locked meanwhile.
            let watched = lock(&self.state).round.as_ref().map(|round| round.procedure.clone());
            let observed = watched.map(|procedure| {
                let points = procedure.observe(&self.runtime.workers, &self.hub);
                (procedure, points)
            });

            let state = &mut *lock(&self.state);
            if let Some(path) = state.store.path() {
                state.serials.write_new(path, &self.runtime);
            }
            let timeout = if state.round.is_some() { ROUND_TIMEOUT } else { FRAME_TIMEOUT };
            if state.job.is_none() && state.guided_at.is_some_and(|then| then.elapsed() > timeout) {
                self.cancel_round(state, "given up, because nothing happened for five minutes");
                self.update_view(state);
            }
            if state.round.is_none() {
                self.start_due_job(state);
            }
            if let Some((procedure, points)) = observed
                && let Some(round) = &mut state.round
                && Arc::ptr_eq(&procedure, &round.procedure)
            {
                let target = round.targets.target();
                round.targets.observe(self.runtime.clock.now_us(), &points);
                if round.targets.target() != target {
                    state.guided_at = Some(Instant::now());
                }
                self.advance_round(state);
                self.update_view(state);
            }
        }
    }

    fn dispatch(&self, state: &mut State, request: &CalibrationRequest) -> Result<String> {
        match request {
            CalibrationRequest::Change(changes) => return self.apply_changes(state, changes),
            CalibrationRequest::Undo | CalibrationRequest::Redo => {
                self.prepare_step(state)?;
                let (saved, summary) = state.store.restore(matches!(request, CalibrationRequest::Redo))?;
                self.apply_saved(state, &saved, &summary);
                return Ok(summary);
            }
            &CalibrationRequest::Preview(places) => {
                Projection::check_places(places)?;
                self.interrupt(state)?;
                self.show_frame(state, places, "Drag the frame's corners onto the table's".into());
            }
            CalibrationRequest::EndPreview if state.round.is_some() || state.job.is_some() => {}
            CalibrationRequest::EndPreview => self.end_guide(state),
            CalibrationRequest::Patterns { sensor, is_kept } => {
                self.request_patterns(state, sensor.as_deref(), *is_kept)?
            }
            CalibrationRequest::DiscTargets => self.start_disc_round(state)?,
            CalibrationRequest::TouchTargets { sensor } => self.start_touch_round(state, sensor.as_deref())?,
            CalibrationRequest::SkipTarget => {
                state.round.as_mut().context("no target is being shown")?.targets.skip();
                state.guided_at = Some(Instant::now());
                self.advance_round(state);
            }
            CalibrationRequest::Cancel => self.cancel_round(state, "cancelled"),
        }
        Ok(String::new())
    }

    fn apply_changes(&self, state: &mut State, changes: &[Change]) -> Result<String> {
        self.prepare_step(state)?;
        let sample = |camera: usize| self.sample(camera);
        let config = self.config_as_shown();
        let edit = |draft: &mut Draft| editor::apply_all(changes, draft, &config, &sample);
        let summary = self.edit_config(state, &change::step_name(changes), edit);
        // The error asks the operator to clear the glass, so the simulated operator does.
        if summary.is_err() && changes.iter().any(|change| matches!(change, Change::Background { .. })) {
            self.runtime.steering.send(SimulatorCommand::ClearGlass);
        }
        summary
    }

    fn sample(&self, camera: usize) -> Result<Vec<Reading>> {
        Ok(self.runtime.workers[camera].next_images(FRAMES_PER_SAMPLE))
    }

    /// A table without a size has the size that its camera has measured, and a change must not resize it.
    fn config_as_shown(&self) -> Config {
        let mut config = self.runtime.config();
        config.table.size_mm = config.table.size_mm.or(self.hub.with_state(|shown| Some(shown.table()?.size_mm)));
        config
    }

    fn prepare_step(&self, state: &mut State) -> Result<()> {
        self.interrupt(state)?;
        self.end_guide(state);
        Ok(())
    }

    /// An operator's step ends what the table does by itself, but not what an operator has started.
    fn interrupt(&self, state: &mut State) -> Result<()> {
        ensure!(state.round.is_none(), ROUND_IS_RUNNING);
        ensure!(!state.has_requested_job(), PATTERNS_ARE_RUNNING);
        state.schedule.note_outcome(self.uptime(), state.job.take().is_some());
        Ok(())
    }

    fn uptime(&self) -> Duration {
        Duration::from_micros(self.runtime.clock.now_us())
    }

    fn start_disc_round(&self, state: &mut State) -> Result<()> {
        let config = self.runtime.config();
        let sensor = config.index_of(Sense::Depth).map(|_| placement::main_camera(&config));
        let sensor = sensor.context("a disc needs a depth camera\n  drag the projector's corners instead")?;
        self.start_round(state, sensor, || Procedure::projector(&config, &self.runtime.workers))
    }

    fn start_touch_round(&self, state: &mut State, name: Option<&str>) -> Result<()> {
        let config = self.runtime.config();
        let is_wanted =
            |each: &SensorConfig| name.map_or(each.sensor.sense() != Sense::Depth, |name| name == each.name);
        let sensor = config.sensors.iter().position(is_wanted);
        let sensor = sensor.context("this table has no such infrared camera or touch source")?;
        self.start_round(state, sensor, || {
            let (procedure, targets, uncalibrated) = Procedure::glass(&config, sensor, &self.runtime.workers[sensor])?;
            self.runtime.reconfigure_engine(&uncalibrated.settings());
            Ok((procedure, targets))
        })
    }

    /// Asking again for the round that is running leaves it as it is.
    fn start_round(
        &self,
        state: &mut State,
        sensor: usize,
        prepare: impl FnOnce() -> Result<(Procedure, TargetRound)>,
    ) -> Result<()> {
        if state.round.as_ref().is_some_and(|round| round.sensor == sensor) {
            return Ok(());
        }
        self.prepare_step(state)?;
        let (procedure, targets) = prepare()?;
        state.round = Some(ActiveRound { sensor, procedure: Arc::new(procedure), targets });
        state.guided_at = Some(Instant::now());
        state.outcome = None;
        self.advance_round(state);
        Ok(())
    }

    /// Shows the current target, or finishes the round if there is none left.
    fn advance_round(&self, state: &mut State) {
        if let Some(round) = state.round.take_if(|round| round.targets.target().is_none()) {
            self.finish_round(state, &round);
        } else if let Some(ActiveRound { targets, .. }) = &state.round {
            guide::show(&self.hub, targets.guide());
            guide::simulate_operator(&self.runtime.steering, targets.target(), targets.is_high());
        }
    }

    fn finish_round(&self, state: &mut State, ActiveRound { sensor, procedure, targets }: &ActiveRound) {
        let config = &self.runtime.config();
        let edit = |draft: &mut Draft| procedure.conclude(targets, *sensor, &mut ConfigEditor { draft, config });
        let outcome = self.edit_config(state, procedure.name(), edit).map_err(|error| format!("{error:#}"));
        self.end_guide(state);
        self.show_outcome(state, outcome);
    }

    /// The operator is at the table, not at the console, so the result is projected. There is room for one sentence.
    fn show_outcome(&self, state: &mut State, outcome: Result<String, String>) {
        let text = match &outcome {
            Ok(summary) => summary.split(". ").next().unwrap_or_default().into(),
            Err(reason) => format!("Not calibrated: {}", reason.lines().next().unwrap_or_default()),
        };
        self.show_frame(state, projector_corners(&self.runtime.config()).unwrap_or(WHOLE_PICTURE), text);
        state.outcome = Some(outcome);
    }

    fn cancel_round(&self, state: &mut State, how: &str) {
        let failure = |what: &str| Some(Err(format!("the {what} were {how}\n  nothing was saved")));
        if state.round.is_some() {
            state.outcome = failure("targets");
        }
        if state.job.take().is_some() {
            state.outcome = failure("patterns");
            state.schedule.note_outcome(self.uptime(), true);
        }
        self.end_guide(state);
    }

    fn show_frame(&self, state: &mut State, places: [[f32; 2]; 4], text: String) {
        guide::show(&self.hub, Guide { sign: Some(Sign::Corners(places)), text, progress: 0.0 });
        state.guided_at = Some(Instant::now());
    }

    /// Gives the projector back to the game, and the engine its proper settings.
    fn end_guide(&self, state: &mut State) {
        if state.guided_at.take().is_some() {
            state.round = None;
            guide::show(&self.hub, Guide::default());
            guide::simulate_operator(&self.runtime.steering, None, false);
            self.runtime.reconfigure_engine(&self.runtime.config().settings());
        }
    }

    /// Changes the file, and then the daemon.
    fn edit_config(
        &self,
        state: &mut State,
        step_name: &str,
        edit: impl FnOnce(&mut Draft) -> Result<String>,
    ) -> Result<String> {
        let (saved, summary) = state.store.edit_and_save(step_name, &self.runtime.config(), edit)?;
        self.apply_saved(state, &saved, &summary);
        Ok(summary)
    }

    fn apply_saved(&self, state: &mut State, saved: &Config, summary: &str) {
        self.runtime.apply_config(saved);
        state.outcome = None;
        for sensor in &self.runtime.counters.sensors {
            lock(&sensor.notice).clear();
        }
        tracing::info!("calibration: {}", one_line(summary));
    }

    fn update_view(&self, state: &State) {
        let config = self.runtime.config();
        let step = state.store.last_step();
        *lock(&self.view) = CalibrationView {
            file: state.store.path().map(|path| path.display().to_string()),
            undo: step.clone().filter(|step| !step.is_undone).map(|step| step.name),
            redo: step.filter(|step| step.is_undone).map(|step| step.name),
            projector: projector_corners(&config),
            knows_heights: full_projection(&config).is_some(),
            has_background: config.references.backgrounds.iter().any(Option::is_some),
            recalibrations: state.recalibrations,
            round: state.round_view(),
            outcome: state.outcome.clone(),
        };
    }
}
