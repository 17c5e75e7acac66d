//! Writes what scans of the patterns show into a draft of the config file, for a table that is calibrated from nothing.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use tabletide_calibration::patterns::{Scan, fit_glass_to, fit_projector, upright};
use tabletide_config::Config;
use tabletide_input::Reading;
use tabletide_protocol::Sense;

use super::change::Change;
use super::editor::ConfigEditor;
use super::placement;
use crate::config_file::Draft;

/// The step's name on the Undo button.
pub(super) const BY_PATTERNS: &str = "the calibration by patterns";

/// Each scan comes with its camera's index. `sample` gives some frames of a camera. Returns a summary.
pub(super) fn calibrate(
    scans: &[(usize, Scan)],
    draft: &mut Draft,
    config: &Config,
    sample: &dyn Fn(usize) -> Result<Vec<Reading>>,
) -> Result<String> {
    match scans {
        [(camera, scan)] if config.sensors[*camera].sensor.sense() == Sense::Depth => {
            let scanned = || Ok(scan.depths.iter().cloned().map(Reading::Depth).collect());
            calibrate_sandbox(scan, draft, config, &|other| if other == *camera { scanned() } else { sample(other) })
        }
        _ => {
            let (error_mm, advice) = calibrate_glass(scans, draft, config, sample)?;
            Ok(format!("The glass is calibrated, with an error of {error_mm:.1} mm.{advice}"))
        }
    }
}

fn calibrate_sandbox(
    scan: &Scan,
    draft: &mut Draft,
    config: &Config,
    sample: &dyn Fn(usize) -> Result<Vec<Reading>>,
) -> Result<String> {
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
pub(super) fn calibrate_glass(
    scans: &[(usize, Scan)],
    draft: &mut Draft,
    config: &Config,
    sample: &dyn Fn(usize) -> Result<Vec<Reading>>,
) -> Result<(f32, &'static str)> {
    let mut editor = ConfigEditor { draft, config };
    let mut error_mm = 0.0_f32;
    editor.write_missing_table()?;
    for &(camera, ref scan) in scans {
        let fit = fit_glass_to(scan, config.initial_table().size_mm)?;
        editor.set_glass(camera, fit.model, Some(scan.pictures[0].size()))?;
        editor.draft.set(editor.section(camera), "sees_projector", true.into())?;
        editor.forget_background(camera)?;
        error_mm = error_mm.max(fit.error_mm);
    }
    let config = &config.overlaid_with(&draft.config()?);
    let background = ConfigEditor { draft, config }.apply(&Change::Background { is_forced: false }, sample);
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
