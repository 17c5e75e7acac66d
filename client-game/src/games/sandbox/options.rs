//! The sandbox's options, and the section `[sandbox]` that sets them.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use tabletide_kit::{Given, Options, TomlFile};
use tabletide_rules::sandbox::Landscape;
use toml::Spanned;

use super::lessons::LessonFile;
use super::palette::Palette;
use crate::phone_options::{PhoneOptions, PhonesSection};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SandboxOptions {
    pub palette: Palette,
    /// Landscapes are read from this folder, and saved in it.
    pub folder: PathBuf,
    pub pinned_sea_mm: Option<f32>,
    /// The landscape to copy when a match begins.
    pub copy: Option<Landscape>,
    pub lessons_folder: PathBuf,
    /// The lesson that a match begins with.
    pub lesson: Option<LessonFile>,
    pub phones: PhoneOptions,
    pub remote_password: Option<String>,
    pub has_second_screen: bool,
}

impl Default for SandboxOptions {
    fn default() -> Self {
        let [palette, ..] = Palette::built_in();
        let data = dirs::data_dir().unwrap_or_default().join("tabletide");
        Self {
            palette,
            folder: data.join("landscapes"),
            pinned_sea_mm: None,
            copy: None,
            lessons_folder: data.join("lessons"),
            lesson: None,
            phones: PhoneOptions::default(),
            remote_password: None,
            has_second_screen: false,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [sandbox]")]
struct SandboxSection {
    colours: Option<Spanned<String>>,
    landscapes: Option<Spanned<String>>,
    pinned_sea_mm: Given<f32>,
    lessons: Option<String>,
    lesson: Given<String>,
    remote_password: Given<String>,
    second_screen: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    #[serde(default)]
    sandbox: SandboxSection,
    #[serde(default)]
    phones: PhonesSection,
}

impl Options for SandboxOptions {
    type Keys = Keys;

    fn read(Keys { sandbox, phones }: Keys, file: &TomlFile, folder: &Path) -> Result<Self> {
        let mut options = Self::default();
        let find = |name: &String| Palette::find(Path::new(name.trim()), folder).map_err(|error| anyhow!("{error:#}"));
        if let Some(palette) = file.check_if_given("colours", &sandbox.colours, find)? {
            options.palette = palette;
        }
        if let Some(name) = sandbox.landscapes {
            options.folder = folder.join(name.get_ref().trim());
        }
        options.pinned_sea_mm = file.number_if_given("pinned_sea_mm", &sandbox.pinned_sea_mm, -1000.0..=1000.0)?;
        options.lessons_folder = sandbox.lessons.map_or(options.lessons_folder, |name| folder.join(name.trim()));
        options.lesson = file.check_if_given("lesson", &sandbox.lesson, |name| {
            LessonFile::find_or_open(name, folder, &options.lessons_folder).map_err(|error| anyhow!("{error:#}"))
        })?;
        options.phones = phones.read(file)?;
        options.remote_password = file.check_if_given("remote_password", &sandbox.remote_password, |password| {
            ensure!((8..=100).contains(&password.trim().chars().count()), "it needs 8 to 100 characters");
            Ok(password.trim().into())
        })?;
        options.has_second_screen = sandbox.second_screen.unwrap_or(false);
        Ok(options)
    }
}
