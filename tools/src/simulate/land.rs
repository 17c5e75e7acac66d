//! The shape that a scene gives its sand.

use std::f32::consts::PI;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use glam::{FloatExt, Vec2};
use serde::Deserialize;
use tabletide_files::{Given, TomlFile, number};
use tabletide_maps::Elevations;
use tabletide_simulator::Sand;
use toml::Spanned;

use super::position::on_table;

const MAX_HILLS: usize = 64;
const HIGHEST_MM: f32 = 250.0;

/// Level sand or an elevation model, with hills and hollows on top.
pub struct Land {
    size_mm: Vec2,
    /// In millimetres.
    elevations: Option<Elevations>,
    hills: Vec<Hill>,
}

struct Hill {
    centre: Vec2,
    radius_mm: f32,
    height_mm: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "one [sand] section")]
pub struct SandKeys {
    elevations: Given<String>,
    relief_mm: Given<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[hill]] section")]
pub struct HillKeys {
    position_mm: Spanned<Vec<f32>>,
    radius_mm: Given<f32>,
    height_mm: Spanned<f32>,
}

impl Land {
    /// It is `None` if the scene leaves the sand to the simulator. A file's path starts from `folder`.
    pub fn read(
        file: &TomlFile,
        folder: &Path,
        sand: Option<SandKeys>,
        hills: &[HillKeys],
        size_mm: Vec2,
    ) -> Result<Option<Self>> {
        ensure!(hills.len() <= MAX_HILLS, "{}: there are more than {MAX_HILLS} hills, which is the limit", file.name());
        let hills = hills.iter().map(|keys| keys.hill(file, size_mm)).collect::<Result<Vec<_>>>()?;
        let elevations = sand.as_ref().map(|keys| keys.elevations(file, folder)).transpose()?.flatten();
        Ok((sand.is_some() || !hills.is_empty()).then_some(Self { size_mm, elevations, hills }))
    }

    pub fn height_at(&self, point: Vec2) -> f32 {
        let base_mm = self.elevations.as_ref().map_or(0.0, |model| interpolate(model, point / self.size_mm));
        let rise_mm = |hill: &Hill| {
            let share = (point.distance(hill.centre) / hill.radius_mm).min(1.0);
            hill.height_mm * (1.0 + Vec2::from_angle(PI * share).x) / 2.0
        };
        (base_mm + self.hills.iter().map(rise_mm).sum::<f32>()).clamp(Sand::FLOOR_MM, HIGHEST_MM)
    }
}

impl SandKeys {
    fn elevations(&self, file: &TomlFile, folder: &Path) -> Result<Option<Elevations>> {
        let relief_mm =
            file.number_if_given("relief_mm", &self.relief_mm, 1.0..=-2.0 * Sand::FLOOR_MM)?.unwrap_or(160.0);
        file.check_if_given("elevations", &self.elevations, |name| {
            let mut model = Elevations::open(&folder.join(name.trim())).map_err(|error| anyhow!("{error:#}"))?;
            let [low, high] =
                [f32::min, f32::max].map(|pick| model.heights.iter().copied().reduce(pick).unwrap_or(0.0));
            for height in &mut model.heights {
                *height = (*height - low.midpoint(high)) * relief_mm / (high - low).max(f32::EPSILON);
            }
            Ok(model)
        })
    }
}

impl HillKeys {
    fn hill(&self, file: &TomlFile, size_mm: Vec2) -> Result<Hill> {
        Ok(Hill {
            centre: file.check("position_mm", &self.position_mm, |pair| on_table(pair, size_mm.into()))?.into(),
            radius_mm: file.number_if_given("radius_mm", &self.radius_mm, 20.0..=4000.0)?.unwrap_or(200.0),
            height_mm: file.check("height_mm", &self.height_mm, |&mm| number(mm, Sand::FLOOR_MM..=HIGHEST_MM))?,
        })
    }
}

/// The model is stretched over the table.
fn interpolate(Elevations { columns, heights, .. }: &Elevations, share: Vec2) -> f32 {
    let cells = Vec2::new(*columns as f32, (heights.len() / columns) as f32);
    let at = (share * cells - 0.5).clamp(Vec2::ZERO, cells - 1.001);
    let first = at.y as usize * columns + at.x as usize;
    let along = |first: usize| heights[first].lerp(heights[first + 1], at.x.fract());
    along(first).lerp(along(first + columns), at.y.fract())
}
