//! Gives Chromium the two pipes of the DevTools protocol.

use std::io::{self, PipeReader, PipeWriter};
use std::process::{Command, Stdio};

use tabletide_process::{Ending, ProcessGroup};

/// Starts the command, and returns it with the pipe to it and the pipe from it.
pub(crate) fn start(mut command: Command) -> io::Result<(ProcessGroup, PipeWriter, PipeReader)> {
    let (its_input, to_it) = io::pipe()?;
    let (from_it, its_output) = io::pipe()?;
    command.arg("--remote-debugging-pipe").stderr(Stdio::piped());
    // run.sh moves them to where Chromium wants them.
    #[cfg(unix)]
    command.stdin(its_input).stdout(its_output);
    #[cfg(windows)]
    command.stdin(Stdio::null()).stdout(Stdio::null()).arg(format!(
        "--remote-debugging-io-pipes={},{}",
        inheritable(&its_input)?,
        inheritable(&its_output)?
    ));
    Ok((ProcessGroup::start(command, Ending::Immediate)?, to_it, from_it))
}

/// Returns the number under which a child process has the same handle.
#[cfg(windows)]
#[allow(unsafe_code, reason = "it calls Windows")]
fn inheritable(pipe: &impl std::os::windows::io::AsRawHandle) -> io::Result<usize> {
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    // SAFETY: the handle is open.
    match unsafe { SetHandleInformation(pipe.as_raw_handle(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(pipe.as_raw_handle() as usize),
    }
}
