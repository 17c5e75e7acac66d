//! The keys that set up a RealSense or a video camera.

use anyhow::{Result, ensure};
use tabletide_files::{Given, TomlFile};
use tabletide_input::{Mode, REALSENSE_PRESETS};

/// How a V4L2 camera packs its pixels. They are in order of preference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PixelFormat {
    Grey,
    Touch,
    Y16,
    Yuyv,
    Mjpeg,
}

pub const PIXEL_FORMATS: [(&str, PixelFormat); 6] = [
    ("GREY", PixelFormat::Grey),
    ("TU08", PixelFormat::Touch),
    ("Y16", PixelFormat::Y16),
    ("YUYV", PixelFormat::Yuyv),
    ("MJPEG", PixelFormat::Mjpeg),
    ("MJPG", PixelFormat::Mjpeg),
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CameraConfig {
    pub mode: Option<Mode>,
    pub serial: Option<String>,
    pub preset: Option<&'static str>,
    pub emitter: Option<bool>,
    pub format: Option<PixelFormat>,
    pub exposure: Option<i32>,
    pub gain: Option<i32>,
}

impl CameraConfig {
    /// The keys that both kinds of camera have.
    pub(crate) fn read(
        file: &TomlFile,
        mode: &Given<String>,
        serial: &Given<String>,
        preset: &Given<String>,
        emitter: Option<bool>,
    ) -> Result<Self> {
        let presets = REALSENSE_PRESETS.map(|name| (name, name));
        Ok(Self {
            mode: file.check_if_given("mode", mode, |text| Ok(text.parse()?))?,
            serial: file.check_if_given("serial", serial, |text| {
                ensure!(
                    is_serial_number(text.trim()),
                    "{text:?} is not a serial number\n  `tabletide devices` lists them"
                );
                Ok(text.trim().into())
            })?,
            preset: preset.as_ref().map(|typed| file.one_of("preset", typed, presets)).transpose()?,
            emitter,
            ..Self::default()
        })
    }

    /// The names of the keys that were given.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let given = [
            ("mode", self.mode.is_some()),
            ("serial", self.serial.is_some()),
            ("preset", self.preset.is_some()),
            ("emitter", self.emitter.is_some()),
            ("format", self.format.is_some()),
            ("exposure", self.exposure.is_some()),
            ("gain", self.gain.is_some()),
        ];
        given.into_iter().filter(|&(_, is_given)| is_given).map(|(key, _)| key)
    }
}

impl PixelFormat {
    pub fn name(self) -> &'static str {
        PIXEL_FORMATS.iter().find(|&&(_, format)| format == self).map_or("", |&(name, _)| name)
    }
}

pub fn is_serial_number(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|each| each.is_ascii_alphanumeric())
}
