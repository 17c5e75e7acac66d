//! The place of one of several cameras that share a table.

use fastrand::Rng;

/// The cameras stand in a row along the table's width. Simulators that differ only in `index`, and that are stepped and
/// steered alike, show the same table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Station {
    pub index: usize,
    pub count: usize,
}

impl Station {
    pub const ONLY: Self = Self { index: 0, count: 1 };

    /// Converts a share of the camera's own stretch of the table to a share of the table's width.
    pub(crate) fn share(self, of_stretch: f32) -> f32 {
        (self.index as f32 + of_stretch) / self.count as f32
    }

    /// Every second camera is turned by half a turn, as when their cables lead to opposite ends.
    pub(crate) fn is_turned(self) -> bool {
        self.index % 2 == 1
    }

    /// The generator of this camera's own noise.
    pub(crate) fn noise(self, mut shared: Rng) -> Rng {
        for _ in 0..self.index {
            shared = shared.fork();
        }
        shared
    }
}
