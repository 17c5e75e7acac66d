//! The last 30 seconds, in stretches that each begin with a keyframe.

use std::collections::VecDeque;
use std::sync::Arc;

use super::backlog::ITEM_BYTES;
use crate::recording::{Content, Packed};

const KEPT_US: u64 = 30_000_000;
/// A stretch is dropped whole, so it is kept to this time, and to a quarter of the cap.
pub(super) const STRETCH_US: u64 = 1_000_000;

pub(super) struct Ring {
    cap_bytes: usize,
    bytes: usize,
    stretches: VecDeque<Stretch>,
}

struct Stretch {
    items: Vec<Arc<Packed>>,
    bytes: usize,
}

impl Ring {
    pub fn new(cap_mb: f32) -> Self {
        Self { cap_bytes: (f64::from(cap_mb) * 1e6) as usize, bytes: 0, stretches: VecDeque::new() }
    }

    pub fn push(&mut self, packed: &Arc<Packed>) {
        if matches!(packed.content, Content::Keyframe { .. }) {
            self.stretches.push_back(Stretch { items: Vec::new(), bytes: 0 });
        }
        let Some(newest) = self.stretches.back_mut() else { return };
        newest.items.push(packed.clone());
        newest.bytes += packed.bytes() + ITEM_BYTES;
        self.bytes += packed.bytes() + ITEM_BYTES;
        let is_old = |stretch: &Stretch| stretch.items[0].time_us + KEPT_US <= packed.time_us;
        while self.bytes > self.cap_bytes || self.stretches.get(1).is_some_and(is_old) {
            self.bytes -= self.stretches.pop_front().map_or(self.bytes, |oldest| oldest.bytes);
        }
    }

    pub fn wants_keyframe(&self) -> bool {
        self.stretches.back().is_some_and(|newest| newest.bytes - newest.items[0].bytes() > self.cap_bytes / 4)
    }

    pub fn items(&self) -> Vec<Arc<Packed>> {
        self.stretches.iter().flat_map(|stretch| &stretch.items).cloned().collect()
    }

    /// The seconds and the megabytes that it holds.
    pub fn extent(&self) -> (f64, f64) {
        let first = self.stretches.front().map_or(0, |oldest| oldest.items[0].time_us);
        let last = self.stretches.back().and_then(|newest| newest.items.last()).map_or(0, |item| item.time_us);
        (last.saturating_sub(first) as f64 / 1e6, self.bytes as f64 / 1e6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After 100 s of ten pictures a second, each of 10 kB.
    fn filled(cap_mb: f32) -> Ring {
        let mut ring = Ring::new(cap_mb);
        for time_us in (0..100_000_000).step_by(100_000) {
            if time_us % STRETCH_US == 0 || ring.wants_keyframe() {
                let content =
                    Content::Keyframe { settings: String::new(), json: vec![0; 10_000], is_fresh_start: false };
                ring.push(&Arc::new(Packed { time_us, content }));
            }
            let content = Content::Picture { sensor: 0, png: vec![0; 10_000], optics: None };
            ring.push(&Arc::new(Packed { time_us, content }));
            assert!(ring.extent().1 <= cap_mb.into());
        }
        assert!(matches!(ring.items()[0].content, Content::Keyframe { .. }));
        ring
    }

    #[test]
    fn it_holds_30_seconds_or_as_many_as_its_cap_allows() {
        assert!((30.0..=31.0).contains(&filled(100.0).extent().0));
        assert!((7.0..=9.0).contains(&filled(1.0).extent().0));
        assert!((0.3..=1.0).contains(&filled(0.1).extent().0));
    }
}
