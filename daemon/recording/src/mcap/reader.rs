//! Reads a recording's messages back into entries. What is missing or wrong becomes a gap, and is noted as damage.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytes::Bytes;
use prost::Message as _;
use tabletide_engine::{Entry, Keyframe, Settings};
use tabletide_input::png::PngReader;
use tabletide_input::{DepthImage, Input, Lens, Reading, one_line};
use tabletide_protocol::Sense;

use super::container::{Container, CutShort, Message, has_magic};
use super::foxglove::{CameraCalibration, CompressedImage};
use super::json::{Event, KeyframeMessage, LeftOut, Unit};
use super::messages::{Messages, Next};
use super::topic::{SETTINGS, Topic};
use super::version::FORMAT;
use crate::frames::CUT_SHORT;

pub(super) struct Reader {
    pub format: u32,
    /// The Unix time of the first keyframe, from which all times count.
    pub origin_us: u64,
    /// The time of the latest entry.
    pub reached_us: u64,
    messages: Messages,
    settings: Settings,
    topics: HashMap<String, Topic>,
    sensors: Vec<SensorReadState>,
}

enum Decoded {
    Entry(Entry),
    /// A lens or a unit, which applies to the images that follow.
    Intrinsics,
    End,
}

#[derive(Clone, Default)]
struct SensorReadState {
    time_us: u64,
    lens: Option<Lens>,
    unit_mm: Option<f32>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<(Self, Keyframe)> {
        let name = path.display();
        let mut container = Container::open(path).with_context(|| format!("cannot read {name}"))?;
        ensure!(has_magic(path), "{name} is not an MCAP file, or its first bytes are damaged\n  copy it again");
        let unreadable = |error| anyhow!("{name} {}, before its first frame\n  copy it again", describe(&error));
        let format = match container.format().map_err(unreadable)?.map(|text| text.parse()) {
            Some(Ok(format @ 1..=FORMAT)) => format,
            Some(Ok(newer @ FORMAT..)) => bail!(
                "{name} has the recording format {newer}, and this Tabletide reads up to format {FORMAT}\n  install a newer one"
            ),
            _ => bail!(
                "{name} is an MCAP file, but not one of Tabletide's, or its label is damaged\n  make one with `tabletide record`"
            ),
        };
        let mut messages = Messages::new(container);
        let (keyframe, origin_us) =
            first_keyframe(&mut messages).map_err(|end| unreadable(messages.damage.take().unwrap_or(end)))?;
        let settings = keyframe.settings.clone();
        let topics = Topic::all(&settings).into_iter().collect();
        let sensors = vec![SensorReadState::default(); settings.sensors.len()];
        Ok((Self { format, origin_us, reached_us: 0, messages, settings, topics, sensors }, keyframe))
    }

    /// Opens the file at the last keyframe at or before `time_us`. Fails if that is the first keyframe.
    pub fn open_at(path: &Path, time_us: u64) -> Result<(Self, Keyframe)> {
        let (mut reader, _) = Self::open(path)?;
        let Messages { container, channels, .. } = &mut reader.messages;
        let is_keyframe = |channel| channels.get(&channel).is_some_and(|topic| topic == SETTINGS);
        let chunks = std::iter::from_fn(|| container.next_chunk().ok());
        let early = chunks.take_while(|chunk| (chunk.start_ns / 1000).saturating_sub(reader.origin_us) <= time_us);
        let found =
            early.filter(|chunk| chunk.first_channel.is_some_and(is_keyframe)).last().context("there is none")?;
        reader.messages.seek(found.offset);
        match reader.next()? {
            Some(Entry::Keyframe(keyframe)) if keyframe.time_us <= time_us => {
                reader.sensors.fill(SensorReadState { time_us: keyframe.time_us, ..SensorReadState::default() });
                Ok((reader, *keyframe))
            }
            _ => bail!("the chunk is not what its head says"),
        }
    }

    /// The first damage that reading has skipped.
    pub fn damage(&self) -> Option<&anyhow::Error> {
        self.messages.damage.as_ref()
    }

