//! The calibrations that need at most a look through a camera, as changes to the config file.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tabletide_calibration::{self as calibration, Glass, Projection, Turn, sarndbox};
use tabletide_input::{DepthImage, Reading};
use tabletide_protocol::Sense;
use tabletide_sensing::{DepthCorners, ImageCorners, Sensor};

use crate::config::{Config, Draft, Place, toml_of};
use crate::images;

const TABLE: Place = Place::Section("table");
const DEPTH: Place = Place::Section("depth");
const INFRARED: Place = Place::Section("infrared");
const PROJECTOR: Place = Place::Section("projector");
/// Walls that seem to have moved by more have done so.
const WALLS_MOVED_MM: f32 = 8.0;
const LEAST_RANGE_MM: f32 = 20.0;

/// Without a name, `sensor` is the first camera. Nothing in it can name a file or a command.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    FindSandbox,
    Corners {
        sensor: Option<String>,
        pixels: [[f32; 2]; 4],
    },
    Mirror {
        sensor: Option<String>,
    },
    Rotate {
        sensor: Option<String>,
    },
    Size([f32; 2]),
    HeightRange([f32; 2]),
    Floor(Option<f32>),
    Background,
    /// Without any, the projector's calibration is forgotten.
    ProjectorCorners(Option<[[f32; 2]; 4]>),
    Sarndbox {
        layout: String,
        matrix: Option<Vec<u8>>,
    },
}

/// A draft, and the settings that it was made under.
pub(super) struct Desk<'a> {
    pub draft: &'a mut Draft,
    pub config: &'a Config,
}

