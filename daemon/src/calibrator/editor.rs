//! Writes a calibration into a draft of the config file.

use anyhow::{Context, Result, bail, ensure};
use tabletide_calibration::{self as calibration, GlassCalibration, Projection, Reorder, sarndbox};
use tabletide_config::{Config, SensorConfig};
use tabletide_input::{DepthImage, InfraredImage, Reading};
use tabletide_protocol::Sense;
use tabletide_sensing::{DepthCorners, ImageCorners, InfraredSettings, Sensor};

use super::change::{Change, Quad};
use super::empty_glass::check_empty;
use super::placement::{self, corners_of, main_camera};
use crate::config_file::{Draft, KeyLocation, toml_of};
use crate::images;

const TABLE: KeyLocation = KeyLocation::Section("table");
const PROJECTOR: KeyLocation = KeyLocation::Section("projector");
const SIMULATOR: KeyLocation = KeyLocation::Section("simulator");
/// If the walls seem to have moved by more than this, the camera really has moved.
pub(super) const WALLS_MOVED_MM: f32 = 8.0;
const MIN_RANGE_MM: f32 = 20.0;
/// Corners that differ by no more than this, in pixels or in shares of the picture, differ only by rounding.
const SAME_CORNERS: f32 = 1e-3;

/// A draft to edit, and the config that is in effect.
pub(super) struct ConfigEditor<'a> {
    pub draft: &'a mut Draft,
    pub config: &'a Config,
}

