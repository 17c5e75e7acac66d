//! The section `[sandbox]`.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use tabletide_files::{Given, TomlFile};

use super::Name;
use crate::games::sandbox::{Exhibit, Palette};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [sandbox]")]
pub(super) struct TypedSandbox {
    colours: Option<Name>,
    landscapes: Option<Name>,
    pinned_sea_mm: Given<f32>,
}

impl TypedSandbox {
    /// Paths start from `folder`.
    pub fn apply(self, exhibit: &mut Exhibit, folder: &Path, file: &TomlFile) -> Result<()> {
        let find = |name: &String| Palette::find(Path::new(name.trim()), folder).map_err(|error| anyhow!("{error:#}"));
        if let Some(palette) = file.check_if_given("colours", &self.colours, find)? {
            exhibit.palette = palette;
        }
        if let Some(name) = self.landscapes {
            exhibit.folder = folder.join(name.get_ref().trim());
        }
        exhibit.pinned_sea_mm = file.number_if_given("pinned_sea_mm", &self.pinned_sea_mm, -1000.0..=1000.0)?;
        Ok(())
    }
}
