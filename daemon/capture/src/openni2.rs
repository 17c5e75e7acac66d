//! An Xtion, an Astra or a Kinect v2, through OpenNI 2 and the camera's driver for that.

#![allow(unsafe_code, reason = "it calls C")]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::null_mut;
use std::slice;

use anyhow::{Context, Result, bail, ensure};
use tabletide_input::{DepthImage, Image, Lens, Mode, aligned_by, luma};

use crate::args::Args;
use crate::driver::{Camera, Driver, FRAME_TIMEOUT_MS, Opened, Stream, mode_note, nearest};
use crate::library::{Wanted, c_path, functions, text};

const API_VERSION: c_int = 2002;
const DEFAULT_MODE: Mode = Mode { size: [640, 480], fps: 30 };

const COLOUR_SENSOR: c_int = 2;
const DEPTH_SENSOR: c_int = 3;
const MILLIMETRES: c_int = 100;
const TENTHS_OF_MILLIMETRES: c_int = 101;
const RGB: c_int = 200;

/// The properties of a device.
const SERIAL_NUMBER: c_int = 3;
const REGISTRATION: c_int = 5;
/// The properties of a stream.
const FIELDS_OF_VIEW: [c_int; 2] = [1, 2];
const VIDEO_MODE: c_int = 3;
const MIRRORING: c_int = 7;

type Handle = *mut c_void;

#[repr(C)]
struct DeviceInfo {
    uri: [c_char; 256],
    maker: [c_char; 256],
    name: [c_char; 256],
    usb_ids: [u16; 2],
}

#[repr(C)]
#[derive(Clone, Copy)]
struct VideoMode {
    format: c_int,
    size: [c_int; 2],
    fps: c_int,
}

#[repr(C)]
struct SensorInfo {
    kind: c_int,
    count: c_int,
    modes: *const VideoMode,
}

#[repr(C)]
struct Frame {
    bytes: c_int,
    data: *const u8,
    sensor: c_int,
    time_us: u64,
    number: c_int,
    size: [c_int; 2],
    mode: VideoMode,
    is_cropped: c_int,
    origin: [c_int; 2],
    stride: c_int,
}

functions!(Functions {
    fn oniInitialize(c_int) -> c_int;
    fn oniGetExtendedError() -> *const c_char;
    fn oniGetDeviceList(*mut *const DeviceInfo, *mut c_int) -> c_int;
    fn oniDeviceOpen(*const c_char, *mut Handle) -> c_int;
    fn oniDeviceClose(Handle) -> c_int;
    fn oniDeviceGetProperty(Handle, c_int, *mut c_void, *mut c_int) -> c_int;
    fn oniDeviceSetProperty(Handle, c_int, *const c_void, c_int) -> c_int;
    fn oniDeviceCreateStream(Handle, c_int, *mut Handle) -> c_int;
    fn oniStreamGetSensorInfo(Handle) -> *const SensorInfo;
    fn oniStreamGetProperty(Handle, c_int, *mut c_void, *mut c_int) -> c_int;
    fn oniStreamSetProperty(Handle, c_int, *const c_void, c_int) -> c_int;
    fn oniStreamStart(Handle) -> c_int;
    fn oniWaitForAnyStream(*const Handle, c_int, *mut c_int, c_int) -> c_int;
    fn oniStreamReadFrame(Handle, *mut *const Frame) -> c_int;
    fn oniFrameRelease(*const Frame);
    fn oniCoordinateConverterDepthToColor(Handle, Handle, c_int, c_int, u16, *mut c_int, *mut c_int) -> c_int;
});

#[derive(Clone, Copy)]
pub(crate) struct OpenNi {
    call: Functions,
    devices: &'static [DeviceInfo],
}

/// A stream that has been started.
#[derive(Clone, Copy)]
struct Started {
    handle: Handle,
    mode: Mode,
    /// Streams are mirrored by default, and a recording cannot be told otherwise.
    is_mirrored: bool,
}

struct Streams {
    library: OpenNi,
    depth: Started,
    field_of_view: [f32; 2],
    colour: Option<Started>,
    /// Whether the driver aligns the colour picture itself.
    is_registered: bool,
    picture: Option<Image<u8>>,
}

const LIBRARY: Wanted = Wanted {
    name: "OpenNI 2",
    stem: "OpenNI2",
    versions: &[".0", ""],
    linux_advice: "install the package libopenni2-0, or openni2",
    folder_variable: Some("OPENNI2_REDIST64"),
};

impl OpenNi {
    pub fn load() -> Result<Self> {
        let library = LIBRARY.load()?;
        let mut loaded = Self { call: Functions::find(library)?, devices: &[] };
        let mut first = std::ptr::null();
        let mut count = 0;
        // SAFETY: the list has `count` entries, and is never released.
        unsafe {
            loaded.check((loaded.call.oniInitialize)(API_VERSION)).context("OpenNI 2 does not start")?;
            loaded.check((loaded.call.oniGetDeviceList)(&mut first, &mut count))?;
            if count > 0 {
                loaded.devices = slice::from_raw_parts(first, count as usize);
            }
        }
        Ok(loaded)
    }

