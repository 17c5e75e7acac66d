//! A command line that somebody has typed.

use std::process::Command;

/// Has the system's own shell run the line: `sh`, or `cmd` on Windows.
pub fn shell_command(line: &str) -> Command {
    #[cfg(unix)]
    {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", line]);
        shell
    }
    #[cfg(windows)]
    {
        use std::os::windows::process::CommandExt;

        // With /S, cmd removes the outer quotation marks, and leaves those of the line as they are.
        let mut shell = Command::new("cmd.exe");
        shell.raw_arg(format!("/D /S /C \"{line}\""));
        shell
    }
}
