//! Carries the mixer's sound to an ALSA device, whenever that is there.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use kira::backend::{Backend, Renderer};

use super::alsa::{Device, Stream};
use super::synth::SAMPLE_RATE;

const CHANNELS: u16 = 2;
const BLOCK_FRAMES: usize = 256;
const LATENCY_US: u32 = 40_000;
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(super) struct Output {
    device: String,
    is_open: Arc<AtomicBool>,
}

impl Output {
    pub fn is_open(&self) -> bool {
        self.is_open.load(Ordering::Relaxed)
    }

    fn keep_playing(&self, mut renderer: Renderer) {
        let mut last_reason = String::new();
        loop {
            match Device::open(&self.device, Stream::Playback, CHANNELS, [SAMPLE_RATE, LATENCY_US]) {
                Ok(device) => {
                    self.is_open.store(true, Ordering::Relaxed);
                    play_until_lost(&device, &mut renderer);
                    self.is_open.store(false, Ordering::Relaxed);
                    last_reason.clear();
                }
                Err(error) if error.to_string() != last_reason => {
                    last_reason = error.to_string();
                    eprintln!("warning: there is no sound, because {last_reason}; trying again");
                }
                Err(_) => {}
            }
            std::thread::sleep(RETRY_AFTER);
        }
    }
}

fn play_until_lost(device: &Device, renderer: &mut Renderer) {
    let half_block = Duration::from_secs(BLOCK_FRAMES as u64) / SAMPLE_RATE / 2;
    let mut block = [0.0; BLOCK_FRAMES * CHANNELS as usize];
    loop {
        let began = Instant::now();
        renderer.on_start_processing();
        renderer.process(&mut block, CHANNELS);
        if !device.transfer(&mut block.map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le())) {
            return;
        }
        // ALSA's null device never waits.
        std::thread::sleep(half_block.saturating_sub(began.elapsed()));
    }
}

impl Backend for Output {
    /// The device's name.
    type Settings = String;
    type Error = std::io::Error;

    fn setup(device: String, _: usize) -> std::io::Result<(Self, u32)> {
        Ok((Self { device, is_open: Arc::default() }, SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> std::io::Result<()> {
        let output = self.clone();
        std::thread::Builder::new().name("sound".into()).spawn(move || output.keep_playing(renderer)).map(drop)
    }
}
