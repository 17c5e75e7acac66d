//! Starts librealsense's pipeline, and turns its frames into records for the daemon's pipe.

use std::convert::Infallible;
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::time::Duration;

use anyhow::{Context as _, Result};
use glam::{Affine3A, Mat3, Vec3};
use realsense_rust::config::Config;
use realsense_rust::context::Context;
use realsense_rust::frame::{ColorFrame, DepthFrame, FrameEx, ImageFrame, InfraredFrame};
use realsense_rust::kind::Rs2DistortionModel::{BrownConrady, BrownConradyInverse, BrownConradyModified};
use realsense_rust::pipeline::{ActivePipeline, InactivePipeline};
use tabletide_input::pipe::Record;
use tabletide_input::{ColourCamera, DepthImage, Image, InfraredImage, Lens, Mode, luma};

use crate::args::Args;
use crate::camera::{COLOUR, Camera, streams};

/// This matters for the first frame, and when the daemon has gone. Once frames flow, the daemon's own timeout is
/// shorter.
const FRAME_TIMEOUT: Duration = Duration::from_secs(5);
/// Frames are dropped for this long at the start, while automatic exposure settles, because the engine learns the table
/// from the first frame that it gets.
const SETTLING_S: f32 = 0.3;

/// Starts the pipeline. It is never stopped, since that can hang, and it runs until the process ends anyway.
pub fn start(context: &Context, camera: &Camera, mode: Mode, args: &Args) -> Result<ManuallyDrop<ActivePipeline>> {
    let mut config = Config::new();
    config.enable_device_from_serial(&CString::new(camera.serial.as_str())?)?;
    let colour = camera.colour_mode(mode, args).map(|mode| (COLOUR, mode));
    let wanted = streams(args).map(|stream| (stream, mode)).chain(colour);
    for (stream @ (kind, format), Mode { size: [width, height], fps }) in wanted {
        config.enable_stream(kind, camera.index(stream), width as usize, height as usize, format, fps as usize)?;
    }
    Ok(ManuallyDrop::new(InactivePipeline::try_from(context)?.start(Some(config))?))
}

/// Sends each new frame, until something fails. `unit_m` is `None` if depth is not wanted.
pub fn relay(
    pipeline: &mut ActivePipeline,
    fps: u32,
    unit_m: Option<f32>,
    args: &Args,
    send: &mut impl FnMut(Record) -> Result<()>,
) -> Result<Infallible> {
    let mut numbers = [None; 2];
    let mut frames_to_skip = if args.playback.is_some() { 0 } else { (SETTLING_S * fps as f32) as u32 };
    loop {
        let set = pipeline.wait(Some(FRAME_TIMEOUT)).context("the camera gives no frames")?;
        if frames_to_skip > 0 {
            frames_to_skip -= 1;
            continue;
        }
        // A set repeats the last frame of a stream that has no new one.
        let mut is_new = |stream: usize, number: u64| numbers[stream].replace(number) != Some(number);
        for frame in set.frames_of_type::<DepthFrame>().iter().filter(|frame| is_new(0, frame.frame_number())) {
            let Some(unit_m) = unit_m else { break };
            let depth = DepthImage::of_realsense(image(frame, u16::from_le_bytes)?, lens(frame)?, unit_m)?;
            let colour = args.visible.then(|| set.frames_of_type::<ColorFrame>().pop()).flatten();
            let visible = colour.map(|colour| align(&colour, frame, &depth));
            send(Record::Depth(depth))?;
            if let Some(visible) = visible {
                send(Record::Visible(visible?))?;
            }
        }
        for frame in set.frames_of_type::<InfraredFrame>().iter().filter(|frame| is_new(1, frame.frame_number())) {
            send(Record::Infrared(InfraredImage::Eight(image(frame, u8::from_le_bytes)?)))?;
        }
    }
}

fn align(colour: &ColorFrame, frame: &DepthFrame, depth: &DepthImage) -> Result<Image<u8>> {
    let pose = frame.stream_profile().extrinsics(colour.stream_profile())?;
    let translation_mm = Vec3::from(pose.translation()) * 1000.0;
    let from_depth_camera = Affine3A::from_mat3_translation(Mat3::from_cols_array(&pose.rotation()), translation_mm);
    Ok(ColourCamera { lens: lens(colour)?, from_depth_camera }.align(depth, &image(colour, luma)?))
}

#[allow(unsafe_code)]
fn image<Kind, T: Copy + Default, const N: usize>(
    frame: &ImageFrame<Kind>,
    pixel: impl Fn([u8; N]) -> T,
) -> Result<Image<T>> {
    // A frame that only borrows its pixels, as a software device's does, says that it has none.
    let length = Some(frame.get_data_size()).filter(|&length| length > 0).unwrap_or(frame.stride() * frame.height());
    // SAFETY: the frame holds this many bytes at this address, and outlives the slice.
    let bytes = unsafe { std::slice::from_raw_parts(std::ptr::from_ref(frame.get_data()).cast(), length) };
    Ok(Image::from_rows([frame.width(), frame.height()], frame.stride(), bytes, pixel)?)
}

/// The frame's lens. librealsense distorts rays in the same way for all three kinds of Brown-Conrady.
fn lens<Kind>(frame: &ImageFrame<Kind>) -> Result<Lens> {
    let lens = frame.stream_profile().intrinsics()?;
    let is_known = matches!(lens.distortion().model, BrownConrady | BrownConradyModified | BrownConradyInverse);
    let distortion = if is_known { lens.distortion().coeffs } else { [0.0; 5] };
    Ok(Lens { fx: lens.fx(), fy: lens.fy(), cx: lens.ppx(), cy: lens.ppy(), distortion })
}
