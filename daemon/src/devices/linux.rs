//! Lists the V4L2 cameras and the touch screens.

use std::fs;
use std::path::{Path, PathBuf};

use evdev::raw_stream::RawDevice;
use evdev::{AbsoluteAxisCode, PropType};
use tabletide_input::Mode;

use crate::sources::device_file::explain;
use crate::sources::{screen, v4l2, video};
use tabletide_input::one_line;

pub(super) fn list() -> [(String, Vec<String>); 2] {
    [("V4L2 cameras".into(), cameras()), ("Touch screens".into(), screens())]
}

fn cameras() -> Vec<String> {
    let nodes = ["video", "v4l-touch"].into_iter().flat_map(|prefix| entries("/sys/class/video4linux", prefix));
    let camera = |folder: PathBuf| {
        let path = Path::new("/dev").join(folder.file_name()?);
        let details = match linuxvideo::Device::open(&path) {
            Ok(device) if device.supported_buf_types() == linuxvideo::BufTypes::VIDEO_CAPTURE_MPLANE => {
                vec!["it is multi-planar, which cannot be read; feed it through `exec:`".into()]
            }
            // Most cameras have a second device node, which gives only metadata.
            Ok(device) if !device.supported_buf_types().contains(linuxvideo::BufTypes::VIDEO_CAPTURE) => return None,
            Ok(device) => {
                let source = format!("source = {:?}", format!("v4l2:{}", stable_path(&path, "/dev/v4l").display()));
                let mut offers = v4l2::offers(&device, video::DEFAULT_MODE);
                offers.sort_by_key(|offer| offer.format);
                let modes = |same: &[v4l2::Offer]| {
                    format!("{}: {}", same[0].format.name(), Mode::list(same.iter().map(|each| each.mode)).join(" "))
                };
                match offers.chunk_by(|a, b| a.format == b.format).map(modes).collect() {
                    formats if Vec::is_empty(&formats) => vec!["it has no format that can be read".into()],
                    formats => [vec![source], formats, v4l2::ranges(&device)].concat(),
                }
            }
            Err(error) => problem(&path, error),
        };
        Some(entry(&read(&folder.join("name")), details))
    };
    nodes.filter_map(camera).flatten().collect()
}

/// The axes are read from /sys, which needs no permission, unlike the device itself.
fn screens() -> Vec<String> {
    let screen = |folder: PathBuf| {
        let axes = read(&folder.join("device/capabilities/abs"));
        let axes = axes
            .split(' ')
            .fold(0, |high: u128, word| high << usize::BITS | u128::from_str_radix(word, 16).unwrap_or(0));
        let path = Path::new("/dev/input")
            .join(folder.file_name().filter(|_| axes >> AbsoluteAxisCode::ABS_MT_POSITION_X.0 & 1 == 1)?);
        let properties = u64::from_str_radix(&read(&folder.join("device/properties")), 16).unwrap_or(0);
        let details = match RawDevice::open(&path).map(|device| screen::describe(&device)) {
            _ if properties >> PropType::POINTER.0 & 1 == 1 => vec!["it is a touchpad, not a screen".into()],
            Ok(Some(about)) => vec![
                format!("sources = [{:?}]", format!("evdev:{}", stable_path(&path, "/dev/input").display())),
                about,
            ],
            Ok(None) => vec!["it speaks only multi-touch type A, which cannot be read".into()],
            Err(error) => problem(&path, error),
        };
        Some(entry(&read(&folder.join("device/name")), details))
    };
    entries("/sys/class/input", "event").into_iter().filter_map(screen).flatten().collect()
}

fn entry(name: &str, details: impl IntoIterator<Item = String>) -> Vec<String> {
    std::iter::once(name.into()).chain(details.into_iter().map(|line| format!("  {line}"))).collect()
}

fn problem(path: &Path, error: std::io::Error) -> Vec<String> {
    explain(path, error).to_string().lines().map(one_line).collect()
}

/// A device's number can change when it is plugged in again, but udev's links to it do not.
fn stable_path(path: &Path, folder: &str) -> PathBuf {
    let mut links = ["by-id", "by-path"].into_iter().flat_map(|kind| entries(&format!("{folder}/{kind}"), ""));
    links.find(|link| link.canonicalize().is_ok_and(|target| target == path)).unwrap_or(path.into())
}

fn entries(folder: &str, prefix: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> =
        all.filter(|each| each.file_name().to_string_lossy().starts_with(prefix)).map(|each| each.path()).collect();
    paths.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    paths
}

fn read(attribute: &Path) -> String {
    one_line(&fs::read_to_string(attribute).unwrap_or_default())
}
