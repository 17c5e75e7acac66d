//! Keeps Chromium apart from the game. It never runs as root, for whom it has no sandbox.

use std::process::Command;

use anyhow::Result;

use crate::profile::Profile;

/// Sets the command's user, and returns the profile that it is to use.
#[cfg(unix)]
pub(crate) fn isolate(command: &mut Command) -> Result<Profile> {
    use std::os::unix::process::CommandExt;

    use anyhow::Context;
    use nix::unistd::{User, geteuid};

    if !geteuid().is_root() {
        return Ok(Profile::create(&std::env::temp_dir())?);
    }
    let user = User::from_name("nobody")?.context("it must not run as root, and there is no user `nobody`")?;
    let uid = user.uid.as_raw();
    let gid = user.gid.as_raw();
    // Root's own TMPDIR, and all else that its environment names, may be closed to that user.
    let profile = Profile::create("/tmp".as_ref())?;
    std::os::unix::fs::chown(profile.path(), Some(uid), Some(gid))?;
    let kept = std::env::vars_os().filter(|(name, _)| ["PATH", "LANG", "TZ"].iter().any(|kept| name == kept));
    command.uid(uid).gid(gid).env_clear().envs(kept).env("HOME", profile.path());
    Ok(profile)
}

#[cfg(not(unix))]
pub(crate) fn isolate(_: &mut Command) -> Result<Profile> {
    Ok(Profile::create(&std::env::temp_dir())?)
}
