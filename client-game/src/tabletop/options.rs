//! The board games' options, and the keys that set them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use tabletide_browser::Site;
use tabletide_kit::{Options, TomlFile};
use toml::Spanned;

use crate::phone_options::{PhoneOptions, PhonesSection};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TabletopOptions {
    pub saves: PathBuf,
    /// A folder with a folder of scripts for each game. Without it, the built-in scripts draw.
    pub scripts: Option<PathBuf>,
    pub phones: PhoneOptions,
    /// Whether a voice says whose turn it is.
    pub voice: bool,
    pub browser: Option<PathBuf>,
    /// The sites that panels may reach, besides the game's own pages.
    pub sites: Vec<Site>,
}

impl Default for TabletopOptions {
    fn default() -> Self {
        let saves = dirs::data_dir().unwrap_or_default().join("tabletide/saves");
        Self { saves, scripts: None, phones: PhoneOptions::default(), voice: true, browser: None, sites: Vec::new() }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    saves: Option<String>,
    voice: Option<bool>,
    #[serde(default)]
    phones: PhonesSection,
    #[serde(default)]
    panels: PanelsSection,
}

impl Options for TabletopOptions {
    type Keys = Keys;

    fn read(keys: Keys, file: &TomlFile, folder: &Path) -> Result<Self> {
        let mut options = Self::default();
        options.saves = keys.saves.map_or(options.saves, |name| folder.join(name.trim()));
        options.phones = keys.phones.read(file)?;
        options.voice = keys.voice.unwrap_or(options.voice);
        keys.panels.apply(&mut options, folder, file)?;
        Ok(options)
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [panels]")]
struct PanelsSection {
    browser: Option<Spanned<String>>,
    #[serde(default)]
    sites: Vec<Spanned<String>>,
}

impl PanelsSection {
    /// A path starts from `folder`, and a bare name is looked for on the PATH.
    fn apply(self, options: &mut TabletopOptions, folder: &Path, file: &TomlFile) -> Result<()> {
        let named = self.browser.as_ref().map(|name| name.get_ref().trim());
        options.browser = named
            .map(|name| if name.contains('/') { std::path::absolute(folder.join(name)) } else { Ok(name.into()) })
            .transpose()?;
        options.sites =
            self.sites.iter().map(|site| file.check("sites", site, |url| url.parse())).collect::<Result<_>>()?;
        Ok(())
    }
}
