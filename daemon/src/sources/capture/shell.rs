//! Any camera, through a command that writes the capture pipe's records.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tabletide_config::{Config, SensorConfig};

use super::program::{Cause, Program, RunReport};
use super::supervisor::supervise;
use crate::sources::source::Source;

/// `exec:COMMAND`, which a shell runs in the config's folder.
pub fn open(command: &str, sensors: &mut [SensorConfig], _: &mut Config) -> Result<Source> {
    ensure!(!command.trim().is_empty(), "no command follows \"exec:\"\n  write it as in \"exec:python3 camera.py\"");
    let shell = ShellCommand { command: command.into(), folder: Path::new(".").join(&sensors[0].relative_to) };
    Ok(Source::new(move |feed| supervise(shell, &feed)))
}

struct ShellCommand {
    command: String,
    folder: PathBuf,
}

impl Program for ShellCommand {
    const HAS_VISIBLE_FLAG: bool = false;

    fn command(&mut self) -> Command {
        let mut shell = tabletide_process::shell_command(&self.command);
        shell.current_dir(&self.folder);
        shell
    }

    fn explain(&mut self, report: RunReport) -> String {
        if report.frames > 0 || report.cause == Cause::NoCamera {
            return report.reason;
        }
        format!("{}\n  check the command after \"exec:\", which runs in the config's folder", report.reason)
    }
}
