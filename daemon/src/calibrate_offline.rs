//! Calibrates a config file that no daemon is running on.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tabletide_calibration::patterns::ScanRecording;
use tabletide_config::{Config, parse_settings, settings_toml};
use tabletide_input::Reading;
use tabletide_protocol::{Sense, SourceState};
use tabletide_recording::open_camera;
use toml_edit::Value;

use crate::calibrator::{Change, FRAMES_PER_SAMPLE, apply_and_save, apply_scan_and_save};
use crate::config_file::{Draft, KeyLocation, NEW_FILE};
use crate::daemon::Daemon;
use crate::sources;

/// Each try takes a second or two, and a RealSense can need several seconds to start.
const TRIES: usize = 10;

/// `input` is a recording or a camera to use instead of the file's own source. A file that exists is changed, and keeps
/// its source. Returns a summary of what was done.
pub fn calibrate_file(path: &Path, input: Option<&str>, changes: &[Change]) -> Result<String> {
    let can_begin = |change: &Change| matches!(change, Change::Sarndbox { .. }) || input.is_some();
    ensure!(
        path.exists() || changes.iter().any(can_begin),
        "there is no file {}\n  to make one, name a camera or a recording, as in `calibrate realsense --auto`",
        path.display()
    );
    let mut draft = existing_or_new(path)?;
    let is_glass = changes.iter().any(|change| matches!(change, Change::Background { .. }));
    let section = if is_glass { "infrared" } else { "depth" };
    let had_source = draft.has(section, "source");
    if let Some(input) = input.filter(|_| !had_source) {
        let source =
            if sources::is_path(input) { std::path::absolute(input)?.display().to_string() } else { input.into() };
        draft.set(KeyLocation::Section(section), "source", Value::from(source))?;
    }
    if changes.iter().any(|change| matches!(change, Change::Sarndbox { .. })) {
        draft.add_section("depth")?;
    }
    let (saved, summary) = apply_and_save(changes, draft, |config, sensor| sample(config, sensor, input))?;
    let source = saved.sensors.into_iter().next().map(|first| first.source);
    Ok(match source {
        Some(None) => format!("{summary} The file names no `source` yet."),
        Some(Some(source)) if had_source && input.is_some_and(|input| !source.ends_with(input)) => {
            format!("{summary} The file keeps its source.")
        }
        _ => summary,
    })
}

/// Calibrates a file from the images that `calibrate --patterns --record` has kept. Returns a summary.
/// A new file starts from the table and the sensors that the daemon had.
pub fn calibrate_file_from_scan(path: &Path, recording: &Path) -> Result<String> {
    let read = || {
        let seen = ScanRecording::read(File::open(recording)?)?;
        // The recording is not trusted, so only its table and its sensors go into the new file.
        anyhow::Ok((settings_toml(&parse_settings(seen.settings.clone())?), seen))
    };
    let (settings, seen) = read().with_context(|| format!("cannot use {}", recording.display()))?;
    apply_scan_and_save(
        &seen,
        if path.exists() { Draft::of_file(path)? } else { Draft::of_text(&settings, Some(path))? },
    )
}

fn existing_or_new(path: &Path) -> Result<Draft> {
    if path.exists() { Draft::of_file(path) } else { Draft::of_text(NEW_FILE, Some(path)) }
}

fn sample(config: &Config, sensor: usize, input: Option<&str>) -> Result<Vec<Reading>> {
    let mut alone = config.for_trial();
    for camera in alone.sensors.iter_mut().filter(|_| input.is_some()) {
        camera.source = input.map(String::from);
        camera.relative_to = Default::default();
    }
    // Cameras without serial numbers are told apart only by being opened together.
    let together = config.settings().fused_with(sensor);
    let own = sensor - together.start;
    alone.sensors = alone.sensors[together].to_vec();
    let camera = &alone.sensors[own];
    let sense: Sense = camera.sensor.sense();
    if let Some(recording) = camera.source.as_ref().filter(|source| sources::is_path(source)) {
        let frames = open_camera(&camera.relative_to.join(recording), sense, &camera.name)?;
        return frames.inputs().take(FRAMES_PER_SAMPLE).map(|input| Ok(input?.reading)).collect();
    }
    let daemon = Daemon::start(alone)?;
    // A camera's first frames are dark or empty.
    let mut samples = (0..TRIES)
        .map(|_| daemon.runtime.workers[own].next_images(FRAMES_PER_SAMPLE))
        .filter(|frames| !frames.is_empty());
    match (samples.nth(1), daemon.overview().sensors.swap_remove(own).status) {
        (Some(frames), _) => Ok(frames),
        (None, status) if status.state == SourceState::Live => bail!("the camera gives too few images"),
        (None, status) => bail!(
            "{}: {}\n  if a daemon has the camera, leave out --out, and it calibrates itself",
            status.name,
            status.text
        ),
    }
}
