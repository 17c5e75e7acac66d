//! The two Protobuf messages with which Foxglove's viewer shows a camera.

use anyhow::{Result, bail};
use bytes::Bytes;
use prost::Message;
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet, Timestamp};
use tabletide_input::Lens;

#[derive(Message)]
pub(super) struct CompressedImage {
    #[prost(message, optional, tag = "1")]
    timestamp: Option<Timestamp>,
    #[prost(bytes = "bytes", tag = "2")]
    pub data: Bytes,
    #[prost(string, tag = "3")]
    format: String,
    #[prost(string, tag = "4")]
    frame_id: String,
}

#[derive(Message)]
pub(super) struct CameraCalibration {
    #[prost(message, optional, tag = "1")]
    timestamp: Option<Timestamp>,
    #[prost(fixed32, tag = "2")]
    width: u32,
    #[prost(fixed32, tag = "3")]
    height: u32,
    #[prost(string, tag = "4")]
    distortion_model: String,
    #[prost(double, repeated, tag = "5")]
    distortion: Vec<f64>,
    #[prost(double, repeated, tag = "6")]
    intrinsics: Vec<f64>,
    #[prost(double, repeated, tag = "7")]
    rectification: Vec<f64>,
    #[prost(double, repeated, tag = "8")]
    projection: Vec<f64>,
    #[prost(string, tag = "9")]
    frame_id: String,
}

impl CompressedImage {
    pub fn new(unix_us: u64, sensor: &str, png: &[u8]) -> Self {
        Self {
            timestamp: stamp(unix_us),
            data: Bytes::copy_from_slice(png),
            format: "png".into(),
            frame_id: sensor.into(),
        }
    }
}

impl CameraCalibration {
    pub fn new(unix_us: u64, sensor: &str, [width, height]: [usize; 2], lens: Lens) -> Self {
        let [fx, fy, cx, cy] = [lens.fx, lens.fy, lens.cx, lens.cy].map(f64::from);
        Self {
            timestamp: stamp(unix_us),
            width: width as u32,
            height: height as u32,
            distortion_model: "plumb_bob".into(),
            distortion: lens.distortion.map(f64::from).into(),
            intrinsics: vec![fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
            rectification: vec![1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
            projection: vec![fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
            frame_id: sensor.into(),
        }
    }

    pub fn lens(&self) -> Result<Lens> {
        let (&[fx, _, cx, _, fy, cy, ..], &[k1, k2, p1, p2, k3]) = (&self.intrinsics[..], &self.distortion[..]) else {
            bail!("a calibration lacks some of its numbers");
        };
        let [fx, fy, cx, cy, distortion @ ..] = [fx, fy, cx, cy, k1, k2, p1, p2, k3].map(|number| number as f32);
        Ok(Lens { fx, fy, cx, cy, distortion })
    }
}

fn stamp(unix_us: u64) -> Option<Timestamp> {
    Some(Timestamp { seconds: (unix_us / 1_000_000) as i64, nanos: (unix_us % 1_000_000 * 1000) as i32 })
}

/// The schema of both messages, in the form that MCAP stores.
pub(super) fn descriptors() -> Vec<u8> {
    const TIMESTAMP_FILE: &str = "google/protobuf/timestamp.proto";
    let timestamp = message("Timestamp", &[("seconds", Type::Int64), ("nanos", Type::Int32)]);
    let stamp = ("timestamp", Type::Message);
    let frame = ("frame_id", Type::String);
    let image = message("CompressedImage", &[stamp, ("data", Type::Bytes), ("format", Type::String), frame]);
    let sizes = [stamp, ("width", Type::Fixed32), ("height", Type::Fixed32), ("distortion_model", Type::String)];
    let matrices = ["D", "K", "R", "P"].map(|name| (name, Type::Double));
    let calibration = message("CameraCalibration", &[&sizes[..], &matrices, &[frame]].concat());
    let file = |name: &str, package: &str, dependency, message_type| FileDescriptorProto {
        name: Some(name.into()),
        package: Some(package.into()),
        dependency,
        message_type,
        syntax: Some("proto3".into()),
        ..Default::default()
    };
    let file = vec![
        file(TIMESTAMP_FILE, "google.protobuf", Vec::new(), vec![timestamp]),
        file("foxglove/camera.proto", "foxglove", vec![TIMESTAMP_FILE.into()], vec![image, calibration]),
    ];
    FileDescriptorSet { file }.encode_to_vec()
}

/// Fields are numbered from 1. Those of type `Double` are lists, and those of type `Message` are timestamps.
fn message(name: &str, fields: &[(&str, Type)]) -> DescriptorProto {
    let field = |(number, &(name, kind)): (i32, &(&str, Type))| FieldDescriptorProto {
        name: Some(name.into()),
        number: Some(number),
        label: Some(if kind == Type::Double { Label::Repeated } else { Label::Optional }.into()),
        r#type: Some(kind.into()),
        type_name: (kind == Type::Message).then(|| ".google.protobuf.Timestamp".into()),
        ..Default::default()
    };
    DescriptorProto { name: Some(name.into()), field: (1..).zip(fields).map(field).collect(), ..Default::default() }
}
