//! One RealSense camera: its identity, its streams and their modes.

use std::fmt;

use anyhow::{Context, Result};
use realsense_rust::device::Device;
use realsense_rust::kind::{Rs2CameraInfo, Rs2Format, Rs2StreamKind};
use realsense_rust::sensor::Sensor;
use realsense_rust::stream_profile::StreamProfile;
use tabletide_input::Mode;

use crate::args::Args;

/// The mode in which a D435 measures best.
const DEFAULT_MODE: Mode = Mode { size: [848, 480], fps: 30 };
pub const DEPTH: Stream = (Rs2StreamKind::Depth, Rs2Format::Z16);
pub const INFRARED: Stream = (Rs2StreamKind::Infrared, Rs2Format::Y8);
pub const COLOUR: Stream = (Rs2StreamKind::Color, Rs2Format::Rgb8);

pub type Stream = (Rs2StreamKind, Rs2Format);

pub struct Camera {
    device: Device,
    pub sensor: Sensor,
    pub serial: String,
    /// The USB port, as librealsense names it.
    pub port: String,
}

impl Camera {
    pub fn of(device: Device) -> Result<Self, String> {
        let sensor = depth_sensor(&device).ok_or("it offers no depth")?;
        let serial = info(&device, Rs2CameraInfo::SerialNumber);
        let port = info(&device, Rs2CameraInfo::PhysicalPort);
        Ok(Self { device, sensor, serial, port })
    }

    pub fn reset(self) {
        self.device.hardware_reset();
    }

    /// The mode nearest to the wanted one, among those that all the wanted streams have.
    pub fn nearest_mode(&self, args: &Args) -> Result<Mode> {
        let wanted = args.mode.unwrap_or(DEFAULT_MODE);
        let offers = streams(args).map(|stream| self.modes(stream)).collect::<Vec<_>>();
        let shared = offers.iter().flatten().filter(|mode| offers.iter().all(|modes| modes.contains(mode)));
        let nearest = shared.min_by(|a, b| a.distance(wanted).total_cmp(&b.distance(wanted)));
        nearest.copied().with_context(|| {
            format!("it has no mode with these streams{}", if self.is_on_usb2() { " on USB 2" } else { "" })
        })
    }

    /// A note for the operator, if `mode` is not the one that was wanted.
    pub fn mode_note(&self, mode: Mode, args: &Args) -> Option<String> {
        let wanted = args.mode.unwrap_or(DEFAULT_MODE);
        if wanted == mode {
            None
        } else if self.is_on_usb2() {
            Some(format!("on USB 2 it has no mode {wanted}, so {mode} is used; use a USB 3 port and cable"))
        } else {
            args.mode.map(|_| format!("it has no mode {wanted}, so {mode} is used"))
        }
    }

    /// The colour mode that is nearest to the depth's, if the visible picture is wanted and the camera has one.
    pub fn colour_mode(&self, depth: Mode, args: &Args) -> Option<Mode> {
        let modes = self.modes(COLOUR).into_iter().filter(|_| args.visible);
        modes.min_by(|a, b| a.distance(depth).total_cmp(&b.distance(depth)))
    }

    /// The stream's lowest index. That is 1 for a stereo camera's left infrared image, and 0 on other cameras.
    pub fn index(&self, stream: Stream) -> Option<usize> {
        self.profiles(stream).map(|profile| profile.index()).min()
    }

    fn profiles(&self, stream: Stream) -> impl Iterator<Item = StreamProfile> {
        let all = self.device.sensors().into_iter().flat_map(|sensor| sensor.stream_profiles());
        all.filter(move |profile| (profile.kind(), profile.format()) == stream)
    }

    /// realsense-rust tells a profile's size only with its intrinsics.
    fn modes(&self, stream: Stream) -> Vec<Mode> {
        let mode = |profile: StreamProfile| {
            let size = profile.intrinsics().ok().map(|lens| [lens.width() as u32, lens.height() as u32])?;
            Some(Mode { size, fps: profile.framerate() as u32 })
        };
        self.profiles(stream).filter_map(mode).collect()
    }

    fn is_on_usb2(&self) -> bool {
        info(&self.device, Rs2CameraInfo::UsbTypeDescriptor).starts_with('2')
    }
}

impl fmt::Display for Camera {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = info(&self.device, Rs2CameraInfo::Name);
        let serial = &self.serial;
        write!(formatter, "{name}\n  source = \"realsense\"\n  serial = {serial:?}")?;
        for (name, modes) in [("depth", self.modes(DEPTH)), ("infrared", self.modes(INFRARED))] {
            if !modes.is_empty() {
                write!(formatter, "\n  {name}: {}", Mode::list(modes).join(" "))?;
            }
        }
        if self.is_on_usb2() {
            formatter.write_str("\n  it is on USB 2, which has fewer modes; use a USB 3 port and cable")?;
        }
        Ok(())
    }
}

/// The device's sensor that gives depth and infrared.
pub fn depth_sensor(device: &Device) -> Option<Sensor> {
    let has_depth = |sensor: &Sensor| sensor.stream_profiles().iter().any(|each| each.kind() == Rs2StreamKind::Depth);
    device.sensors().into_iter().find(has_depth)
}

/// The streams that the command line asks for.
pub fn streams(args: &Args) -> impl Iterator<Item = Stream> {
    args.depth.then_some(DEPTH).into_iter().chain(args.infrared.then_some(INFRARED))
}

fn info(device: &Device, what: Rs2CameraInfo) -> String {
    device.info(what).unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
}
