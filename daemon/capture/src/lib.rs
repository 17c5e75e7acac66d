//! The capture process for a Kinect, an OpenNI 2 camera or an Orbbec. It writes the camera's frames to the daemon's pipe.
//!
//! A vendor's library can hang or crash, so the daemon starts a copy of itself for each camera, and only that copy loads
//! the library. Nothing is closed or freed that lasts as long as the process, because that can hang too.

mod args;
mod driver;
mod kinect;
mod library;
mod openni2;
mod orbbec;
mod usb;
mod vendor;

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use tabletide_input::one_line;
use tabletide_input::pipe::{Record, Writer};

use args::Args;
use driver::{Camera, Driver, Opened};
pub use vendor::Vendor;

/// The first argument with which a program starts itself as a capture process.
pub const COMMAND: &str = "capture";
/// The engine learns the table from its first frame, and a camera's first frames are partly empty.
const SETTLING_FRAMES: usize = 5;

/// Runs the capture process to its end, if this program was started as one.
pub fn run_if_asked() -> Option<ExitCode> {
    std::env::args_os().nth(1).filter(|first| first == COMMAND)?;
    let Err(error) = run(&Args::parse_from(std::env::args_os().skip(1))) else { return Some(ExitCode::SUCCESS) };
    eprintln!("error: {error:#}");
    Some(ExitCode::FAILURE)
}

fn run(args: &Args) -> Result<()> {
    let mut output = tabletide_process::take_stdout()?;
    if args.list {
        return Ok(output.write_all(list(args.vendor).as_bytes())?);
    }
    ensure!(!output.is_terminal(), "its output is for the daemon\n  name the camera in the config, or try --list");
    let mut pipe = Writer::new(output)?;
    let Opened { mut stream, serial, notes } = match open(args) {
        Ok(opened) => opened,
        Err(reason) => return Ok(pipe.write(&Record::Wait(format!("{reason:#}")))?),
    };
    pipe.write(&Record::Note(notes.join("; ")))?;
    if let Some(serial) = serial {
        pipe.write(&Record::Serial(serial))?;
    }
    for _ in 0..if args.playback.is_some() { 0 } else { SETTLING_FRAMES } {
        stream.next()?;
    }
    loop {
        let (depth, visible) = stream.next()?;
        pipe.write(&Record::Depth(depth))?;
        if let Some(visible) = visible {
            pipe.write(&Record::Visible(visible))?;
        }
    }
}

fn load(vendor: Vendor) -> Result<Box<dyn Driver>> {
    Ok(match vendor {
        Vendor::Kinect => Box::new(kinect::Freenect::load()?),
        Vendor::Openni2 => Box::new(openni2::OpenNi::load()?),
        Vendor::Orbbec => Box::new(orbbec::Sdk::load()?),
    })
}

/// Opens the camera with the wanted serial number, or else the first that is free.
fn open(args: &Args) -> Result<Opened> {
    let driver = load(args.vendor)?;
    if let Some(file) = &args.playback {
        ensure!(file.is_file(), "there is no file {}", file.display());
        return driver.play(file, args);
    }
    let mut cameras = driver.cameras()?;
    cameras.sort_by(|a, b| a.serial.cmp(&b.serial));
    let others: Vec<String> = cameras.iter().filter_map(|camera| camera.serial.clone()).collect();
    // A camera that is in use may not tell its serial number.
    cameras.retain(|camera| args.serial.is_none() || camera.serial.is_none() || camera.serial == args.serial);
    let mut failure = None;
    for camera in &cameras {
        match driver.open(camera, args) {
            Ok(opened) => return Ok(opened),
            Err(error) => {
                failure =
                    Some(format!("cannot open the {}: {error:#}\n  close any other program that uses it", camera.name))
            }
        }
    }
    let absent = args.serial.as_ref().filter(|_| !others.is_empty()).map(|serial| {
        format!(
            "the camera {serial} is not attached, but only {}\n  to use another, remove `serial` and calibrate again",
            others.join(", ")
        )
    });
    let attached = usb::attached(Path::new("/"), args.vendor);
    let reason = usb::lacking_permission(&attached).or(failure).or(absent);
    Err(anyhow::anyhow!(reason.unwrap_or_else(|| usb::why_none_is_found(&attached, args.vendor))))
}

/// Each camera, with its lines for the config. A library that is missing matters only if such a camera is attached.
fn list(vendor: Vendor) -> String {
    let attached = usb::attached(Path::new("/"), vendor);
    let describe = |Camera { name, serial, .. }: &Camera| {
        let serial = serial.as_ref().map(|serial| format!("  serial = {serial:?}\n")).unwrap_or_default();
        format!("{}\n  source = {:?}\n{serial}", one_line(name), vendor.source())
    };
    match load(vendor).and_then(|driver| driver.cameras()) {
        Ok(cameras) if !cameras.is_empty() => cameras.iter().map(describe).collect(),
        // Only Linux shows what is on the bus.
        Err(error) if !cfg!(target_os = "linux") => format!("{error:#}\n"),
        _ if attached.is_empty() => String::new(),
        Ok(_) => usb::lacking_permission(&attached).unwrap_or_else(|| usb::why_none_is_found(&attached, vendor)) + "\n",
        Err(error) => format!("a {} is attached, but {error:#}\n", attached[0].name),
    }
}
