//! An Orbbec Femto or Gemini, through the C interface of the Orbbec SDK 2.

#![allow(unsafe_code, reason = "it calls C")]

use std::ffi::{c_char, c_int, c_void};
use std::io::Write;
use std::path::Path;
use std::ptr::null_mut;
use std::slice;

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Mat3};
use tabletide_input::{ColourCamera, DepthImage, Image, Lens, Mode, luma, orbbec_lens};

use crate::args::Args;
use crate::driver::{Camera, Driver, FRAME_TIMEOUT_MS, Opened, Stream, mode_note, nearest};
use crate::library::{Wanted, c_path, functions, text};

/// By default the SDK writes logs into the working folder, and broadcasts to the network to look for cameras.
const SETTINGS: &str = "<Config><Log><FileLogLevel>5</FileLogLevel><ConsoleLogLevel>3</ConsoleLogLevel></Log>\
                        <Device><EnumerateNetDevice>false</EnumerateNetDevice></Device></Config>";
const COLOUR_MODE: Mode = Mode { size: [1280, 720], fps: 30 };

/// These number both a sensor and its frames.
const COLOUR: c_int = 2;
const DEPTH: c_int = 3;
const YUYV: c_int = 0;
const Y16: c_int = 8;
const RGB: c_int = 22;
const Z16: c_int = 28;
const MIRROR_PROPERTIES: [c_int; 2] = [14, 81];
/// A set of frames is delivered even if one of its streams has none.
const ANY_SET: c_int = 2;

type Handle = *mut c_void;
type Error = *mut Handle;

#[repr(C)]
struct Intrinsics {
    pinhole: [f32; 4],
    size: [i16; 2],
}

#[repr(C)]
struct Distortion {
    coefficients: [f32; 8],
    model: c_int,
}

#[repr(C)]
struct Extrinsics {
    /// Row by row.
    rotation: [f32; 9],
    translation_mm: [f32; 3],
}

functions!(Functions {
    fn ob_error_get_message(Handle) -> *const c_char;
    fn ob_create_context_with_config(*const c_char, Error) -> Handle;
    fn ob_query_device_list(Handle, Error) -> Handle;
    fn ob_device_list_get_count(Handle, Error) -> u32;
    fn ob_device_list_get_device_name(Handle, u32, Error) -> *const c_char;
    fn ob_device_list_get_device_serial_number(Handle, u32, Error) -> *const c_char;
    fn ob_device_list_get_device(Handle, u32, Error) -> Handle;
    fn ob_create_playback_device(*const c_char, Error) -> Handle;
    fn ob_device_get_device_info(Handle, Error) -> Handle;
    fn ob_device_info_get_serial_number(Handle, Error) -> *const c_char;
    fn ob_device_set_bool_property(Handle, c_int, bool, Error);
    fn ob_create_pipeline_with_device(Handle, Error) -> Handle;
    fn ob_pipeline_get_stream_profile_list(Handle, c_int, Error) -> Handle;
    fn ob_stream_profile_list_get_count(Handle, Error) -> u32;
    fn ob_stream_profile_list_get_profile(Handle, c_int, Error) -> Handle;
    fn ob_stream_profile_get_format(Handle, Error) -> c_int;
    fn ob_stream_profile_get_extrinsic_to(Handle, Handle, Error) -> Extrinsics;
    fn ob_video_stream_profile_get_width(Handle, Error) -> u32;
    fn ob_video_stream_profile_get_height(Handle, Error) -> u32;
    fn ob_video_stream_profile_get_fps(Handle, Error) -> u32;
    fn ob_video_stream_profile_get_intrinsic(Handle, Error) -> Intrinsics;
    fn ob_video_stream_profile_get_distortion(Handle, Error) -> Distortion;
    fn ob_create_config(Error) -> Handle;
    fn ob_config_enable_stream_with_stream_profile(Handle, Handle, Error);
    fn ob_config_set_frame_aggregate_output_mode(Handle, c_int, Error);
    fn ob_pipeline_start_with_config(Handle, Handle, Error);
    fn ob_pipeline_wait_for_frameset(Handle, u32, Error) -> Handle;
    fn ob_frameset_get_frame(Handle, c_int, Error) -> Handle;
    fn ob_frame_get_data(Handle, Error) -> *const u8;
    fn ob_frame_get_data_size(Handle, Error) -> u32;
    fn ob_depth_frame_get_value_scale(Handle, Error) -> f32;
    fn ob_delete_frame(Handle, Error);
});

/// Calls a function, whose last argument is for its error, and gives a `Result`.
macro_rules! call {
    ($sdk:expr, $function:ident($($argument:expr),*)) => {
        $sdk.checked(|error| {
            // SAFETY: each handle came from the SDK without an error, and only frames are ever deleted.
            unsafe { ($sdk.functions.$function)($($argument,)* error) }
        })
    };
}

