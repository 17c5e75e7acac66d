//! The command that starts Chromium, with a profile of its own.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::isolation::isolate;
use crate::profile::Profile;
use crate::site::{Site, resolver_rules};

const FLAGS: &str = "--no-first-run --disable-extensions --disable-background-networking --disable-component-update \
    --disable-sync --disable-breakpad --no-proxy-server --block-new-web-contents \
    --force-webrtc-ip-handling-policy=disable_non_proxied_udp --disable-backgrounding-occluded-windows \
    --disable-renderer-backgrounding --disable-background-timer-throttling --password-store=basic --hide-scrollbars";
/// A table has no click to allow sound, and many small computers' drivers are on the list that WebGL avoids.
const KIOSK_FLAGS: &str = "--kiosk --ozone-platform=x11 --autoplay-policy=no-user-gesture-required --ignore-gpu-blocklist \
    --disable-features=Translate --disable-pinch --noerrdialogs --log-level=3";

pub(crate) fn chromium(program: &Path, sites: &[Site]) -> Result<(Command, Profile)> {
    let mut command = Command::new(if cfg!(unix) { Path::new("sh") } else { program });
    let profile = isolate(&mut command)?;
    if cfg!(unix) {
        command.args(["-c", include_str!("run.sh"), "sh"]).arg(profile.path()).arg(program);
    }
    command.args(FLAGS.split_whitespace());
    command.arg(format!("--user-data-dir={}", profile.path().display()));
    command.arg(format!("--host-resolver-rules={}", resolver_rules(sites)));
    // Chromium's temporary files are then removed with the profile.
    command.env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, profile.path());
    Ok((command, profile))
}

/// A command that shows one page in a window of its own, which can reach only these sites. Keep the profile until it has ended.
pub fn kiosk(program: &Path, sites: &[Site], url: &str, [width, height]: [u32; 2]) -> Result<(Command, Profile)> {
    let (mut command, profile) = chromium(program, sites)?;
    command.args(KIOSK_FLAGS.split_whitespace()).arg(format!("--window-size={width},{height}"));
    command.arg(format!("--app={url}")).envs(std::env::var_os("DISPLAY").map(|display| ("DISPLAY", display)));
    Ok((command, profile))
}
