//! Sound effects and music. While there is no device there is silence.

#[cfg(target_os = "linux")]
mod alsa;
mod device;
mod fanfare;
mod loopback;
mod microphone;
mod music;
mod output;
mod sequencer;
mod synth;

use std::time::{Duration, Instant};

use anyhow::Result;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::static_sound::StaticSoundData;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Tween};

pub use fanfare::FANFARE;
pub use loopback::Loopback;
pub use microphone::Microphone;
use music::{MusicData, MusicHandle};
use output::Output;
pub use sequencer::{REST, Song, TICKS_IN_BAR, Track};
use synth::SAMPLE_RATE;
pub use synth::{SynthParams, Wave};

const MAX_VOICES: usize = 32;
/// A sound is not played again sooner than this, because a hundred bounces at once would only be a roar.
const MIN_GAP: Duration = Duration::from_millis(35);

/// A sound, and how to play it this time.
#[derive(Debug, Clone, Copy)]
pub struct SoundEffect {
    /// The sound.
    pub params: &'static SynthParams,
    /// The playback rate: 2 is an octave up.
    pub pitch: f32,
    /// From 0 to 1.
    pub loudness: f32,
}

impl SynthParams {
    /// This sound at its own pitch and loudness.
    pub fn effect(&'static self) -> SoundEffect {
        SoundEffect { params: self, pitch: 1.0, loudness: 1.0 }
    }
}

struct CachedSound {
    params: &'static SynthParams,
    sound: StaticSoundData,
    played_at: Option<Instant>,
}

/// Plays at the volume that the players have chosen, and is silent while there is no device.
pub struct Speaker {
    mixer: AudioManager<Output>,
    cached: Vec<CachedSound>,
    volume: f32,
    music: Option<MusicHandle>,
    /// Whether music has been asked for in this frame.
    is_music_wanted: bool,
}

impl Speaker {
    pub(crate) fn open(device: &str) -> Result<Self> {
        let limiter = CompressorBuilder::new().threshold(-9.0).ratio(8.0).attack_duration(Duration::from_millis(1));
        let main_track_builder = MainTrackBuilder::new().sound_capacity(MAX_VOICES).with_effect(limiter);
        let settings =
            AudioManagerSettings { main_track_builder, backend_settings: device.into(), ..Default::default() };
        let mixer = AudioManager::new(settings)?;
        Ok(Self { mixer, cached: Vec::new(), volume: 1.0, music: None, is_music_wanted: false })
    }

    /// From 0 to 1.
    pub(crate) fn set_volume(&mut self, volume: f32) {
        if std::mem::replace(&mut self.volume, volume) != volume {
            // The square is about what the ear hears as even steps.
            self.mixer.main_track().set_volume(decibels(volume * volume), Tween::default());
        }
    }

    /// The music goes on while this is called in every frame. `intensity` is from 0 to 1.
    pub fn play_music(&mut self, song: &'static Song, intensity: f32) {
        if self.music.is_none() && self.mixer.backend_mut().is_open() {
            self.music = self.mixer.play(MusicData(song)).ok();
        }
        if let Some(music) = &self.music {
            music.set_intensity(intensity);
        }
        self.is_music_wanted = true;
    }

    pub(crate) fn end_frame(&mut self) {
        if !std::mem::take(&mut self.is_music_wanted) {
            self.music = None;
        }
    }

    /// Plays recorded sound of one channel, such as speech, at so many samples a second.
    pub fn play_samples(&mut self, samples: &[i16], sample_rate: u32) {
        if self.mixer.backend_mut().is_open() {
            let frames = samples.iter().map(|&sample| Frame::from_mono(f32::from(sample) / 32768.0)).collect();
            let _ = self.mixer.play(StaticSoundData { sample_rate, frames, settings: Default::default(), slice: None });
        }
    }

    /// A copy of all that is played from now on, in place of any earlier one. `rate` must divide 48,000.
    pub fn loopback(&mut self, rate: u32) -> Loopback {
        let (sender, loopback) = Loopback::new(rate);
        self.mixer.backend_mut().copy_to(sender);
        loopback
    }

    /// Plays a sound once.
    pub fn play(&mut self, effect: SoundEffect) {
        // Without a device the sound would be queued, and be heard when one comes.
        if self.volume == 0.0 || !self.mixer.backend_mut().is_open() {
            return;
        }
        let index = self.cached.iter().position(|cached| cached.params == effect.params).unwrap_or_else(|| {
            let frames = effect.params.samples().map(Frame::from_mono).collect();
            let sound = StaticSoundData { sample_rate: SAMPLE_RATE, frames, settings: Default::default(), slice: None };
            self.cached.push(CachedSound { params: effect.params, sound, played_at: None });
            self.cached.len() - 1
        });
        let cached = &mut self.cached[index];
        if cached.played_at.is_none_or(|at| at.elapsed() >= MIN_GAP) {
            cached.played_at = Some(Instant::now());
            // This fails only when every voice is busy, and then nobody misses one more sound.
            let _ =
                self.mixer.play(cached.sound.playback_rate(f64::from(effect.pitch)).volume(decibels(effect.loudness)));
        }
    }
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}
