//! The table of the kinds of source. A new kind is one module and one line of [`KINDS`].

use anyhow::{Context, Result, bail};
use tabletide_config::{Config, SensorConfig};
use tabletide_protocol::Sense::{self, Depth, Infrared, Touch};

use super::source::Source;
#[cfg(not(target_os = "linux"))]
use super::webcam;
use super::{capture, recording, simulator, tuio};
#[cfg(target_os = "linux")]
use super::{screen, v4l2};

struct Kind {
    /// An example of the `source` key. The part before the colon identifies the kind.
    form: &'static str,
    senses: &'static [Sense],
    /// The camera's keys that have an effect on this kind.
    keys: &'static [&'static str],
    sharing: Sharing,
    /// Opens the source. Its first argument is what follows the colon.
    open: Open,
}

/// Which of the cameras that name one source get their images from one device.
#[derive(Clone, Copy)]
enum Sharing {
    None,
    DepthAndInfrared,
    /// A simulated table may have several cameras of one kind.
    SameKind,
}

type Open = fn(&str, &mut [SensorConfig], &mut Config) -> Result<Source>;

const CAMERAS: &[Sense] = &[Depth, Infrared];
const PATH: &str = "PATH";

const KINDS: &[Kind] = &[
    Kind::new("auto", &[Depth], open_any_camera).with_keys(&["mode", "serial"]),
    Kind::new("realsense", CAMERAS, capture::realsense::open)
        .with_keys(&["mode", "serial", "preset", "emitter", "exposure", "gain"])
        .shared(Sharing::DepthAndInfrared),
    Kind::new("kinect", &[Depth], capture::vendor::open).with_keys(&["serial"]),
    Kind::new("openni2", &[Depth], capture::vendor::open).with_keys(&["mode", "serial"]),
    Kind::new("orbbec", &[Depth], capture::vendor::open).with_keys(&["mode", "serial"]),
    #[cfg(target_os = "linux")]
    Kind::new("v4l2:/dev/video0", &[Infrared], v4l2::open).with_keys(&["mode", "format", "exposure", "gain"]),
    #[cfg(not(target_os = "linux"))]
    Kind::new("webcam", &[Infrared], webcam::open).with_keys(&["mode", "exposure", "gain"]),
    Kind::new("exec:COMMAND", CAMERAS, capture::shell::open).shared(Sharing::DepthAndInfrared),
    Kind::new("simulator", CAMERAS, simulator::open).shared(Sharing::SameKind),
    Kind::new(PATH, CAMERAS, recording::open),
    Kind::new("udp://127.0.0.1:3333", &[Touch], tuio::udp::open),
    Kind::new("tcp://HOST:PORT", &[Touch], tuio::tcp::connect),
    Kind::new("tcp-listen://ADDRESS:PORT", &[Touch], tuio::tcp::listen),
    Kind::new("ws://HOST:PORT", &[Touch], tuio::websocket::open),
    #[cfg(target_os = "linux")]
    Kind::new("evdev:/dev/input/event0", &[Touch], screen::open),
];

impl Kind {
    const fn new(form: &'static str, senses: &'static [Sense], open: Open) -> Self {
        Self { form, senses, keys: &[], sharing: Sharing::None, open }
    }

    const fn with_keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    const fn shared(self, sharing: Sharing) -> Self {
        Self { sharing, ..self }
    }

    fn of(source: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.form.split(':').next() == Some(split(source).0))
    }
}

/// Splits a source into the word that names its kind, and the rest. One letter and a colon is a Windows drive.
fn split(source: &str) -> (&str, &str) {
    let is_scheme = |word: &str| word.len() > 1 && word.chars().all(|each| each.is_alphanumeric() || each == '-');
    match source.split_once(':') {
        Some((word, rest)) if is_scheme(word) => (word, rest),
        _ if KINDS.iter().any(|kind| kind.form == source) => (source, ""),
        _ => (PATH, source),
    }
}

pub(crate) fn is_path(source: &str) -> bool {
    split(source).0 == PATH
}

/// Whether two sensors get their images from one device. Two RealSenses are told apart by their serial numbers.
pub(crate) fn is_shared(first: &SensorConfig, second: &SensorConfig) -> bool {
    let serials = first.camera.serial.as_ref().zip(second.camera.serial.as_ref());
    let is_same_kind = first.sensor.sense() == second.sensor.sense();
    match first.source.as_deref().filter(|_| first.source == second.source).and_then(Kind::of).map(|kind| kind.sharing)
    {
        Some(Sharing::DepthAndInfrared) => !is_same_kind && serials.is_none_or(|(first, second)| first == second),
        Some(Sharing::SameKind) => is_same_kind,
        Some(Sharing::None) | None => false,
    }
}

pub(crate) fn open(sensors: &mut [SensorConfig], config: &mut Config) -> Result<Source> {
    let name = sensors[0].name.clone();
    let sense = sensors[0].sensor.sense();
    let forms = KINDS.iter().filter(|kind| kind.senses.contains(&sense)).map(|kind| match kind.form {
        PATH => "the path of a recording".into(),
        form => format!("{form:?}"),
    });
    let choices = forms.collect::<Vec<_>>().join(", ");
    let Some(source) = sensors[0].source.clone() else {
        bail!("{name}: the key `source` is missing\n  set it to one of {choices}; or name a recording after `serve`");
    };
    let suits = |kind: &&Kind| sensors.iter().all(|each| kind.senses.contains(&each.sensor.sense()));
    let Some(kind) = Kind::of(&source).filter(suits) else {
        bail!("{name}: cannot read the source {source:?}\n  use one of {choices}");
    };
    for sensor in &*sensors {
        for key in sensor.camera.keys().filter(|key| !kind.keys.contains(key)) {
            tracing::warn!("{}: `{key}` has no effect on the source {source:?}", sensor.name);
        }
    }
    (kind.open)(split(&source).1, sensors, config).context(name)
}

/// Waits until one depth camera is attached, and then reads it as its own kind would.
fn open_any_camera(_: &str, sensors: &mut [SensorConfig], config: &mut Config) -> Result<Source> {
    /// Each search starts a process for each vendor.
    const SEARCH_INTERVAL: std::time::Duration = std::time::Duration::from_secs(3);
    let sensor = sensors[0].clone();
    let mut config = config.clone();
    Ok(Source::new(move |feed| {
        loop {
            let found = capture::listing::only_source(sensor.camera.serial.as_deref());
            match found
                .and_then(|source| open(&mut [SensorConfig { source: Some(source), ..sensor.clone() }], &mut config))
            {
                Ok(source) => return (source.run)(feed),
                Err(error) => feed.lose(&format!("{error:#}")),
            }
            if !feed.sleep(SEARCH_INTERVAL) {
                return;
            }
        }
    }))
}
