//! Sixteen bars in D minor. An empty field has only the chords and a bell; a full fight has drums and the tune.

use tabletide_kit::{
    REST, Song, SynthParams, Track,
    Wave::{Noise, Saw, Sine, Square},
};

const DEFAULT: SynthParams = SynthParams::DEFAULT;
const D3_HZ: f32 = 146.83;

const PAD: Track = Track {
    instrument: SynthParams {
        wave: Saw,
        hz: D3_HZ,
        vibrato: [0.06, 0.7],
        attack_s: 0.55,
        sustain_s: 0.6,
        decay_s: 1.0,
        cutoff_hz: 1300.0,
        volume: 0.04,
        ..DEFAULT
    },
    notes: &[(0, 16)],
    follows_chords: true,
    enters_at: -1.0,
    pan: 0.0,
    echo: 0.3,
};
const DRUM: Track = Track { follows_chords: false, echo: 0.0, ..PAD };

#[rustfmt::skip]
const TUNE: &[(i8, u8)] = &[
    (4, 6), (7, 2), (9, 4), (8, 2), (7, 2),     (7, 6), (6, 2), (5, 4), (2, 4),
    (4, 6), (6, 2), (9, 4), (10, 2), (9, 2),    (8, 12), (REST, 4),
    (4, 6), (7, 2), (9, 4), (10, 2), (11, 2),   (12, 6), (11, 2), (9, 4), (7, 4),
    (10, 6), (9, 2), (7, 4), (5, 4),            (6, 4), (8, 4), (4, 6), (REST, 2),
    (9, 12), (7, 2), (9, 2),                    (10, 12), (8, 2), (10, 2),
    (11, 8), (14, 4), (13, 4),                  (11, 12), (REST, 4),
    (12, 6), (11, 2), (10, 4), (7, 4),          (9, 6), (10, 2), (9, 4), (7, 4),
    (8, 6), (9, 2), (10, 8),                    (8, 8), (6, 4), (REST, 4),
];

pub(super) static SOUNDTRACK: Song = Song {
    beats_per_minute: 124.0,
    scale: [0, 2, 3, 5, 7, 8, 10],
    chords: &[0, -2, 2, -1, 0, -2, -4, -3, -2, -1, 0, 2, -4, -2, -1, -3],
    tracks: &[
        PAD,
        Track { notes: &[(4, 16)], pan: -0.6, ..PAD },
        Track { notes: &[(9, 16)], pan: 0.6, ..PAD },
        // The bell.
        Track {
            instrument: SynthParams {
                wave: Sine,
                hz: 4.0 * D3_HZ,
                sustain_s: 0.02,
                decay_s: 0.9,
                volume: 0.045,
                ..DEFAULT
            },
            notes: &[(7, 6), (4, 6), (2, 4), (REST, 2), (4, 6), (7, 8)],
            echo: 0.8,
            ..PAD
        },
        // The bass.
        Track {
            instrument: SynthParams {
                wave: Saw,
                hz: D3_HZ / 2.0,
                sustain_s: 0.45,
                punch: 0.5,
                cutoff_hz: 750.0,
                volume: 0.12,
                ..DEFAULT
            },
            notes: &[(0, 3), (0, 3), (7, 2), (0, 2), (0, 2), (7, 2), (4, 2)],
            enters_at: 0.1,
            echo: 0.0,
            ..PAD
        },
        // The kick.
        Track {
            instrument: SynthParams {
                wave: Sine,
                hz: 135.0,
                slide: -9.0,
                sustain_s: 0.06,
                punch: 0.4,
                decay_s: 0.17,
                ..DEFAULT
            },
            notes: &[(0, 4)],
            enters_at: 0.25,
            ..DRUM
        },
        // The arpeggio.
        Track {
            instrument: SynthParams {
                wave: Square,
                hz: 2.0 * D3_HZ,
                sustain_s: 0.15,
                cutoff_hz: 3000.0,
                volume: 0.035,
                ..DEFAULT
            },
            notes: &[(0, 1), (4, 1), (7, 1), (9, 1), (11, 1), (9, 1), (7, 1), (4, 1)],
            enters_at: 0.38,
            pan: 0.35,
            echo: 0.5,
            ..PAD
        },
        // The hi-hat.
        Track {
            instrument: SynthParams {
                wave: Noise,
                hz: 1400.0,
                sustain_s: 0.02,
                decay_s: 0.04,
                cutoff_hz: 16_000.0,
                volume: 0.045,
                ..DEFAULT
            },
            notes: &[(REST, 2), (0, 4), (0, 4), (0, 4), (0, 1), (0, 1)],
            enters_at: 0.45,
            pan: -0.4,
            ..DRUM
        },
        // The snare.
        Track {
            instrument: SynthParams {
                wave: Noise,
                hz: 300.0,
                sustain_s: 0.02,
                punch: 0.5,
                decay_s: 0.17,
                cutoff_hz: 7000.0,
                volume: 0.12,
                ..DEFAULT
            },
            notes: &[(REST, 4), (0, 8), (0, 8), (0, 8), (0, 3), (0, 1)],
            enters_at: 0.56,
            ..DRUM
        },
        Track {
            instrument: SynthParams {
                wave: Saw,
                hz: 2.0 * D3_HZ,
                vibrato: [0.14, 5.5],
                attack_s: 0.015,
                sustain_s: 0.75,
                decay_s: 0.3,
                cutoff_hz: 3400.0,
                volume: 0.085,
                ..DEFAULT
            },
            notes: TUNE,
            enters_at: 0.7,
            echo: 0.45,
            ..DRUM
        },
    ],
};

#[cfg(test)]
mod tests {
    use super::*;
    use tabletide_kit::TICKS_IN_BAR;

    #[test]
    fn every_track_fits_the_bars_so_that_none_drifts() {
        for track in SOUNDTRACK.tracks {
            let ticks: usize = track.notes.iter().map(|&(_, ticks)| usize::from(ticks)).sum();
            assert_eq!(SOUNDTRACK.chords.len() * TICKS_IN_BAR % ticks, 0, "{track:?}");
        }
    }

    #[test]
    fn the_music_gets_louder_with_the_intensity_and_never_clips() {
        let powers = [0.0, 0.35, 1.0].map(|intensity| {
            let samples = Vec::from_iter(SOUNDTRACK.samples(intensity).take(8 * 48_000).map(|[left, _]| left));
            assert!(samples.iter().all(|sample| sample.abs() < 0.9));
            samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32
        });
        assert!(powers[0] > 1e-4 && powers[1] > 2.0 * powers[0] && powers[2] > 1.5 * powers[1], "{powers:?}");
    }
}
