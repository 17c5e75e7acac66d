//! Orbit's options, and the section `[orbit]` that sets them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use tabletide_kit::{Given, Options, TomlFile};
use tabletide_police::{MAX_ENTRIES, check_phrase};
use toml::Spanned;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct OrbitOptions {
    /// With `None`, the quality steps down by itself on a slow GPU.
    pub quality: Option<Quality>,
    pub has_police: bool,
    pub recogniser: PathBuf,
    pub microphone: String,
    pub banned_words: Vec<String>,
}

impl Default for OrbitOptions {
    fn default() -> Self {
        let banned_words = tabletide_police::DEFAULT_WORDS.lines().map(String::from).collect();
        Self {
            quality: None,
            has_police: false,
            recogniser: "/opt/tabletide-whisper".into(),
            microphone: "default".into(),
            banned_words,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quality {
    Low,
    Medium,
    High,
}

impl Quality {
    /// The choices, with their names in the settings file.
    const CHOICES: [(&str, Option<Self>); 4] =
        [("auto", None), ("low", Some(Self::Low)), ("medium", Some(Self::Medium)), ("high", Some(Self::High))];
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    #[serde(default)]
    orbit: OrbitSection,
}

impl Options for OrbitOptions {
    type Keys = Keys;

    fn read(keys: Keys, file: &TomlFile, folder: &Path) -> Result<Self> {
        let mut options = Self::default();
        options.recogniser = keys.orbit.recogniser.as_ref().map_or(options.recogniser, |name| folder.join(name.trim()));
        keys.orbit.apply(&mut options, file).map(|()| options)
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [orbit]")]
struct OrbitSection {
    quality: Option<Spanned<String>>,
    police: Option<bool>,
    recogniser: Option<String>,
    microphone: Option<Spanned<String>>,
    banned_words: Given<Vec<Spanned<String>>>,
}

impl OrbitSection {
    fn apply(self, options: &mut OrbitOptions, file: &TomlFile) -> Result<()> {
        if let Some(name) = &self.quality {
            options.quality = file.one_of("quality", name, Quality::CHOICES)?;
        }
        if let Some(name) = self.microphone.filter(|name| !name.get_ref().trim().is_empty()) {
            options.microphone = name.get_ref().trim().into();
        }
        options.has_police = self.police.unwrap_or(false);
        let Some(words) = self.banned_words else { return Ok(()) };
        file.check("banned_words", &words, |words| {
            ensure!(words.len() <= MAX_ENTRIES, "there are {}, and the limit is {MAX_ENTRIES}", words.len());
            ensure!(!words.is_empty() || !options.has_police, "the list is empty\n  name one, or set police = false");
            Ok(())
        })?;
        for word in words.get_ref().iter().filter(|_| options.has_police) {
            file.check("banned_words", word, |word| check_phrase(word))?;
        }
        options.banned_words = words.into_inner().into_iter().map(Spanned::into_inner).collect();
        Ok(())
    }
}
