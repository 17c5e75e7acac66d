//! Keeps a song playing on the mixer's thread for as long as a game wants it.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};

use super::sequencer::{Sequencer, Song};

const FADES_S: f32 = 0.6;

/// The music fades away when this is dropped.
pub(crate) struct MusicHandle(Arc<AtomicU32>);

impl MusicHandle {
    pub fn set_intensity(&self, intensity: f32) {
        self.0.store(intensity.to_bits(), Ordering::Relaxed);
    }
}

struct PlayingSong {
    sequencer: Sequencer,
    intensity: Arc<AtomicU32>,
    level: f32,
}

pub(super) struct MusicData(pub &'static Song);

impl SoundData for MusicData {
    type Error = Infallible;
    type Handle = MusicHandle;

    fn into_sound(self) -> Result<(Box<dyn Sound>, MusicHandle), Infallible> {
        let intensity = Arc::<AtomicU32>::default();
        Ok((
            Box::new(PlayingSong { sequencer: Sequencer::new(self.0), intensity: intensity.clone(), level: 1.0 }),
            MusicHandle(intensity),
        ))
    }
}

impl Sound for PlayingSong {
    fn process(&mut self, out: &mut [Frame], sample_s: f64, _: &Info) {
        let intensity = f32::from_bits(self.intensity.load(Ordering::Relaxed));
        let fading = if Arc::strong_count(&self.intensity) == 1 { sample_s as f32 / FADES_S } else { 0.0 };
        for frame in out {
            self.level = (self.level - fading).max(0.0);
            *frame = self.sequencer.next_frame(intensity) * self.level;
        }
    }

    fn finished(&self) -> bool {
        self.level == 0.0
    }
}
