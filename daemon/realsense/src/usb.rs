//! Finds RealSense cameras on the USB bus, where they show even when librealsense cannot open them.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

#[derive(Debug, Clone)]
pub struct UsbCamera {
    /// Such as `2-1.4`.
    pub port: String,
    pub product: String,
    pub node: PathBuf,
    pub access: Access,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Free,
    Denied,
    /// Another program has claimed it.
    Busy,
}

impl UsbCamera {
    /// Lists the cameras in the order of their ports. `root` is the folder that holds sys/ and dev/.
    pub fn all(root: &Path) -> Vec<Self> {
        let devices = fs::read_dir(root.join("sys/bus/usb/devices")).into_iter().flatten().flatten();
        let mut cameras: Vec<Self> = devices.filter_map(|device| Self::at(root, &device.path())).collect();
        cameras.sort_by(|a, b| a.port.cmp(&b.port));
        cameras
    }

    fn at(root: &Path, folder: &Path) -> Option<Self> {
        let read = |name| Some(fs::read_to_string(folder.join(name)).ok()?.trim().replace(char::is_control, " "));
        let product = read("product").filter(|product| product.contains("RealSense"))?;
        let node = root.join(format!("dev/bus/usb/{:0>3}/{:0>3}", read("busnum")?, read("devnum")?));
        // An interface that a program has claimed through libusb has this driver.
        let is_claimed = |interface: fs::DirEntry| {
            fs::read_link(interface.path().join("driver")).is_ok_and(|driver| driver.ends_with("usbfs"))
        };
        let access = if fs::read_dir(folder).ok()?.flatten().any(is_claimed) {
            Access::Busy
        } else if open(&node).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
            Access::Denied
        } else {
            Access::Free
        };
        Some(Self { port: folder.file_name()?.to_string_lossy().into(), product, node, access })
    }

    /// Whether librealsense's name for a port means this camera's. One back end writes `2-1.4-9`, with the device's
    /// address, and the other gives the path in sys/.
    pub fn is_at(&self, physical_port: &str) -> bool {
        physical_port.starts_with(&format!("{}-", self.port))
            || physical_port.contains(&format!("/{0}/{0}:", self.port))
    }

    /// Resets the USB port, which needs no answer from the camera.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    pub fn reset(&self) -> Result<()> {
        use std::os::fd::AsRawFd;

        use anyhow::Context;

        nix::ioctl_none!(usbdevfs_reset, b'U', 20);
        let cannot = || format!("cannot reset {}", self.node.display());
        let node = open(&self.node).with_context(cannot)?;
        // SAFETY: the request has no argument, and the descriptor is open.
        unsafe { usbdevfs_reset(node.as_raw_fd()) }.map(drop).with_context(cannot)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn reset(&self) -> Result<()> {
        anyhow::bail!("only Linux can reset the port {}", self.port)
    }
}

fn open(node: &Path) -> std::io::Result<File> {
    File::options().write(true).open(node)
}
