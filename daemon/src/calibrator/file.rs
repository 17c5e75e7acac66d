//! The steps of a calibration that need only the config file, and no running daemon.

use std::path::Path;

use anyhow::{Result, bail};
use tabletide_calibration::patterns::Scan;
use tabletide_config::Config;
use tabletide_input::Reading;

use super::change::{Change, step_name};
use super::editor::apply_all;
use super::scan_fit::{self, BY_PATTERNS, cameras_for_patterns};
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
pub(crate) fn apply_scan_and_save(scan: Scan, mut draft: Draft, camera: Option<&str>) -> Result<String> {
    let config = draft.config()?;
    let no_other = |_| bail!("it holds the images of only one camera");
    let scans = [(cameras_for_patterns(&config, camera)?.start, scan)];
    let summary = scan_fit::calibrate(&scans, &mut draft, &config, &no_other)?;
    let header = Step::of(BY_PATTERNS, &draft).header()?;
    draft.save(Some(&header)).map(|_| summary)
}

/// Undoes the last step in a file, or redoes it if it is undone. Returns a summary.
pub fn undo_in_file(path: &Path) -> Result<String> {
    let mut store = Store::File(path.into());
    let is_redo = store.last_step().is_some_and(|step| step.is_undone);
    store.restore(is_redo).map(|(_, summary)| summary)
}
