//! What each event sounds like, and how intense the music is.

use tabletide_kit::{
    FANFARE, SoundEffect, SynthParams, ViewContext,
    Wave::{Noise, Saw, Sine},
};
use tabletide_rules::PlayedBy;
use tabletide_rules::orbit::{Event, FoeKind, Orbit, Victim};

use super::soundtrack::SOUNDTRACK;

const DEFAULT: SynthParams = SynthParams::DEFAULT;
const ZAP: SynthParams =
    SynthParams { hz: 1175.0, slide: -11.0, sustain_s: 0.01, decay_s: 0.09, volume: 0.05, ..DEFAULT };
const GROWL: SynthParams = SynthParams { wave: Saw, hz: 220.0, slide: -3.0, decay_s: 0.2, volume: 0.1, ..DEFAULT };
const TICK: SynthParams =
    SynthParams { wave: Sine, hz: 1175.0, sustain_s: 0.005, decay_s: 0.04, volume: 0.15, ..DEFAULT };
const POP: SynthParams =
    SynthParams { wave: Noise, hz: 260.0, slide: -6.0, punch: 0.6, decay_s: 0.25, volume: 0.18, ..DEFAULT };
const CRACK: SynthParams = SynthParams { hz: 110.0, slide: -3.0, decay_s: 0.4, cutoff_hz: 2000.0, volume: 0.25, ..POP };
const BLAST: SynthParams = SynthParams { hz: 70.0, slide: -1.8, sustain_s: 0.1, decay_s: 1.1, volume: 0.42, ..POP };
const SIZZLE: SynthParams =
    SynthParams { wave: Noise, hz: 600.0, slide: 1.0, attack_s: 0.05, decay_s: 0.4, volume: 0.1, ..DEFAULT };
const HELLO: SynthParams = SynthParams {
    hz: 293.7,
    notes: &[0.0, 7.0, 12.0, 19.0],
    sustain_s: 0.24,
    cutoff_hz: 2500.0,
    volume: 0.14,
    ..DEFAULT
};
const GOODBYE: SynthParams = SynthParams { notes: &[12.0, 7.0, 0.0], volume: 0.09, ..HELLO };
const DAWN: SynthParams =
    SynthParams { wave: Saw, hz: 73.4, slide: 1.0, attack_s: 1.6, decay_s: 0.7, cutoff_hz: 600.0, ..DEFAULT };
const ALARM: SynthParams = SynthParams { wave: Saw, hz: 220.0, notes: &[0.0, 5.0, 0.0, 5.0], sustain_s: 0.7, ..HELLO };
const SIREN: SynthParams = SynthParams {
    hz: 587.0,
    notes: &[5.0, 0.0, 5.0, 0.0, 5.0, 0.0],
    sustain_s: 2.4,
    decay_s: 0.4,
    volume: 0.2,
    ..HELLO
};
/// Each pilot's gun has a note of the soundtrack's key.
const GUN_SEMITONES: [f32; 7] = [0.0, -5.0, 3.0, -2.0, 5.0, -7.0, -9.0];
/// The music rises faster than it falls.
const RISE_AND_FALL_S: [f32; 2] = [2.5, 9.0];
const BLASTS_FADE_S: f32 = 5.0;

pub(super) fn for_event(event: &Event) -> Option<SoundEffect> {
    let params = match *event {
        Event::Fired { pilot: Some(pilot), .. } => {
            return Some(SoundEffect {
                pitch: (GUN_SEMITONES[pilot % GUN_SEMITONES.len()] / 12.0).exp2(),
                ..ZAP.effect()
            });
        }
        Event::Fired { pilot: None, .. } => &GROWL,
        Event::Pressed { .. } => &TICK,
        Event::Joined { .. } => &HELLO,
        Event::Left { .. } => &GOODBYE,
        Event::Destroyed { victim: Victim::Ship(_) | Victim::Foe(FoeKind::Hive), .. } | Event::SunBurst { .. } => {
            &BLAST
        }
        Event::Destroyed { is_burnt: true, .. } => &SIZZLE,
        Event::Destroyed { victim: Victim::Rock, .. } => &CRACK,
        Event::Destroyed { .. } => &POP,
        Event::SunLit { .. } => &DAWN,
        Event::WaveBegan { .. } => &ALARM,
        Event::RoundEnded { .. } => &FANFARE,
        Event::Scolded => &SIREN,
        Event::Launched { .. } | Event::Glanced { .. } | Event::Scored { .. } => return None,
    };
    Some(params.effect())
}

#[derive(Default)]
pub(super) struct Music {
    /// The number of recent blasts, which decays over time.
    blasts: f32,
    intensity: f32,
}

impl Music {
    pub fn update(&mut self, game: &Orbit, events: &[Event], context: &mut ViewContext) {
        self.blasts *= (-context.elapsed_s / BLASTS_FADE_S).exp();
        self.blasts += events.iter().filter(|event| matches!(event, Event::Destroyed { .. })).count() as f32;
        let pilots = (game.count(PlayedBy::Person) + game.count(PlayedBy::Bot)) as f32;
        let threat: f32 = game.foes.iter().filter(|foe| foe.age_s > 0.0).map(|foe| foe.health as f32).sum();
        let wanted = (0.2 * pilots.min(1.0) + 0.01 * pilots + 0.03 * threat + 0.035 * self.blasts).min(1.0);
        self.intensity +=
            (wanted - self.intensity) * context.elapsed_s / RISE_AND_FALL_S[usize::from(wanted < self.intensity)];
        context.speaker.play_music(&SOUNDTRACK, if context.elapsed_s == 0.0 { 0.0 } else { self.intensity });
    }
}
