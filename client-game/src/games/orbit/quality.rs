//! What each quality costs, and how the quality steps down by itself on a slow GPU.

use super::options::Quality;

/// A frame that takes longer is slow.
const SLOW_S: f32 = 1.0 / 45.0;
/// The quality steps down once the time in slow frames exceeds the time in quick ones by this much.
const STEP_DOWN_AFTER_S: f32 = 1.5;

impl Quality {
    /// How many times fewer pixels the sunlight's layer has than the screen, each way.
    pub(super) fn downscale(self) -> f32 {
        [4.0, 2.5, 1.5][self as usize]
    }

    /// The number of straight segments in one side of a cell of the grid.
    pub(super) fn segments(self) -> u32 {
        [2, 3, 5][self as usize]
    }

    /// The share of the sparks that are emitted.
    pub(super) fn sparks(self) -> f32 {
        [0.35, 0.65, 1.0][self as usize]
    }
}

pub(super) struct AdaptiveQuality {
    pub quality: Quality,
    fixed: Option<Quality>,
    slow_s: f32,
}

impl AdaptiveQuality {
    pub fn new(fixed: Option<Quality>) -> Self {
        Self { quality: fixed.unwrap_or(Quality::High), fixed, slow_s: 0.0 }
    }

    /// The quality rises again only in a new match, or a GPU on the border would flicker between two qualities.
    pub fn restart(&mut self) {
        *self = Self::new(self.fixed);
    }

    pub fn note_frame(&mut self, frame_s: f32) {
        self.slow_s = (self.slow_s + if frame_s > SLOW_S { frame_s } else { -frame_s }).max(0.0);
        if self.slow_s > STEP_DOWN_AFTER_S && self.fixed.is_none() {
            let lower = if self.quality == Quality::High { Quality::Medium } else { Quality::Low };
            self.quality = lower;
            self.slow_s = 0.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quality after ten seconds, on a GPU that has these frame rates at low, medium and high quality.
    fn settle(fixed: Option<Quality>, rates: [f32; 3]) -> Quality {
        let mut adaptive_quality = AdaptiveQuality::new(fixed);
        let mut seconds = 0.0;
        for frame in 0.. {
            let frame_s = if frame % 100 == 0 { 0.25 } else { 1.0 / rates[adaptive_quality.quality as usize] };
            adaptive_quality.note_frame(frame_s);
            seconds += frame_s;
            if seconds > 10.0 {
                break;
            }
        }
        adaptive_quality.quality
    }

    #[test]
    fn the_quality_steps_down_only_as_far_as_it_must_and_not_for_one_slow_frame() {
        assert_eq!(settle(None, [60.0, 60.0, 60.0]), Quality::High);
        assert_eq!(settle(None, [60.0, 60.0, 30.0]), Quality::Medium);
        assert_eq!(settle(None, [20.0, 12.0, 5.0]), Quality::Low);
        assert_eq!(settle(Some(Quality::High), [20.0, 12.0, 5.0]), Quality::High);
    }
}