#[derive(Clone, Copy)]
pub(crate) struct Sdk {
    functions: Functions,
    context: Handle,
}

/// A stream in one mode and format.
#[derive(Clone, Copy)]
struct Profile {
    handle: Handle,
    mode: Mode,
    format: c_int,
}

struct Pipeline {
    sdk: Sdk,
    handle: Handle,
    depth: Profile,
    lens: Lens,
    colour: Option<(Profile, ColourCamera)>,
    picture: Option<Image<u8>>,
}

const LIBRARY: Wanted = Wanted {
    name: "the Orbbec SDK",
    stem: "OrbbecSDK",
    versions: &[".2"],
    linux_advice: "install Orbbec's package of its SDK 2, or name the folder of libOrbbecSDK.so.2 in LD_LIBRARY_PATH",
    folder_variable: None,
};

impl Sdk {
    pub fn load() -> Result<Self> {
        let functions = Functions::find(LIBRARY.load()?)?;
        let mut settings = tempfile::NamedTempFile::new()?;
        settings.write_all(SETTINGS.as_bytes())?;
        // Windows may not let the library open a file that is still open for writing.
        let settings = settings.into_temp_path();
        let path = c_path(&settings)?;
        let mut sdk = Self { functions, context: null_mut() };
        sdk.context =
            call!(sdk, ob_create_context_with_config(path.as_ptr())).context("the Orbbec SDK does not start")?;
        Ok(sdk)
    }

    fn checked<T>(&self, call: impl FnOnce(Error) -> T) -> Result<T> {
        let mut error = null_mut();
        let result = call(&mut error);
        // SAFETY: the SDK has made the error, which holds its message.
        ensure!(error.is_null(), unsafe { text((self.functions.ob_error_get_message)(error)) });
        Ok(result)
    }

    /// The profiles that have one of the formats, in the SDK's order, which begins with its default.
    fn profiles(&self, pipeline: Handle, sensor: c_int, formats: &[c_int]) -> Result<Vec<(Mode, Profile)>> {
        let list = call!(self, ob_pipeline_get_stream_profile_list(pipeline, sensor))?;
        let mut profiles = Vec::new();
        for index in 0..call!(self, ob_stream_profile_list_get_count(list))? {
            let handle = call!(self, ob_stream_profile_list_get_profile(list, index as c_int))?;
            let size = [
                call!(self, ob_video_stream_profile_get_width(handle))?,
                call!(self, ob_video_stream_profile_get_height(handle))?,
            ];
            let mode = Mode { size, fps: call!(self, ob_video_stream_profile_get_fps(handle))? };
            let format = call!(self, ob_stream_profile_get_format(handle))?;
            profiles.extend(formats.contains(&format).then_some((mode, Profile { handle, mode, format })));
        }
        Ok(profiles)
    }

    fn lens(&self, Profile { handle, mode, .. }: Profile) -> Result<Lens> {
        let Intrinsics { pinhole, .. } = call!(self, ob_video_stream_profile_get_intrinsic(handle))?;
        let Distortion { coefficients, model } = call!(self, ob_video_stream_profile_get_distortion(handle))?;
        Ok(orbbec_lens(pinhole, coefficients, model, mode.size[0] as usize))
    }

    fn colour(&self, pipeline: Handle, depth: Profile) -> Result<(Profile, ColourCamera)> {
        let wanted = Mode { fps: depth.mode.fps, ..COLOUR_MODE };
        let (_, colour) =
            nearest(self.profiles(pipeline, COLOUR, &[RGB, YUYV])?, wanted).context("it has neither RGB nor YUYV")?;
        let Extrinsics { rotation, translation_mm } =
            call!(self, ob_stream_profile_get_extrinsic_to(depth.handle, colour.handle))?;
        let from_depth_camera =
            Affine3A::from_mat3_translation(Mat3::from_cols_array(&rotation).transpose(), translation_mm.into());
        Ok((colour, ColourCamera { lens: self.lens(colour)?, from_depth_camera }))
    }

