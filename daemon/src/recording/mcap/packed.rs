//! An entry that has been compressed, once for all the files that get it.

use tabletide_input::{Lens, Reading};

use super::json::{self, Event, Settings};
use crate::recording::{Entry, picture};

pub(crate) struct Packed {
    pub time_us: u64,
    pub content: Content,
}

pub(crate) enum Content {
    Picture {
        sensor: usize,
        png: Vec<u8>,
        optics: Option<Optics>,
    },
    Event {
        sensor: usize,
        json: Vec<u8>,
    },
    Keyframe {
        settings: String,
        json: Vec<u8>,
        /// Whether a sensor starts again from it.
        is_fresh_start: bool,
    },
    LeftOut(u64),
}

/// What a depth image needs besides its pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Optics {
    pub size: [usize; 2],
    pub lens: Lens,
    pub unit_mm: f32,
}

impl Packed {
    pub fn of(entry: &Entry) -> Self {
        let content = match *entry {
            Entry::Input { sensor, ref input } => match &input.reading {
                Reading::Depth(depth) => {
                    let optics = Some(Optics { size: depth.image.size(), lens: depth.lens, unit_mm: depth.unit_mm });
                    Content::Picture { sensor, png: picture::encode_sixteen_bit(&depth.image), optics }
                }
                Reading::Infrared(image) => {
                    Content::Picture { sensor, png: picture::encode_infrared(image), optics: None }
                }
                other => Content::Event { sensor, json: json::encode(&Event::of(other)) },
            },
            Entry::Live { sensor, .. } => Content::Event { sensor, json: json::encode(&Event::Live) },
            Entry::Keyframe(ref keyframe) => {
                let message = Settings::of(keyframe);
                let is_fresh_start = keyframe.snapshots.iter().any(|snapshot| snapshot.fresh_start().is_some());
                Content::Keyframe { json: json::encode(&message), settings: message.settings, is_fresh_start }
            }
            Entry::LeftOut { count, .. } => Content::LeftOut(count),
        };
        Self { time_us: entry.time_us(), content }
    }

    pub fn bytes(&self) -> usize {
        match &self.content {
            Content::Picture { png: bytes, .. } | Content::Event { json: bytes, .. } => bytes.capacity(),
            Content::Keyframe { settings, json, .. } => settings.capacity() + json.capacity(),
            Content::LeftOut(_) => 0,
        }
    }
}
