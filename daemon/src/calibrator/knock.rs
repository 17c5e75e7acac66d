//! Works out what a knock has moved over a sandbox, and writes the new calibration into a draft of the config file.
//!
//! The table keeps its size and its orientation, so that a game can go on.

use anyhow::{Context, Result};
use tabletide_calibration::patterns::{Scan, fit_projector, median_miss_mm};
use tabletide_calibration::{
    Projection, Sighting, depth_shift_mm, for_other_camera, moved, moved_with_walls, ordered_like,
};
use tabletide_config::Config;
use tabletide_input::DepthImage;
use tabletide_sensing::DepthCorners;

use super::editor::{ConfigEditor, WALLS_MOVED_MM};
use super::placement::{self, corners_of, main_camera};
use crate::config_file::toml_of;

/// A calibration that is off by less is left as it is.
const STILL_RIGHT_MM: f32 = 3.0;
/// Several cameras are placed only to within 10 mm, so a smaller change is no knock.
const PLACE_MOVED_MM: f32 = 15.0;
const NO_CORNERS: &str = "the table has no corners";

/// Where the table is, now that one or more depth cameras have moved.
pub(super) struct CameraMove {
    /// For each camera, in its own space.
    corners: Vec<DepthCorners>,
    /// In the main camera's space.
    walls: DepthCorners,
    /// A sentence that names the cameras.
    pub cause: String,
}

impl CameraMove {
    /// `old_walls` are those at the calibration, in the main camera's space. It is `None` if no camera has moved.
    ///
    /// The camera that sees the walls nearest to where they were is the anchor, and the others are placed from it.
    pub fn find(
        config: &Config,
        old_walls: &DepthCorners,
        image: &dyn Fn(usize) -> Result<DepthImage>,
    ) -> Result<Option<Self>> {
        let (found, poses) = placement::find_across(config, image)?;
        let main = config.depth_corners().context(NO_CORNERS)?;
        let old = (0..poses.len()).map(|camera| corners_of(config, camera).context(NO_CORNERS));
        let old = old.collect::<Result<Vec<_>>>()?;
        let walls_for = |camera: usize| -> Result<_> {
            let then = for_other_camera(old_walls, [&main, &old[camera]])?;
            Ok((camera, then, ordered_like(&moved(&found.corners, &poses[camera].inverse())?, &then)?))
        };
        let walls = (0..poses.len()).map(walls_for).collect::<Result<Vec<_>>>()?;
        let nearest = walls.into_iter().min_by(|a, b| distance_mm(&a.1, &a.2).total_cmp(&distance_mm(&b.1, &b.2)));
        let (anchor, then, now) = nearest.context(NO_CORNERS)?;

        let shift_mm = depth_shift_mm(&then, &now).context("the camera does not see the box")?;
        let has_anchor_moved = shift_mm > if poses.len() == 1 { WALLS_MOVED_MM } else { PLACE_MOVED_MM };
        let of_anchor = if has_anchor_moved { moved_with_walls(&old[anchor], &then, &now)? } else { old[anchor] };
        let corners_for = |camera: usize| -> Result<_> {
            let placed = moved(&of_anchor, &(poses[camera].inverse() * poses[anchor]))?;
            Ok(if has_anchor_moved || distance_mm(&placed, &old[camera]) > PLACE_MOVED_MM {
                placed
            } else {
                old[camera]
            })
        };
        let corners = (0..poses.len()).map(corners_for).collect::<Result<Vec<_>>>()?;
        let walls = for_other_camera(old_walls, [&main, &corners[main_camera(config)]])?;
        let knocked = (0..old.len()).filter(|&camera| corners[camera] != old[camera]);
        let names = Vec::from_iter(knocked.map(|camera| format!("“{}”", config.sensors[camera].name)));
        Ok((!names.is_empty()).then(|| Self {
            corners,
            walls,
            cause: format!("A knock has moved {}.", names.join(" and ")),
        }))
    }

    /// Takes the projector to be where it was.
    pub fn write(&self, editor: &mut ConfigEditor) -> Result<()> {
        let matrix = editor.config.table.clip_from_table.filter(|_| editor.draft.has("projector", "clip_from_table"));
        self.write_with(matrix.map(Projection), editor)
    }

    fn write_with(&self, projection: Option<Projection>, editor: &mut ConfigEditor) -> Result<()> {
        let main = main_camera(editor.config);
        editor.write_missing_table()?;
        if let Some(projection) = projection {
            editor.set_projector(projection, &self.corners[main], editor.config.initial_table().size_mm)?;
        }
        for (camera, corners) in self.corners.iter().enumerate() {
            editor.draft.set(editor.section(camera), "corners_mm", toml_of(corners.given_mm())?)?;
        }
        editor.draft.set(editor.section(main), "walls_mm", toml_of(self.walls.given_mm())?)
    }
}

/// What the main camera's scan of the patterns has shown after a knock.
pub(super) struct Knock<'a> {
    sightings: Vec<Sighting>,
    cameras: Option<&'a CameraMove>,
    /// How far the picture is off.
    miss_mm: f32,
}

impl<'a> Knock<'a> {
    /// It is `None` if the calibration is still right.
    pub fn of_scan(scan: &Scan, config: &Config, cameras: Option<&'a CameraMove>) -> Result<Option<Self>> {
        let sightings = scan.sightings()?;
        let corners = config.depth_corners().context(NO_CORNERS)?;
        let table = config.initial_table();
        let miss_mm = table
            .clip_from_table
            .and_then(|matrix| median_miss_mm(&sightings, &Projection(matrix), &corners, table.size_mm));
        let miss_mm = miss_mm.context("the patterns show on too little of the table")?;
        Ok((cameras.is_some() || miss_mm > STILL_RIGHT_MM).then_some(Self { sightings, cameras, miss_mm }))
    }

    /// Returns a summary.
    pub fn write(&self, editor: &mut ConfigEditor) -> Result<String> {
        let new_corners = self.cameras.map(|cameras| cameras.corners[main_camera(editor.config)]);
        let corners = new_corners.or(editor.config.depth_corners()).context(NO_CORNERS)?;
        let size_mm = editor.config.initial_table().size_mm;
        let fit = fit_projector(&self.sightings, &corners, size_mm)?;
        let cause = if let Some(cameras) = self.cameras {
            cameras.write_with(Some(fit.model), editor)?;
            cameras.cause.clone()
        } else {
            editor.write_missing_table()?;
            editor.set_projector(fit.model, &corners, size_mm)?;
            format!("A knock put the picture off by {:.0} mm.", self.miss_mm)
        };
        Ok(format!("{cause} The table has calibrated itself again, with an error of {:.1} mm.", fit.error_mm))
    }
}

fn distance_mm(one: &DepthCorners, other: &DepthCorners) -> f32 {
    one.points().into_iter().zip(other.points()).map(|(one, other)| one.distance(other)).fold(0.0, f32::max)
}