impl Desk<'_> {
    /// `look` gives some frames of a camera. Returns what was done, in words.
    pub fn apply(&mut self, change: &Change, look: &dyn Fn(usize) -> Result<Vec<Reading>>) -> Result<String> {
        let config = self.config;
        let camera = |sense, name| config.index_of(sense).with_context(|| format!("this table has no {name} camera"));
        let depth = || images::steady_depth(&look(camera(Sense::Depth, "depth")?)?).context(NO_IMAGE);
        let infrared = || images::steady_infrared(&look(camera(Sense::Infrared, "infrared")?)?).context(NO_IMAGE);
        self.keep_table()?;
        match change {
            Change::FindSandbox => self.find_sandbox(&depth()?),
            Change::Corners { sensor, pixels } if self.camera(sensor)?.sense() == Sense::Depth => {
                self.drag(&depth()?, *pixels)
            }
            Change::Corners { pixels, .. } => {
                self.set_glass_corners(ImageCorners::new(*pixels)?, infrared()?.size())?;
                Ok("The corners are saved.".to_owned() + self.forget_background()?)
            }
            Change::Mirror { sensor } => {
                self.turn(sensor, Turn::Mirror).map(|()| "Left and right have changed places.".into())
            }
            Change::Rotate { sensor } => {
                self.turn(sensor, Turn::Rotate).map(|()| "The table has made a quarter turn.".into())
            }
            &Change::Size(size_mm) => {
                ensure!(
                    self.depth_corners().is_none(),
                    "the depth camera measures this table's size\n  move its corners instead"
                );
                self.set_size(size_mm).map(|()| "The size is saved.".into())
            }
            &Change::HeightRange(range_mm @ [lowest, highest]) => {
                ensure!(lowest < highest, "the lowest height must come first");
                ensure!(
                    lowest <= 0.0 && highest >= 0.0 && highest - lowest >= LEAST_RANGE_MM,
                    "the range must hold 0, which is the level sand, and be {LEAST_RANGE_MM} mm or more\n  try -150 to 250"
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
            Change::Background => {
                self.draft.set_background(infrared()?);
                Ok("The empty glass is saved.".into())
            }
            Change::ProjectorCorners(places) => {
                self.draft.remove(PROJECTOR, "clip_from_table")?;
                let Some(places) = places else {
                    return self
                        .draft
                        .remove(PROJECTOR, "corners")
                        .map(|()| "The table fills the picture again.".into());
                };
                self.draft.set(PROJECTOR, "corners", toml_of(rounded(*places, 1e4))?)?;
                let loss = if self.projection().is_some() {
                    " They replace the disc's calibration; Undo brings that back."
                } else {
                    ""
                };
                Ok(format!("The projector's corners are saved.{loss}"))
            }
            Change::Sarndbox { layout, matrix } => self.import(layout, matrix.as_deref()),
        }
    }

    /// A source, or a first frame, may have told what the file does not say.
    pub fn keep_table(&mut self) -> Result<()> {
        if !self.draft.has("table", "size_mm") {
            self.draft.set(TABLE, "size_mm", toml_of(self.config.table_at_start().size_mm)?)?;
        }
        let floor_mm = self.config.table.floor_mm.filter(|_| !self.draft.has("table", "floor_mm"));
        floor_mm.map_or(Ok(()), |mm| self.draft.set(TABLE, "floor_mm", toml_of(mm)?))
    }

    pub fn depth_corners(&self) -> Option<DepthCorners> {
        self.config
            .sensors
            .iter()
            .find_map(|each| if let Sensor::Depth(depth) = &each.sensor { depth.corners } else { None })
    }

    pub fn set_projector(&mut self, projection: Projection, corners: &DepthCorners) -> Result<()> {
        self.draft.set(DEPTH, "corners_mm", toml_of(corners.given_mm())?)?;
        self.draft.remove(PROJECTOR, "corners")?;
        self.draft.set(PROJECTOR, "clip_from_table", toml_of(projection.0)?)
    }

    /// `image_px` is that of a camera. A tracker has none.
    pub fn set_glass(&mut self, sensor: usize, glass: Glass, image_px: Option<[usize; 2]>) -> Result<()> {
        if let Some(image_px) = image_px {
            self.draft.set(INFRARED, "corners_px", toml_of(rounded(glass.corners.given(), 100.0))?)?;
            self.draft.set(INFRARED, "image_px", toml_of(image_px)?)?;
            return self.draft.set_lens(INFRARED, glass.lens);
        }
        let tracker = Place::Tracker(sensor - self.config.index_of(Sense::Touch).unwrap_or(0));
        ["flip", "rotation"].into_iter().try_for_each(|key| self.draft.remove(tracker, key))?;
        self.draft.set(tracker, "corners", toml_of(rounded(glass.corners.given(), 1e4))?)?;
        self.draft.set_lens(tracker, glass.lens)
    }

    /// New corners may mean that the camera has moved. Returns what to tell the operator.
    pub fn forget_background(&mut self) -> Result<&'static str> {
        let advice = if self.draft.has("infrared", "background") { " Now capture the background again." } else { "" };
        self.draft.remove(INFRARED, "background").map(|()| advice)
    }

    fn camera(&self, name: &Option<String>) -> Result<&Sensor> {
        let cameras = self.config.sensors.iter().filter(|each| each.sensor.sense() != Sense::Touch);
        let mut named = cameras.filter(|each| name.as_ref().is_none_or(|name| *name == each.name));
        named.next().map(|each| &each.sensor).context("this table has no such camera")
    }

    fn find_sandbox(&mut self, depth: &DepthImage) -> Result<String> {
        let found = calibration::find_sandbox(depth)?;
        let corners =
            self.depth_corners().map_or(Ok(found.corners), |old| calibration::ordered_like(&found.corners, &old))?;
        self.set_depth_corners(corners, Some(found.corners))?;
        let [width, height] = corners.size_mm();
        let doubt = if found.walls < 4 {
            format!(", but only {} of its walls: check its corners", found.walls)
        } else {
            String::new()
        };
        Ok(format!("Found a sandbox of {width} × {height} mm{doubt}."))
    }

    fn drag(&mut self, depth: &DepthImage, pixels: [[f32; 2]; 4]) -> Result<String> {
        ImageCorners::new(pixels)?;
        let walls = calibration::find_sandbox(depth).ok().map(|found| found.corners);
        let corners = match self.old_corners(walls)?.or(walls) {
            Some(plane) => calibration::corners_at_pixels(&plane, depth, pixels)?,
            None => calibration::plane_within(depth, pixels)?,
        };
        self.set_depth_corners(corners, walls)?;
        let [width, height] = corners.size_mm();
        Ok(format!("The table is {width} × {height} mm."))
    }

    fn turn(&mut self, sensor: &Option<String>, turn: Turn) -> Result<()> {
        let no_corners = "it has no corners yet\n  find the table, or drag them";
        match self.camera(sensor)?.clone() {
            Sensor::Depth(depth) => {
                ensure!(
                    turn != Turn::Mirror || self.projection().is_none(),
                    "the projector's calibration shows that the camera is the right way round\n  \
                     if that is wrong, forget it first: with Forget in the console, or with --forget-projector"
                );
                let corners = DepthCorners::new(turn.apply(depth.corners.context(no_corners)?.given_mm()))?;
                self.set_depth_corners(corners, self.config.landmarks.walls)
            }
            Sensor::Infrared(glass) => {
                self.draft.set(INFRARED, "corners_px", toml_of(turn.apply(glass.corners.context(no_corners)?.given()))?)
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
            return Ok(format!("Imported a sandbox of {width} × {height} mm."));
        };
        let (projection, corners) = sarndbox::projector(matrix, &corners).context("ProjectorMatrix.dat")?;
        self.draft.remove(DEPTH, "walls_mm")?;
        self.set_size([width, height])?;
        self.set_projector(projection, &corners)?;
        Ok(format!("Imported a sandbox of {width} × {height} mm, and its projector."))
    }

    /// One that was made with a disc. Four corners in the picture stay the table's, wherever the camera sees those.
    fn projection(&self) -> Option<Projection> {
        self.config.table.clip_from_table.map(Projection).filter(|projection| projection.eye().is_some())
    }

    /// Where the camera sees them now, even if it has been knocked.
    fn old_corners(&self, walls: Option<DepthCorners>) -> Result<Option<DepthCorners>> {
        let is_knocked = |(then, now): &_| calibration::depth_shift_mm(then, now).is_some_and(|mm| mm > WALLS_MOVED_MM);
        match (self.depth_corners(), self.config.landmarks.walls.zip(walls).filter(is_knocked)) {
            (Some(corners), Some((then, now))) => calibration::moved_with_walls(&corners, &then, &now).map(Some),
            (corners, _) => Ok(corners),
        }
    }

    fn set_depth_corners(&mut self, corners: DepthCorners, walls: Option<DepthCorners>) -> Result<()> {
        let (old_mm, size_mm) = (self.config.table_at_start().size_mm, corners.size_mm());
        self.set_size(size_mm)?;
        self.draft.set(DEPTH, "corners_mm", toml_of(corners.given_mm())?)?;
        if let Some((projection, old)) = self.projection().zip(self.old_corners(walls)?) {
            self.set_projector(projection.carried_over((&old, old_mm), (&corners, size_mm))?, &corners)?;
        }
        match walls {
            Some(walls) => self.draft.set(DEPTH, "walls_mm", toml_of(walls.given_mm())?),
            None => self.draft.remove(DEPTH, "walls_mm"),
        }
    }

    /// A lens that was measured at another resolution is scaled along with the corners.
    fn set_glass_corners(&mut self, corners: ImageCorners, image_px: [usize; 2]) -> Result<()> {
        let sensor = self.config.index_of(Sense::Infrared).context(NO_IMAGE)?;
        let Sensor::Infrared(old) = &self.config.sensors[sensor].sensor else { bail!(NO_IMAGE) };
        let scales = old.image_px.map_or([1.0; 2], |was| [0, 1].map(|axis| image_px[axis] as f32 / was[axis] as f32));
        let lens = old.lens.filter(|_| (scales[0] / scales[1] - 1.0).abs() < 0.01).map(|lens| lens.scaled(scales));
        self.set_glass(sensor, Glass { corners, lens }, Some(image_px))
    }

    /// Cells keep their size.
    fn set_size(&mut self, size_mm: [f32; 2]) -> Result<()> {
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

pub(super) const NO_IMAGE: &str = "the camera gives no image\n  `tabletide doctor` says why";

fn rounded(corners: [[f32; 2]; 4], steps: f32) -> [[f32; 2]; 4] {
    corners.map(|corner| corner.map(|part| (part * steps).round() / steps))
}
