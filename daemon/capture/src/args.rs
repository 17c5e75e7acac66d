//! The command line.

use std::path::PathBuf;

use tabletide_input::Mode;

use crate::vendor::Vendor;

/// Capture from a depth camera for `tabletide serve`, which starts this by itself
#[derive(Debug, clap::Parser)]
#[command(name = "capture")]
pub(crate) struct Args {
    pub vendor: Vendor,
    /// Which camera [default: of those that are free, the one with the lowest serial number]
    #[arg(long)]
    pub serial: Option<String>,
    /// The nearest that the camera has is used
    #[arg(long)]
    pub mode: Option<Mode>,
    /// Also send the visible picture, aligned with depth
    #[arg(long)]
    pub visible: bool,
    /// List the cameras instead
    #[arg(long)]
    pub list: bool,
    /// Have the vendor's library play this file as if it were a camera
    #[arg(long, value_name = "FILE")]
    pub playback: Option<PathBuf>,
}
