//! A capture process, with its pipes.

use std::io;
use std::process::{ChildStdout, Command, Stdio};

use tabletide_input::one_line;
use tabletide_process::{Ending, ErrorTail, ProcessGroup};

pub(super) struct Process {
    pub group: ProcessGroup,
    errors: ErrorTail,
}

impl Process {
    /// Also returns its output. Its input stays open, so that it can tell when the daemon has gone.
    pub fn start(mut command: Command) -> io::Result<(Self, ChildStdout)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let name = command.get_program().display().to_string();
        let mut group = ProcessGroup::start(command, Ending::Immediate)
            .map_err(|error| io::Error::new(error.kind(), format!("cannot start {name}: {error}")))?;
        let (output, errors) = group.take_stdout().zip(group.take_stderr()).expect("they were piped");
        #[cfg(target_os = "linux")]
        enlarge(&output);
        Ok((Self { group, errors: ErrorTail::follow(errors) }, output))
    }

    /// Kills it, and returns the last lines of its standard error.
    pub fn end(self) -> Vec<String> {
        drop(self.group);
        self.errors.lines().iter().map(|line| one_line(line)).collect()
    }
}

#[cfg(target_os = "linux")]
fn enlarge(pipe: &impl std::os::fd::AsRawFd) {
    /// Room for a whole frame, so that it crosses in one piece. It is the most that Linux grants by default.
    const PIPE_BYTES: i32 = 1 << 20;
    // A smaller pipe is only slower.
    let _ = nix::fcntl::fcntl(pipe.as_raw_fd(), nix::fcntl::FcntlArg::F_SETPIPE_SZ(PIPE_BYTES));
}