impl ConfigEditor<'_> {
    /// `sample` gives some frames of the camera with an index. Returns a summary of what was done.
    pub fn apply(&mut self, change: &Change, sample: &dyn Fn(usize) -> Result<Vec<Reading>>) -> Result<String> {
        let config = self.config;
        let depth = |camera: usize| images::median_depth(&sample(camera)?).with_context(|| no_image(config, camera));
        let infrared =
            |camera: usize| images::median_infrared(&sample(camera)?).with_context(|| no_image(config, camera));
        self.write_missing_table()?;
        match change {
            Change::FindSandbox => self.find_sandbox(&depth),
            Change::Place { sensor } => self.place(placement::camera_to_place(config, sensor.as_deref())?, &depth),
            Change::Corners { sensor, from, pixels } => {
                let camera = self.camera(sensor)?;
                let settings = &config.sensors[camera].sensor;
                let is_depth = settings.sense() == Sense::Depth;
                let frame =
                    if is_depth { Reading::Depth(depth(camera)?) } else { Reading::Infrared(infrared(camera)?) };
                let (image_px, shown) = images::size_and_corners(&frame, settings).context(NO_IMAGE)?;
                check_unchanged(Some(*from), Some(shown))?;
                if let Reading::Depth(depth) = &frame {
                    return self.drag(camera, depth, *pixels);
                }
                self.set_glass_corners(camera, ImageCorners::new(*pixels)?, image_px)?;
                Ok("The corners are saved.".to_owned() + self.forget_background(camera)?)
            }
            Change::Mirror { sensor } => {
                self.turn(sensor, Reorder::Mirror).map(|()| "Left and right have changed places.".into())
            }
            Change::Rotate { sensor } => {
                self.turn(sensor, Reorder::Rotate).map(|()| "The table has made a quarter turn.".into())
            }
            &Change::Size(size_mm) => {
                ensure!(
                    config.depth_corners().is_none(),
                    "the depth camera measures this table's size\n  move its corners instead"
                );
                self.set_size(size_mm).map(|()| "The size is saved.".into())
            }
            &Change::HeightRange(range_mm @ [lowest, highest]) => {
                ensure!(lowest < highest, "the lowest height must come first");
                ensure!(
                    lowest <= 0.0 && highest >= 0.0 && highest - lowest >= MIN_RANGE_MM,
                    "the range must hold 0, which is the level sand, and be {MIN_RANGE_MM} mm or more\n  try -150 to 250"
                );
                self.draft
                    .set(TABLE, "height_range_mm", toml_of(range_mm)?)
                    .map(|()| "The range of heights is saved.".into())
            }
            Change::Floor(Some(mm)) => {
                ensure!(
                    *mm <= 0.0,
                    "the floor is below the level sand, so its height is negative\n  did you mean -{mm}?"
                );
                self.draft.set(TABLE, "floor_mm", toml_of(mm)?).map(|()| "The floor is saved.".into())
            }
            Change::Floor(None) => self.draft.remove(TABLE, "floor_mm").map(|()| "The floor is unknown.".into()),
            &Change::Background { is_forced } => self.capture_backgrounds(&infrared, is_forced),
            Change::ForgetProjector => {
                self.remove_matrix()?;
                self.draft.remove(PROJECTOR, "corners").map(|()| "The table fills the picture again.".into())
            }
            Change::ProjectorCorners { from, places } => {
                check_unchanged(*from, projector_corners(config))?;
                self.remove_matrix()?;
                self.draft.set(PROJECTOR, "corners", toml_of(rounded(*places, 1e4))?)?;
                let loss = if full_projection(self.config).is_some() {
                    " They replace the disc's calibration; Undo brings that back."
                } else {
                    ""
                };
                Ok(format!("The projector's corners are saved.{loss}"))
            }
            Change::Sarndbox { layout, matrix } => self.import(layout, matrix.as_deref()),
        }
    }

    /// Writes down what the daemon knows about the table from a source or a first frame, where the file does not say
    /// it.
    pub fn write_missing_table(&mut self) -> Result<()> {
        if !self.draft.has("table", "size_mm") {
            self.draft.set(TABLE, "size_mm", toml_of(self.config.initial_table().size_mm)?)?;
        }
        if let Some(size_mm) = self.config.simulated_size_mm.filter(|_| !self.draft.has("simulator", "size_mm")) {
            self.draft.set(SIMULATOR, "size_mm", toml_of(size_mm)?)?;
        }
        let floor_mm = self.config.table.floor_mm.filter(|_| !self.draft.has("table", "floor_mm"));
        floor_mm.map_or(Ok(()), |mm| self.draft.set(TABLE, "floor_mm", toml_of(mm)?))
    }

    /// Writes down the table in effect as the one that the projector's matrix is for, if the file does not say. Returns
    /// whether it did.
    pub fn write_missing_calibrated_table(&mut self) -> Result<bool> {
        let is_missing =
            self.draft.has("projector", "clip_from_table") && !self.draft.has("projector", "calibrated_size_mm");
        if is_missing {
            self.set_calibrated_table(self.config.initial_table().size_mm, self.config.depth_corners().as_ref())?;
        }
        Ok(is_missing)
    }

    pub fn set_projector(&mut self, projection: Projection, corners: &DepthCorners, size_mm: [f32; 2]) -> Result<()> {
        self.write_depth_corners(corners)?;
        self.draft.remove(PROJECTOR, "corners")?;
        self.draft.set(PROJECTOR, "clip_from_table", toml_of(projection.0)?)?;
        self.set_calibrated_table(size_mm, Some(corners))
    }

    /// `image_px` is a camera's resolution. A tracker has none.
    pub fn set_glass(&mut self, sensor: usize, glass: GlassCalibration, image_px: Option<[usize; 2]>) -> Result<()> {
        if let Some(image_px) = image_px {
            let section = self.section(sensor);
            self.draft.set(section, "corners_px", toml_of(rounded(glass.corners.given(), 100.0))?)?;
            self.draft.set(section, "image_px", toml_of(image_px)?)?;
            return self.draft.set_lens(section, glass.lens);
        }
        let tracker = KeyLocation::Tracker(sensor - self.config.index_of(Sense::Touch).unwrap_or(0));
        self.draft.remove(tracker, "flip")?;
        self.draft.remove(tracker, "rotation")?;
        self.draft.set(tracker, "corners", toml_of(rounded(glass.corners.given(), 1e4))?)?;
        self.draft.set_lens(tracker, glass.lens)
    }

    /// New corners may mean that the camera has moved. Returns what to tell the operator.
    pub fn forget_background(&mut self, camera: usize) -> Result<&'static str> {
        let has_background =
            self.draft.get(self.section(camera), "background").is_some() || self.config.background(camera).is_some();
        let advice = if has_background { " Now capture the background again." } else { "" };
        self.draft.set_background(self.number(camera), None).map(|()| advice)
    }

    /// Says which table the projector's matrix is for.
    fn set_calibrated_table(&mut self, size_mm: [f32; 2], corners: Option<&DepthCorners>) -> Result<()> {
        self.draft.set(PROJECTOR, "calibrated_size_mm", toml_of(size_mm)?)?;
        match corners {
            Some(corners) => self.draft.set(PROJECTOR, "calibrated_corners_mm", toml_of(corners.given_mm())?),
            None => self.draft.remove(PROJECTOR, "calibrated_corners_mm"),
        }
    }

    fn remove_matrix(&mut self) -> Result<()> {
        for key in ["clip_from_table", "calibrated_size_mm", "calibrated_corners_mm"] {
            self.draft.remove(PROJECTOR, key)?;
        }
        Ok(())
    }

    /// A camera's number among those of its kind.
    fn number(&self, camera: usize) -> usize {
        camera - self.config.settings().fused_with(camera).start
    }

    pub fn section(&self, camera: usize) -> KeyLocation {
        let is_depth = self.config.sensors[camera].sensor.sense() == Sense::Depth;
        KeyLocation::Camera(if is_depth { "depth" } else { "infrared" }, self.number(camera))
    }

    fn infrared(&self, camera: usize) -> Result<&InfraredSettings> {
        let Sensor::Infrared(settings) = &self.config.sensors[camera].sensor else { bail!(NO_IMAGE) };
        Ok(settings)
    }

    fn capture_backgrounds(
        &mut self,
        image: &dyn Fn(usize) -> Result<InfraredImage>,
        is_forced: bool,
    ) -> Result<String> {
        let cameras = self.config.indices_of(Sense::Infrared);
        ensure!(!cameras.is_empty(), "this table has no infrared camera");
        for camera in cameras {
            let image = image(camera)?;
            if !is_forced {
                check_empty(&image, self.infrared(camera)?, self.config.initial_table().size_mm)?;
            }
            self.draft.set_background(self.number(camera), Some(image))?;
        }
        Ok(if is_forced { "The glass is saved as it is." } else { "The empty glass is saved." }.into())
    }

    /// The index of the camera with a name, or else of the first.
    fn camera(&self, name: &Option<String>) -> Result<usize> {
        let is_it = |each: &SensorConfig| {
            each.sensor.sense() != Sense::Touch && name.as_ref().is_none_or(|name| *name == each.name)
        };
        self.config.sensors.iter().position(is_it).context("this table has no such camera")
    }

    fn place(&mut self, camera: usize, image: &dyn Fn(usize) -> Result<DepthImage>) -> Result<String> {
        let (corners, other) = placement::place(self.config, camera, image)?;
        // The table stays where it is, but the projector's calibration names it in the first camera's space.
        if camera <= main_camera(self.config) && self.draft.has("projector", "clip_from_table") {
            let table = self.config.initial_table();
            self.draft.set(PROJECTOR, "clip_from_table", toml_of(table.clip_from_table.unwrap_or_default())?)?;
            self.set_calibrated_table(table.size_mm, Some(&corners))?;
        }
        self.draft.set(self.section(camera), "corners_mm", toml_of(corners.given_mm())?)?;
        let old = self.config.references.walls.zip(self.config.depth_corners());
        if let Some((walls, main)) = old.filter(|_| camera <= main_camera(self.config)) {
            let walls = calibration::for_other_camera(&walls, [&main, &corners])?;
            self.draft.set(self.section(camera), "walls_mm", toml_of(walls.given_mm())?)?;
        }
        let [own, other] = [camera, other].map(|index| &self.config.sensors[index].name);
        Ok(format!("“{own}” is placed, from the sand that “{other}” sees too."))
    }

    fn find_sandbox(&mut self, image: &dyn Fn(usize) -> Result<DepthImage>) -> Result<String> {
        ensure!(self.config.index_of(Sense::Depth).is_some(), "this table has no depth camera");
        let (found, poses) = placement::find_across(self.config, image)?;
        let corners = self
            .config
            .depth_corners()
            .map_or(Ok(found.corners), |old| calibration::ordered_like(&found.corners, &old))?;
        self.set_depth_corners(corners, Some(found.corners))?;
        for (camera, pose) in poses.iter().enumerate().filter(|&(camera, _)| camera != main_camera(self.config)) {
            let corners = calibration::moved(&corners, &pose.inverse())?;
            self.draft.set(self.section(camera), "corners_mm", toml_of(corners.given_mm())?)?;
        }
        let [width, height] = corners.size_mm();
        let doubt = if found.walls < 4 {
            format!(", but only {} of its walls: check its corners", found.walls)
        } else {
            String::new()
        };
        Ok(format!("Found a sandbox of {width} × {height} mm{doubt}."))
    }

    fn drag(&mut self, camera: usize, depth: &DepthImage, pixels: [[f32; 2]; 4]) -> Result<String> {
        ImageCorners::new(pixels)?;
        let is_alone = self.config.indices_of(Sense::Depth).len() == 1;
        let seen = || calibration::find_sandbox(depth).ok().map(|found| found.corners);
        let walls = if is_alone { seen() } else { self.config.references.walls };
        let corners = match corners_of(self.config, camera).zip(self.config.depth_corners()) {
            _ if camera == main_camera(self.config) => match self.old_corners(walls)?.or(walls) {
                Some(plane) => calibration::corners_at_pixels(&plane, depth, pixels)?,
                None => calibration::plane_within(depth, pixels)?,
            },
            Some((own, main)) => {
                calibration::for_other_camera(&calibration::corners_at_pixels(&own, depth, pixels)?, [&own, &main])?
            }
            None => bail!("this camera has no place on the table yet\n  find the table, or place it from the overlap"),
        };
        self.set_depth_corners(corners, walls)?;
        let [width, height] = corners.size_mm();
        Ok(format!("The table is {width} × {height} mm."))
    }

    fn turn(&mut self, sensor: &Option<String>, turn: Reorder) -> Result<()> {
        let no_corners = "it has no corners yet\n  find the table, or drag them";
        match &self.config.sensors[self.camera(sensor)?].sensor {
            Sensor::Depth(_) => {
                ensure!(
                    turn != Reorder::Mirror || full_projection(self.config).is_none(),
                    "the projector's calibration shows that the camera is the right way round\n  \
                     if that is wrong, forget it first: with Forget in the console, or with --forget-projector"
                );
                let corners =
                    DepthCorners::new(turn.apply(self.config.depth_corners().context(no_corners)?.given_mm()))?;
                self.set_depth_corners(corners, self.config.references.walls)
            }
            Sensor::Infrared(glass) => {
                glass.corners.context(no_corners)?;
                // All the cameras have the corners of one table, so they turn together.
                for camera in self.config.indices_of(Sense::Infrared) {
                    if let Some(corners) = self.infrared(camera)?.corners {
                        self.draft.set(self.section(camera), "corners_px", toml_of(turn.apply(corners.given()))?)?;
                    }
                }
                Ok(())
            }
            Sensor::Touch(_) => bail!("a tracker is calibrated with targets"),
        }
    }

    fn import(&mut self, layout: &str, matrix: Option<&[u8]>) -> Result<String> {
        ensure!(self.config.index_of(Sense::Depth).is_some(), "this table has no depth camera");
        let corners = sarndbox::layout(layout.trim_start_matches('\u{feff}')).context("the box's layout")?;
        let [width, height] = corners.size_mm();
        let Some(matrix) = matrix else {
            self.set_depth_corners(corners, None)?;
            let advice = match self.config.table.clip_from_table {
                Some(_) => "the projector keeps its calibration: check the picture",
                None => "the projector is not calibrated: use a disc, or drag its corners",
            };
            return Ok(format!(
                "Imported a sandbox of {width} × {height} mm. No ProjectorMatrix.dat came with it, so {advice}."
            ));
        };
        let (projection, corners) = sarndbox::projector(matrix, &corners).context("ProjectorMatrix.dat")?;
        self.draft.remove(self.section(main_camera(self.config)), "walls_mm")?;
        self.set_size([width, height])?;
        self.set_projector(projection, &corners, [width, height])?;
        Ok(format!("Imported a sandbox of {width} × {height} mm, and its projector."))
    }

    /// The table's old corners, where the camera sees them now, even if the camera has been moved.
    fn old_corners(&self, walls: Option<DepthCorners>) -> Result<Option<DepthCorners>> {
        let has_moved = |(then, now): &_| calibration::depth_shift_mm(then, now).is_some_and(|mm| mm > WALLS_MOVED_MM);
        match (self.config.depth_corners(), self.config.references.walls.zip(walls).filter(has_moved)) {
            (Some(corners), Some((then, now))) => calibration::moved_with_walls(&corners, &then, &now).map(Some),
            (corners, _) => Ok(corners),
        }
    }

    fn set_depth_corners(&mut self, corners: DepthCorners, walls: Option<DepthCorners>) -> Result<()> {
        let old_mm = self.config.initial_table().size_mm;
        let size_mm = corners.size_mm();
        self.set_size(size_mm)?;
        self.write_depth_corners(&corners)?;
        if let Some((projection, old)) = full_projection(self.config).zip(self.old_corners(walls)?) {
            self.set_projector(projection.with_moved_corners((&old, old_mm), (&corners, size_mm))?, &corners, size_mm)?;
        }
        let section = self.section(main_camera(self.config));
        match walls {
            Some(walls) => self.draft.set(section, "walls_mm", toml_of(walls.given_mm())?),
            None => self.draft.remove(section, "walls_mm"),
        }
    }

    /// Writes the main camera's corners, and the same places for each other camera that has been placed.
    fn write_depth_corners(&mut self, corners: &DepthCorners) -> Result<()> {
        let main = main_camera(self.config);
        for camera in self.config.indices_of(Sense::Depth).filter(|&camera| camera != main) {
            if let Some((old, its_old)) = self.config.depth_corners().zip(corners_of(self.config, camera)) {
                let its_new = calibration::for_other_camera(corners, [&old, &its_old])?;
                self.draft.set(self.section(camera), "corners_mm", toml_of(its_new.given_mm())?)?;
            }
        }
        self.draft.set(self.section(main), "corners_mm", toml_of(corners.given_mm())?)
    }

    /// A lens that was measured at another resolution is scaled along with the corners.
    fn set_glass_corners(&mut self, sensor: usize, corners: ImageCorners, image_px: [usize; 2]) -> Result<()> {
        let old = self.infrared(sensor)?;
        let scales = old.image_px.map_or([1.0; 2], |was| [0, 1].map(|axis| image_px[axis] as f32 / was[axis] as f32));
        let lens = old.lens.filter(|_| (scales[0] / scales[1] - 1.0).abs() < 0.01).map(|lens| lens.scaled(scales));
        self.set_glass(sensor, GlassCalibration { corners, lens }, Some(image_px))
    }

    /// The grid is scaled along with the table, so that its cells keep their size.
    pub fn set_size(&mut self, size_mm: [f32; 2]) -> Result<()> {
        self.write_missing_calibrated_table()?;
        if let Some((grid, old_mm)) = self.config.table.grid.zip(self.config.table.size_mm) {
            let cells = [0, 1].map(|axis| (size_mm[axis] * grid[axis] as f32 / old_mm[axis]).round() as u32);
            self.draft.set(
                TABLE,
                "grid",
                toml_of(cells.map(|count| count.clamp(1, tabletide_protocol::MAX_GRID_SIDE)))?,
            )?;
        }
        self.draft.set(TABLE, "size_mm", toml_of(size_mm)?)
    }
}

