//! A camera's depth drifts by some millimetres as it warms. The box's rim does not move, so it shows by how much.

use tabletide_input::Image;

use super::memory::{FULL_WEIGHT, Tally};
use super::view::{PIXELS, SIDE, View};
use crate::raster::{Area, At, Raster};
use crate::statistics::median;

const MOST_MARKS: usize = 384;
/// With fewer, no rim is in view, and drift is simply followed.
const LEAST_MARKS: usize = 48;
/// Only what is about as far away as the sand drifts as the sand does.
const DISTANCE_SHARES: std::ops::Range<f32> = 0.65..1.35;
/// A reading that is off by more is somebody leaning on the rim.
const MOST_DRIFT_SHARE: f32 = 0.025;
const PIXEL: usize = PIXELS / 2 + SIDE / 2;

/// A pixel that looks at something outside the table.
#[derive(Debug)]
struct Mark {
    block: At,
    /// The mean of its first readings, and how many those are.
    first: f32,
    readings: f32,
}

#[derive(Debug)]
pub(super) struct Drift {
    marks: Vec<Mark>,
    /// What readings have been multiplied by since the start.
    pub gain: f32,
    gains: Vec<f32>,
}

impl Drift {
    pub fn none() -> Self {
        Self { marks: Vec::new(), gain: 1.0, gains: Vec::new() }
    }

    pub fn new(view: &View, image: &Image<u16>, tallies: &Raster<Tally>, gain: f32) -> Self {
        let distance = view.placement.distance_mm() / view.unit_mm;
        let mark = |block: At| {
            let first = f32::from(view.pixel(image, block, PIXEL));
            let is_fixed =
                first > f32::from(tallies[block].exit[PIXEL]) && DISTANCE_SHARES.contains(&(first / distance));
            is_fixed.then_some(Mark { block, first: first / gain, readings: 1.0 })
        };
        let marks: Vec<Mark> = Area::whole(tallies.size()).places().filter_map(mark).collect();
        let stride = marks.len().div_ceil(MOST_MARKS).max(1);
        Self { marks: marks.into_iter().step_by(stride).collect(), gain, gains: Vec::new() }
    }

    /// Takes one more look at the marks. The gain lags as much as the sand's mean does, so that the two cancel.
    pub fn measure(&mut self, view: &View, image: &Image<u16>, frames_since_last: usize) {
        const FIRST_READINGS: f32 = 8.0;
        self.gains.clear();
        for mark in &mut self.marks {
            let reading = f32::from(view.pixel(image, mark.block, PIXEL));
            if (reading / mark.first / self.gain - 1.0).abs() > MOST_DRIFT_SHARE {
                continue;
            }
            if mark.readings < FIRST_READINGS {
                mark.readings += 1.0;
                mark.first += (reading / self.gain - mark.first) / mark.readings;
            } else {
                self.gains.push(reading / mark.first);
            }
        }
        if self.gains.len() >= LEAST_MARKS
            && let Some(gain) = median(&mut self.gains)
        {
            self.gain += (gain - self.gain) * frames_since_last as f32 / FULL_WEIGHT;
        }
    }
}
