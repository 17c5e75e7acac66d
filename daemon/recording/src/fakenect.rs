//! The folders that libfreenect's `fakenect-record` writes: an index, and a file for each of a Kinect's frames.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tabletide_files::read_small_text;
use tabletide_input::{KINECT_IMAGE_PX, KinectCalibration, Reading};

use crate::frames::{CUT_SHORT, CameraFrames, FrameReader, StampedFrame, StampedFrames};

pub(crate) const INDEX: &str = "INDEX.txt";
const FPS: f64 = 30.0;
/// A frame is a PGM file in name only, because its pixels are little-endian.
const HEADER: &[u8] = b"P5 640 480 65535\n";
const FILE_BYTES: u64 = (HEADER.len() + 2 * KINECT_IMAGE_PX[0] * KINECT_IMAGE_PX[1]) as u64;

struct Folder {
    /// Each depth frame's file, and its time in seconds.
    frames: Vec<(PathBuf, Option<f64>)>,
    calibration: KinectCalibration,
    is_cut_short: bool,
}

/// The file `device.json`, which libfreenect writes from its version 0.5.7 on.
#[derive(Deserialize)]
struct Device {
    reg_info: Registration,
    const_shift: f32,
}

#[derive(Deserialize)]
struct Registration {
    zero_plane_info: ZeroPlane,
}

#[derive(Deserialize)]
struct ZeroPlane {
    dcmos_emitter_distance: f32,
    reference_distance: f32,
    reference_pixel_size: f32,
}

pub(crate) fn open(folder: &Path) -> Result<CameraFrames> {
    let index = folder.join(INDEX);
    let mut frames = Vec::new();
    for line in BufReader::new(File::open(&index)?).lines() {
        let line = line.with_context(|| index.display().to_string())?;
        let name = line.trim_start_matches('\u{feff}').trim();
        if let Some(rest) = name.strip_prefix("d-") {
            ensure!(!name.contains(['/', '\\']), "{} lists {name:?}, which is not in its folder", index.display());
            frames.push((folder.join(name), rest.split('-').next().and_then(|seconds| seconds.parse().ok())));
        }
    }
    let is_whole = |(file, _): &(PathBuf, _)| file.metadata().is_ok_and(|file| file.len() == FILE_BYTES);
    let is_cut_short = frames.pop_if(|last| !is_whole(last)).is_some();
    if let Some((file, _)) = frames.iter().find(|frame| !is_whole(frame)) {
        anyhow::bail!(
            "{} is missing, or is no whole frame of 640 × 480 pixels\n  copy the folder again",
            file.display()
        );
    }
    ensure!(
        !frames.is_empty(),
        "{} lists no whole depth frame\n  record it again with fakenect-record",
        index.display()
    );
    if is_cut_short {
        tracing::warn!("{} {CUT_SHORT}; its last frame is left out", folder.display());
    }
    let calibration = calibration(&folder.join("device.json"))?;
    Ok(CameraFrames {
        fps: FPS,
        count: Some(frames.len()),
        reader: Box::new(Folder { frames, calibration, is_cut_short }),
    })
}

fn calibration(file: &Path) -> Result<KinectCalibration> {
    if !file.exists() {
        return Ok(KinectCalibration::TYPICAL);
    }
    let Device { reg_info: Registration { zero_plane_info: plane }, const_shift } =
        serde_json::from_str(&read_small_text(file)?).with_context(|| {
            format!("{} is damaged; without it, a typical Kinect's values are used", file.display())
        })?;
    Ok(KinectCalibration {
        baseline_cm: plane.dcmos_emitter_distance,
        reference_distance_cm: plane.reference_distance,
        reference_pixel_cm: plane.reference_pixel_size,
        reference_shift: const_shift,
    })
}

impl FrameReader for Folder {
    fn damage(&self) -> Option<&str> {
        self.is_cut_short.then_some(CUT_SHORT)
    }

    fn frames(&self) -> StampedFrames<'_> {
        let read = |file: &Path| {
            let bytes = fs::read(file)?;
            let raw = bytes.strip_prefix(HEADER).context("it is not one of fakenect's depth frames")?;
            anyhow::Ok(Reading::Depth(self.calibration.depth_image(raw)?))
        };
        Box::new(self.frames.iter().map(move |(file, stamp_s)| {
            Ok(StampedFrame { stamp_s: *stamp_s, reading: read(file).with_context(|| file.display().to_string())? })
        }))
    }
}
