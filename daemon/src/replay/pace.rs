//! When each moment of the stream is due.

use std::time::{Duration, Instant};

/// A replay skips nothing. If it has fallen this far behind, it goes on from the present instead of hurrying.
const MOST_LAG: Duration = Duration::from_millis(500);

pub(super) struct Pace {
    /// `None` for as fast as it can.
    pub speed: Option<f64>,
    anchor: (Instant, u64),
}

impl Pace {
    pub fn new(speed: Option<f64>, now_us: u64) -> Self {
        Self { speed, anchor: (Instant::now(), now_us) }
    }

    pub fn until(&mut self, time_us: u64) -> Duration {
        let Some(speed) = self.speed else { return Duration::ZERO };
        let due = Duration::from_micros((time_us.saturating_sub(self.anchor.1) as f64 / speed) as u64);
        let elapsed = self.anchor.0.elapsed();
        if elapsed > due + MOST_LAG {
            *self = Self::new(self.speed, time_us);
        }
        due.saturating_sub(elapsed)
    }
}
