//! The tune that every game plays for its winner.

use super::synth::SynthParams;

/// A tune for a winner.
pub const FANFARE: SynthParams = SynthParams {
    hz: 392.0,
    notes: &[0.0, 5.0, 9.0, 12.0, 12.0, 9.0, 12.0, 17.0],
    vibrato: [0.15, 6.0],
    sustain_s: 1.2,
    decay_s: 1.0,
    cutoff_hz: 2500.0,
    ..SynthParams::DEFAULT
};
