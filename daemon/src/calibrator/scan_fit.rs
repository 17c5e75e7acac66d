//! Writes what scans of the patterns show into a draft of the config file, for a table that is calibrated from nothing.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use tabletide_calibration::patterns::{Scan, ScanRecording, fit_glass_to, fit_projector, upright};
use tabletide_config::Config;
use tabletide_input::Reading;
use tabletide_protocol::Sense;

use super::change::Change;
use super::editor::{ConfigEditor, NO_IMAGE};
use super::placement;
use crate::config_file::Draft;

/// The step's name on the Undo button.
pub(super) const BY_PATTERNS: &str = "the calibration by patterns";

/// Returns a summary.
pub(super) fn calibrate(seen: &ScanRecording, draft: &mut Draft, config: &Config) -> Result<String> {
    if let [(camera, scan)] = &seen.scans[..]
        && config.sensors[*camera].sensor.sense() == Sense::Depth
    {
        return calibrate_sandbox(scan, draft, config, &|camera| frames_of(seen, camera));
    }
    let (error_mm, advice) = calibrate_glass(seen, draft, config)?;
    let [width, height] = config.initial_table().size_mm;
    Ok(format!(
        "The glass is calibrated, with an error of {error_mm:.1} mm. It is taken to be {width} × {height} mm.{advice}"
    ))
}

/// A camera's sample, or else the depth of its scan.
fn frames_of(seen: &ScanRecording, camera: usize) -> Result<Vec<Reading>> {
    let sample = seen.samples.iter().find(|(each, _)| *each == camera).map(|(_, frames)| frames.clone());
    let scan = seen.scans.iter().find(|(each, _)| *each == camera).map(|(_, scan)| &scan.depths);
    sample.or_else(|| Some(scan?.iter().cloned().map(Reading::Depth).collect())).context(NO_IMAGE)
}

fn calibrate_sandbox(
    scan: &Scan,
    draft: &mut Draft,
    config: &Config,
    sample: &dyn Fn(usize) -> Result<Vec<Reading>>,
) -> Result<String> {
    scan.check_whole()?;
    let sightings = scan.sightings()?;
    ConfigEditor { draft, config }.apply(&Change::ForgetProjector, sample)?;
    let config = &config.overlaid_with(&draft.config()?);
    // A table without walls keeps the corners that it was given.
    let found = ConfigEditor { draft, config }.apply(&Change::FindSandbox, sample);
    found.map(drop).or_else(|error| config.depth_corners().map(drop).ok_or(error))?;

    let config = &config.overlaid_with(&draft.config()?);
    let corners = upright(&sightings, &config.depth_corners().context("the table has no corners")?)?;
    let size_mm @ [width, height] = corners.size_mm();
    let fit = fit_projector(&sightings, &corners, size_mm)?;
    let mut editor = ConfigEditor { draft, config };
    editor.set_size(size_mm)?;
    editor.set_projector(fit.model, &corners, size_mm)?;
    Ok(format!("The table is calibrated, with an error of {:.1} mm. It is {width} × {height} mm.", fit.error_mm))
}

/// Also captures the background, if the glass is empty. Returns the largest error, and what is left for the operator to do.
pub(super) fn calibrate_glass(seen: &ScanRecording, draft: &mut Draft, config: &Config) -> Result<(f32, &'static str)> {
    let mut editor = ConfigEditor { draft, config };
    let mut error_mm = 0.0_f32;
    editor.write_missing_table()?;
    for &(camera, ref scan) in &seen.scans {
        let fit = fit_glass_to(scan, config.initial_table().size_mm)?;
        editor.set_glass(camera, fit.model, Some(scan.pictures[0].size()))?;
        editor.draft.set(editor.section(camera), "sees_projector", true.into())?;
        editor.forget_background(camera)?;
        error_mm = error_mm.max(fit.error_mm);
    }
    let config = &config.overlaid_with(&draft.config()?);
    let background = ConfigEditor { draft, config }
        .apply(&Change::Background { is_forced: false }, &|camera| frames_of(seen, camera));
    Ok((error_mm, if background.is_ok() { "" } else { " Now clear the glass, and capture the background." }))
}

/// The camera with a name. Without one, it is the main depth camera, or else all the infrared cameras.
pub(super) fn cameras_for_patterns(config: &Config, name: Option<&str>) -> Result<Range<usize>> {
    let named =
        |name| config.sensors.iter().position(|each| each.name == name).context("this table has no such camera");
    let main = placement::main_camera(config);
    match name.map(named).transpose()?.map(|index| (index, config.sensors[index].sensor.sense())) {
        Some((index, Sense::Infrared)) => Ok(index..index + 1),
        None | Some((_, Sense::Depth)) if config.index_of(Sense::Depth).is_some() => Ok(main..main + 1),
        None if config.index_of(Sense::Infrared).is_some() => Ok(config.indices_of(Sense::Infrared)),
        _ => bail!("patterns need a camera\n  touch the targets instead"),
    }
}