    fn check(&self, status: c_int) -> Result<()> {
        // SAFETY: the library gives the text of this thread's last error.
        ensure!(status == 0, "{} (status {status})", unsafe { text((self.call.oniGetExtendedError)()) });
        Ok(())
    }

    fn open_device(&self, uri: &CStr) -> Result<Handle> {
        let mut device = null_mut();
        // SAFETY: both pointers are valid.
        self.check(unsafe { (self.call.oniDeviceOpen)(uri.as_ptr(), &mut device) })?;
        Ok(device)
    }

    fn serial(&self, device: Handle) -> Option<String> {
        let mut serial = [0 as c_char; 256];
        // SAFETY: the library writes at most the size that it is given, which leaves a 0 at the end.
        let serial = unsafe {
            self.check((self.call.oniDeviceGetProperty)(device, SERIAL_NUMBER, serial.as_mut_ptr().cast(), &mut 255))
                .ok()?;
            text(serial.as_ptr())
        };
        Some(serial).filter(|serial| !serial.is_empty() && serial.chars().all(|each| each.is_ascii_alphanumeric()))
    }

    fn property<T: Default>(&self, stream: Handle, id: c_int) -> Result<T> {
        let mut value = T::default();
        // SAFETY: the library writes at most the size that it is given, and each `T` here is a plain number.
        self.check(unsafe {
            (self.call.oniStreamGetProperty)(stream, id, (&raw mut value).cast(), &mut (size_of::<T>() as c_int))
        })?;
        Ok(value)
    }

    fn set_property<T>(&self, stream: Handle, id: c_int, value: T) -> Result<()> {
        // SAFETY: the library reads the size that it is given.
        self.check(unsafe {
            (self.call.oniStreamSetProperty)(stream, id, (&raw const value).cast(), size_of::<T>() as c_int)
        })
    }

    /// Starts a sensor in the nearest mode that has one of the formats. An earlier format is preferred.
    fn start(&self, device: Handle, sensor: c_int, formats: &[c_int], wanted: Mode) -> Result<Started> {
        let mut handle = null_mut();
        // SAFETY: the stream is used only once the library has made it, and its modes last as long.
        let modes = unsafe {
            self.check((self.call.oniDeviceCreateStream)(device, sensor, &mut handle))?;
            let info = (self.call.oniStreamGetSensorInfo)(handle)
                .as_ref()
                .filter(|info| info.count > 0)
                .context("it has no modes")?;
            slice::from_raw_parts(info.modes, info.count as usize)
        };
        let offers = formats.iter().flat_map(|&format| modes.iter().filter(move |mode| mode.format == format));
        let offers =
            offers.map(|&offer| (Mode { size: offer.size.map(|side| side as u32), fps: offer.fps as u32 }, offer));
        let (mode, offer) = nearest(offers, wanted).context("it has no mode that can be read")?;
        if modes.len() > 1 {
            self.set_property(handle, VIDEO_MODE, offer)?;
        }
        let _ = self.set_property(handle, MIRRORING, 0 as c_int);
        let is_mirrored = self.property::<c_int>(handle, MIRRORING).is_ok_and(|mirroring| mirroring != 0);
        // SAFETY: the stream is open.
        self.check(unsafe { (self.call.oniStreamStart)(handle) })?;
        Ok(Started { handle, mode, is_mirrored })
    }

    fn start_device(&self, device: Handle, args: &Args) -> Result<Opened> {
        let wanted = args.mode.unwrap_or(DEFAULT_MODE);
        let depth = self
            .start(device, DEPTH_SENSOR, &[MILLIMETRES, TENTHS_OF_MILLIMETRES], wanted)
            .context("its depth does not start")?;
        let [across, down] = FIELDS_OF_VIEW
            .map(|id| self.property::<f32>(depth.handle, id).context("it does not tell its field of view"));
        let mut streams = Streams {
            library: *self,
            depth,
            field_of_view: [across?, down?],
            colour: None,
            is_registered: false,
            picture: None,
        };
        let failure = args.visible.then(|| streams.start_colour(device).err()).flatten();
        let notes = mode_note(depth.mode, args)
            .into_iter()
            .chain(failure.map(|error| format!("it gives no visible picture: {error:#}")));
        Ok(Opened { stream: Box::new(streams), serial: self.serial(device), notes: notes.collect() })
    }
}

impl Driver for OpenNi {
    fn cameras(&self) -> Result<Vec<Camera>> {
        // A Kinect for Xbox 360 has a source of its own.
        let others =
            self.devices.iter().enumerate().filter(|(_, info)| !matches!(info.usb_ids, [0x045e, 0x02ae | 0x02bf]));
        let camera = |(index, info): (usize, &DeviceInfo)| {
            // SAFETY: the texts end with a 0, and the device is closed only if it was opened.
            unsafe {
                let device = self.open_device(CStr::from_ptr(info.uri.as_ptr())).ok();
                let serial = device.and_then(|device| self.serial(device));
                device.map(|device| (self.call.oniDeviceClose)(device));
                Camera { name: format!("{} {}", text(info.maker.as_ptr()), text(info.name.as_ptr())), serial, index }
            }
        };
        Ok(others.map(camera).collect())
    }

