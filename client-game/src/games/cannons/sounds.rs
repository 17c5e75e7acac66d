//! What each event sounds like.

use glam::FloatExt;
use tabletide_kit::{
    FANFARE, SoundEffect, SynthParams,
    Wave::{Noise, Saw, Sine},
};
use tabletide_rules::cannons::{Event, PowerUpKind, Surface};

use super::effects::MIN_FORCE;

const DEFAULT: SynthParams = SynthParams::DEFAULT;
const SHOT: SynthParams =
    SynthParams { wave: Saw, hz: 520.0, slide: -9.0, punch: 0.6, decay_s: 0.2, volume: 0.4, ..DEFAULT };
const CHARGED: SynthParams =
    SynthParams { wave: Sine, hz: 1175.0, notes: &[0.0, 5.0], sustain_s: 0.08, volume: 0.14, ..DEFAULT };
const PING: SynthParams =
    SynthParams { wave: Sine, hz: 700.0, slide: -1.0, sustain_s: 0.005, decay_s: 0.09, ..DEFAULT };
const SLAP: SynthParams =
    SynthParams { hz: 190.0, slide: 7.0, punch: 0.5, decay_s: 0.1, cutoff_hz: 1200.0, volume: 0.3, ..DEFAULT };
const THUD: SynthParams =
    SynthParams { wave: Noise, hz: 90.0, slide: -6.0, sustain_s: 0.01, cutoff_hz: 900.0, volume: 0.5, ..DEFAULT };
const HIT: SynthParams =
    SynthParams { wave: Noise, hz: 110.0, slide: -4.0, punch: 0.7, decay_s: 0.35, volume: 0.4, ..DEFAULT };
const COLLAPSE: SynthParams =
    SynthParams { hz: 60.0, slide: -1.6, sustain_s: 0.2, decay_s: 1.6, cutoff_hz: 2500.0, volume: 0.55, ..HIT };
const SCATTER: SynthParams = SynthParams { hz: 240.0, vibrato: [7.0, 22.0], sustain_s: 0.1, decay_s: 0.6, ..HIT };
const APPEAR: SynthParams =
    SynthParams { wave: Sine, hz: 600.0, slide: 4.0, attack_s: 0.04, decay_s: 0.2, volume: 0.14, ..DEFAULT };
const GAIN: SynthParams =
    SynthParams { hz: 440.0, notes: &[0.0, 4.0, 7.0, 12.0], sustain_s: 0.26, decay_s: 0.25, volume: 0.16, ..DEFAULT };

/// A bigger shot has a lower sound, in all that it does.
pub(super) fn for_event(event: &Event) -> Option<SoundEffect> {
    let sized = |params, power: f32, loudness| SoundEffect { params, pitch: 1.35.lerp(0.5, power), loudness };
    Some(match *event {
        Event::Charged { .. } => CHARGED.effect(),
        Event::Fired { power, .. } => sized(&SHOT, power, 0.65.lerp(1.0, power)),
        Event::Bounced { force, .. } if force <= MIN_FORCE => return None,
        Event::Bounced { off: Surface::Shape(_), power, .. } => sized(&SLAP, power, 1.0),
        Event::Bounced { off: Surface::Sand, power, force, .. } => sized(&THUD, power, (force / 700.0).min(1.0)),
        Event::Bounced { power, force, .. } => sized(&PING, power, (force / 1000.0).min(1.0)),
        Event::Hit { damage, .. } => sized(&HIT, 1.0 - 1.0 / damage as f32, 1.0),
        Event::Crushed { .. } => sized(&THUD, 0.0, 1.0),
        Event::Destroyed { .. } => COLLAPSE.effect(),
        Event::Appeared { .. } => APPEAR.effect(),
        Event::SetOff { kind: PowerUpKind::ScatterBomb, .. } => SCATTER.effect(),
        Event::SetOff { kind: PowerUpKind::Shield, .. } => GAIN.effect(),
        Event::SetOff { kind: PowerUpKind::Triple, .. } => SoundEffect { pitch: 1.5, ..GAIN.effect() },
        Event::Won { .. } => FANFARE.effect(),
    })
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use tabletide_rules::cannons::Side;

    use super::*;

    #[test]
    fn a_bigger_shot_has_a_lower_sound() {
        let hz = |power: f32| {
            let effect =
                for_event(&Event::Fired { side: Side::Red, position: Vec2::ZERO, direction: Vec2::X, power }).unwrap();
            effect.params.hz * effect.pitch
        };
        assert!(hz(0.0) > hz(0.5) && hz(0.5) > hz(1.0) && hz(0.0) > 2.0 * hz(1.0));
    }
}
