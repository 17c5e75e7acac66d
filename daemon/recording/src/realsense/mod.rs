//! What librealsense records: a ROS bag (`.bag`) up to its version 2.57, and a ROS 2 database (`.db3`) since.

mod archive;
mod bag;
mod db3;

use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Context, Result, bail, ensure};
use tabletide_input::{DepthImage, InfraredImage, Lens, Reading};
use tabletide_protocol::Sense;

use crate::frames::{CameraFrames, FrameReader, StampedFrame, StampedFrames};
use archive::{Archive, ArchiveFrame};

const FRAMES: &str = "/image/data";

struct Stream {
    path: PathBuf,
    archive: Box<dyn Archive>,
    /// The topic of the frames, which begins with the stream's name.
    topic: String,
    /// The lens and the unit in metres, if it is depth.
    depth: Option<(Lens, f32)>,
    damage_warning: Once,
}

pub(super) fn senses(path: &Path) -> Result<Vec<Sense>> {
    let archive = archive(path)?;
    let mut senses = vec![Sense::Depth, Sense::Infrared];
    senses.retain(|&sense| frames_topic(&*archive, sense).is_some());
    ensure!(
        !senses.is_empty(),
        "it has no depth or infrared frames of a RealSense or an Orbbec\n  record one with realsense-viewer, rs-record or OrbbecViewer"
    );
    Ok(senses)
}

pub(super) fn open(path: &Path, sense: Sense) -> Result<CameraFrames> {
    let archive = archive(path)?;
    let (topic, frames) = frames_topic(&*archive, sense).context("it has no such frames")?;
    let fps = archive.fps(stream_of(&topic))?;
    ensure!((1..=1000).contains(&fps), "it says that it has {fps} frames a second");
    let depth = (sense == Sense::Depth).then(|| lens_and_unit(&*archive, stream_of(&topic))).transpose()?;
    Ok(CameraFrames {
        fps: fps.into(),
        count: Some(frames),
        reader: Box::new(Stream { path: path.into(), archive, topic, depth, damage_warning: Once::new() }),
    })
}

fn archive(path: &Path) -> Result<Box<dyn Archive>> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bag")) {
        Ok(Box::new(crate::rosbag::Bag::open(path)?))
    } else {
        Ok(Box::new(db3::Database::open(path)?))
    }
}

/// Of two infrared cameras this finds the left one, which depth is aligned with.
fn frames_topic(archive: &dyn Archive, sense: Sense) -> Option<(String, usize)> {
    let name = if sense == Sense::Depth { "/Depth_" } else { "/Infrared_" };
    let is_it = |topic: &str| topic.starts_with("/device_") && topic.contains(name) && topic.contains(FRAMES);
    archive
        .topics()
        .iter()
        .find(|&(topic, &count)| is_it(topic) && count > 0)
        .map(|(topic, &count)| (topic.clone(), count))
}

fn stream_of(topic: &str) -> &str {
    topic.split_once(FRAMES).map_or(topic, |(stream, _)| stream)
}

fn lens_and_unit(archive: &dyn Archive, stream: &str) -> Result<(Lens, f32)> {
    let (mut lens, model) = archive.lens(stream)?;
    if !model.contains("Brown Conrady") && model != "plumb_bob" {
        lens.distortion = [0.0; 5];
    }
    let sensor = stream.rsplit_once('/').unwrap_or_default().0;
    let spellings = ["Depth_Units", "Depth Units"].map(|name| format!("{sensor}/option/{name}/value"));
    let topic = spellings.iter().find(|&topic| archive.topics().contains_key(topic));
    Ok((lens, topic.map_or(Ok(0.0), |topic| archive.option(topic))?))
}

impl FrameReader for Stream {
    fn damage(&self) -> Option<&str> {
        self.archive.damage()
    }

    fn frames(&self) -> StampedFrames<'_> {
        let stamped = |ArchiveFrame { image, stamp_s, unit_m }| {
            let reading = match (image, self.depth) {
                (image, None) => Reading::Infrared(image),
                (InfraredImage::Sixteen(image), Some((lens, sensor_unit_m))) => Reading::Depth(
                    DepthImage::of_realsense(image, lens, if unit_m == 0.0 { sensor_unit_m } else { unit_m })?,
                ),
                (InfraredImage::Eight(_), Some(_)) => bail!("its depth has only 8 bits"),
            };
            Ok(StampedFrame { stamp_s, reading })
        };
        Box::new(self.archive.frames(stream_of(&self.topic), &self.topic).enumerate().map(move |(index, frame)| {
            if let Some(damage) = self.damage() {
                let name = self.path.display();
                let stream = if self.depth.is_some() { "depth" } else { "infrared" };
                self.damage_warning
                    .call_once(|| tracing::warn!("{name} {damage}; only its good {stream} frames are read"));
            }
            frame.and_then(stamped).with_context(|| format!("{}, frame {index}", self.path.display()))
        }))
    }
}
