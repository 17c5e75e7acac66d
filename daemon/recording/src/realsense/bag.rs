//! The messages in a RealSense's `.bag`.

use std::collections::BTreeMap;

use anyhow::Result;
use tabletide_input::Lens;

use super::archive::{Archive, ArchiveFrame};
use crate::rosbag::Bag;

impl Archive for Bag {
    fn topics(&self) -> &BTreeMap<String, usize> {
        Bag::topics(self)
    }

    fn damage(&self) -> Option<&str> {
        Bag::damage(self)
    }

    fn fps(&self, stream: &str) -> Result<u32> {
        self.first(&format!("{stream}/info"), |mut info| info.u32())
    }

    fn lens(&self, stream: &str) -> Result<(Lens, String)> {
        self.first(&format!("{stream}/info/camera_info"), |mut info| {
            let _time = info.header()?;
            let _height = info.u32()?;
            let _width = info.u32()?;
            let model = info.text()?;
            let count = info.u32()?;
            let distortion = info.f64s(count)?.first_chunk().copied().unwrap_or_default();
            let matrix = info.f64s(9)?;
            Ok((Lens { fx: matrix[0], fy: matrix[4], cx: matrix[2], cy: matrix[5], distortion }, model))
        })
    }

    fn option(&self, topic: &str) -> Result<f32> {
        self.first(topic, |mut value| value.f32())
    }

    fn frames<'a>(&'a self, _: &'a str, topic: &'a str) -> Box<dyn Iterator<Item = Result<ArchiveFrame>> + 'a> {
        Box::new(self.messages(topic, |mut fields| {
            Ok(ArchiveFrame {
                stamp_s: Some(fields.header()?),
                image: fields.image()?,
                unit_m: fields.f32().unwrap_or(0.0),
            })
        }))
    }
}
