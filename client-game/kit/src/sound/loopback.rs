//! A copy of what the speaker plays, from which its echo in a microphone can be told.

use std::sync::mpsc::{self, Receiver, SyncSender};

use super::output::CHANNELS;
use super::synth::SAMPLE_RATE;

/// What the speaker plays, as one channel.
pub struct Loopback {
    samples: Receiver<i16>,
    /// So many of the speaker's samples are averaged into one.
    group: usize,
    left_over: Vec<i16>,
}

impl Loopback {
    /// It holds a second of sound.
    pub(super) fn new(rate: u32) -> (SyncSender<i16>, Self) {
        let per_second = SAMPLE_RATE as usize * usize::from(CHANNELS);
        let (sender, samples) = mpsc::sync_channel(per_second);
        (sender, Self { samples, group: per_second / rate as usize, left_over: Vec::new() })
    }

    /// What has been played since the last call.
    pub fn take(&mut self) -> Vec<i16> {
        self.left_over.extend(self.samples.try_iter());
        let mean = |group: &[i16]| (group.iter().copied().map(i32::from).sum::<i32>() / group.len() as i32) as i16;
        let taken = Vec::from_iter(self.left_over.chunks_exact(self.group).map(mean));
        self.left_over.drain(..taken.len() * self.group);
        taken
    }
}

#[test]
fn no_sample_is_lost_between_two_takes() {
    let (speaker, mut loopback) = Loopback::new(16_000);
    let mut play = |samples: &[i16]| {
        samples.iter().try_for_each(|&sample| speaker.send(sample)).unwrap();
        loopback.take()
    };
    assert_eq!(play(&[30_000; 8]), [30_000]);
    assert_eq!(play(&[0; 10]), [10_000, 0]);
}
