//! Where a daemon's calibration is kept, with the one before it.

use std::path::PathBuf;

use anyhow::{Result, bail};
use tabletide_files::read_small_text;

use crate::config::{Config, Draft};

pub(super) enum Store {
    File(PathBuf),
    /// For a daemon without a file: what that would have held before, if anything, and what it would hold now.
    Memory(Vec<Draft>),
}

impl Store {
    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Returns what is kept now, and the words of `edit`. `config` is what is in effect.
    pub fn revise(
        &mut self,
        config: &Config,
        edit: impl FnOnce(&mut Draft) -> Result<String>,
    ) -> Result<(Config, String)> {
        let old = match self {
            Self::File(path) => Draft::of_file(path)?,
            Self::Memory(drafts) => {
                drafts.last().cloned().map_or_else(|| Draft::of_text(&config.sensing_toml(), None), Ok)?
            }
        };
        let mut draft = old.clone();
        let (words, saved) = (edit(&mut draft)?, draft.save()?);
        let Self::Memory(drafts) = self else { return Ok((saved, words)) };
        *drafts = vec![old, draft];
        Ok((saved, words + " It lasts until the daemon stops, because that was started without --config."))
    }

    pub fn can_undo(&self) -> bool {
        match self {
            Self::File(path) => Draft::previous(path).exists(),
            Self::Memory(drafts) => !drafts.is_empty(),
        }
    }

    /// The two change places, so nothing is lost.
    pub fn undo(&mut self) -> Result<(Config, String)> {
        match self {
            _ if !self.can_undo() => bail!("there is no earlier calibration"),
            Self::File(path) => {
                let config = Draft::of_text(&read_small_text(&Draft::previous(path))?, Some(path))?.save()?;
                let words = "The whole config is as it was before its last calibration. To get back what it held just now, \
                             with any edits by hand, undo again.";
                Ok((config, words.into()))
            }
            Self::Memory(drafts) => {
                drafts.reverse();
                Ok((
                    drafts[1].config()?,
                    "The calibration is as it was before the last change. Undo again to redo that.".into(),
                ))
            }
        }
    }
}
