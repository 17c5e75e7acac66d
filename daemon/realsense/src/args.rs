//! The command line.

use std::ffi::OsString;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use tabletide_input::{Mode, REALSENSE_PRESETS};

/// Capture from a RealSense for `tabletide serve`, which starts this by itself for `source = "realsense"`
#[derive(Debug, Default, Parser)]
#[command(name = "tabletide-realsense", version)]
pub struct Args {
    /// Send depth images
    #[arg(long, required_unless_present_any = ["infrared", "list"])]
    pub depth: bool,
    /// Send the left infrared camera's images
    #[arg(long)]
    pub infrared: bool,
    /// With depth, also send the visible picture, aligned with it
    #[arg(long, requires = "depth")]
    pub visible: bool,
    /// Which camera [default: of those that are free, the one with the lowest serial number]
    #[arg(long)]
    pub serial: Option<String>,
    /// The nearest that the camera has is used [default: 848x480@30]
    #[arg(long)]
    pub mode: Option<Mode>,
    #[arg(long, value_parser = PossibleValuesParser::new(REALSENSE_PRESETS))]
    pub preset: Option<String>,
    /// Whether it projects its dots [default: only for depth]
    #[arg(long)]
    pub emitter: Option<bool>,
    /// In microseconds [default: automatic with depth, and otherwise as the camera has it]
    #[arg(long)]
    pub exposure: Option<f32>,
    /// With depth, it needs --exposure
    #[arg(long)]
    pub gain: Option<f32>,
    /// Reset the camera instead
    #[arg(long)]
    pub reset: bool,
    /// List the cameras and their modes instead
    #[arg(long)]
    pub list: bool,
    /// Play a .bag as if it were a camera
    #[arg(long, value_name = "FILE")]
    pub playback: Option<OsString>,
}
