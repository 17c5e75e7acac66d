//! A Kinect for Xbox 360, through libfreenect.

#![allow(unsafe_code, reason = "it calls C")]

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::null_mut;
use std::slice;

use anyhow::{Result, bail, ensure};
use tabletide_input::{DepthImage, Image, KINECT_IMAGE_PX, KinectCalibration, Mode, aligned_by, luma};

use crate::args::Args;
use crate::driver::{Camera, Driver, Opened, Stream, mode_note};
use crate::library::{Wanted, functions, text};

const MODE: Mode = Mode { size: [640, 480], fps: 30 };
const PIXELS: usize = KINECT_IMAGE_PX[0] * KINECT_IMAGE_PX[1];
/// Opening the motor or the microphones too fails on later models, unless firmware is uploaded first.
const CAMERA_ONLY: c_int = 2;
const MEDIUM_RESOLUTION: c_int = 1;
const RGB: c_int = 0;
const RAW_DEPTH: c_int = 0;
/// The registration has a shift for each millimetre up to this, in 256ths of a pixel.
const SHIFTS: usize = 10_000;

type Handle = *mut c_void;
type Callback = extern "C" fn(Handle, *const u8, u32);

/// It is only passed on.
#[repr(C)]
struct FrameMode([u32; 6]);

#[repr(C)]
struct Attributes {
    next: *const Attributes,
    serial: *const c_char,
}

#[repr(C)]
struct Registration {
    coefficients: [i32; 29],
    padding_lines: [u16; 3],
    /// The distances to the emitter and to the colour camera, and the reference plane's distance and pixel.
    zero_plane_cm: [f32; 4],
    reference_shift: f64,
    millimetres: *const u16,
    shifts: *const i32,
    /// Where each depth pixel is in the colour picture, but for its shift.
    places: *const [i32; 2],
}

functions!(Functions {
    fn freenect_init(*mut Handle, Handle) -> c_int;
    fn freenect_select_subdevices(Handle, c_int);
    fn freenect_num_devices(Handle) -> c_int;
    fn freenect_open_device(Handle, *mut Handle, c_int) -> c_int;
    fn freenect_open_device_by_camera_serial(Handle, *mut Handle, *const c_char) -> c_int;
    fn freenect_find_depth_mode(c_int, c_int) -> FrameMode;
    fn freenect_find_video_mode(c_int, c_int) -> FrameMode;
    fn freenect_set_depth_mode(Handle, FrameMode) -> c_int;
    fn freenect_set_video_mode(Handle, FrameMode) -> c_int;
    fn freenect_set_depth_callback(Handle, Callback);
    fn freenect_set_video_callback(Handle, Callback);
    fn freenect_start_depth(Handle) -> c_int;
    fn freenect_start_video(Handle) -> c_int;
    fn freenect_process_events(Handle) -> c_int;
});

// fakenect, which plays a recording in place of the library, lacks these.
functions!(DeviceFunctions {
    fn freenect_list_device_attributes(Handle, *mut *const Attributes) -> c_int;
    fn freenect_copy_registration(Handle) -> Registration;
});

thread_local! {
    /// The latest frames. The library calls back on the thread that has it process its events.
    static RAW: RefCell<Option<Vec<u8>>> = const { RefCell::new(None) };
    static PICTURE: RefCell<Option<Image<u8>>> = const { RefCell::new(None) };
}

extern "C" fn on_depth(_: Handle, bytes: *const u8, _time: u32) {
    // SAFETY: a frame of the mode that was set has this size.
    RAW.set(Some(unsafe { slice::from_raw_parts(bytes, 2 * PIXELS) }.to_vec()));
}

extern "C" fn on_video(_: Handle, bytes: *const u8, _time: u32) {
    // SAFETY: a frame of the mode that was set has this size.
    PICTURE.set(Image::from_rows(KINECT_IMAGE_PX, 0, unsafe { slice::from_raw_parts(bytes, 3 * PIXELS) }, luma).ok());
}

#[derive(Clone, Copy)]
pub(crate) struct Freenect {
    call: Functions,
    of_device: Option<DeviceFunctions>,
    context: Handle,
}

struct Kinect {
    library: Freenect,
    calibration: KinectCalibration,
    registration: Option<Registration>,
}

const LIBRARY: Wanted = Wanted {
    name: "libfreenect",
    stem: "freenect",
    versions: &[".0", ".0.6", ".0.5"],
    linux_advice: "install the package libfreenect0.5, or libfreenect",
    folder_variable: None,
};

impl Freenect {
    pub fn load() -> Result<Self> {
        let library = LIBRARY.load()?;
        let call = Functions::find(library)?;
        let mut context = null_mut();
        // SAFETY: the context is used only once the library has made it.
        unsafe {
            ensure!(
                (call.freenect_init)(&mut context, null_mut()) >= 0,
                "libfreenect cannot reach the USB bus\n  check that /dev/bus/usb exists"
            );
            (call.freenect_select_subdevices)(context, CAMERA_ONLY);
        }
        Ok(Self { call, of_device: DeviceFunctions::find(library).ok(), context })
    }
}

