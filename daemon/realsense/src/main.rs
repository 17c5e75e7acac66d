//! Writes a RealSense's frames to the daemon's pipe. It is a process of its own because librealsense can hang.

mod args;
mod camera;
mod frames;
mod lock;
mod options;
mod search;
#[cfg(test)]
mod tests;
mod usb;

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail, ensure};
use clap::Parser;
use realsense_rust::context::Context;
use tabletide_input::pipe::{Record, Writer};

use args::Args;
use lock::lock_search;
use search::{CameraProblem, SearchReport, search};
use usb::UsbCamera;

const BEING_RESET: &str = "the camera does not work, and is being reset";

fn main() -> ExitCode {
    let Err(error) = run(&Args::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(args: &Args) -> Result<()> {
    // The daemon sees this close even if exiting hangs.
    let output = &mut tabletide_process::take_stdout()?;
    // The library can hang while it is torn down.
    let context = Box::leak(Box::new(Context::new()?));
    let _playback = args.playback.as_ref().map(|file| context.add_device(file)).transpose()?;
    let bus = || UsbCamera::all(Path::new("/"));
    if args.list {
        return Ok(output.write_all(list(context, bus)?.as_bytes())?);
    }
    ensure!(
        !output.is_terminal(),
        "its output is for the daemon\n  set source = \"realsense\" in the config, or try --list"
    );
    let mut pipe = Writer::new(output)?;
    capture(context, bus, args, &mut |record| Ok(pipe.write(&record)?))
}

fn list(context: &Context, bus: impl Fn() -> Vec<UsbCamera>) -> Result<String> {
    let _search_lock = lock_search()?;
    let (cameras, report) = search(context, bus(), None);
    let described = cameras.iter().map(|(camera, _)| camera.to_string()).chain(report.taken);
    Ok(described.chain(report.problems.iter().map(CameraProblem::to_string)).map(|lines| lines + "\n").collect())
}

/// Streams a camera's frames. If no camera is available, it sends the reason and returns `Ok`. An error makes the
/// daemon reset the camera.
fn capture(
    context: &Context,
    bus: impl Fn() -> Vec<UsbCamera>,
    args: &Args,
    send: &mut impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let search_lock = match lock_search() {
        Ok(search_lock) => search_lock,
        Err(error) => return send(Record::Wait(error.to_string())),
    };
    let (cameras, report) = search(context, bus(), args.serial.as_deref());
    let Some((mut camera, _camera_lock)) = cameras.into_iter().next() else {
        return send(Record::Wait(handle_no_camera(&report, args)?));
    };
    if args.reset {
        camera.reset();
        return send(Record::Wait(BEING_RESET.into()));
    }
    let mode = camera.nearest_mode(args)?;
    let unit_m = args.depth.then(|| options::unit_m(&mut camera.sensor, args)).transpose()?;
    let mut pipeline = match frames::start(context, &camera, mode, args) {
        // This is no error, since a reset would take the camera from the other program. Each of librealsense's back
        // ends words it differently.
        Err(error) if ["busy", "power state"].iter().any(|words| error.to_string().to_lowercase().contains(words)) => {
            return send(Record::Wait(CameraProblem::Busy(format!("the RealSense {}", camera.serial)).to_string()));
        }
        started => started?,
    };
    drop(search_lock);

    // The pipeline opens the camera again, and only the pipeline's own sensor knows the resolution.
    let mut sensor = camera::depth_sensor(pipeline.profile().device()).context("it offers no depth")?;
    let mut notes = Vec::from_iter(camera.mode_note(mode, args).into_iter().chain(options::apply(&mut sensor, args)));
    if args.visible && camera.colour_mode(mode, args).is_none() {
        notes.push("it gives no visible picture".into());
    }
    send(Record::Note(notes.join("; ")))?;
    send(Record::Serial(camera.serial.clone()))?;
    let Err(error) = frames::relay(&mut pipeline, mode.fps, unit_m, args, send);
    Err(error)
}

/// Returns the reason why no camera is available. A camera that does not answer is an error, or is reset if the daemon
/// asked for that.
fn handle_no_camera(report: &SearchReport, args: &Args) -> Result<String> {
    match report.unresponsive() {
        Some(CameraProblem::Unresponsive(Some(usb), _)) if args.reset => usb.reset().map(|()| BEING_RESET.into()),
        Some(unresponsive) => bail!("{unresponsive}"),
        None => Ok(report.why_no_camera(args.serial.as_deref())),
    }
}
