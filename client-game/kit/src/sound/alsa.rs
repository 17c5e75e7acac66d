//! Plays and listens through ALSA, which is loaded at run time so that the game builds and runs without it.

#![allow(unsafe_code, reason = "a foreign interface")]

use std::ffi::{CStr, CString, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::mem::ManuallyDrop;

use anyhow::{Context, Result, ensure};
use libloading::Library;

/// The buffer is long, because a recogniser that is loading does not read for a while.
const LISTENING_LATENCY_US: c_uint = 500_000;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;

#[derive(Clone, Copy)]
pub(super) enum Stream {
    Playback = 0,
    Capture = 1,
}

pub(super) struct Device {
    pcm: Pcm,
    channels: u16,
    /// Writes or reads, whichever it was opened for.
    transfer: unsafe extern "C" fn(Pcm, *mut c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    /// The library is never unloaded, since its plug-ins may have threads.
    _library: ManuallyDrop<Library>,
}

// SAFETY: a PCM handle may be used from any thread, one at a time, and `Device` is not `Sync`.
unsafe impl Send for Device {}

/// ALSA's default handler prints a dozen lines about a missing device.
extern "C" fn ignore_error() {}

impl Device {
    pub fn open(name: &str, stream: Stream, channels: u16, [rate, latency_us]: [c_uint; 2]) -> Result<Self> {
        // SAFETY: the types are those of alsa/pcm.h and alsa/error.h, and the library outlives the functions.
        // In C the caller clears up the arguments, so a handler may ignore them.
        unsafe {
            let library = Library::new("libasound.so.2").ok().context("ALSA's libasound.so.2 is not installed")?;
            let library = ManuallyDrop::new(library);
            let set_error_handler: unsafe extern "C" fn(extern "C" fn()) -> c_int =
                *library.get("snd_lib_error_set_handler")?;
            let open: unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int =
                *library.get("snd_pcm_open")?;
            let set_up: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int =
                *library.get("snd_pcm_set_params")?;
            let reason: unsafe extern "C" fn(c_int) -> *const c_char = *library.get("snd_strerror")?;
            let free_config: unsafe extern "C" fn() -> c_int = *library.get("snd_config_update_free_global")?;
            let transfer = *library.get(["snd_pcm_writei", "snd_pcm_readi"][stream as usize])?;
            let recover = *library.get("snd_pcm_recover")?;
            let close = *library.get("snd_pcm_close")?;
            let check = |status: c_int| {
                let reason = CStr::from_ptr(reason(status)).to_string_lossy();
                ensure!(status >= 0, "ALSA cannot open its device {name:?} ({reason})");
                Ok(())
            };

            set_error_handler(ignore_error);
            let mut pcm = std::ptr::null_mut();
            // ALSA reads each card's own devices, such as `hdmi`, only once, and the card may be there next time.
            check(open(&mut pcm, CString::new(name)?.as_ptr(), stream as c_int, 0))
                .inspect_err(|_| _ = free_config())?;
            let device = Self { pcm, channels, transfer, recover, close, _library: library };
            check(set_up(pcm, FORMAT_S16_LE, ACCESS_RW_INTERLEAVED, channels.into(), rate, 1, latency_us))?;
            Ok(device)
        }
    }

    /// Waits until the samples have been played or recorded. Returns false once the device has gone.
    pub fn transfer(&self, samples: &mut [i16]) -> bool {
        let frames = samples.len() / usize::from(self.channels);
        // SAFETY: the handle is open, and `samples` holds that many frames.
        unsafe {
            let done = (self.transfer)(self.pcm, samples.as_mut_ptr().cast(), frames as c_ulong);
            done >= 0 || (self.recover)(self.pcm, done as c_int, 1) >= 0
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.pcm) };
    }
}

/// A recording device.
pub struct Microphone(Device);

impl Microphone {
    /// Opens a device by its name, such as "default", for one channel at so many samples a second.
    pub fn open(name: &str, rate: u32) -> Result<Self> {
        Device::open(name, Stream::Capture, 1, [rate, LISTENING_LATENCY_US]).map(Self)
    }

    /// Waits until it has filled `samples`.
    pub fn listen(&self, samples: &mut [i16]) -> Result<()> {
        samples.fill(0);
        ensure!(self.0.transfer(samples), "the microphone has gone");
        Ok(())
    }
}
