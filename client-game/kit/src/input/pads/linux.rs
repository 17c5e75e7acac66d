//! Finds pads among the kernel's input devices, and reads each on a thread of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use evdev::{Device, EventSummary};

use super::state::{PadInput, PadSlot, Pads};

const FOLDER: &str = "/dev/input";
const SCAN_EVERY: Duration = Duration::from_secs(1);
/// The kernel's codes for the buttons of joysticks and gamepads. Nothing else has them.
const PAD_BUTTONS: std::ops::Range<u16> = 0x120..0x140;

pub(super) fn watch(pads: Pads) {
    thread::spawn(move || {
        let mut scanner = Scanner::default();
        loop {
            scanner.scan(Path::new(FOLDER), |path| start_reader(path, &pads));
            thread::sleep(SCAN_EVERY);
        }
    });
}

#[derive(Default)]
struct Scanner {
    /// The devices that have been tried, each with its ctime in seconds and nanoseconds. A device is tried again when
    /// that changes, because udev makes it readable only a moment after it appears.
    tried: BTreeSet<(PathBuf, i64, i64)>,
    readers: BTreeMap<PathBuf, JoinHandle<()>>,
}

impl Scanner {
    fn scan(&mut self, folder: &Path, mut start_reader: impl FnMut(&Path) -> Option<JoinHandle<()>>) {
        self.readers.retain(|_, reader| !reader.is_finished());
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let free = entries.filter(|entry| {
            entry.file_name().to_string_lossy().starts_with("event") && !self.readers.contains_key(&entry.path())
        });
        let present: BTreeSet<_> = free
            .filter_map(|entry| entry.metadata().ok().map(|file| (entry.path(), file.ctime(), file.ctime_nsec())))
            .collect();
        for (path, ..) in present.difference(&self.tried) {
            if let Some(reader) = start_reader(path) {
                self.readers.insert(path.clone(), reader);
            }
        }
        self.tried = present;
    }
}

/// Starts a thread for the device if it is a pad. Keyboards and mice are in the same folder, and mostly cannot be
/// opened.
fn start_reader(path: &Path, pads: &Pads) -> Option<JoinHandle<()>> {
    let mut device = Device::open(path).ok()?;
    device.supported_keys()?.iter().find(|key| PAD_BUTTONS.contains(&key.code()))?;
    let name = device.name().unwrap_or_default().to_owned();
    let slot = pads.connect(&name)?;
    Some(thread::spawn(move || {
        let Err(error) = read(&mut device, &slot);
        crate::log!("player {} has lost the pad {name:?}: {error}", slot.player + 1);
    }))
}

fn read(device: &mut Device, slot: &PadSlot) -> std::io::Result<std::convert::Infallible> {
    let ranges: BTreeMap<u16, [f32; 2]> = device
        .get_absinfo()?
        .map(|(axis, info)| (axis.0, [info.minimum(), info.maximum()].map(|end| end as f32)))
        .collect();
    loop {
        for event in device.fetch_events()? {
            match event.destructure() {
                EventSummary::Key(_, key, value) => slot.report(PadInput::Button(key.code()), f32::from(value != 0)),
                EventSummary::AbsoluteAxis(_, axis, value) => {
                    if let Some([min, max]) = ranges.get(&axis.0).filter(|[min, max]| min < max) {
                        slot.report(PadInput::Axis(axis.0), 2.0 * (value as f32 - min) / (max - min) - 1.0);
                    }
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_tried_when_it_appears_and_not_again_while_it_stays() {
        let folder = tempfile::tempdir().unwrap();
        let mut scanner = Scanner::default();
        let mut scan_after_adding = |names: &[&str]| {
            for name in names {
                std::fs::write(folder.path().join(name), "").unwrap();
            }
            let mut tried = Vec::new();
            scanner.scan(folder.path(), |path| {
                tried.push(path.file_name().unwrap().to_owned());
                None
            });
            tried
        };
        assert_eq!(scan_after_adding(&["event0", "mouse0"]), ["event0"]);
        assert_eq!(scan_after_adding(&["event1"]), ["event1"]);
        std::fs::remove_file(folder.path().join("event1")).unwrap();
        assert!(scan_after_adding(&[]).is_empty());
        assert_eq!(scan_after_adding(&["event1"]), ["event1"]);
    }
}
