//! Opens a sound device by its name, through miniaudio.

#![allow(unsafe_code, reason = "a foreign interface")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use maudio_sys::ffi as ma;

/// A device that neither takes nor gives a sample for this long has gone.
pub(super) const LOST_AFTER: Duration = Duration::from_secs(2);
/// A device buffers three periods.
const PERIOD_MS: u32 = 12;
/// Left to itself, miniaudio would pretend to play when there is no device.
const BACKENDS: [ma::ma_backend; 3] =
    [ma::ma_backend_ma_backend_alsa, ma::ma_backend_ma_backend_wasapi, ma::ma_backend_ma_backend_coreaudio];

/// Is called on the device's thread, with the samples to play and those that were recorded. One of the two is empty.
type Transfer = Box<dyn FnMut(&mut [i16], &[i16]) + Send>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stream {
    Playback,
    Capture,
}

/// It plays or records until it is dropped.
pub(super) struct Device {
    /// miniaudio keeps pointers into it, so it is not held as a `Box`.
    parts: *mut Parts,
    has_context: bool,
    has_device: bool,
}

struct Parts {
    context: ma::ma_context,
    device: ma::ma_device,
    transfer: Transfer,
}

// SAFETY: miniaudio lets any thread close a device, and `Transfer` is `Send`.
unsafe impl Send for Device {}

impl Device {
    pub fn open(name: &str, stream: Stream, channels: u16, rate: u32, transfer: Transfer) -> Result<Self> {
        #[cfg(target_os = "linux")]
        super::alsa::prepare().context("ALSA's libasound.so.2 is not installed")?;
        let check = |result: ma::ma_result| {
            // SAFETY: the description is static text.
            let reason = unsafe { CStr::from_ptr(ma::ma_result_description(result)) }.to_string_lossy();
            ensure!(result == ma::ma_result_MA_SUCCESS, "the device {name:?} cannot be opened ({reason})");
            Ok(())
        };
        // SAFETY: C's structures may be all zeros. The parts stay in place until `drop`, and the id is copied.
        unsafe {
            let parts =
                Box::into_raw(Box::new(Parts { context: std::mem::zeroed(), device: std::mem::zeroed(), transfer }));
            let mut opened = Self { parts, has_context: false, has_device: false };
            let context = &raw mut (*parts).context;
            check(ma::ma_context_init(BACKENDS.as_ptr(), BACKENDS.len() as u32, null(), context))?;
            opened.has_context = true;

            let id = opened.find(name, stream)?;
            let mut config = ma::ma_device_config_init(match stream {
                Stream::Playback => ma::ma_device_type_ma_device_type_playback,
                Stream::Capture => ma::ma_device_type_ma_device_type_capture,
            });
            // It ignores the direction that is not opened.
            let wanted = (id.as_ref().map_or(null(), std::ptr::from_ref), ma::ma_format_ma_format_s16, channels.into());
            (config.playback.pDeviceID, config.playback.format, config.playback.channels) = wanted;
            (config.capture.pDeviceID, config.capture.format, config.capture.channels) = wanted;
            config.sampleRate = rate;
            config.periodSizeInMilliseconds = PERIOD_MS;
            config.dataCallback = Some(on_samples);
            config.pUserData = (&raw mut (*parts).transfer).cast();
            check(ma::ma_device_init(context, &config, &raw mut (*parts).device))?;
            opened.has_device = true;
            check(ma::ma_device_start(&raw mut (*parts).device))?;
            Ok(opened)
        }
    }

    /// On Linux any name of ALSA's is taken. Elsewhere a part of the device's name is enough, and "default" has no id.
    fn find(&self, name: &str, stream: Stream) -> Result<Option<ma::ma_device_id>> {
        if cfg!(target_os = "linux") {
            let mut alsa = [0; 256];
            ensure!(name.len() < alsa.len(), "a device's name has at most {} bytes", alsa.len() - 1);
            for (place, &byte) in alsa.iter_mut().zip(CString::new(name)?.as_bytes()) {
                *place = byte as c_char;
            }
            return Ok(Some(ma::ma_device_id { alsa }));
        }
        if name == "default" {
            return Ok(None);
        }
        let [(mut speakers, mut speaker_count), (mut microphones, mut microphone_count)] = [(null_mut(), 0); 2];
        // SAFETY: the context is open, and owns the lists. Each name ends with a 0.
        unsafe {
            let context = &raw mut (*self.parts).context;
            ma::ma_context_get_devices(
                context,
                &mut speakers,
                &mut speaker_count,
                &mut microphones,
                &mut microphone_count,
            );
            let (first, count) =
                if stream == Stream::Playback { (speakers, speaker_count) } else { (microphones, microphone_count) };
            let names = (0..count as usize).map(|index| CStr::from_ptr((*first.add(index)).name.as_ptr()));
            let names = Vec::from_iter(names.map(|name| name.to_str().unwrap_or_default()));
            Ok(Some((*first.add(choose(name, &names)?)).id))
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: closing the device waits for its thread, so nothing uses the parts afterwards.
        unsafe {
            if self.has_device {
                ma::ma_device_uninit(&raw mut (*self.parts).device);
            }
            if self.has_context {
                ma::ma_context_uninit(&raw mut (*self.parts).context);
            }
            drop(Box::from_raw(self.parts));
        }
    }
}

unsafe extern "C" fn on_samples(device: *mut ma::ma_device, output: *mut c_void, input: *const c_void, frames: u32) {
    // SAFETY: only this thread uses the closure. The buffer that is not null holds that many frames.
    unsafe {
        let transfer = &mut *(*device).pUserData.cast::<Transfer>();
        if output.is_null() {
            transfer(&mut [], std::slice::from_raw_parts(input.cast(), (frames * (*device).capture.channels) as usize));
        } else {
            transfer(
                std::slice::from_raw_parts_mut(output.cast(), (frames * (*device).playback.channels) as usize),
                &[],
            );
        }
    }
}

fn choose(wanted: &str, names: &[&str]) -> Result<usize> {
    let part = wanted.trim().to_lowercase();
    let matching = names.iter().enumerate().filter(|(_, name)| name.to_lowercase().contains(&part));
    let closest = matching.min_by_key(|(_, name)| name.len()).map(|(index, _)| index);
    closest.with_context(|| format!("there is no device {wanted:?} among {names:?}"))
}

#[test]
fn a_device_is_chosen_by_a_part_of_its_name_and_a_wrong_name_lists_the_right_ones() {
    let names = ["Speakers (USB) 2", "Speakers (USB)", "Проектор (HDMI)"];
    assert_eq!(
        ["speakers (usb)", "проектор ", "USB) 2"].map(|wanted| choose(wanted, &names).ok()),
        [1, 2, 0].map(Some)
    );
    assert!(choose("television", &names).unwrap_err().to_string().contains("Проектор (HDMI)"));
}
