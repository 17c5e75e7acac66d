//! Keeps a band playing on the mixer's thread for as long as a game wants it.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};

use super::band::{Band, Score};

const FADES_S: f32 = 0.6;

/// The music fades away when this is dropped.
pub(crate) struct Baton(Arc<AtomicU32>);

impl Baton {
    pub fn set_heat(&self, heat: f32) {
        self.0.store(heat.to_bits(), Ordering::Relaxed);
    }
}

struct Performance {
    band: Band,
    heat: Arc<AtomicU32>,
    level: f32,
}

impl SoundData for &'static Score {
    type Error = Infallible;
    type Handle = Baton;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Baton), Infallible> {
        let heat = Arc::<AtomicU32>::default();
        Ok((Box::new(Performance { band: Band::new(self), heat: heat.clone(), level: 1.0 }), Baton(heat)))
    }
}

impl Sound for Performance {
    fn process(&mut self, out: &mut [Frame], sample_s: f64, _: &Info) {
        let heat = f32::from_bits(self.heat.load(Ordering::Relaxed));
        let fading = if Arc::strong_count(&self.heat) == 1 { sample_s as f32 / FADES_S } else { 0.0 };
        for frame in out {
            self.level = (self.level - fading).max(0.0);
            *frame = self.band.next_frame(heat) * self.level;
        }
    }

    fn finished(&self) -> bool {
        self.level == 0.0
    }
}
