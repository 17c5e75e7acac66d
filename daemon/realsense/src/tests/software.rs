//! Wraps librealsense's software device, a camera whose frames the test supplies. realsense-sys does not declare its
//! functions.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use realsense_rust::context::Context;
use realsense_rust::kind::{Rs2CameraInfo, Rs2DistortionModel, Rs2Option};
use realsense_sys::{
    rs2_context, rs2_context_add_software_device, rs2_device, rs2_device_list, rs2_error, rs2_extrinsics,
    rs2_intrinsics, rs2_register_extrinsics, rs2_sensor, rs2_set_devices_changed_callback, rs2_stream_profile,
};
use tabletide_input::Mode;

use crate::camera::{COLOUR, DEPTH, INFRARED};

/// The bytes of padding after each row.
const PADDING: usize = 6;

#[repr(C)]
struct VideoStream {
    kind: i32,
    index: i32,
    uid: i32,
    size: [i32; 2],
    fps: i32,
    bytes_per_pixel: i32,
    format: i32,
    lens: rs2_intrinsics,
}

#[repr(C)]
struct VideoFrame {
    pixels: *mut u8,
    deleter: extern "C" fn(*mut c_void),
    stride: i32,
    bytes_per_pixel: i32,
    time_ms: f64,
    clock: i32,
    number: i32,
    profile: *const rs2_stream_profile,
    unit_m: f32,
}

type Error = *mut *mut rs2_error;

unsafe extern "C" {
    fn rs2_create_software_device(error: Error) -> *mut rs2_device;
    fn rs2_software_device_register_info(device: *mut rs2_device, what: i32, text: *const c_char, error: Error);
    fn rs2_software_device_add_sensor(device: *mut rs2_device, name: *const c_char, error: Error) -> *mut rs2_sensor;
    fn rs2_software_sensor_add_video_stream(
        sensor: *mut rs2_sensor,
        stream: VideoStream,
        error: Error,
    ) -> *const rs2_stream_profile;
    fn rs2_software_sensor_add_read_only_option(sensor: *mut rs2_sensor, option: i32, value: f32, error: Error);
    fn rs2_software_sensor_add_option(
        sensor: *mut rs2_sensor,
        option: i32,
        min: f32,
        max: f32,
        step: f32,
        default: f32,
        is_writable: i32,
        error: Error,
    );
    fn rs2_software_sensor_on_video_frame(sensor: *mut rs2_sensor, frame: VideoFrame, error: Error);
}

/// A software camera. It is never freed, and neither are its frames.
pub struct SoftwareCamera {
    sensor: *mut rs2_sensor,
    profiles: Vec<Profile>,
}

/// One stream in one mode.
struct Profile {
    mode: Mode,
    bytes_per_pixel: usize,
    raw: *const rs2_stream_profile,
}

// SAFETY: the library locks what its threads share, and `show` is what its own capture threads would call.
unsafe impl Sync for SoftwareCamera {}

impl SoftwareCamera {
    /// Adds a camera that has depth, infrared and colour in each of the modes, and a unit of 0.1 mm.
    pub fn plug_in(context: &Context, serial: &CStr, usb: &CStr, modes: &[&str]) -> Self {
        Self::with_unit(context, serial, usb, modes, 0.0001)
    }

    pub fn with_unit(context: &Context, serial: &CStr, usb: &CStr, modes: &[&str], unit_m: f32) -> Self {
        // SAFETY: the declarations follow rs_internal.h, errors may be ignored, and a `Context` is its pointer.
        unsafe {
            let device = rs2_create_software_device(null_mut());
            for (what, text) in [(Rs2CameraInfo::SerialNumber, serial), (Rs2CameraInfo::UsbTypeDescriptor, usb)] {
                rs2_software_device_register_info(device, what as i32, text.as_ptr(), null_mut());
            }
            let sensor = rs2_software_device_add_sensor(device, c"Stereo".as_ptr(), null_mut());
            let mut profiles = Vec::new();
            rs2_software_sensor_add_read_only_option(sensor, Rs2Option::DepthUnits as i32, unit_m, null_mut());
            for option in [
                Rs2Option::VisualPreset,
                Rs2Option::EmitterEnabled,
                Rs2Option::EnableAutoExposure,
                Rs2Option::Exposure,
                Rs2Option::Gain,
            ] {
                rs2_software_sensor_add_option(sensor, option as i32, 0.0, 5.0, 1.0, 2.0, 1, null_mut());
            }
            for mode in modes.iter().map(|text| text.parse::<Mode>().unwrap()) {
                let size @ [width, height] = mode.size.map(|side| side as i32);
                let model = Rs2DistortionModel::BrownConrady as _;
                let lens =
                    rs2_intrinsics { width, height, ppx: 7.5, ppy: 3.5, fx: 20.0, fy: 21.0, model, coeffs: [0.25; 5] };
                for (index, (kind, format), bytes_per_pixel) in [(0, DEPTH, 2), (1, INFRARED, 1), (2, COLOUR, 3)] {
                    let kind = kind as i32;
                    let format = format as i32;
                    let fps = mode.fps as i32;
                    let stream = VideoStream { kind, index, uid: index, size, fps, bytes_per_pixel, format, lens };
                    let raw = rs2_software_sensor_add_video_stream(sensor, stream, null_mut());
                    profiles.push(Profile { mode, bytes_per_pixel: bytes_per_pixel as usize, raw });
                }
            }
            let upside_down =
                rs2_extrinsics { rotation: [-1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0], translation: [0.0; 3] };
            rs2_register_extrinsics(profiles[0].raw, profiles[2].raw, upside_down, null_mut());
            // The context forgets a device at once unless somebody keeps the list in which it was announced.
            extern "C" fn keep(_removed: *mut rs2_device_list, _added: *mut rs2_device_list, _: *mut c_void) {}
            let context: *mut rs2_context = std::mem::transmute_copy(context);
            rs2_set_devices_changed_callback(context, Some(keep), null_mut(), null_mut());
            rs2_context_add_software_device(context, device, null_mut());
            Self { sensor, profiles }
        }
    }

    /// Sends one frame, in which every byte is the frame's number. Infrared gets only the even frames. The
    /// colour camera is upside down, and its first four rows are black.
    pub fn show(&self, mode: &str, number: u8) {
        extern "C" fn keep(_: *mut c_void) {}
        let is_due = |profile: &&Profile| {
            profile.mode.to_string() == mode && (profile.bytes_per_pixel > 1 || number.is_multiple_of(2))
        };
        for &Profile { mode, bytes_per_pixel: bytes, raw: profile } in self.profiles.iter().filter(is_due) {
            let Mode { size: [width, height], fps } = mode;
            let row = [vec![number; width as usize * bytes], vec![0xff; PADDING]].concat();
            let pixels = row.repeat(height as usize).leak();
            if bytes == 3 {
                pixels[..row.len() * 4].fill(0);
            }
            let pixels = pixels.as_mut_ptr();
            let stride = row.len() as i32;
            let time_ms = f64::from(number) * 1e3 / f64::from(fps);
            let number = number.into();
            let bytes_per_pixel = bytes as i32;
            let frame = VideoFrame {
                pixels,
                deleter: keep,
                stride,
                bytes_per_pixel,
                time_ms,
                clock: 0,
                number,
                profile,
                unit_m: 0.0001,
            };
            // SAFETY: the pixels are as many as the profile says, and are never freed.
            unsafe { rs2_software_sensor_on_video_frame(self.sensor, frame, null_mut()) };
        }
    }
}
