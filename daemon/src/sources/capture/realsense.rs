//! A RealSense, through the capture process `tabletide-realsense`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use tabletide_protocol::Sense;

use super::program::{Cause, Program, REPLUG_AFTER_RUNS, RunReport, keep_to_camera};
use super::supervisor::supervise;
use crate::sources::feed::Feed;
use crate::sources::source::Source;
use tabletide_config::{Config, SensorConfig};

const PROGRAM: &str = "tabletide-realsense";

/// The camera is reset after this many failed runs in a row, and again at longer intervals.
const RESET_AFTER_RUNS: u32 = 2;
const RESET_EVERY_RUNS: u32 = 20;

/// The folder of the Windows zip that holds the program, and the library that its user must add.
const ZIP_FOLDER: &str = "realsense";
const WINDOWS_LIBRARY: &str = "realsense2.dll";

/// The program that `TABLETIDE_REALSENSE` names, or else the one that came with this program, or else the one on the `PATH`.
pub(super) fn program() -> PathBuf {
    let file = format!("{PROGRAM}{}", std::env::consts::EXE_SUFFIX);
    let own = std::env::current_exe().unwrap_or_default();
    let beside = Some(own.with_file_name(&file)).filter(|path| path.is_file());
    // Started without its library, it would wait behind a dialog.
    let zipped = Some(own.with_file_name(ZIP_FOLDER)).filter(|folder| folder.join(WINDOWS_LIBRARY).is_file());
    let named = std::env::var_os("TABLETIDE_REALSENSE").map(PathBuf::from);
    named.or(beside).or(zipped.map(|folder| folder.join(file))).unwrap_or(PROGRAM.into())
}

pub(super) fn not_installed() -> String {
    match std::env::var_os("TABLETIDE_REALSENSE") {
        Some(path) => format!("{PROGRAM} is not installed at {}, which TABLETIDE_REALSENSE names", path.display()),
        None if cfg!(windows) => format!(
            "{PROGRAM} is not installed; copy {WINDOWS_LIBRARY} from the RealSense SDK into the folder {ZIP_FOLDER}, beside \
             tabletide.exe"
        ),
        None => {
            format!("{PROGRAM} is not installed; install the package of that name, or build it as docs/sensors.md says")
        }
    }
}

pub fn open(rest: &str, sensors: &mut [SensorConfig], _: &mut Config) -> Result<Source> {
    ensure!(rest.is_empty(), "nothing may follow \"realsense\"\n  choose a camera with the key `serial`");
    let stream =
        |sensor: &SensorConfig| if sensor.sensor.sense() == Sense::Depth { "--depth" } else { "--infrared" }.into();
    let mut arguments: Vec<String> = sensors.iter().map(stream).collect();
    let mut set = |key: &str, value: fn(&SensorConfig) -> Option<String>| {
        let mut values: Vec<String> = sensors.iter().filter_map(value).collect();
        values.dedup();
        ensure!(values.len() < 2, "[depth] and [infrared] are one camera, but differ in `{key}`\n  give it only once");
        arguments.extend(values.first().map(|value| format!("--{key}={value}")));
        Ok(())
    };
    set("serial", |sensor| sensor.camera.serial.clone())?;
    set("mode", |sensor| sensor.camera.mode.map(|mode| mode.to_string()))?;
    set("preset", |sensor| sensor.camera.preset.map(String::from))?;
    set("emitter", |sensor| sensor.camera.emitter.map(|is_on| is_on.to_string()))?;
    set("exposure", |sensor| sensor.camera.exposure.map(|microseconds| microseconds.to_string()))?;
    set("gain", |sensor| sensor.camera.gain.map(|gain| gain.to_string()))?;
    Ok(Source::new(move |feed| supervise(RealSense { arguments, failed_runs: 0, is_reset_due: false }, &feed)))
}

struct RealSense {
    arguments: Vec<String>,
    failed_runs: u32,
    is_reset_due: bool,
}

impl Program for RealSense {
    fn command(&mut self) -> Command {
        let mut command = Command::new(program());
        command.args(&self.arguments).args(std::mem::take(&mut self.is_reset_due).then_some("--reset"));
        command
    }

    fn identify(&mut self, serial: &str, feed: &Feed) {
        keep_to_camera(serial, &mut self.arguments, feed);
    }

    fn explain(&mut self, report: RunReport) -> String {
        // A camera also vanishes during a reset, so only a later absence means that it was unplugged as advised.
        let is_replugged = report.cause == Cause::NoCamera && self.failed_runs >= REPLUG_AFTER_RUNS;
        if report.was_healthy() || is_replugged || report.cause == Cause::CannotStart {
            self.failed_runs = 0;
        } else if matches!(report.cause, Cause::Fault | Cause::Frozen) {
            self.failed_runs += 1;
            self.is_reset_due = self.failed_runs % RESET_EVERY_RUNS == RESET_AFTER_RUNS;
        }
        match self.failed_runs {
            _ if report.cause == Cause::NoProgram => not_installed(),
            REPLUG_AFTER_RUNS.. => {
                format!("a reset did not help, so unplug the camera and plug it in again ({})", report.reason)
            }
            _ => report.reason,
        }
    }
}
