//! Looks at the USB bus, to say why a library does not find a camera that is plugged in.

use std::fs;
use std::path::{Path, PathBuf};

use crate::vendor::Vendor;

pub(crate) struct UsbCamera {
    pub name: &'static str,
    /// What to do if the library is there, but does not list it.
    advice: &'static str,
    node: PathBuf,
}

/// The cameras on the bus that are read through a vendor's library. `root` holds /sys and /dev.
pub(crate) fn attached(root: &Path, vendor: Vendor) -> Vec<UsbCamera> {
    let camera = |folder: PathBuf| {
        let number = |name: &str, radix: u32| {
            u16::from_str_radix(fs::read_to_string(folder.join(name)).ok()?.trim(), radix).ok()
        };
        let (its_vendor, name, advice) = identify(number("idVendor", 16)?, number("idProduct", 16)?)?;
        let node = root.join(format!("dev/bus/usb/{:03}/{:03}", number("busnum", 10)?, number("devnum", 10)?));
        (its_vendor == vendor).then_some(UsbCamera { name, advice, node })
    };
    let folders = fs::read_dir(root.join("sys/bus/usb/devices")).into_iter().flatten().flatten();
    folders.filter_map(|entry| camera(entry.path())).collect()
}

fn identify(maker: u16, product: u16) -> Option<(Vendor, &'static str, &'static str)> {
    const REPLUG: &str = "unplug it, and plug it in again";
    Some(match (maker, product) {
        (0x045e, 0x02ae | 0x02bf) => (Vendor::Kinect, "Kinect", REPLUG),
        // Without its own power supply, a Kinect shows only its motor or its hub.
        (0x045e, 0x02b0 | 0x02c2) => (Vendor::Kinect, "Kinect", "check its power supply"),
        (0x045e, 0x02c4 | 0x02d8) => {
            (Vendor::Openni2, "Kinect v2", "install libfreenect2 with its OpenNI 2 driver, and use a USB 3 port")
        }
        (0x1d27, _) => (Vendor::Openni2, "PrimeSense camera", REPLUG),
        (0x2bc5, 0x0401..=0x0410 | 0x060f | 0x0614) => {
            (Vendor::Openni2, "Orbbec Astra", "install the driver from Orbbec's OpenNI SDK")
        }
        // These are the colour cameras of the Astras, which are USB devices of their own.
        (0x2bc5, 0x0500..=0x05ff) => return None,
        (0x2bc5, _) => (Vendor::Orbbec, "camera from Orbbec", "install the newest Orbbec SDK 2, and use a USB 3 port"),
        _ => return None,
    })
}

pub(crate) fn lacking_permission(attached: &[UsbCamera]) -> Option<String> {
    let camera =
        attached.iter().find(|camera| fs::File::options().read(true).write(true).open(&camera.node).is_err())?;
    Some(format!(
        "this user may not open the {} at {}\n  install 70-tabletide.rules, join the group video, and plug the camera in again",
        camera.name,
        camera.node.display()
    ))
}

pub(crate) fn why_none_is_found(attached: &[UsbCamera], vendor: Vendor) -> String {
    match attached.first() {
        Some(camera) => format!("a {} is attached, but its library does not find it\n  {}", camera.name, camera.advice),
        None => {
            format!("no {} camera is attached\n  check its cable, and its power supply if it has one", vendor.name())
        }
    }
}

#[test]
fn a_camera_on_the_bus_is_told_by_its_ids_and_so_is_a_lack_of_permission() {
    let root = tempfile::tempdir().unwrap();
    for (port, maker, product) in [("1-1", "045e", "02c4"), ("1-2", "046d", "c52b"), ("1-3", "2bc5", "0501")] {
        let folder = root.path().join("sys/bus/usb/devices").join(port);
        fs::create_dir_all(&folder).unwrap();
        for (name, value) in [("idVendor", maker), ("idProduct", product), ("busnum", "1"), ("devnum", "12")] {
            fs::write(folder.join(name), format!("{value}\n")).unwrap();
        }
    }
    let [kinects, openni, orbbecs] = Vendor::ALL.map(|vendor| attached(root.path(), vendor));
    assert!(kinects.is_empty() && orbbecs.is_empty());
    assert!(why_none_is_found(&openni, Vendor::Openni2).contains("libfreenect2"));
    assert!(lacking_permission(&openni).unwrap().contains("dev/bus/usb/001/012"));
    fs::create_dir_all(root.path().join("dev/bus/usb/001")).unwrap();
    fs::write(root.path().join("dev/bus/usb/001/012"), "").unwrap();
    assert_eq!(lacking_permission(&openni), None);
}
