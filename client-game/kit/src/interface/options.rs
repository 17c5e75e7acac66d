//! A game's own part of the settings file.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tabletide_files::TomlFile;

/// What a game reads from the settings file, if numbers from [`tuning!`](crate::tuning) are not enough.
///
/// Several games may share one type, which is then read once.
pub trait Options: Sized + 'static {
    /// The keys and sections at the top of the file that are this game's, as a struct with `#[serde(deny_unknown_fields)]`.
    /// Any of them may be missing from the file.
    type Keys: DeserializeOwned;

    /// Checks the keys. `file` makes errors that name a value's line, and relative paths start from `folder`.
    fn read(keys: Self::Keys, file: &TomlFile, folder: &Path) -> Result<Self>;
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoKeys {}

impl Options for () {
    type Keys = NoKeys;

    fn read(_: NoKeys, _: &TomlFile, _: &Path) -> Result<Self> {
        Ok(())
    }
}
