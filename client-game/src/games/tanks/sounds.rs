//! What each event sounds like, and the engines.

use tabletide_kit::{
    FANFARE, SoundEffect, SynthParams, ViewContext,
    Wave::{Noise, Saw, Sine},
};
use tabletide_rules::tanks::{Event, Phase, Tanks};

const DEFAULT: SynthParams = SynthParams::DEFAULT;
const BOOM: SynthParams = SynthParams {
    wave: Noise,
    hz: 75.0,
    slide: -3.0,
    punch: 0.7,
    decay_s: 0.55,
    cutoff_hz: 2200.0,
    volume: 0.45,
    ..DEFAULT
};
const SHOT: SynthParams = SynthParams { hz: 150.0, slide: -8.0, decay_s: 0.25, cutoff_hz: 4000.0, ..BOOM };
const BLAST: SynthParams = SynthParams { hz: 55.0, slide: -1.5, sustain_s: 0.2, decay_s: 1.5, volume: 0.6, ..BOOM };
const THUMP: SynthParams = SynthParams { hz: 50.0, decay_s: 0.25, cutoff_hz: 600.0, ..BOOM };
const SPLASH: SynthParams =
    SynthParams { wave: Noise, hz: 330.0, slide: -1.0, attack_s: 0.03, decay_s: 0.45, volume: 0.2, ..DEFAULT };
const CRUNCH: SynthParams = SynthParams { wave: Noise, hz: 170.0, decay_s: 0.09, volume: 0.12, ..DEFAULT };
const CLANG: SynthParams =
    SynthParams { hz: 310.0, slide: -0.6, vibrato: [3.0, 47.0], punch: 0.6, decay_s: 0.3, volume: 0.2, ..DEFAULT };
const CHIRP: SynthParams =
    SynthParams { wave: Sine, hz: 660.0, notes: &[0.0, 7.0], sustain_s: 0.14, volume: 0.25, ..DEFAULT };
const GAIN: SynthParams =
    SynthParams { hz: 392.0, notes: &[0.0, 4.0, 7.0, 12.0], sustain_s: 0.24, volume: 0.16, ..DEFAULT };
const BUGLE: SynthParams = SynthParams {
    wave: Saw,
    hz: 294.0,
    notes: &[0.0, 0.0, 5.0, 9.0],
    sustain_s: 0.45,
    decay_s: 0.35,
    cutoff_hz: 1800.0,
    ..DEFAULT
};
const SIREN: SynthParams = SynthParams {
    wave: Saw,
    hz: 560.0,
    vibrato: [5.0, 1.0],
    attack_s: 0.2,
    sustain_s: 2.8,
    decay_s: 0.8,
    cutoff_hz: 1600.0,
    volume: 0.2,
    ..DEFAULT
};
pub(super) const BEEP: SynthParams = SynthParams { wave: Sine, hz: 520.0, decay_s: 0.05, ..DEFAULT };
/// An engine's sound is a run of these chugs, which overlap.
const CHUG: SynthParams = SynthParams {
    wave: Saw,
    hz: 46.0,
    attack_s: 0.05,
    sustain_s: 0.04,
    decay_s: 0.1,
    cutoff_hz: 320.0,
    volume: 0.3,
    ..DEFAULT
};
const CHUGS_PER_S: f32 = 9.0;

pub(super) fn for_event(event: &Event) -> Option<SoundEffect> {
    let params = match event {
        Event::Began(Phase::Battle) => &BUGLE,
        Event::Began(Phase::Warning) => &SIREN,
        Event::Began(Phase::Over(Some(_))) => &FANFARE,
        Event::Began(_) | Event::SweepSkipped => return None,
        Event::Ready { .. } | Event::Appeared { .. } | Event::Uncovered { .. } => &CHIRP,
        Event::Collected { .. } | Event::Disarmed { .. } => &GAIN,
        Event::Landed { .. } => &THUMP,
        Event::Fired { .. } => &SHOT,
        Event::Burst { is_in_water: true, .. } => &SPLASH,
        Event::Burst { .. } => &BOOM,
        Event::Hurt { .. } => &CLANG,
        Event::Felled { .. } => &CRUNCH,
        Event::Wrecked { .. } | Event::Detonated { .. } => &BLAST,
    };
    Some(params.effect())
}

#[derive(Default)]
pub(super) struct Engines {
    /// The progress toward the next chug, from 0 to 1.
    beat: f32,
    /// The index of the tank that made the last chug.
    turn: usize,
}

impl Engines {
    pub fn run(&mut self, game: &Tanks, context: &mut ViewContext) {
        self.beat += game.tanks.len() as f32 * CHUGS_PER_S * context.elapsed_s * f32::from(game.phase == Phase::Battle);
        if self.beat >= 1.0 {
            self.beat = self.beat.fract();
            self.turn = 1 - self.turn;
            let throttle = (game.tanks[self.turn].speed / game.tuning.speed_mm_s).min(1.6);
            context.speaker.play(SoundEffect {
                params: &CHUG,
                pitch: [1.0, 1.12][self.turn] + 0.7 * throttle,
                loudness: 0.35 + 0.4 * throttle,
            });
        }
    }
}