/// Applies the changes in order, each on top of those before it.
pub(super) fn apply_all(
    changes: &[Change],
    draft: &mut Draft,
    config: &Config,
    sample: &dyn Fn(usize) -> Result<Vec<Reading>>,
) -> Result<String> {
    const MAX_CHANGES: usize = 16;
    ensure!((1..=MAX_CHANGES).contains(&changes.len()), "a request has from 1 to {MAX_CHANGES} changes");
    let mut config = config.clone();
    let mut summary = Vec::new();
    for change in changes {
        summary.push(ConfigEditor { draft, config: &config }.apply(change, sample)?);
        config = config.overlaid_with(&draft.config()?);
    }
    Ok(summary.join(" "))
}

/// The projector's matrix can be adjusted to new corners or a new size only if the file says which table it was for. If
/// the file does not, this writes in the table of `old`, and returns the config that results.
pub(super) fn keep_matrix_fitting(old: &Config, new: &Config) -> Result<Option<Config>> {
    let is_same_matrix = old.table.clip_from_table == new.table.clip_from_table;
    let is_same_table = (old.table.size_mm, old.depth_corners()) == (new.table.size_mm, new.depth_corners());
    // Whoever takes those keys out of the file wants the matrix as it stands.
    let is_stale = is_same_matrix && !is_same_table && old.references.calibrated_size_mm.is_none();
    let Some(path) = new.path.as_ref().filter(|_| is_stale && new.table.clip_from_table.is_some()) else {
        return Ok(None);
    };
    let mut draft = Draft::of_file(path)?;
    let is_written = ConfigEditor { draft: &mut draft, config: old }.write_missing_calibrated_table()?;
    is_written.then(|| draft.save(None)).transpose()
}

