//! Where a recording is written. No file is replaced unasked.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tabletide_files::{draft_in, existing_folder_of};
use tempfile::NamedTempFile;

#[derive(Debug, Clone)]
pub struct Destination {
    pub path: PathBuf,
    pub may_replace: bool,
}

impl Destination {
    /// So that a refusal comes before any work.
    pub fn check(&self) -> Result<()> {
        let name = self.path.display();
        ensure!(!self.path.is_dir(), "{name} is a folder\n  name a file, such as table.mcap");
        ensure!(
            super::foreign_kind(&self.path).is_none(),
            "{name} would be taken for another kind of file\n  end its name with .mcap"
        );
        ensure!(
            self.may_replace || !self.path.is_file(),
            "{name} exists already\n  choose another name, or replace it with --force"
        );
        existing_folder_of(&self.path).map(drop)
    }

    /// Even --force does not replace what is being read.
    pub fn spare(&self, input: &Path) -> Result<()> {
        let is_same = input.canonicalize().is_ok_and(|input| self.path.canonicalize().is_ok_and(|path| path == input));
        ensure!(!is_same, "{} is also the input\n  choose another name", self.path.display());
        Ok(())
    }

    /// For what must last even if this process does not. A pipe or a device is written to as it is.
    pub fn create(&self) -> Result<File> {
        self.check()?;
        survive_size_limit();
        let is_open_to_us = self.may_replace || self.is_special();
        let file = if is_open_to_us { File::create(&self.path) } else { File::create_new(&self.path) };
        file.with_context(|| self.cannot_write())
    }

    /// For what must appear whole or not at all.
    pub fn draft(&self) -> Result<NamedTempFile> {
        self.check()?;
        ensure!(!self.is_special(), "{} is a pipe or a device\n  name a file, such as table.mcap", self.path.display());
        survive_size_limit();
        draft_in(existing_folder_of(&self.path)?).with_context(|| self.cannot_write())
    }

    pub fn publish(&self, draft: NamedTempFile) -> Result<()> {
        let published = if self.may_replace { draft.persist(&self.path) } else { draft.persist_noclobber(&self.path) };
        published.map(drop).map_err(|failure| failure.error).with_context(|| self.cannot_write())
    }

    pub fn cannot_write(&self) -> String {
        format!("cannot write to {}", self.path.display())
    }

    fn is_special(&self) -> bool {
        self.path.exists() && !self.path.is_file()
    }
}

/// Past `ulimit -f`, this thread and those that it starts get an error, as on a full disk, instead of being killed.
fn survive_size_limit() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
}