impl Driver for Freenect {
    fn cameras(&self) -> Result<Vec<Camera>> {
        let mut serials = Vec::new();
        // SAFETY: the list is the library's, and ends with a null pointer.
        unsafe {
            if let Some(call) = self.of_device {
                let mut next = std::ptr::null();
                (call.freenect_list_device_attributes)(self.context, &mut next);
                while let Some(attributes) = next.as_ref() {
                    // Some models give only zeros.
                    serials.push(Some(text(attributes.serial)).filter(|serial| serial.contains(|each| each != '0')));
                    next = attributes.next;
                }
            } else {
                serials.resize((self.call.freenect_num_devices)(self.context).max(0) as usize, None);
            }
        }
        Ok(serials
            .into_iter()
            .enumerate()
            .map(|(index, serial)| Camera { name: "Kinect".into(), serial, index })
            .collect())
    }

    fn open(&self, camera: &Camera, args: &Args) -> Result<Opened> {
        let call = self.call;
        let check =
            |what: &str, status: c_int| if status < 0 { bail!("libfreenect cannot {what} ({status})") } else { Ok(()) };
        let mut device = null_mut();
        // SAFETY: the device is used only once the library has opened it.
        let registration = unsafe {
            let status = match camera.serial.as_deref().map(CString::new).transpose()? {
                Some(serial) => {
                    (call.freenect_open_device_by_camera_serial)(self.context, &mut device, serial.as_ptr())
                }
                None => (call.freenect_open_device)(self.context, &mut device, camera.index as c_int),
            };
            check("open it", status)?;
            // Setting the video mode also fetches the registration from the camera.
            check(
                "set its video mode",
                (call.freenect_set_video_mode)(device, (call.freenect_find_video_mode)(MEDIUM_RESOLUTION, RGB)),
            )?;
            check(
                "set its depth mode",
                (call.freenect_set_depth_mode)(device, (call.freenect_find_depth_mode)(MEDIUM_RESOLUTION, RAW_DEPTH)),
            )?;
            (call.freenect_set_depth_callback)(device, on_depth);
            (call.freenect_set_video_callback)(device, on_video);
            check("start its depth", (call.freenect_start_depth)(device))?;
            if args.visible {
                check("start its video", (call.freenect_start_video)(device))?;
            }
            self.of_device.map(|call| (call.freenect_copy_registration)(device))
        };
        let own = registration.as_ref().map(
            |&Registration {
                 zero_plane_cm: [baseline_cm, _, reference_distance_cm, reference_pixel_cm],
                 reference_shift,
                 ..
             }| {
                KinectCalibration {
                    baseline_cm,
                    reference_distance_cm,
                    reference_pixel_cm,
                    reference_shift: reference_shift as f32,
                }
            },
        );
        let typical = own
            .is_none()
            .then(|| "this libfreenect does not give the camera's own calibration, so a typical one is used".into());
        Ok(Opened {
            stream: Box::new(Kinect {
                library: *self,
                calibration: own.unwrap_or(KinectCalibration::TYPICAL),
                registration,
            }),
            serial: camera.serial.clone(),
            notes: mode_note(MODE, args).into_iter().chain(typical).collect(),
        })
    }

    fn play(&self, _: &Path, _: &Args) -> Result<Opened> {
        bail!("libfreenect plays no file\n  start the daemon with `fakenect FOLDER`, or name the folder as the source")
    }
}

impl Stream for Kinect {
    fn next(&mut self) -> Result<(DepthImage, Option<Image<u8>>)> {
        let raw = loop {
            // SAFETY: the context is open.
            let status = unsafe { (self.library.call.freenect_process_events)(self.library.context) };
            ensure!(status >= 0, "the Kinect has stopped; check its cable and its power supply");
            if let Some(raw) = RAW.take() {
                break raw;
            }
        };
        let depth = self.calibration.depth_image(&raw)?;
        let visible = PICTURE.with_borrow(|picture| Some(self.registration.as_ref()?.align(&depth, picture.as_ref()?)));
        Ok((depth, visible))
    }
}

impl Registration {
    fn align(&self, depth: &DepthImage, picture: &Image<u8>) -> Image<u8> {
        // SAFETY: the library has made the tables with these sizes, and they are never freed.
        let (places, shifts) =
            unsafe { (slice::from_raw_parts(self.places, PIXELS), slice::from_raw_parts(self.shifts, SHIFTS)) };
        aligned_by(depth, picture, |[x, y], mm| {
            let [across, down] = places[y * KINECT_IMAGE_PX[0] + x];
            Some([(across + shifts.get(usize::from(mm))?) >> 8, down - i32::from(self.padding_lines[0])])
        })
    }
}
