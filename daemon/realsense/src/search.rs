//! Looks for cameras, and says what is wrong with each one that cannot be used.

use std::ffi::CStr;
use std::fmt;
use std::ptr::{NonNull, null_mut};

use realsense_rust::context::Context;
use realsense_rust::device::Device;
use realsense_sys as sys;

use crate::camera::Camera;
use crate::lock::MachineLock;
use crate::usb::{Access, UsbCamera};

/// What a search found besides the cameras that it returns.
#[derive(Default)]
pub struct SearchReport {
    /// The serial numbers of working cameras other than the wanted one.
    pub others: Vec<String>,
    /// The descriptions of the cameras that another capture process streams.
    pub taken: Vec<String>,
    pub problems: Vec<CameraProblem>,
}

/// Why a camera cannot be used.
#[derive(Debug)]
pub enum CameraProblem {
    /// Another program uses the camera that has this description.
    Busy(String),
    /// This user may not open the camera.
    Denied(UsbCamera),
    /// The camera does not answer, with librealsense's error. The USB bus may not show which camera it is.
    Unresponsive(Option<UsbCamera>, String),
    Unsupported(UsbCamera),
}

/// Opens and locks the camera with this serial number. Without one it returns all free cameras, in the order of their
/// serial numbers.
pub fn search(
    context: &Context,
    bus: Vec<UsbCamera>,
    serial: Option<&str>,
) -> (Vec<(Camera, MachineLock)>, SearchReport) {
    let mut cameras = Vec::new();
    let mut report = SearchReport::default();
    let mut unexplained = bus;
    let mut errors = Vec::new();
    for device in devices(context) {
        let camera = match device.and_then(Camera::of) {
            Ok(camera) => camera,
            Err(error) => {
                errors.push(error);
                continue;
            }
        };
        unexplained.retain(|usb| !usb.is_at(&camera.port));
        match serial {
            Some(serial) if serial != camera.serial => report.others.push(camera.serial),
            _ => match crate::lock::lock_camera(&camera.serial) {
                Some(lock) if serial.is_some() => return (vec![(camera, lock)], SearchReport::default()),
                Some(lock) => cameras.push((camera, lock)),
                None => {
                    report.taken.push(camera.to_string());
                    report.problems.push(CameraProblem::Busy(format!("the RealSense {}", camera.serial)));
                }
            },
        }
    }
    cameras.sort_by(|a, b| a.0.serial.cmp(&b.0.serial));
    report.others.sort();
    report.problems.extend(diagnose(unexplained, errors));
    (cameras, report)
}

/// Finds out why cameras were not opened. librealsense gives the same error for one that is busy, forbidden or
/// unresponsive, so the USB bus must tell them apart.
pub fn diagnose(unopened: Vec<UsbCamera>, mut errors: Vec<String>) -> Vec<CameraProblem> {
    let (free, unavailable): (Vec<_>, Vec<_>) = unopened.into_iter().partition(|usb| usb.access == Access::Free);
    errors.truncate(errors.len().saturating_sub(unavailable.len()));
    let unavailable = unavailable.into_iter().map(|usb| match usb.access {
        Access::Denied => CameraProblem::Denied(usb),
        _ => CameraProblem::Busy(format!("the {} at USB port {}", usb.product, usb.port)),
    });
    let mut problems: Vec<CameraProblem> = unavailable.collect();
    for usb in free {
        problems.push(match errors.pop() {
            Some(error) => CameraProblem::Unresponsive(Some(usb), error),
            None => CameraProblem::Unsupported(usb),
        });
    }
    problems.extend(errors.into_iter().map(|error| CameraProblem::Unresponsive(None, error)));
    problems
}

impl SearchReport {
    /// Says why no camera is available.
    pub fn why_no_camera(&self, serial: Option<&str>) -> String {
        if !self.problems.is_empty() {
            return Vec::from_iter(self.problems.iter().map(CameraProblem::to_string)).join("; ");
        }
        match serial {
            Some(serial) if !self.others.is_empty() => format!(
                "the RealSense {serial} is not plugged in, but {} is; \
                 to change cameras, remove `serial` from the config, reload it, and calibrate again",
                self.others.join(", ")
            ),
            Some(serial) => format!("the RealSense {serial} is not plugged in"),
            None => "no RealSense is plugged in".into(),
        }
    }

    pub fn unresponsive(&self) -> Option<&CameraProblem> {
        self.problems.iter().find(|problem| matches!(problem, CameraProblem::Unresponsive(..)))
    }
}

impl fmt::Display for CameraProblem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Busy(name) => write!(out, "another program, such as a running daemon, is using {name}"),
            Self::Denied(UsbCamera { product, node, .. }) => write!(
                out,
                "no permission to open the {product} at {}; join the group video, or without the package copy \
                 librealsense's 99-realsense-libusb.rules to /etc/udev/rules.d, and plug it in again",
                node.display()
            ),
            Self::Unresponsive(usb, error) => {
                let product = usb.as_ref().map_or("RealSense", |usb| &usb.product);
                write!(out, "the {product} is plugged in, but does not answer ({error})")
            }
            Self::Unsupported(UsbCamera { product, .. }) => write!(
                out,
                "the {product} is plugged in, but librealsense does not support it; \
                 if it is of the D400 series, plug it in again, and otherwise feed it through `exec:`"
            ),
        }
    }
}

/// Opens each device when it is asked for. realsense-rust opens all at once, and leaves out those that fail.
#[allow(unsafe_code)]
fn devices(context: &Context) -> impl Iterator<Item = Result<Device, String>> {
    const _: () = assert!(size_of::<Context>() == size_of::<*mut sys::rs2_context>());
    // SAFETY: a `Context` is its pointer. The list is never freed, so it outlives its devices.
    let (list, count) = unsafe {
        let list =
            sys::rs2_query_devices_ex(std::mem::transmute_copy(context), sys::RS2_PRODUCT_LINE_ANY as _, null_mut());
        (list, sys::rs2_get_device_count(list, null_mut()))
    };
    (0..count).map(move |index| {
        let mut error = null_mut();
        // SAFETY: the index is in the list, and the call gives either a device or an error, which is freed last.
        unsafe {
            NonNull::new(sys::rs2_create_device(list, index, &mut error)).map(Device::from).ok_or_else(|| {
                let words = CStr::from_ptr(sys::rs2_get_error_message(error)).to_string_lossy().into_owned();
                sys::rs2_free_error(error);
                words
            })
        }
    })
}
