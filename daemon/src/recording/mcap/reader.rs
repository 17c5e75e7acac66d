//! Reads a recording's messages back into entries. Anything that is missing or wrong is an error, never passed over.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use prost::Message as _;
use prost::bytes::Bytes;
use tabletide_input::{DepthImage, Input, Lens, Reading};
use tabletide_protocol::Sense;

use super::container::{Container, Message, Record};
use super::foxglove::{CameraCalibration, CompressedImage};
use super::json::{Event, LeftOut, Settings, Unit};
use super::topic::{SETTINGS, Topic};
use super::{FORMAT, describe, has_magic};
use crate::config::Config;
use crate::recording::picture::Picture;
use crate::recording::{Entry, Keyframe};

pub(super) struct Reader {
    pub format: u32,
    /// The Unix time of the first keyframe, from which all times count.
    pub origin_us: u64,
    messages: Messages,
    config: Config,
    topics: HashMap<String, Topic>,
    sensors: Vec<Sensor>,
}

struct Messages {
    container: Container,
    /// What is left of the chunk.
    records: Bytes,
    channels: HashMap<u16, String>,
    /// Messages are numbered without a gap, so that a lost chunk shows.
    next_sequence: Option<u32>,
}

#[derive(Clone, Default)]
struct Sensor {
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
        let (first, label) = (container.next_chunk(), container.format.clone());
        let format = match label.map(|text| text.parse()) {
            Some(Ok(format @ 1..=FORMAT)) => format,
            Some(Ok(newer @ FORMAT..)) => bail!(
                "{name} has the recording format {newer}, and this Tabletide reads up to format {FORMAT}\n  install a newer one"
            ),
            None if first.as_ref().is_err_and(|error| error.is::<super::CutShort>()) => {
                return Err(unreadable(anyhow!(super::CutShort)));
            }
            _ => bail!(
                "{name} is an MCAP file, but not one of Tabletide's, or its label is damaged\n  make one with `tabletide record`"
            ),
        };
        let begin = || {
            let records = container.load(&first?)?;
            let mut messages = Messages { container, records, channels: HashMap::new(), next_sequence: Some(0) };
            let (topic, message) = messages.next()?;
            ensure!(topic == SETTINGS, "it does not begin with its settings");
            let keyframe = serde_json::from_slice::<Settings>(&message.data)?.keyframe(0)?;
            let (config, origin_us) = (keyframe.config.clone(), message.publish_ns / 1000);
            let (topics, sensors) =
                (Topic::all(&config).into_iter().collect(), vec![Sensor::default(); config.sensors.len()]);
            Ok((Self { format, origin_us, messages, config, topics, sensors }, keyframe))
        };
        begin().map_err(unreadable)
    }

    /// At the last keyframe up to a time, if that is not the first.
    pub fn open_at(path: &Path, time_us: u64) -> Result<(Self, Keyframe)> {
        let (mut reader, _) = Self::open(path)?;
        let Messages { container, channels, .. } = &mut reader.messages;
        let is_keyframe = |channel| channels.get(&channel).is_some_and(|topic| topic == SETTINGS);
        let chunks = std::iter::from_fn(|| container.next_chunk().ok());
        let early = chunks.take_while(|chunk| (chunk.start_ns / 1000).saturating_sub(reader.origin_us) <= time_us);
        let found =
            early.filter(|chunk| chunk.first_channel.is_some_and(is_keyframe)).last().context("there is none")?;
        container.offset = found.offset;
        (reader.messages.records, reader.messages.next_sequence) = (Bytes::new(), None);
        match reader.next()? {
            Some(Entry::Keyframe(keyframe)) if keyframe.time_us <= time_us => {
                reader.sensors.fill(Sensor { time_us: keyframe.time_us, ..Sensor::default() });
                Ok((reader, *keyframe))
            }
            _ => bail!("the chunk is not what its head says"),
        }
    }

    /// `None` at the proper end.
    pub fn next(&mut self) -> Result<Option<Entry>> {
        loop {
            let (topic, Message { publish_ns, data, .. }) = self.messages.next()?;
            let time_us = (publish_ns / 1000).saturating_sub(self.origin_us);
            let (sensor, reading) = match self.topics.get(topic).copied().context("a message has an unknown topic")? {
                Topic::End => return Ok(None),
                Topic::Settings => {
                    let keyframe = serde_json::from_slice::<Settings>(&data)?.keyframe(time_us)?;
                    ensure!(keyframe.config.has_same_sensors(&self.config), "its sensors change");
                    return Ok(Some(Entry::Keyframe(Box::new(keyframe))));
                }
                Topic::LeftOut => {
                    return Ok(Some(Entry::LeftOut {
                        time_us,
                        count: serde_json::from_slice::<LeftOut>(&data)?.inputs,
                    }));
                }
                Topic::Calibration(sensor) => {
                    self.sensors[sensor].lens = Some(CameraCalibration::decode(data)?.lens()?);
                    continue;
                }
                Topic::Unit(sensor) => {
                    self.sensors[sensor].unit_mm = Some(serde_json::from_slice::<Unit>(&data)?.unit_mm);
                    continue;
                }
                Topic::Image(sensor) => (sensor, Some(self.image(sensor, data)?)),
                Topic::Events(sensor) => (sensor, serde_json::from_slice::<Event>(&data)?.reading()?),
            };
            // An input that arrived just before a keyframe may have been taken after it.
            let time_us = time_us.max(self.sensors[sensor].time_us);
            self.sensors[sensor].time_us = time_us;
            let input = |reading| Entry::Input { sensor, input: Input { time_us, reading } };
            return Ok(Some(reading.map_or(Entry::Live { sensor, time_us }, input)));
        }
    }

    fn image(&self, sensor: usize, message: Bytes) -> Result<Reading> {
        let picture = Picture::new(Cursor::new(CompressedImage::decode(message)?.data))?;
        if self.config.sensors[sensor].sensor.sense() == Sense::Infrared {
            return picture.infrared().map(Reading::Infrared);
        }
        let Sensor { lens: Some(lens), unit_mm: Some(unit_mm), .. } = self.sensors[sensor] else {
            bail!("a depth image has no calibration");
        };
        Ok(Reading::Depth(DepthImage::new(picture.depth()?, lens, unit_mm)?))
    }
}

impl Messages {
    /// With its topic.
    fn next(&mut self) -> Result<(&str, Message)> {
        loop {
            while self.records.is_empty() {
                let chunk = self.container.next_chunk()?;
                self.records = self.container.load(&chunk)?;
            }
            match Record::take(&mut self.records)? {
                Record::Channel { id, topic } => _ = self.channels.insert(id, topic),
                Record::Message(message) => {
                    let expected = self.next_sequence.replace(message.sequence.wrapping_add(1));
                    ensure!(expected.is_none_or(|number| number == message.sequence), "some messages are missing");
                    return Ok((self.channels.get(&message.channel).context("a message has no channel")?, message));
                }
                Record::Other => {}
            }
        }
    }
}