pub(super) const NO_IMAGE: &str = "the camera gives no image\n  `tabletide doctor` says why";

fn no_image(config: &Config, camera: usize) -> String {
    let is_alone = config.settings().fused_with(camera).len() == 1;
    if is_alone { NO_IMAGE.into() } else { format!("{}: {NO_IMAGE}", config.sensors[camera].name) }
}

/// The projection, if it follows the heights. One that is only four corners needs no adjusting when the camera's corners
/// change.
pub(super) fn full_projection(config: &Config) -> Option<Projection> {
    config.table.clip_from_table.map(Projection).filter(|projection| projection.eye().is_some())
}

/// The places of the table's corners in the projector's picture.
pub(super) fn projector_corners(config: &Config) -> Option<Quad> {
    let table = config.initial_table();
    table.clip_from_table.map(|matrix| Projection(matrix).places_of_corners(table.size_mm))
}

/// A drag that began before another change of the same corners would silently take that change back.
fn check_unchanged(from: Option<Quad>, now: Option<Quad>) -> Result<()> {
    let is_near = |(from, now): (Quad, Quad)| {
        from.as_flattened().iter().zip(now.as_flattened()).all(|(from, now)| (from - now).abs() <= SAME_CORNERS)
    };
    ensure!(
        from.zip(now).map_or(from == now, is_near),
        "these corners were changed elsewhere while you dragged them\n  discard yours to see them, and drag again"
    );
    Ok(())
}

fn rounded(corners: [[f32; 2]; 4], steps: f32) -> [[f32; 2]; 4] {
    corners.map(|corner| corner.map(|part| (part * steps).round() / steps))
}
