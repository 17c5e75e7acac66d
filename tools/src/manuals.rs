//! `tabletide manuals`, which the packages are made with.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap_complete::Shell;

/// Write the man pages and the shell completions
#[derive(Debug, clap::Args)]
pub struct ManualsArgs {
    folder: PathBuf,
}

impl ManualsArgs {
    pub fn run(self, command: clap::Command) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        for shell in [Shell::Bash, Shell::Fish, Shell::Zsh] {
            clap_complete::generate_to(shell, &mut command.clone(), "tabletide", &self.folder)?;
        }
        clap_mangen::generate_to(<tabletide_daemon::ServeArgs as clap::CommandFactory>::command(), &self.folder)?;
        Ok(clap_mangen::generate_to(command.disable_help_subcommand(true), &self.folder)?)
    }
}
