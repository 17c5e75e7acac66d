//! A Kinect, an OpenNI 2 camera or an Orbbec, through a copy of this program that loads the vendor's library.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Result, ensure};
use tabletide_capture::{COMMAND, Vendor};
use tabletide_config::{Config, SensorConfig};

use super::program::{Cause, Program, REPLUG_AFTER_RUNS, RunReport, keep_to_camera};
use super::supervisor::supervise;
use crate::sources::feed::Feed;
use crate::sources::source::Source;

pub(super) fn command(vendor: Vendor) -> Command {
    let mut command = this_program();
    command.args([COMMAND, vendor.source()]);
    command
}

#[cfg(target_os = "linux")]
fn this_program() -> Command {
    // This path still leads to the running program after an upgrade has replaced its file.
    let mut command = Command::new("/proc/self/exe");
    std::os::unix::process::CommandExt::arg0(&mut command, "tabletide");
    command
}

#[cfg(not(target_os = "linux"))]
fn this_program() -> Command {
    Command::new(std::env::current_exe().unwrap_or("tabletide".into()))
}

/// `file` is a recording for the library to play, if it is not empty.
pub fn open(file: &str, sensors: &mut [SensorConfig], _: &mut Config) -> Result<Source> {
    let SensorConfig { source, camera, relative_to, .. } = &sensors[0];
    let is_named = |vendor: &Vendor| source.as_ref().is_some_and(|source| source.starts_with(vendor.source()));
    let vendor = Vendor::ALL.into_iter().find(is_named).expect("only these kinds are opened here");
    ensure!(
        file.is_empty() || vendor != Vendor::Kinect,
        "nothing may follow \"kinect\"\n  choose a camera with the key `serial`"
    );
    let serial = camera.serial.as_ref().map(|serial| format!("--serial={serial}"));
    let arguments = serial.into_iter().chain(camera.mode.map(|mode| format!("--mode={mode}"))).collect();
    let playback = (!file.is_empty()).then(|| std::path::absolute(relative_to.join(file))).transpose()?.map(Into::into);
    Ok(Source::new(move |feed| supervise(VendorCamera { vendor, arguments, playback, failed_runs: 0 }, &feed)))
}

struct VendorCamera {
    vendor: Vendor,
    arguments: Vec<String>,
    playback: Option<OsString>,
    failed_runs: u32,
}

impl Program for VendorCamera {
    fn command(&mut self) -> Command {
        let mut command = command(self.vendor);
        command.args(&self.arguments);
        if let Some(file) = &self.playback {
            command.arg("--playback").arg(file);
        }
        command
    }

    fn identify(&mut self, serial: &str, feed: &Feed) {
        keep_to_camera(serial, &mut self.arguments, feed);
    }

    fn explain(&mut self, report: RunReport) -> String {
        let has_failed = matches!(report.cause, Cause::Fault | Cause::Frozen) && !report.was_healthy();
        self.failed_runs = if has_failed { self.failed_runs + 1 } else { 0 };
        if self.failed_runs < REPLUG_AFTER_RUNS {
            return report.reason;
        }
        format!("it keeps failing, so unplug the camera and plug it in again ({})", report.reason)
    }
}