    fn start(&self, device: Handle, args: &Args) -> Result<Opened> {
        // A camera that cannot mirror refuses these, and neither does a recording need them.
        for property in MIRROR_PROPERTIES.into_iter().filter(|_| args.playback.is_none()) {
            let _ = call!(self, ob_device_set_bool_property(device, property, false));
        }
        let handle = call!(self, ob_create_pipeline_with_device(device))?;
        let profiles = self.profiles(handle, DEPTH, &[Y16, Z16])?;
        let wanted = args.mode.or(profiles.first().map(|&(mode, _)| mode));
        let (mode, depth) =
            wanted.and_then(|wanted| nearest(profiles, wanted)).context("it has no depth of 16 bits")?;
        let mut notes = Vec::from_iter(mode_note(mode, args));
        let note = |error| notes.push(format!("it gives no visible picture: {error:#}"));
        let colour = args.visible.then(|| self.colour(handle, depth).map_err(note).ok()).flatten();

        let config = call!(self, ob_create_config())?;
        for profile in colour.map(|(profile, _)| profile).into_iter().chain([depth]) {
            call!(self, ob_config_enable_stream_with_stream_profile(config, profile.handle))?;
        }
        call!(self, ob_config_set_frame_aggregate_output_mode(config, ANY_SET))?;
        call!(self, ob_pipeline_start_with_config(handle, config))?;
        let info = call!(self, ob_device_get_device_info(device))?;
        let serial = serial_of(call!(self, ob_device_info_get_serial_number(info))?);
        let stream = Pipeline { sdk: *self, handle, depth, lens: self.lens(depth)?, colour, picture: None };
        Ok(Opened { stream: Box::new(stream), serial, notes })
    }

    /// Reads one frame of a set, if the set has one of that kind.
    fn read<T>(&self, set: Handle, kind: c_int, read: impl FnOnce(Handle, &[u8]) -> Result<T>) -> Result<Option<T>> {
        let frame = call!(self, ob_frameset_get_frame(set, kind))?;
        if frame.is_null() {
            return Ok(None);
        }
        let data = call!(self, ob_frame_get_data(frame))?;
        let length = call!(self, ob_frame_get_data_size(frame))?;
        ensure!(!data.is_null(), "the camera gave an empty frame");
        // SAFETY: the frame holds this many bytes until it is deleted.
        let result = read(frame, unsafe { slice::from_raw_parts(data, length as usize) });
        call!(self, ob_delete_frame(frame))?;
        result.map(Some)
    }
}

fn serial_of(pointer: *const c_char) -> Option<String> {
    // SAFETY: the SDK's texts end with a 0.
    Some(unsafe { text(pointer) }).filter(|serial| !serial.is_empty())
}

impl Driver for Sdk {
    fn cameras(&self) -> Result<Vec<Camera>> {
        let list =
            call!(self, ob_query_device_list(self.context)).context("the Orbbec SDK cannot reach the USB bus")?;
        let camera = |index: u32| {
            let name = call!(self, ob_device_list_get_device_name(list, index))?;
            let serial = serial_of(call!(self, ob_device_list_get_device_serial_number(list, index))?);
            // SAFETY: the SDK's texts end with a 0.
            Ok(Camera { name: unsafe { text(name) }, serial, index: index as usize })
        };
        (0..call!(self, ob_device_list_get_count(list))?).map(camera).collect()
    }

    fn open(&self, camera: &Camera, args: &Args) -> Result<Opened> {
        let list = call!(self, ob_query_device_list(self.context))?;
        self.start(call!(self, ob_device_list_get_device(list, camera.index as u32))?, args)
    }

    fn play(&self, file: &Path, args: &Args) -> Result<Opened> {
        let path = c_path(file)?;
        let device = call!(self, ob_create_playback_device(path.as_ptr()));
        self.start(device.with_context(|| format!("the Orbbec SDK cannot play {}", file.display()))?, args)
    }
}

impl Stream for Pipeline {
    fn next(&mut self) -> Result<(DepthImage, Option<Image<u8>>)> {
        let sdk = self.sdk;
        let size = |profile: Profile| profile.mode.size.map(|side| side as usize);
        loop {
            let set = call!(sdk, ob_pipeline_wait_for_frameset(self.handle, FRAME_TIMEOUT_MS))?;
            ensure!(!set.is_null(), "the camera gives no frames; check its cable and its power supply");
            if let Some((profile, _)) = self.colour {
                let picture = sdk.read(set, COLOUR, |_, bytes| match profile.format {
                    RGB => Ok(Image::from_rows(size(profile), 0, bytes, luma)?),
                    _ => Ok(Image::from_rows(size(profile), 0, bytes, |[luma, _]| luma)?),
                })?;
                self.picture = picture.or(self.picture.take());
            }
            let depth = sdk.read(set, DEPTH, |frame, bytes| {
                let image = Image::from_rows(size(self.depth), 0, bytes, u16::from_le_bytes)?;
                Ok(DepthImage::new(image, self.lens, call!(sdk, ob_depth_frame_get_value_scale(frame))?)?)
            })?;
            call!(sdk, ob_delete_frame(set))?;
            if let Some(depth) = depth {
                let visible =
                    self.colour.zip(self.picture.as_ref()).map(|((_, camera), picture)| camera.align(&depth, picture));
                return Ok((depth, visible));
            }
        }
    }
}
