//! Carries the mixer's sound to a device, whenever that is there.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use kira::backend::{Backend, Renderer};

use super::device::{Device, LOST_AFTER, Stream};
use super::synth::SAMPLE_RATE;

pub(super) const CHANNELS: u16 = 2;
const BLOCK_FRAMES: usize = 256;
/// A real device fills its buffers faster than they are played, but by less than this.
const MAX_LEAD: Duration = Duration::from_millis(200);
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(super) struct Output {
    device: String,
    is_open: Arc<AtomicBool>,
    loopback: LoopbackSender,
}

type LoopbackSender = Arc<Mutex<Option<SyncSender<i16>>>>;

impl Output {
    pub fn is_open(&self) -> bool {
        self.is_open.load(Ordering::Relaxed)
    }

    pub fn copy_to(&self, loopback: SyncSender<i16>) {
        *self.loopback.lock().unwrap_or_else(PoisonError::into_inner) = Some(loopback);
    }

    fn keep_playing(&self, renderer: Renderer) {
        let renderer = Arc::new(Mutex::new(renderer));
        let mut last_reason = String::new();
        loop {
            let has_played = Arc::new(AtomicBool::new(true));
            let fill = Box::new(filler(renderer.clone(), has_played.clone(), self.loopback.clone()));
            match Device::open(&self.device, Stream::Playback, CHANNELS, SAMPLE_RATE, fill) {
                Ok(_device) => {
                    self.is_open.store(true, Ordering::Relaxed);
                    while has_played.swap(false, Ordering::Relaxed) {
                        std::thread::sleep(LOST_AFTER);
                    }
                    self.is_open.store(false, Ordering::Relaxed);
                    last_reason.clear();
                }
                Err(error) if error.to_string() != last_reason => {
                    last_reason = error.to_string();
                    crate::log!("warning: there is no sound, because {last_reason}; trying again");
                }
                Err(_) => {}
            }
            std::thread::sleep(RETRY_AFTER);
        }
    }
}

fn filler(
    renderer: Arc<Mutex<Renderer>>,
    has_played: Arc<AtomicBool>,
    loopback: LoopbackSender,
) -> impl FnMut(&mut [i16], &[i16]) + Send {
    let start = Instant::now();
    let mut played = Duration::ZERO;
    let mut block = [0.0; BLOCK_FRAMES * CHANNELS as usize];
    move |samples, _| {
        let mut renderer = renderer.lock().unwrap_or_else(PoisonError::into_inner);
        renderer.on_start_processing();
        for part in samples.chunks_mut(block.len()) {
            renderer.process(&mut block[..part.len()], CHANNELS);
            for (sample, level) in part.iter_mut().zip(block) {
                *sample = (level * f32::from(i16::MAX)) as i16;
            }
        }
        if let Some(loopback) = &*loopback.lock().unwrap_or_else(PoisonError::into_inner) {
            // The device must not wait for a reader that is slow or has gone.
            let _ = samples.iter().try_for_each(|&sample| loopback.try_send(sample));
        }
        has_played.store(true, Ordering::Relaxed);
        // ALSA's null device never waits, and is held to twice the real speed.
        played += Duration::from_secs(samples.len() as u64) / (SAMPLE_RATE * u32::from(CHANNELS));
        std::thread::sleep((played / 2).saturating_sub(start.elapsed() + MAX_LEAD));
    }
}

impl Backend for Output {
    /// The device's name.
    type Settings = String;
    type Error = std::io::Error;

    fn setup(device: String, _: usize) -> std::io::Result<(Self, u32)> {
        Ok((Self { device, is_open: Arc::default(), loopback: Arc::default() }, SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> std::io::Result<()> {
        let output = self.clone();
        std::thread::Builder::new().name("sound".into()).spawn(move || output.keep_playing(renderer)).map(drop)
    }
}
