//! The section `[orbit]`.

use anyhow::{Result, ensure};
use serde::Deserialize;
use tabletide_files::{Given, TomlFile};
use tabletide_police::{Dictionary, MOST_ENTRIES};
use toml::Spanned;

use super::Name;
use crate::games::orbit::{Options, Quality};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [orbit]")]
pub(super) struct TypedOrbit {
    quality: Option<Name>,
    police: Given<bool>,
    microphone: Option<Name>,
    banned_words: Given<Vec<Name>>,
}

impl TypedOrbit {
    pub fn apply(self, options: &mut Options, file: &TomlFile) -> Result<()> {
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
            ensure!(words.len() <= MOST_ENTRIES, "there are {}, and the limit is {MOST_ENTRIES}", words.len());
            ensure!(!words.is_empty() || !options.has_police, "the list is empty\n  name one, or set police = false");
            Ok(())
        })?;
        for (word, dictionary) in words.get_ref().iter().zip(dictionary.iter().cycle()) {
            file.check("banned_words", word, |word| dictionary.pronounce(word))?;
        }
        options.banned_words = words.into_inner().into_iter().map(Spanned::into_inner).collect();
        Ok(())
    }
}
