//! The sounds that a script can name, and those of the table itself.

use tabletide_kit::{
    FANFARE, SoundEffect, SynthParams,
    Wave::{Noise, Saw, Sine},
};

use super::event::Event;

const TONE: SynthParams = SynthParams { wave: Sine, sustain_s: 0.005, volume: 0.3, ..SynthParams::DEFAULT };
const TICK: SynthParams = SynthParams { hz: 1050.0, decay_s: 0.04, volume: 0.18, ..TONE };
const BACK: SynthParams = SynthParams { hz: 620.0, slide: -7.0, decay_s: 0.16, ..TONE };
const NO: SynthParams =
    SynthParams { hz: 150.0, notes: &[0.0, -3.0], sustain_s: 0.12, cutoff_hz: 700.0, ..SynthParams::DEFAULT };

pub(super) static NAMED_SOUNDS: [(&str, SynthParams); 9] = [
    ("piece", SynthParams { hz: 330.0, slide: -8.0, punch: 0.8, decay_s: 0.08, volume: 0.5, ..TONE }),
    ("bump", SynthParams { wave: Noise, hz: 80.0, slide: -5.0, punch: 0.8, cutoff_hz: 1100.0, volume: 0.5, ..TONE }),
    ("card", SynthParams { wave: Noise, hz: 420.0, attack_s: 0.03, decay_s: 0.07, cutoff_hz: 3800.0, ..TONE }),
    (
        "coins",
        SynthParams { hz: 1976.0, notes: &[0.0, 5.0, 0.0, 9.0], sustain_s: 0.16, decay_s: 0.3, volume: 0.14, ..TONE },
    ),
    ("gain", SynthParams { hz: 523.0, notes: &[0.0, 4.0, 7.0, 12.0], sustain_s: 0.3, decay_s: 0.45, ..TONE }),
    (
        "loss",
        SynthParams {
            wave: Saw,
            hz: 220.0,
            notes: &[0.0, -1.0, -6.0],
            sustain_s: 0.5,
            decay_s: 0.6,
            cutoff_hz: 900.0,
            ..TONE
        },
    ),
    ("turn", SynthParams { hz: 784.0, notes: &[0.0, 5.0], sustain_s: 0.2, decay_s: 0.8, volume: 0.22, ..TONE }),
    ("tick", TICK),
    ("fanfare", FANFARE),
];

pub(super) fn for_event(event: &Event) -> Option<SoundEffect> {
    let params = match *event {
        Event::Moved { sound, .. } => sound?,
        Event::Undone { .. } => &BACK,
        Event::Refused(_) => &NO,
        Event::Tapped | Event::Reloaded | Event::StandIn { .. } => &TICK,
        Event::Saved { .. } | Event::Prompted(_) => return None,
    };
    Some(params.effect())
}
