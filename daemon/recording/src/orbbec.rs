//! What the Orbbec SDK records from its version 2 on: a ROS bag, with messages of its own.

use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Context, Result, bail, ensure};
use tabletide_input::{DepthImage, InfraredImage, Lens, Reading, orbbec_lens};

use crate::frames::{CameraFrames, FrameReader, StampedFrame, StampedFrames};
use crate::rosbag::{Bag, Fields};

const FRAMES: &str = "/cam/sensor_3/frameType_3";
const PROFILE: &str = "/cam/streamProfileType_3";
const PROPERTIES: &str = "/cam/property";
/// The ids of the properties that say what a depth image's values mean.
const PRECISION_LEVEL: u32 = 75;
const CAMERA_GIVES_DEPTH: u32 = 85;
const FREE_UNIT_MM: u32 = 176;
const UNITS_MM_BY_LEVEL: [f32; 7] = [1.0, 0.8, 0.4, 0.1, 0.2, 0.5, 0.05];

struct DepthStream {
    path: PathBuf,
    bag: Bag,
    lens: Lens,
    unit_mm: f32,
    damage_warning: Once,
}

pub(crate) fn is_orbbec_bag(path: &Path) -> bool {
    Bag::open(path).is_ok_and(|bag| bag.topics().keys().any(|topic| topic.starts_with("/cam/")))
}

pub(crate) fn open(path: &Path) -> Result<CameraFrames> {
    let bag = Bag::open(path)?;
    let count = *bag.topics().get(FRAMES).context("it has no depth frames\n  record it with the depth stream on")?;
    ensure!(
        bag.topics().contains_key(PROFILE),
        "it lacks the camera's lens, which is written last, so it is cut short\n  copy it again, or stop the recording before you close the viewer"
    );
    let (lens, fps) = bag.first(PROFILE, profile)?;
    ensure!((1..=1000).contains(&fps), "it says that it has {fps} frames a second");
    let stream = DepthStream { path: path.into(), unit_mm: unit_mm(&bag)?, bag, lens, damage_warning: Once::new() };
    Ok(CameraFrames { fps: fps.into(), count: Some(count), reader: Box::new(stream) })
}

fn profile(mut fields: Fields) -> Result<(Lens, u16)> {
    fields.header()?;
    let _kind_format_and_extrinsics = fields.take(2 + 12 * size_of::<f32>())?;
    let width = u16::from_le_bytes(fields.number()?);
    let _height = fields.take(2)?;
    let fps = u16::from_le_bytes(fields.number()?);
    let mut pinhole = [0.0; 4];
    let mut distortion = [0.0; 8];
    for number in pinhole.iter_mut().chain(&mut distortion) {
        *number = fields.f32()?;
    }
    let [model] = fields.number()?;
    Ok((orbbec_lens(pinhole, distortion, model.into(), width.into()), fps))
}

fn unit_mm(bag: &Bag) -> Result<f32> {
    let property = |mut fields: Fields| {
        fields.header()?;
        Ok((fields.u32()?, fields.bytes()?.iter().take(4).copied().collect::<Vec<u8>>()))
    };
    let mut of_level = None;
    let mut free = None;
    for property in bag.messages(PROPERTIES, property) {
        match property? {
            (CAMERA_GIVES_DEPTH, value) if value.first() == Some(&0) => {
                bail!(
                    "it holds disparities, which only the SDK can convert\n  set \"Disparity to depth\" to hardware, and record again"
                )
            }
            (PRECISION_LEVEL, value) => {
                of_level = value.first().and_then(|&level| UNITS_MM_BY_LEVEL.get(usize::from(level)))
            }
            (FREE_UNIT_MM, value) => free = value.first_chunk().copied().map(f32::from_le_bytes),
            _ => {}
        }
    }
    Ok(free.or(of_level.copied()).unwrap_or(1.0))
}

impl FrameReader for DepthStream {
    fn damage(&self) -> Option<&str> {
        self.bag.damage()
    }

    fn frames(&self) -> StampedFrames<'_> {
        let frames = self.bag.messages(FRAMES, |mut fields| Ok((fields.header()?, fields.image()?)));
        let stamped = |(stamp_s, image)| {
            let InfraredImage::Sixteen(image) = image else { bail!("its depth has only 8 bits") };
            Ok(StampedFrame {
                stamp_s: Some(stamp_s),
                reading: Reading::Depth(DepthImage::new(image, self.lens, self.unit_mm)?),
            })
        };
        Box::new(frames.enumerate().map(move |(index, frame)| {
            if let Some(damage) = self.damage() {
                self.damage_warning
                    .call_once(|| tracing::warn!("{} {damage}; only its good frames are read", self.path.display()));
            }
            frame.and_then(stamped).with_context(|| format!("{}, frame {index}", self.path.display()))
        }))
    }
}
