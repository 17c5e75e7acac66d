//! Notices when the recogniser takes sound more slowly than a microphone gives it.

use std::time::Instant;

use crate::{BLOCK_SAMPLES, SAMPLE_RATE};

const TIMED_BLOCKS: u32 = 400;
const TIMED_S: f32 = TIMED_BLOCKS as f32 * BLOCK_SAMPLES as f32 / SAMPLE_RATE as f32;
/// More than this cannot wait in the buffers.
const MAX_LAG_S: f32 = 2.0;

#[derive(Default)]
pub struct LagCheck {
    blocks: u32,
    since: Option<Instant>,
    was_behind: bool,
}

impl LagCheck {
    /// Call this for each block. It is true once, until the recogniser has kept up again.
    pub fn has_fallen_behind(&mut self, now: Instant) -> bool {
        self.blocks = (self.blocks + 1) % TIMED_BLOCKS;
        if self.blocks > 0 {
            return false;
        }
        // The first blocks are not timed, because the model loads during them.
        let is_behind = self.since.replace(now).is_some_and(|since| (now - since).as_secs_f32() > TIMED_S + MAX_LAG_S);
        !std::mem::replace(&mut self.was_behind, is_behind) && is_behind
    }
}

#[test]
fn a_slow_recogniser_is_reported_once_and_a_slow_start_never() {
    let mut check = LagCheck::default();
    let mut now = Instant::now();
    let reports = [90, 50, 60, 60, 51, 60].map(|block_ms| {
        let is_reported = |_: &u32| {
            now += std::time::Duration::from_millis(block_ms);
            check.has_fallen_behind(now)
        };
        (0..TIMED_BLOCKS).filter(is_reported).count()
    });
    assert_eq!(reports, [0, 0, 1, 0, 0, 1]);
}