    /// Returns `None` at the end marker, and an error if the file ends without one.
    pub fn next(&mut self) -> Result<Option<Entry>> {
        let count = loop {
            match self.messages.next()? {
                Next::Gap(count) => break count.into(),
                Next::Message(message) => match self.decode(message) {
                    Ok(Decoded::Entry(entry)) => {
                        self.reached_us = self.reached_us.max(entry.time_us());
                        return Ok(Some(entry));
                    }
                    Ok(Decoded::Intrinsics) => {}
                    Ok(Decoded::End) => return Ok(None),
                    Err(error) => {
                        self.messages.note_damage(error);
                        break 1;
                    }
                },
            }
        };
        Ok(Some(Entry::LeftOut { time_us: self.reached_us, count }))
    }

    fn decode(&mut self, Message { channel, publish_ns, data, .. }: Message) -> Result<Decoded> {
        let topic = self.messages.channels.get(&channel).and_then(|name| self.topics.get(name));
        let time_us = (publish_ns / 1000).saturating_sub(self.origin_us);
        let (sensor, reading) = match *topic.context("a message has an unknown topic")? {
            Topic::End => return Ok(Decoded::End),
            Topic::Settings => {
                let keyframe = serde_json::from_slice::<KeyframeMessage>(&data)?.keyframe(time_us)?;
                ensure!(keyframe.settings.has_same_sensors(&self.settings), "its sensors change");
                return Ok(Decoded::Entry(Entry::Keyframe(Box::new(keyframe))));
            }
            Topic::LeftOut => {
                let count = serde_json::from_slice::<LeftOut>(&data)?.inputs;
                return Ok(Decoded::Entry(Entry::LeftOut { time_us, count }));
            }
            Topic::Calibration(sensor) => {
                self.sensors[sensor].lens = Some(CameraCalibration::decode(data)?.lens()?);
                return Ok(Decoded::Intrinsics);
            }
            Topic::Unit(sensor) => {
                self.sensors[sensor].unit_mm = Some(serde_json::from_slice::<Unit>(&data)?.unit_mm);
                return Ok(Decoded::Intrinsics);
            }
            Topic::Image(sensor) => (sensor, Some(self.image(sensor, data)?)),
            Topic::Events(sensor) => (sensor, serde_json::from_slice::<Event>(&data)?.reading()?),
        };
        // An input that arrived just before a keyframe may have been processed after it.
        let time_us = time_us.max(self.sensors[sensor].time_us);
        self.sensors[sensor].time_us = time_us;
        let input = |reading| Entry::Input { sensor, input: Input { time_us, reading } };
        Ok(Decoded::Entry(reading.map_or(Entry::Live { sensor, time_us }, input)))
    }

    fn image(&self, sensor: usize, message: Bytes) -> Result<Reading> {
        let picture = PngReader::new(Cursor::new(CompressedImage::decode(message)?.data))?;
        if self.settings.sensors[sensor].sensor.sense() == Sense::Infrared {
            return picture.infrared().map(Reading::Infrared);
        }
        let SensorReadState { lens: Some(lens), unit_mm: Some(unit_mm), .. } = self.sensors[sensor] else {
            bail!("a depth image has no calibration");
        };
        Ok(Reading::Depth(DepthImage::new(picture.depth()?, lens, unit_mm)?))
    }
}

/// Returns the first keyframe and its Unix time. It is the first message, unless the file's beginning is damaged.
fn first_keyframe(messages: &mut Messages) -> Result<(Keyframe, u64)> {
    loop {
        let Next::Message(message) = messages.next()? else { continue };
        let settings =
            serde_json::from_slice::<KeyframeMessage>(&message.data).context("it does not begin with its settings");
        match settings.and_then(|settings| settings.keyframe(0)) {
            Ok(keyframe) => {
                // The channels are described in the first chunk. The writer numbers them in this order.
                if messages.channels.is_empty() {
                    let names = Topic::all(&keyframe.settings).into_iter().map(|(name, _)| name);
                    messages.channels.extend((message.channel..u16::MAX).zip(names));
                    messages.damage = Some(anyhow!("it has lost its first settings, and begins at its next keyframe"));
                }
                return Ok((keyframe, message.publish_ns / 1000));
            }
            Err(error) => messages.note_damage(error),
        }
    }
}

/// Completes a sentence that begins with the file's name.
pub(super) fn describe(error: &anyhow::Error) -> String {
    if error.is::<CutShort>() {
        return CUT_SHORT.into();
    }
    format!("is damaged ({})", one_line(&format!("{error:#}")))
}
