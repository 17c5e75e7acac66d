//! Decides which of the camera's pictures shows each pattern.
//!
//! The first two patterns stay for a fixed time, and the change between them measures the delay. Every later one stays
//! until the camera has seen it arrive, so a window that stutters spoils nothing.

use tabletide_input::Image;
use tabletide_protocol::Pattern;

/// The longest delay that can be measured.
const MAX_DELAY_US: u64 = 2_000_000;
/// A pattern that is too fine for the camera never seems to arrive. It is waited for this much longer than the delay.
const PATIENCE_US: u64 = 1_000_000;
/// So many of the first patterns have stripes that any camera resolves. If the inverse of one does not arrive in this time,
/// the picture has stopped changing.
const COARSE_PATTERNS: usize = 20;
const MAX_STALL_US: u64 = 8_000_000;
/// The picture in which a pattern first shows may also hold part of the one before.
const SETTLING_US: u64 = 50_000;
/// This is well above a colour camera's noise.
const CHANGE_LEVELS: f32 = 12.0;
/// If the first inversion changes less of the picture, the camera does not see the projector.
const MIN_CHANGED_SHARE: f32 = 0.02;
/// A new pattern changes at least half as much as an inversion. An arm changes much less.
const ARRIVAL_SHARE: f32 = 0.3;
const STRIDE_PX: usize = 7;

pub struct Sequencer {
    patterns: Vec<Pattern>,
    /// How many patterns have been seen, and the picture of the last.
    seen: usize,
    previous: Option<Image<u8>>,
    shown_us: u64,
    arrived_us: Option<u64>,
    has_stalled: bool,
    /// For each picture during the second pattern: its time since that was shown, and the share of it that has changed.
    inversion: Vec<(u64, f32)>,
}

impl Sequencer {
    /// The first pattern is shown at `now_us`.
    pub fn new(patterns: Vec<Pattern>, now_us: u64) -> Self {
        Self {
            patterns,
            seen: 0,
            previous: None,
            shown_us: now_us,
            arrived_us: None,
            has_stalled: false,
            inversion: Vec::new(),
        }
    }

    /// What to show. It is `None` at the end, or once it is clear that the camera sees none of it, or no more.
    pub fn pattern(&self) -> Option<&Pattern> {
        self.patterns
            .get(self.seen)
            .filter(|_| !self.has_stalled && (self.seen < 2 || self.inverted_share() >= MIN_CHANGED_SHARE))
    }

    pub fn progress(&self) -> f32 {
        self.seen as f32 / self.patterns.len() as f32
    }

    /// The time from showing a pattern until the camera delivers it.
    pub fn delay_us(&self) -> u64 {
        self.inversion.iter().find(|(_, share)| *share > self.inverted_share() / 2.0).map_or(0, |&(time_us, _)| time_us)
    }

    /// Returns whether this is the picture of the current pattern. The next must then be shown at once.
    pub fn observe(&mut self, now_us: u64, picture: &Image<u8>) -> bool {
        let waited_us = now_us.saturating_sub(self.shown_us);
        let share = self.previous.as_ref().map_or(0.0, |previous| changed_share(previous, picture));
        if self.seen == 1 {
            self.inversion.push((waited_us, share));
        }
        if share > ARRIVAL_SHARE * self.inverted_share() && waited_us > self.delay_us() / 2 {
            self.arrived_us.get_or_insert(now_us);
        }
        let is_seen = match self.arrived_us {
            _ if self.seen < 2 => waited_us >= MAX_DELAY_US,
            Some(arrived_us) => now_us >= arrived_us + SETTLING_US,
            None if self.seen < COARSE_PATTERNS && self.seen % 2 == 1 => {
                self.has_stalled = waited_us >= MAX_STALL_US;
                false
            }
            None => waited_us >= self.delay_us() + PATIENCE_US,
        };
        if is_seen {
            self.seen += 1;
            self.previous = Some(picture.clone());
            self.shown_us = now_us;
            self.arrived_us = None;
        }
        is_seen
    }

    fn inverted_share(&self) -> f32 {
        self.inversion.last().map_or(0.0, |&(_, share)| share)
    }
}

/// The share of the pixels that differ by more than a change of exposure explains.
fn changed_share(before: &Image<u8>, after: &Image<u8>) -> f32 {
    let pairs = before.pixels().iter().zip(after.pixels()).step_by(STRIDE_PX);
    let pairs = pairs.map(|(&before, &after)| (f32::from(before), f32::from(after)));
    let gain =
        pairs.clone().map(|(_, after)| after).sum::<f32>() / pairs.clone().map(|(before, _)| before).sum::<f32>();
    pairs.clone().filter(|(before, after)| (before * gain - after).abs() > CHANGE_LEVELS).count() as f32
        / pairs.len() as f32
}
