//! The depth stream of an `.oni` file, which OpenNI and OpenNI 2 record.

mod codec;
mod records;

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tabletide_input::{DepthImage, Image, Lens, Reading, check_size};

use crate::frames::{CUT_SHORT, CameraFrames, FrameReader, StampedFrame, StampedFrames};
use crate::rosbag::Fields;
use records::{END, FRAME, NODE_ADDED, PROPERTIES, Record, Records};

const DEPTH_NODE: u32 = 2;
const MILLIMETRES: u32 = 100;
const TENTHS_OF_MILLIMETRES: u32 = 101;

/// What the depth stream's properties say at one point of the file.
#[derive(Debug, Clone, Copy, Default)]
struct Format {
    codec: [u8; 4],
    size: [usize; 2],
    fps: u32,
    /// In radians, across and down.
    field_of_view: [f32; 2],
    pixel_format: Option<u32>,
    is_mirrored: bool,
    /// The top left pixel and the size of the part that is recorded.
    cropping: Option<[[usize; 2]; 2]>,
}

struct Frame {
    format: Format,
    stamp_us: u64,
    payload: Range<u64>,
}

struct DepthStream {
    path: PathBuf,
    frames: Vec<Frame>,
    is_cut_short: bool,
}

pub(crate) fn open(path: &Path) -> Result<CameraFrames> {
    let mut records = Records::new(File::open(path)?)?;
    let mut stream = DepthStream { path: path.into(), frames: Vec::new(), is_cut_short: true };
    let mut depth_node = None;
    let mut format = Format::default();
    while let Ok(Record { kind, node, fields, payload }) = records.next() {
        let mut fields = Fields::of_ros1(&fields);
        if kind == END {
            stream.is_cut_short = false;
            break;
        } else if NODE_ADDED.contains(&kind) && depth_node.is_none() {
            let _name = fields.bytes()?;
            depth_node = (fields.u32()? == DEPTH_NODE).then_some(node);
            format.codec = fields.number()?;
        } else if Some(node) == depth_node && PROPERTIES.contains(&kind) {
            format.set(&fields.text()?, Fields::of_ros1(fields.bytes()?))?;
        } else if Some(node) == depth_node && kind == FRAME {
            stream.frames.push(Frame { format, stamp_us: u64::from_le_bytes(fields.number()?), payload });
        }
    }
    let fps = match stream.frames.first() {
        Some(first) => first.format.fps,
        None if stream.is_cut_short => bail!("it {CUT_SHORT}, before its first depth frame\n  copy it again"),
        None => bail!("it has no depth frames\n  record it with the depth stream on"),
    };
    ensure!((1..=1000).contains(&fps), "it says that it has {fps} frames a second");
    if stream.is_cut_short {
        tracing::warn!("{} {CUT_SHORT}; only its first {} frames are read", path.display(), stream.frames.len());
    }
    Ok(CameraFrames { fps: fps.into(), count: Some(stream.frames.len()), reader: Box::new(stream) })
}

impl Format {
    fn set(&mut self, property: &str, mut value: Fields) -> Result<()> {
        match property {
            "xnMapOutputMode" => {
                self.size = [value.u32()? as usize, value.u32()? as usize];
                self.fps = value.u32()?;
            }
            "xnFOV" => self.field_of_view.copy_from_slice(&value.f64s(2)?),
            "xnMirror" => self.is_mirrored = value.u32()? != 0,
            "oniPixelFormat" => self.pixel_format = Some(value.u32()?),
            "xnCropping" => {
                let is_cropped = value.u32()? != 0;
                let mut next = || anyhow::Ok(usize::from(u16::from_le_bytes(value.number()?)));
                self.cropping = Some([[next()?, next()?], [next()?, next()?]]).filter(|_| is_cropped);
            }
            _ => {}
        }
        Ok(())
    }

    fn image(&self, payload: &[u8]) -> Result<DepthImage> {
        let [origin, size] = self.cropping.unwrap_or([[0; 2], self.size]);
        check_size(size)?;
        let of_pixels = |pixels: Vec<u16>| {
            let mut image = Image::new(size)?;
            image.pixels_mut().copy_from_slice(&pixels);
            anyhow::Ok(image)
        };
        let mut image = match &self.codec {
            b"NONE" => Image::from_rows(size, 0, payload, u16::from_le_bytes)?,
            b"16zP" => of_pixels(codec::decode(payload, size[0] * size[1])?)?,
            b"16zT" => of_pixels(codec::decode_with_table(payload, size[0] * size[1])?)?,
            other => bail!("its depth is compressed with the unknown codec \"{}\"", other.escape_ascii()),
        };
        let mut lens = Lens::of_field_of_view(self.field_of_view, self.size);
        lens.cx -= origin[0] as f32;
        lens.cy -= origin[1] as f32;
        if self.is_mirrored {
            image.mirror();
            lens.cx = (size[0] - 1) as f32 - lens.cx;
        }
        let unit_mm = match self.pixel_format {
            None | Some(MILLIMETRES) => 1.0,
            Some(TENTHS_OF_MILLIMETRES) => 0.1,
            Some(_) => bail!("it holds disparities\n  record it with depth in millimetres"),
        };
        Ok(DepthImage::new(image, lens, unit_mm)?)
    }
}

impl FrameReader for DepthStream {
    fn damage(&self) -> Option<&str> {
        self.is_cut_short.then_some(CUT_SHORT)
    }

    fn frames(&self) -> StampedFrames<'_> {
        let read = |Frame { format, stamp_us, payload }: &Frame| {
            let image = format.image(&records::read(&mut File::open(&self.path)?, payload)?)?;
            anyhow::Ok(StampedFrame { stamp_s: Some(*stamp_us as f64 / 1e6), reading: Reading::Depth(image) })
        };
        let frames = self.frames.iter().enumerate();
        Box::new(
            frames.map(move |(index, frame)| {
                read(frame).with_context(|| format!("{}, frame {index}", self.path.display()))
            }),
        )
    }
}
