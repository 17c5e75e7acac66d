//! Plays through ALSA, which is loaded at run time so that building needs no headers and running needs no library.

#![allow(unsafe_code, reason = "a foreign interface")]

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kira::backend::{Backend, Renderer};
use libloading::Library;

use super::SAMPLE_RATE;

const CHANNELS: u16 = 2;
const BLOCK_FRAMES: usize = 256;
const LATENCY_US: c_uint = 40_000;
const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;

/// An open device. It stays open until the process ends.
struct Device {
    pcm: Pcm,
    write: unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    _library: Library,
}

// SAFETY: a PCM handle may be used from any thread, one at a time, and `Device` is not `Sync`.
unsafe impl Send for Device {}

/// ALSA would print a dozen lines about a missing device.
extern "C" fn say_nothing() {}

impl Device {
    fn open() -> Result<Self> {
        // SAFETY: the types are those of alsa/pcm.h and alsa/error.h, and the library outlives the functions.
        // In C the caller clears up the arguments, so a handler may ignore them.
        unsafe {
            let library = Library::new("libasound.so.2").ok().context("ALSA's libasound.so.2 is not installed")?;
            let hush: unsafe extern "C" fn(extern "C" fn()) -> c_int = *library.get("snd_lib_error_set_handler")?;
            let open: unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int =
                *library.get("snd_pcm_open")?;
            let set_up: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int =
                *library.get("snd_pcm_set_params")?;
            let reason: unsafe extern "C" fn(c_int) -> *const c_char = *library.get("snd_strerror")?;

            hush(say_nothing);
            let mut pcm = std::ptr::null_mut();
            let mut status = open(&mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, 0);
            if status >= 0 {
                status = set_up(pcm, FORMAT_S16_LE, ACCESS_RW_INTERLEAVED, CHANNELS.into(), SAMPLE_RATE, 1, LATENCY_US);
            }
            ensure!(
                status >= 0,
                "ALSA cannot open its default device ({})",
                CStr::from_ptr(reason(status)).to_string_lossy()
            );
            Ok(Self {
                pcm,
                write: *library.get("snd_pcm_writei")?,
                recover: *library.get("snd_pcm_recover")?,
                _library: library,
            })
        }
    }

    /// Waits until there is room. False once the device has gone.
    fn play(&self, samples: &[i16]) -> bool {
        let frames = samples.len() / usize::from(CHANNELS);
        // SAFETY: the handle is open, and `samples` holds that many frames.
        unsafe {
            let written = (self.write)(self.pcm, samples.as_ptr().cast(), frames as c_ulong);
            written >= 0 || (self.recover)(self.pcm, written as c_int, 1) >= 0
        }
    }
}

pub(super) struct Alsa(Option<Device>);

impl Backend for Alsa {
    type Settings = ();
    type Error = anyhow::Error;

    fn setup((): (), _: usize) -> Result<(Self, u32)> {
        Ok((Self(Some(Device::open()?)), SAMPLE_RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<()> {
        let device = self.0.take().context("sound has already started")?;
        let half_block = Duration::from_secs(BLOCK_FRAMES as u64) / SAMPLE_RATE / 2;
        std::thread::Builder::new().name("sound".into()).spawn(move || {
            let mut block = [0.0; BLOCK_FRAMES * CHANNELS as usize];
            loop {
                let began = Instant::now();
                renderer.on_start_processing();
                renderer.process(&mut block, CHANNELS);
                if !device.play(&block.map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le())) {
                    return eprintln!("warning: the sound device has gone");
                }
                // ALSA's null device never waits.
                std::thread::sleep(half_block.saturating_sub(began.elapsed()));
            }
        })?;
        Ok(())
    }
}
