//! The sandbox's options, and the section `[sandbox]` that sets them.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;
use tabletide_kit::{Given, Options, TomlFile};
use tabletide_rules::sandbox::Landscape;
use toml::Spanned;

use super::palette::Palette;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SandboxOptions {
    pub palette: Palette,
    /// Landscapes are read from this folder, and saved in it.
    pub folder: PathBuf,
    pub pinned_sea_mm: Option<f32>,
    /// The landscape to copy when a match begins.
    pub copy: Option<Landscape>,
}

impl Default for SandboxOptions {
    fn default() -> Self {
        let [palette, ..] = Palette::built_in();
        let folder = dirs::data_dir().unwrap_or_default().join("tabletide/landscapes");
        Self { palette, folder, pinned_sea_mm: None, copy: None }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [sandbox]")]
struct SandboxSection {
    colours: Option<Spanned<String>>,
    landscapes: Option<Spanned<String>>,
    pinned_sea_mm: Given<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    #[serde(default)]
    sandbox: SandboxSection,
}

impl Options for SandboxOptions {
    type Keys = Keys;

    fn read(Keys { sandbox }: Keys, file: &TomlFile, folder: &Path) -> Result<Self> {
        let mut options = Self::default();
        let find = |name: &String| Palette::find(Path::new(name.trim()), folder).map_err(|error| anyhow!("{error:#}"));
        if let Some(palette) = file.check_if_given("colours", &sandbox.colours, find)? {
            options.palette = palette;
        }
        if let Some(name) = sandbox.landscapes {
            options.folder = folder.join(name.get_ref().trim());
        }
        options.pinned_sea_mm = file.number_if_given("pinned_sea_mm", &sandbox.pinned_sea_mm, -1000.0..=1000.0)?;
        Ok(options)
    }
}
