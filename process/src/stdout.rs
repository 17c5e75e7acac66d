//! Keeps standard output free of what a library prints.

use std::fs::File;
use std::io;

/// Returns the real standard output. Whatever is printed afterwards goes to standard error.
#[allow(unsafe_code, reason = "only C's own call also redirects C's printing")]
pub fn take_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let output = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let output = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    // SAFETY: both descriptors are open before the call, and after it.
    if unsafe { libc::dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(output.into())
}
