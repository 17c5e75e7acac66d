//! Makes a sound from a few numbers, in the manner of sfxr: one oscillator, a slide, an envelope and a filter.

use std::f32::consts::TAU;

use fastrand::Rng;

pub(super) const SAMPLE_RATE: u32 = 48_000;
/// Noise takes this many new values in a period, which gives it a pitch.
const NOISE_VALUES: f32 = 32.0;

/// The shape of an oscillator's wave.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wave {
    /// A pure tone.
    Sine,
    /// A hollow tone.
    Square,
    /// A bright tone.
    Saw,
    /// A hiss, or at a low pitch a rumble.
    Noise,
}

/// A sound, from a few numbers: one oscillator, a slide, an envelope and a filter. Start from [`SynthParams::DEFAULT`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SynthParams {
    /// The oscillator.
    pub wave: Wave,
    /// The pitch at the start.
    pub hz: f32,
    /// How fast the pitch slides, in octaves a second.
    pub slide: f32,
    /// An arpeggio, in semitones above `hz`. The notes share the attack and the sustain, and the last one decays.
    pub notes: &'static [f32],
    /// The vibrato's depth in semitones, and its rate in hertz.
    pub vibrato: [f32; 2],
    /// How long it takes to swell.
    pub attack_s: f32,
    /// How long it is held.
    pub sustain_s: f32,
    /// How much louder the sustain begins.
    pub punch: f32,
    /// How long it takes to fade.
    pub decay_s: f32,
    /// The low-pass filter's cut-off, which slides along with the pitch.
    pub cutoff_hz: f32,
    /// From 0 to 1.
    pub volume: f32,
}

impl SynthParams {
    /// A short beep.
    pub const DEFAULT: Self = Self {
        wave: Wave::Square,
        hz: 440.0,
        slide: 0.0,
        notes: &[0.0],
        vibrato: [0.0; 2],
        attack_s: 0.002,
        sustain_s: 0.03,
        punch: 0.0,
        decay_s: 0.12,
        cutoff_hz: 5000.0,
        volume: 0.25,
    };

    pub(crate) fn samples(self) -> Voice {
        Voice { params: self, index: 0, random: Rng::with_seed(1), phase: 0.0, noise: 0.0, filtered: [0.0; 2] }
    }

    fn envelope(&self, seconds: f32) -> f32 {
        let sustained = ((seconds - self.attack_s) / self.sustain_s).clamp(0.0, 1.0);
        let left = 1.0 - ((seconds - self.attack_s - self.sustain_s) / self.decay_s).max(0.0);
        (seconds / self.attack_s).min(1.0) * (1.0 + self.punch * (1.0 - sustained)) * left * left
    }
}

/// One sound that is being played, as an iterator over its samples.
pub(crate) struct Voice {
    params: SynthParams,
    index: u32,
    random: Rng,
    phase: f32,
    noise: f32,
    filtered: [f32; 2],
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let Self { params, index, random, phase, noise, filtered } = self;
        let sample_s = 1.0 / SAMPLE_RATE as f32;
        let held_s = params.attack_s + params.sustain_s;
        let seconds = Some(*index as f32 * sample_s).filter(|&seconds| seconds < held_s + params.decay_s)?;
        *index += 1;
        let note = params.notes[((seconds / held_s * params.notes.len() as f32) as usize).min(params.notes.len() - 1)];
        let slid = (params.slide * seconds).exp2();
        let wobble = params.vibrato[0] * (TAU * params.vibrato[1] * seconds).sin();
        let earlier = *phase;
        *phase = (earlier + params.hz * slid * ((note + wobble) / 12.0).exp2() * sample_s).fract();
        if (earlier * NOISE_VALUES) as u32 != (*phase * NOISE_VALUES) as u32 {
            *noise = 2.0 * random.f32() - 1.0;
        }
        let raw = match params.wave {
            Wave::Sine => (TAU * *phase).sin(),
            Wave::Square => (0.5 - *phase).signum(),
            Wave::Saw => 1.0 - 2.0 * *phase,
            Wave::Noise => *noise,
        };
        let follow = 1.0 - (-TAU * params.cutoff_hz * slid * sample_s).exp();
        filtered[0] += (raw - filtered[0]) * follow;
        filtered[1] += (filtered[0] - filtered[1]) * follow;
        Some(filtered[1] * params.envelope(seconds) * params.volume)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hz(samples: &[f32]) -> f32 {
        let rises = samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        rises as f32 * SAMPLE_RATE as f32 / samples.len() as f32
    }

    #[test]
    fn a_tone_has_its_pitch_and_slides_or_steps_from_it() {
        let long = SynthParams { sustain_s: 1.0, decay_s: 0.1, ..SynthParams::DEFAULT };
        for (params, last_hz) in [
            (SynthParams { wave: Wave::Sine, ..long }, 440.0),
            (SynthParams { wave: Wave::Saw, slide: -1.0, ..long }, 213.0),
            (SynthParams { notes: &[0.0, 7.0, 12.0], ..long }, 880.0),
        ] {
            let samples: Vec<f32> = params.samples().collect();
            let tenth = SAMPLE_RATE as usize / 10;
            assert!((hz(&samples[..tenth]) - 440.0).abs() <= 21.0, "{params:?}");
            assert!((hz(&samples[10 * tenth..]) - last_hz).abs() <= 11.0, "{params:?}");
        }
    }

    #[test]
    fn every_wave_is_heard_and_begins_and_ends_without_a_click() {
        for wave in [Wave::Sine, Wave::Square, Wave::Saw, Wave::Noise] {
            let samples: Vec<f32> =
                SynthParams { wave, punch: 1.0, ..SynthParams::DEFAULT }.samples().map(f32::abs).collect();
            assert!((0.2..=0.5).contains(&samples.iter().copied().fold(0.0, f32::max)), "{wave:?}");
            assert!(samples[0] < 1e-3 && samples[samples.len() - 1] < 1e-3);
        }
    }
}
