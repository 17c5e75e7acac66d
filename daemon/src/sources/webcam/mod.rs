//! Infrared cameras on Windows and macOS, through the system's support for webcams.

mod exposure;

use anyhow::{Context, Result, anyhow, bail};
use cameras::{Device, Frame, Resolution, StreamConfig};
use tabletide_config::{CameraConfig, Config, PixelFormat, SensorConfig};
use tabletide_input::{Image, InfraredImage, Mode, luma, one_line};

use crate::sources::feed::{Feed, POLL_INTERVAL};
use crate::sources::source::Source;
use crate::sources::video::{self, Layout};

pub(super) fn open(name: &str, sensors: &mut [SensorConfig], _: &mut Config) -> Result<Source> {
    let name = name.trim().to_owned();
    let camera = sensors[0].camera.clone();
    let wanted = video::wanted_mode(&sensors[0]);
    Ok(Source::new(move |feed| feed.keep_trying(|| capture(&name, &camera, wanted, &feed))))
}

/// Each camera's name, and indented lines about it.
pub(crate) fn list() -> Vec<String> {
    let describe = |device: &Device, all: &[Device]| {
        let modes = offers(device).map(|offers| Mode::list(offers.iter().map(mode_of)).join(" "));
        let details =
            [format!("source = {:?}", source_of(device, all)), modes.unwrap_or_else(|error| error.to_string())];
        let details = details.into_iter().chain(exposure::ranges(device)).map(|line| format!("  {}", one_line(&line)));
        Vec::from_iter(std::iter::once(one_line(&device.name)).chain(details))
    };
    match cameras::devices() {
        Ok(all) => all.iter().flat_map(|device| describe(device, &all)).collect(),
        Err(error) => vec![explain(error).to_string()],
    }
}

/// Two cameras of one model have one name, so they are known by their ids.
fn source_of(device: &Device, all: &[Device]) -> String {
    let is_unique = all.iter().filter(|other| other.name == device.name).count() == 1;
    format!("webcam:{}", if is_unique { &device.name } else { &device.id.0 })
}

/// The index of the one camera that `wanted` means: by its whole name or id, or else by a part of its name.
fn choose(wanted: &str, names_and_ids: &[(&str, &str)]) -> Result<usize> {
    let matching = |is_meant: &dyn Fn(&str, &str) -> bool| {
        Vec::from_iter((0..).zip(names_and_ids).filter(|(_, (name, id))| is_meant(name, id)).map(|(index, _)| index))
    };
    let whole = matching(&|name, id| name == wanted || id.eq_ignore_ascii_case(wanted));
    let partly = matching(&|name, _| name.to_lowercase().contains(&wanted.to_lowercase()));
    match (&whole[..], &partly[..]) {
        (&[index], _) | ([], &[index]) => Ok(index),
        _ if names_and_ids.is_empty() => bail!("no webcam is plugged in"),
        ([], []) => bail!("the webcam {wanted:?} is not plugged in\n  `tabletide devices` lists those that are"),
        // A laptop's own camera faces the room, so none is taken by chance.
        _ => bail!("several webcams could be meant\n  copy one's source from `tabletide devices`"),
    }
}

fn capture(name: &str, config: &CameraConfig, wanted: Mode, feed: &Feed) -> Result<()> {
    let all = cameras::devices().map_err(explain)?;
    let device = &all[choose(name, &Vec::from_iter(all.iter().map(|each| (&*each.name, &*each.id.0))))?];
    let cost = |offer: &StreamConfig| mode_of(offer).distance(wanted);
    let offer = offers(device)?.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let camera = cameras::open(device, offer.context("the webcam offers no mode")?).map_err(explain)?;
    // This comes after the start, because some cameras go back to automatic when they start.
    let mut notes = exposure::disable_automatic_controls(device, config);
    notes.extend(video::mode_note(config, wanted, mode_of(&camera.config)));
    feed.note(&notes.join("; "));
    video::relay(one_line(&device.name), feed, || match cameras::next_frame(&camera, POLL_INTERVAL) {
        Err(cameras::Error::Timeout) => Ok(None),
        frame => Ok(Some(decode(&frame.map_err(explain)?))),
    })
}

fn offers(device: &Device) -> Result<Vec<StreamConfig>> {
    let mut offers = Vec::<StreamConfig>::new();
    for format in cameras::probe(device).map_err(explain)?.formats {
        let resolution @ Resolution { width, height } = format.resolution;
        // On Windows the library opens the first format of a size, whatever rate it is asked for.
        let is_hidden = cfg!(windows) && offers.iter().any(|earlier| earlier.resolution == resolution);
        if !is_hidden && tabletide_input::check_size([width as usize, height as usize]).is_ok() {
            let framerate = format.framerate_range.max.round() as u32;
            offers.push(StreamConfig { resolution, framerate, pixel_format: format.pixel_format });
        }
    }
    Ok(offers)
}

fn mode_of(stream: &StreamConfig) -> Mode {
    Mode { size: [stream.resolution.width, stream.resolution.height], fps: stream.framerate }
}

fn decode(frame: &Frame) -> Result<InfraredImage> {
    let size = [frame.width as usize, frame.height as usize];
    let stride = frame.stride as usize;
    let format = match frame.pixel_format {
        // Its first plane is the grey image.
        cameras::PixelFormat::Nv12 => PixelFormat::Grey,
        cameras::PixelFormat::Yuyv => PixelFormat::Yuyv,
        cameras::PixelFormat::Mjpeg => PixelFormat::Mjpeg,
        cameras::PixelFormat::Bgra8 => {
            let grey = |[blue, green, red, _]: [u8; 4]| luma([red, green, blue]);
            return Ok(InfraredImage::Eight(Image::from_rows(size, stride, &frame.plane_primary, grey)?));
        }
        other => bail!("its format is {other:?}"),
    };
    Layout { format, size, stride }.decode(&frame.plane_primary)
}

fn explain(error: cameras::Error) -> anyhow::Error {
    match error {
        cameras::Error::PermissionDenied => {
            anyhow!("no permission to use the webcam\n  allow it in the system's privacy settings")
        }
        cameras::Error::DeviceInUse => anyhow!("another program is using the webcam"),
        error => anyhow!("cannot read the webcam: {error}"),
    }
}

#[test]
fn a_camera_is_chosen_by_its_name_a_part_of_it_or_its_id_and_never_by_chance() {
    let all = [("Integrated Camera", "a"), ("USB Camera", "b"), ("USB Camera", "c#1"), ("Camera", "d")];
    let choose = |wanted, count| choose(wanted, &all[..count]).map_err(|error| error.to_string());
    assert_eq!([choose("", 1), choose("integrated", 4), choose("C#1", 4), choose("Camera", 4)], [0, 0, 2, 3].map(Ok));
    for (wanted, count, words) in
        [("", 2, "several"), ("USB Camera", 4, "several"), ("Eye", 4, "not plugged"), ("", 0, "no webcam")]
    {
        assert!(choose(wanted, count).is_err_and(|error| error.contains(words)), "{wanted}");
    }
}
