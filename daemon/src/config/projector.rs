//! The section that says where the projector's picture falls.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use tabletide_calibration::Projection;
use tabletide_files::{Given, TomlFile, numbers};

use super::file::{Points, corners};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [projector] section")]
pub(super) struct ProjectorKeys {
    corners: Given<Points>,
    clip_from_table: Given<Points>,
}

impl ProjectorKeys {
    pub fn matrix(&self, file: &TomlFile, size_mm: Option<[f32; 2]>) -> Result<Option<[[f32; 4]; 4]>> {
        let size_mm = || size_mm.context("it needs `table.size_mm`");
        let flat = file.check_if_given("projector.corners", &self.corners, |points| {
            ensure!(self.clip_from_table.is_none(), "there is a `clip_from_table` too\n  keep one of them");
            Projection::of_corners(corners(points)?, size_mm()?)
        })?;
        let full = file.check_if_given("projector.clip_from_table", &self.clip_from_table, |rows| {
            let checked: Vec<[f32; 4]> =
                rows.iter().map(|row| numbers(row, f32::MIN..=f32::MAX)).collect::<Result<_>>()?;
            Projection(checked.try_into().map_err(|_| anyhow!("expected 4 rows, but found {}", rows.len()))?)
                .checked(size_mm()?)
        })?;
        Ok(flat.or(full).map(|projection| projection.0))
    }
}
