//! Infrared cameras, through Video4Linux.

mod exposure;
mod modes;

use std::os::fd::AsFd;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use linuxvideo::format::PixFormat;
use linuxvideo::stream::ReadStream;
use linuxvideo::{Device, Fract};
use tabletide_config::{CameraConfig, Config, SensorConfig};
use tabletide_input::Mode;

use crate::sources::device_file::{explain, has_input};
use crate::sources::feed::Feed;
use crate::sources::source::Source;
use crate::sources::video::{self, Layout};
pub(crate) use exposure::ranges;
pub(crate) use modes::{Offer, offers};

pub(super) fn open(path: &str, sensors: &mut [SensorConfig], _: &mut Config) -> Result<Source> {
    ensure!(!path.is_empty(), "no device follows \"v4l2:\"\n  `tabletide devices` lists them");
    let path = sensors[0].relative_to.join(path);
    let camera = sensors[0].camera.clone();
    let wanted = video::wanted_mode(&sensors[0]);
    Ok(Source::new(move |feed| feed.keep_trying(|| capture(&path, &camera, wanted, &feed))))
}

fn capture(path: &Path, camera: &CameraConfig, wanted: Mode, feed: &Feed) -> Result<()> {
    let open = || Device::open(path).map_err(|error| explain(path, error));
    let device = open()?;
    let mut controls = open()?;
    let (mut stream, layout, mode) = start(device, path, camera, wanted)?;
    // This comes after the start, because some cameras go back to automatic when they start.
    let mut notes = exposure::disable_automatic_controls(&mut controls, camera);
    notes.extend(video::mode_note(camera, wanted, mode));
    feed.note(&notes.join("; "));
    video::relay(path.display(), feed, || {
        if !has_input(stream.as_fd()) {
            return Ok(None);
        }
        let image = stream.dequeue(|buffer| Ok((!buffer.is_error()).then(|| layout.decode(&buffer))));
        image.map_err(|error| explain(path, error))
    })
}

fn start(device: Device, path: &Path, camera: &CameraConfig, wanted: Mode) -> Result<(ReadStream, Layout, Mode)> {
    let usable =
        offers(&device, wanted).into_iter().filter(|offer| camera.format.is_none_or(|only| only == offer.format));
    let cost = |offer: &Offer| offer.mode.distance(wanted);
    let offer = usable.min_by(|a, b| cost(a).total_cmp(&cost(b)).then(a.format.cmp(&b.format))).with_context(|| {
        let formats = camera.format.map_or("GREY, TU08, Y16, YUYV or MJPEG", |only| only.name());
        format!("{} gives no images as {formats}\n  `tabletide devices` lists what each camera gives", path.display())
    })?;
    let [width, height] = offer.mode.size;
    let explain = |error| explain(path, error);
    let capture = device.video_capture(PixFormat::new(width, height, offer.code)).map_err(explain)?;
    // A device with a fixed rate, such as the SUR40, refuses this.
    let interval = capture.set_frame_interval(Fract::new(1, offer.mode.fps.max(1))).ok();
    let set = capture.format();
    let fps = interval.and_then(modes::fps).unwrap_or(offer.mode.fps);
    ensure!(set.pixel_format() == offer.code, "{} refuses the format {}", path.display(), offer.format.name());
    let size = [set.width(), set.height()];
    let layout =
        Layout { format: offer.format, size: size.map(|side| side as usize), stride: set.bytes_per_line() as usize };
    Ok((capture.into_stream().map_err(explain)?, layout, Mode { size, fps }))
}
