//! Plays a song in a loop. The more intense the game, the more tracks come in, and the brighter they sound.

use kira::Frame;

use super::synth::{SAMPLE_RATE, SynthParams, Voice};

/// Stands for silence, in place of a degree of the scale.
pub const REST: i8 = i8::MIN;
/// The unit of time is a sixteenth note.
pub const TICKS_IN_BAR: usize = 16;
/// A track goes from silent to full over this range of intensity.
const FADE_IN_RANGE: f32 = 0.15;
const ECHO_TICKS: usize = 3;
const ECHO_FEEDBACK: f32 = 0.42;

/// Music that loops. The more intense the game, the more tracks come in, and the brighter they sound.
#[derive(Debug)]
pub struct Song {
    /// Its tempo.
    pub beats_per_minute: f32,
    /// Semitones above the key's note.
    pub scale: [i8; 7],
    /// The degree of each bar's root.
    pub chords: &'static [i8],
    /// Its instruments.
    pub tracks: &'static [Track],
}

/// One instrument's part in a [`Song`].
#[derive(Debug)]
pub struct Track {
    /// The instrument's `hz` is degree 0, and its `sustain_s` is the share of each note's length that is held.
    pub instrument: SynthParams,
    /// Each note is a degree and its length in ticks. The notes repeat.
    pub notes: &'static [(i8, u8)],
    /// Whether degrees count from the chord's root.
    pub follows_chords: bool,
    /// The intensity above which the track is heard.
    pub enters_at: f32,
    /// From -1 for left to 1 for right.
    pub pan: f32,
    /// How much of it is echoed, from 0 to 1.
    pub echo: f32,
}

impl Song {
    /// The left and right samples at 48 kHz, for ever, at an intensity from 0 to 1. With these, a song can be tested.
    pub fn samples(&'static self, intensity: f32) -> impl Iterator<Item = [f32; 2]> {
        let mut sequencer = Sequencer::new(self);
        std::iter::repeat_with(move || sequencer.next_frame(intensity)).map(|frame| [frame.left, frame.right])
    }
}

pub(crate) struct Sequencer {
    song: &'static Song,
    /// For each track: the index of its next note, and the tick at which that is due.
    cursors: Vec<(usize, usize)>,
    voices: Vec<(Voice, &'static Track)>,
    echoes: Vec<Frame>,
    samples: usize,
    samples_in_tick: usize,
}

impl Sequencer {
    pub fn new(song: &'static Song) -> Self {
        let samples_in_tick = (SAMPLE_RATE as f32 * 15.0 / song.beats_per_minute) as usize;
        Self {
            song,
            cursors: vec![(0, 0); song.tracks.len()],
            voices: Vec::with_capacity(8 * song.tracks.len()),
            echoes: vec![Frame::ZERO; ECHO_TICKS * samples_in_tick],
            samples: 0,
            samples_in_tick,
        }
    }

    /// `intensity` is from 0 to 1.
    pub fn next_frame(&mut self, intensity: f32) -> Frame {
        if self.samples.is_multiple_of(self.samples_in_tick) {
            self.start_notes(self.samples / self.samples_in_tick, intensity);
        }
        let mut dry = Frame::ZERO;
        let mut sent = 0.0;
        self.voices.retain_mut(|(voice, track)| {
            let Some(sample) = voice.next() else { return false };
            dry += Frame::new(1.0 - track.pan, 1.0 + track.pan) * sample;
            sent += sample * track.echo;
            true
        });
        // An echo goes from side to side.
        let place = self.samples % self.echoes.len();
        let echo = self.echoes[place];
        self.echoes[place] = Frame::new(sent + echo.right * ECHO_FEEDBACK, echo.left * ECHO_FEEDBACK);
        self.samples += 1;
        dry + echo
    }

    fn start_notes(&mut self, tick: usize, intensity: f32) {
        let Song { scale, chords, tracks, .. } = self.song;
        for (track, (next, due)) in tracks.iter().zip(&mut self.cursors).filter(|(_, cursor)| cursor.1 == tick) {
            let (degree, ticks) = track.notes[*next];
            *next = (*next + 1) % track.notes.len();
            *due = tick + usize::from(ticks);
            let gain = ((intensity - track.enters_at) / FADE_IN_RANGE).min(1.0);
            if degree != REST && gain > 0.0 {
                let degree = degree + if track.follows_chords { chords[tick / TICKS_IN_BAR % chords.len()] } else { 0 };
                let semitones = 12 * degree.div_euclid(7) + scale[degree.rem_euclid(7) as usize];
                let length_s = (usize::from(ticks) * self.samples_in_tick) as f32 / SAMPLE_RATE as f32;
                let params = SynthParams {
                    hz: track.instrument.hz * (f32::from(semitones) / 12.0).exp2(),
                    sustain_s: track.instrument.sustain_s * length_s,
                    cutoff_hz: track.instrument.cutoff_hz * (0.45 + 0.55 * intensity),
                    volume: track.instrument.volume * gain,
                    ..track.instrument
                };
                self.voices.push((params.samples(), track));
            }
        }
    }
}
