//! Reads a language's file, and looks phrases up in it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use anyhow::{Result, ensure};
use tabletide_files::TomlFile;
use toml::Spanned;

use crate::phrase::values_needed;

const BUILT_IN: [(&str, &str); 4] = [
    ("en", include_str!("../languages/en.toml")),
    ("de", include_str!("../languages/de.toml")),
    ("fr", include_str!("../languages/fr.toml")),
    ("es", include_str!("../languages/es.toml")),
];

static CHOSEN: OnceLock<Language> = OnceLock::new();
static ENGLISH: LazyLock<Language> = LazyLock::new(Language::default);

#[derive(Debug, Clone)]
pub struct Language {
    /// Such as `de`.
    pub code: String,
    /// Each phrase, by its English text.
    pub words: BTreeMap<String, String>,
}

/// Translates a phrase into the table's language. One that the language lacks stays as it is.
pub fn tr(english: &str) -> &str {
    Language::current().words.get(english).map_or(english, String::as_str)
}

impl Default for Language {
    fn default() -> Self {
        Self { code: "en".into(), words: BTreeMap::new() }
    }
}

impl Language {
    /// Takes the code of a built-in language, or the path of a file from `folder`. A file's name is its code, and one with
    /// a built-in code needs only the phrases that it changes.
    pub fn find(name: &str, folder: &Path) -> Result<Self> {
        let path = folder.join(name.trim());
        let code = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let built_in = BUILT_IN.iter().find(|(known, _)| *known == code);
        let mut language = Self { code, words: BTreeMap::new() };
        if let Some((_, text)) = built_in {
            language.add(&TomlFile::of_text(name.into(), (*text).into()))?;
        }
        if built_in.is_none() || !language.code.eq_ignore_ascii_case(name.trim()) {
            let codes = BUILT_IN.map(|(code, _)| code).join(", ");
            ensure!(path.is_file(), "there is no language {name:?}\n  name a .toml file, or one of {codes}");
            language.add(&TomlFile::read(&path)?)?;
            let english = Self::find("en", folder)?.words;
            // It is no error, because a file must outlast the phrases that a later version rewords.
            for unknown in language.words.keys().filter(|phrase| !english.contains_key(*phrase)) {
                tabletide_log::log!("warning: {}: en.toml has no phrase {unknown:?}", path.display());
            }
        }
        Ok(language)
    }

    pub fn current() -> &'static Self {
        CHOSEN.get().unwrap_or_else(|| &ENGLISH)
    }

    /// Only a program's first choice counts.
    pub fn choose(self) {
        CHOSEN.get_or_init(|| self);
    }

    fn add(&mut self, file: &TomlFile) -> Result<()> {
        for (english, given) in file.parse::<BTreeMap<String, Spanned<String>>>()? {
            file.check(&format!("{english:?}"), &given, |words| {
                let most = values_needed(&english);
                ensure!(values_needed(words) <= most, "it has more {{}} than the English, which has {most}");
                Ok(())
            })?;
            // A translator leaves a phrase empty until it is done.
            if !given.get_ref().trim().is_empty() {
                self.words.insert(english, given.into_inner());
            }
        }
        Ok(())
    }
}
