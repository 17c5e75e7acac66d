//! Where inputs come from. A new kind of source is one module and one line of [`KINDS`].

mod folder;
mod simulator;
mod udp;

use std::sync::mpsc::SyncSender;

use anyhow::{Context, Result, bail};
use tabletide_protocol::{Sense, Steer};

use crate::config::{Config, SensorConfig};
use crate::feed::Feed;

/// A source that has been opened, and will deliver on a thread of its own.
pub struct Source {
    pub(crate) run: Box<dyn FnOnce(Feed) + Send>,
    pub(crate) steering: Option<SyncSender<Steer>>,
}

impl Source {
    /// `run` must return soon after [`Feed::sleep_until`] returns false.
    pub fn new(run: impl FnOnce(Feed) + Send + 'static) -> Self {
        Self { run: Box::new(run), steering: None }
    }
}

struct Kind {
    for_cameras: bool,
    /// How it is written in a config.
    example: &'static str,
    claims: fn(&str) -> bool,
    open: fn(&str, &mut SensorConfig, &mut Config) -> Result<Source>,
}

const KINDS: [Kind; 3] = [
    Kind { for_cameras: true, example: "\"simulator\"", claims: simulator::claims, open: simulator::open },
    Kind { for_cameras: true, example: "the path of a folder recording", claims: folder::claims, open: folder::open },
    Kind { for_cameras: false, example: "\"udp://127.0.0.1:3333\"", claims: udp::claims, open: udp::open },
];

pub(crate) fn open(sensor: &mut SensorConfig, config: &mut Config) -> Result<Source> {
    let is_camera = sensor.sensor.sense() != Sense::Touch;
    let (mut kinds, name) = (KINDS.iter().filter(|kind| kind.for_cameras == is_camera), sensor.name.clone());
    let choices = kinds.clone().map(|kind| kind.example).collect::<Vec<_>>().join(", or ");
    let Some(source) = sensor.source.clone() else {
        bail!("{name}: the key `source` is missing\n  set it to {choices}; or name one after `serve`");
    };
    let Some(kind) = kinds.find(|kind| (kind.claims)(&source)) else {
        bail!("{name}: this version cannot read the source {source:?}\n  use {choices}");
    };
    (kind.open)(&source, sensor, config).context(name)
}
