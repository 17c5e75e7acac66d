//! Orbit's options, and the section `[orbit]` that sets them.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use tabletide_kit::{Given, Options, TomlFile};
use tabletide_police::{Dictionary, MAX_ENTRIES};
use toml::Spanned;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct OrbitOptions {
    /// With `None`, the quality steps down by itself on a slow GPU.
    pub quality: Option<Quality>,
    pub has_police: bool,
    pub microphone: String,
    pub banned_words: Vec<String>,
}

impl Default for OrbitOptions {
    fn default() -> Self {
        let banned_words = tabletide_police::DEFAULT_WORDS.lines().map(String::from).collect();
        Self { quality: None, has_police: false, microphone: "default".into(), banned_words }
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

    fn read(keys: Keys, file: &TomlFile, _: &Path) -> Result<Self> {
        let mut options = Self::default();
        keys.orbit.apply(&mut options, file).map(|()| options)
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [orbit]")]
struct OrbitSection {
    quality: Option<Spanned<String>>,
    police: Given<bool>,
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
        // The words can be checked only where the recogniser is installed, and it is needed only when it is on.
        let find = |&is_on: &bool| is_on.then(Dictionary::find).transpose();
        let dictionary = file.check_if_given("police", &self.police, find)?.flatten();
        options.has_police = dictionary.is_some();
        let Some(words) = self.banned_words else { return Ok(()) };
        file.check("banned_words", &words, |words| {
            ensure!(words.len() <= MAX_ENTRIES, "there are {}, and the limit is {MAX_ENTRIES}", words.len());
            ensure!(!words.is_empty() || !options.has_police, "the list is empty\n  name one, or set police = false");
            Ok(())
        })?;
        if let Some(dictionary) = &dictionary {
            for word in words.get_ref() {
                file.check("banned_words", word, |word| dictionary.pronounce(word))?;
            }
        }
        options.banned_words = words.into_inner().into_iter().map(Spanned::into_inner).collect();
        Ok(())
    }
}
