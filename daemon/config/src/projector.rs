//! The section that says where the projector's picture falls.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use tabletide_calibration::Projection;
use tabletide_files::{Given, TomlFile, numbers};
use tabletide_sensing::DepthCorners;

use crate::values::{Points, SIZE_MM, corners};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [projector] section")]
pub(crate) struct ProjectorKeys {
    corners: Given<Points>,
    clip_from_table: Given<Points>,
    calibrated_size_mm: Given<Vec<f32>>,
    calibrated_corners_mm: Given<Points>,
    pub self_calibration: Option<bool>,
}

impl ProjectorKeys {
    /// The matrix for a table of this size, with these corners in the depth camera's space.
    pub fn matrix(
        &self,
        file: &TomlFile,
        size_mm: Option<[f32; 2]>,
        depth_corners: Option<DepthCorners>,
    ) -> Result<Option<[[f32; 4]; 4]>> {
        let size_mm = || size_mm.context("it needs `table.size_mm`");
        let flat = file.check_if_given("projector.corners", &self.corners, |points| {
            ensure!(self.clip_from_table.is_none(), "there is a `clip_from_table` too\n  keep one of them");
            Projection::of_corners(corners(points)?, size_mm()?)
        })?;
        let old_mm = self.calibrated_size_mm(file)?;
        let old_corners =
            file.check_if_given("projector.calibrated_corners_mm", &self.calibrated_corners_mm, |points| {
                Ok(DepthCorners::new(corners(points)?)?)
            })?;
        let full = file.check_if_given("projector.clip_from_table", &self.clip_from_table, |rows| {
            let checked: Vec<[f32; 4]> =
                rows.iter().map(|row| numbers(row, f32::MIN..=f32::MAX)).collect::<Result<_>>()?;
            let rows = checked.try_into().map_err(|_| anyhow!("expected 4 rows, but found {}", rows.len()))?;
            let new_mm = size_mm()?;
            let old_mm = old_mm.unwrap_or(new_mm);
            adjusted(Projection(rows).checked(old_mm)?, (old_corners, old_mm), (depth_corners, new_mm))
        })?;
        Ok(flat.or(full).map(|projection| projection.0))
    }

    pub fn calibrated_size_mm(&self, file: &TomlFile) -> Result<Option<[f32; 2]>> {
        file.check_if_given("projector.calibrated_size_mm", &self.calibrated_size_mm, |pair| numbers(pair, SIZE_MM))
    }
}

/// Adjusts the matrix to a table whose corners or size have changed. A matrix without heights only stands for four
/// corners in the picture, and those stay the table's corners.
fn adjusted(
    projection: Projection,
    (old_corners, old_mm): (Option<DepthCorners>, [f32; 2]),
    (new_corners, new_mm): (Option<DepthCorners>, [f32; 2]),
) -> Result<Projection> {
    match old_corners.zip(new_corners) {
        Some((old, new)) if old != new && projection.eye().is_some() => {
            projection.with_moved_corners((&old, old_mm), (&new, new_mm)).map_err(|error| {
                anyhow!(
                    "it was calibrated for other corners, and with `depth.corners_mm` {}\n  \
                     put the corners back, or remove [projector] and calibrate the projector again",
                    error.to_string().lines().next().unwrap_or_default()
                )
            })
        }
        _ => Ok(projection.resized(old_mm, new_mm)),
    }
}
