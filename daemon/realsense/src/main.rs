//! Writes a RealSense's frames to the daemon's pipe. It is a process of its own because librealsense can hang.

mod camera;
mod frames;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::fs::File;
use std::io::{IsTerminal, Write};
use std::os::fd::AsFd;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use realsense_rust::context::Context;
use tabletide_input::pipe::{Record, Writer};
use tabletide_input::{Mode, REALSENSE_PRESETS};

use camera::Camera;

/// Capture from a RealSense for `tabletide serve`, which starts this by itself for `source = "realsense"`
#[derive(Debug, Default, Parser)]
#[command(name = "tabletide-realsense", version)]
struct Wishes {
    /// Send depth images
    #[arg(long, required_unless_present_any = ["infrared", "list"])]
    depth: bool,
    /// Send the left infrared camera's images
    #[arg(long)]
    infrared: bool,
    /// Which camera [default: the one with the lowest serial number]
    #[arg(long)]
    serial: Option<String>,
    /// The nearest that the camera has is used [default: 848x480@30]
    #[arg(long)]
    mode: Option<Mode>,
    #[arg(long, value_parser = PossibleValuesParser::new(REALSENSE_PRESETS))]
    preset: Option<String>,
    /// Whether it projects its dots [default: only for depth]
    #[arg(long)]
    emitter: Option<bool>,
    /// In microseconds [default: automatic with depth, and otherwise as the camera has it]
    #[arg(long)]
    exposure: Option<f32>,
    #[arg(long)]
    gain: Option<f32>,
    /// Reset the camera instead
    #[arg(long)]
    reset: bool,
    /// List the cameras and their modes instead
    #[arg(long)]
    list: bool,
    /// Play a .bag as if it were a camera
    #[arg(long, value_name = "FILE")]
    playback: Option<OsString>,
}

fn main() -> ExitCode {
    let Err(error) = run(&Wishes::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(wishes: &Wishes) -> Result<()> {
    let output = &mut take_stdout()?;
    // The library can hang while it is torn down.
    let context = Box::leak(Box::new(Context::new()?));
    let _playback = wishes.playback.as_ref().map(|file| context.add_device(file)).transpose()?;
    let cameras = Camera::all(context);
    if wishes.list {
        return Ok(cameras.iter().try_for_each(|camera| writeln!(output, "{camera}"))?);
    }
    ensure!(
        !output.is_terminal(),
        "its output is for the daemon\n  set source = \"realsense\" in the config, or try --list"
    );
    let mut pipe = Writer::new(output)?;
    capture(context, cameras, wishes, &mut |record| Ok(pipe.write(&record)?))
}

/// Whatever the library prints then goes to standard error, and the daemon sees the pipe close even if exiting hangs.
fn take_stdout() -> Result<File> {
    let output = std::io::stdout().as_fd().try_clone_to_owned()?;
    nix::unistd::dup2(nix::libc::STDERR_FILENO, nix::libc::STDOUT_FILENO)?;
    Ok(output.into())
}

/// Returns when there is no camera to be had, after saying why.
fn capture(
    context: &Context,
    cameras: Vec<Camera>,
    wishes: &Wishes,
    send: &mut impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let has_choice = cameras.len() > 1 && wishes.serial.is_none();
    let mut camera = match Camera::choose(cameras, wishes.serial.as_deref()) {
        Ok(camera) => camera,
        Err(absence) => return send(Record::Wait(absence)),
    };
    if wishes.reset {
        camera.reset();
        return send(Record::Wait("the camera gave no frames, and is being reset".into()));
    }
    let mode = camera.nearest_mode(wishes)?;
    let mut notes: Vec<String> = camera.remark_on(mode, wishes).into_iter().chain(camera.set_up(wishes)).collect();
    notes
        .extend(has_choice.then(|| format!("there are others, so keep to this one with serial = {:?}", camera.serial)));
    send(Record::Note(notes.join("; ")))?;
    let Err(error) = frames::relay(context, &camera, mode, wishes, send);
    // A reset would take it from under the other program. The library's two back ends each have their words for it.
    if ["busy", "failed to set power state"].iter().any(|words| error.to_string().to_lowercase().contains(words)) {
        send(Record::Wait("another program is using the RealSense".into()))
    } else {
        Err(error)
    }
}