    fn open(&self, camera: &Camera, args: &Args) -> Result<Opened> {
        // SAFETY: the text ends with a 0.
        self.start_device(self.open_device(unsafe { CStr::from_ptr(self.devices[camera.index].uri.as_ptr()) })?, args)
    }

    fn play(&self, file: &Path, args: &Args) -> Result<Opened> {
        let device = self.open_device(&c_path(file)?);
        self.start_device(device.with_context(|| format!("OpenNI 2 cannot play {}", file.display()))?, args)
    }
}

impl Streams {
    fn start_colour(&mut self, device: Handle) -> Result<()> {
        let colour = self.library.start(device, COLOUR_SENSOR, &[RGB], self.depth.mode)?;
        // libfreenect2's driver cannot convert coordinates, but maps colour onto depth if registration is on.
        if self.in_colour(colour, self.depth.mode.size.map(|side| side as usize / 2), 1000).is_none() {
            let on: c_int = 1;
            // SAFETY: the device is open, and the property is an `int`.
            let status =
                unsafe { (self.library.call.oniDeviceSetProperty)(device, REGISTRATION, (&raw const on).cast(), 4) };
            ensure!(status == 0, "its driver cannot align colour with depth");
            self.is_registered = true;
        }
        self.colour = Some(colour);
        Ok(())
    }

    /// The colour pixel that shows a depth pixel, where neither image is mirrored.
    fn in_colour(&self, colour: Started, [x, y]: [usize; 2], reading: u16) -> Option<[i32; 2]> {
        let flip =
            |stream: Started, x: c_int| if stream.is_mirrored { stream.mode.size[0] as c_int - 1 - x } else { x };
        let [mut across, mut down] = [0; 2];
        let convert = self.library.call.oniCoordinateConverterDepthToColor;
        // SAFETY: both streams are open.
        let status = unsafe {
            convert(
                self.depth.handle,
                colour.handle,
                flip(self.depth, x as c_int),
                y as c_int,
                reading,
                &mut across,
                &mut down,
            )
        };
        (status == 0).then_some([flip(colour, across), down])
    }

    fn take(&mut self, frame: &Frame) -> Result<Option<DepthImage>> {
        // SAFETY: the frame holds this many bytes until it is released.
        let bytes = unsafe { slice::from_raw_parts(frame.data, frame.bytes as usize) };
        let size = frame.size.map(|side| side as usize);
        if let Some(colour) = self.colour.filter(|_| frame.sensor == COLOUR_SENSOR) {
            let picture = self.picture.insert(Image::from_rows(size, frame.stride as usize, bytes, luma)?);
            if colour.is_mirrored {
                picture.mirror();
            }
            return Ok(None);
        }
        let mut image = Image::from_rows(size, frame.stride as usize, bytes, u16::from_le_bytes)?;
        if self.depth.is_mirrored {
            image.mirror();
        }
        let unit_mm = if frame.mode.format == TENTHS_OF_MILLIMETRES { 0.1 } else { 1.0 };
        Ok(Some(DepthImage::new(image, Lens::of_field_of_view(self.field_of_view, size), unit_mm)?))
    }
}

impl Stream for Streams {
    fn next(&mut self) -> Result<(DepthImage, Option<Image<u8>>)> {
        let call = self.library.call;
        let handles: Vec<Handle> = self.colour.into_iter().chain([self.depth]).map(|stream| stream.handle).collect();
        let depth = loop {
            let mut ready = 0;
            let mut frame = std::ptr::null();
            // SAFETY: the streams are open, and the frame is used only between reading and releasing it.
            let taken = unsafe {
                if (call.oniWaitForAnyStream)(
                    handles.as_ptr(),
                    handles.len() as c_int,
                    &mut ready,
                    FRAME_TIMEOUT_MS as c_int,
                ) != 0
                {
                    bail!("the camera gives no frames; check its cable");
                }
                self.library.check((call.oniStreamReadFrame)(handles[ready as usize], &mut frame))?;
                let taken = self.take(frame.as_ref().context("the camera gave an empty frame")?);
                (call.oniFrameRelease)(frame);
                taken
            };
            if let Some(depth) = taken? {
                break depth;
            }
        };
        let visible = self.colour.zip(self.picture.as_ref()).and_then(|(colour, picture)| {
            if self.is_registered {
                return Some(picture.clone()).filter(|picture| picture.size() == depth.image.size());
            }
            Some(aligned_by(&depth, picture, |pixel, reading| self.in_colour(colour, pixel, reading)))
        });
        Ok((depth, visible))
    }
}
