//! Writes what a scan of patterns shows into a draft of the config file.

use anyhow::{Context, Result, bail};
use tabletide_calibration::patterns::{Scan, fit_glass_to, fit_projector, median_miss_mm, upright};
use tabletide_calibration::{Projection, Sighting, depth_shift_mm, find_sandbox, moved_with_walls};
use tabletide_config::Config;
use tabletide_input::{Lens, Reading};
use tabletide_protocol::Sense;
use tabletide_sensing::DepthCorners;

use super::change::Change;
use super::editor::{ConfigEditor, WALLS_MOVED_MM};
use super::placement;
use crate::config_file::{Draft, toml_of};

/// The step's name on the Undo button.
pub(super) const BY_PATTERNS: &str = "the calibration by patterns";
/// A calibration that is off by less is left as it is.
const STILL_RIGHT_MM: f32 = 3.0;

/// Calibrates the table from nothing. `sample` gives some frames of another camera. Returns a summary.
pub(super) fn calibrate(
    scan: &Scan,
    sensor: usize,
    draft: &mut Draft,
    config: &Config,
    sample: &dyn Fn(usize) -> Result<Vec<Reading>>,
) -> Result<String> {
    if config.sensors[sensor].sensor.sense() != Sense::Depth {
        return calibrate_glass(scan, sensor, &mut ConfigEditor { draft, config });
    }
    let sightings = scan.sightings()?;
    let scanned = || Ok(scan.depths.iter().cloned().map(Reading::Depth).collect());
    let sample = |camera: usize| if camera == sensor { scanned() } else { sample(camera) };
    ConfigEditor { draft, config }.apply(&Change::ForgetProjector, &sample)?;
    let config = &config.overlaid_with(&draft.config()?);
    // A table without walls keeps the corners that it was given.
    let found = ConfigEditor { draft, config }.apply(&Change::FindSandbox, &sample);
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

fn calibrate_glass(scan: &Scan, sensor: usize, editor: &mut ConfigEditor) -> Result<String> {
    let image_px = scan.pictures.first().context("the camera gives no image")?.size();
    let [width, height] = image_px.map(|side| side as f32);
    let pinhole =
        Lens { fx: width, fy: width, cx: (width - 1.0) / 2.0, cy: (height - 1.0) / 2.0, distortion: [0.0; 5] };
    let fit = fit_glass_to(scan, editor.config.initial_table().size_mm, pinhole)?;
    editor.write_missing_table()?;
    editor.set_glass(sensor, fit.model, Some(image_px))?;
    Ok(format!(
        "The glass is calibrated, with an error of {:.1} mm.{}",
        fit.error_mm,
        editor.forget_background(sensor)?
    ))
}

/// What a scan after a knock has shown. The table keeps its size and its orientation, so that a game can go on.
pub(super) struct Knock {
    sightings: Vec<Sighting>,
    /// The box's walls before and after, if the camera has moved.
    walls: Option<[DepthCorners; 2]>,
    /// How far the picture is off.
    pub miss_mm: f32,
}

impl Knock {
    /// It is `None` if the calibration is still right. `old_walls` are those at the calibration.
    pub fn of_scan(scan: &Scan, config: &Config, old_walls: Option<DepthCorners>) -> Result<Option<Self>> {
        let sightings = scan.sightings()?;
        let corners = config.depth_corners().context("the table has no corners")?;
        let table = config.initial_table();
        let mut walls = None;
        if let Some(then) = old_walls {
            let now = scan.depth().and_then(|depth| find_sandbox(&depth).ok()).map(|found| found.corners);
            let (now, mm) = now
                .and_then(|now| Some((now, depth_shift_mm(&then, &now)?)))
                .context("the camera does not see the box")?;
            walls = (mm > WALLS_MOVED_MM).then_some([then, now]);
        }
        let miss_mm = table
            .clip_from_table
            .and_then(|matrix| median_miss_mm(&sightings, &Projection(matrix), &corners, table.size_mm));
        let miss_mm = miss_mm.context("the patterns show on too little of the table")?;
        Ok((walls.is_some() || miss_mm > STILL_RIGHT_MM).then_some(Self { sightings, walls, miss_mm }))
    }

    pub fn recalibrate(&self, editor: &mut ConfigEditor) -> Result<String> {
        let corners = match self.walls {
            Some(walls) => follow_walls(walls, editor)?,
            None => editor.config.depth_corners().context("the table has no corners")?,
        };
        let size_mm = editor.config.initial_table().size_mm;
        let fit = fit_projector(&self.sightings, &corners, size_mm)?;
        editor.write_missing_table()?;
        editor.set_projector(fit.model, &corners, size_mm)?;
        Ok(format!(
            "A knock put the picture off by {:.0} mm. The table has calibrated itself again, with an error of {:.1} mm.",
            self.miss_mm, fit.error_mm
        ))
    }
}

/// Moves the only depth camera's corners as the walls have moved in its view, and returns them. The projector is taken to
/// be where it was.
pub(super) fn follow_walls([then, now]: [DepthCorners; 2], editor: &mut ConfigEditor) -> Result<DepthCorners> {
    let corners = moved_with_walls(&editor.config.depth_corners().context("the table has no corners")?, &then, &now)?;
    let section = editor.section(0);
    editor.write_missing_table()?;
    editor.draft.set(section, "corners_mm", toml_of(corners.given_mm())?)?;
    editor.draft.set(section, "walls_mm", toml_of(now.given_mm())?)?;
    let table = editor.config.initial_table();
    if let Some(matrix) = table.clip_from_table.filter(|_| editor.draft.has("projector", "clip_from_table")) {
        editor.set_projector(Projection(matrix), &corners, table.size_mm)?;
    }
    Ok(corners)
}

/// The camera with a name, or else the one that patterns suit best.
pub(super) fn camera_for_patterns(config: &Config, name: Option<&str>) -> Result<usize> {
    let main = config.index_of(Sense::Depth).map(|_| placement::main_camera(config));
    let Some(name) = name else {
        return main
            .or(config.index_of(Sense::Infrared))
            .context("patterns need a camera\n  touch the targets instead");
    };
    match config
        .sensors
        .iter()
        .position(|each| each.name == name)
        .map(|index| (index, config.sensors[index].sensor.sense()))
    {
        Some((_, Sense::Depth)) => main.context("this table has no such camera"),
        Some((index, Sense::Infrared)) => Ok(index),
        _ => bail!("this table has no such camera"),
    }
}
