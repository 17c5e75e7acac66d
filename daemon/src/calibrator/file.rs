//! The steps of a calibration that need only the config file, and no running daemon.

use std::path::Path;

use anyhow::{Result, ensure};
use tabletide_calibration::patterns::ScanRecording;
use tabletide_config::{Config, parse_settings};
use tabletide_input::Reading;

use super::change::{Change, step_name};
use super::editor::apply_all;
use super::scan_fit::{self, BY_PATTERNS};
use super::store::Store;
use super::undo::Step;
use crate::config_file::Draft;

/// `sample` gives some frames of the camera with an index. Returns what the file then says, and a summary.
pub(crate) fn apply_and_save(
    changes: &[Change],
    mut draft: Draft,
    sample: impl Fn(&Config, usize) -> Result<Vec<Reading>>,
) -> Result<(Config, String)> {
    let config = draft.config()?;
    let summary = apply_all(changes, &mut draft, &config, &|sensor| sample(&config, sensor))?;
    let header = Step::of(&step_name(changes), &draft).header()?;
    Ok((draft.save(Some(&header))?, summary))
}

/// Calibrates from a recorded scan, as the daemon did from the live one. Returns a summary.
pub(crate) fn apply_scan_and_save(seen: &ScanRecording, mut draft: Draft) -> Result<String> {
    let config = draft.config()?;
    let recorded = parse_settings(seen.settings.clone())?;
    let has_camera = |&(camera, _): &(usize, _)| camera < config.sensors.len();
    ensure!(
        config.settings().has_same_sensors(&recorded) && seen.scans.iter().all(has_camera),
        "the config has other sensors than the recording\n  name a new file with --out"
    );
    let summary = scan_fit::calibrate(seen, &mut draft, &config)?;
    let header = Step::of(BY_PATTERNS, &draft).header()?;
    draft.save(Some(&header)).map(|_| summary)
}

/// Undoes the last step in a file, or redoes it if it is undone. Returns a summary.
pub fn undo_in_file(path: &Path) -> Result<String> {
    let mut store = Store::File(path.into());
    let is_redo = store.last_step().is_some_and(|step| step.is_undone);
    store.restore(is_redo).map(|(_, summary)| summary)
}
