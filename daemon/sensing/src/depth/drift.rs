//! Measures a camera's drift. Its depths change by some millimetres as it warms up, and the box's rim, which does not
//! move, shows by how much.

use tabletide_input::Image;

use super::block::{CENTRE_PIXEL, pixel_at};
use super::roi::Roi;
use super::running_mean::{Accumulator, MEAN_FRAMES};
use crate::raster::{Area, Raster, Xy};
use crate::statistics::median;

const MAX_REFERENCES: usize = 384;
/// With fewer reference pixels than this, no rim is in view, and the drift is not corrected.
const MIN_REFERENCES: usize = 48;
/// A reference must be within these shares of the sand's distance, so that it drifts as the sand does.
const DISTANCE_SHARES: std::ops::Range<f32> = 0.65..1.35;
/// A reading that is off by more than this share is somebody leaning on the rim, and is ignored.
const MAX_DRIFT_SHARE: f32 = 0.025;

/// A pixel that looks at something outside the table.
#[derive(Debug)]
struct ReferencePixel {
    block: Xy,
    /// The mean of its first readings, and their number.
    baseline: f32,
    readings: f32,
}

#[derive(Debug)]
pub(super) struct Drift {
    references: Vec<ReferencePixel>,
    /// The factor by which readings have drifted since the start.
    pub gain: f32,
    gains: Vec<f32>,
}

impl Drift {
    pub fn none() -> Self {
        Self { references: Vec::new(), gain: 1.0, gains: Vec::new() }
    }

    pub fn new(roi: &Roi, image: &Image<u16>, accumulators: &Raster<Accumulator>, gain: f32) -> Self {
        let distance = roi.pose.distance_mm() / roi.unit_mm;
        let reference = |block: Xy| {
            let baseline = f32::from(roi.reading(image, pixel_at(block, CENTRE_PIXEL)));
            let is_fixed = baseline > f32::from(accumulators[block].exit[CENTRE_PIXEL])
                && DISTANCE_SHARES.contains(&(baseline / distance));
            is_fixed.then_some(ReferencePixel { block, baseline: baseline / gain, readings: 1.0 })
        };
        let references: Vec<ReferencePixel> =
            Area::whole(accumulators.size()).positions().filter_map(reference).collect();
        let stride = references.len().div_ceil(MAX_REFERENCES).max(1);
        Self { references: references.into_iter().step_by(stride).collect(), gain, gains: Vec::new() }
    }

    /// Reads the references again, and updates the gain. The gain lags as much as the sand's mean does, so the two
    /// cancel.
    pub fn measure(&mut self, roi: &Roi, image: &Image<u16>, frames_since_last: usize) {
        const BASELINE_READINGS: f32 = 8.0;
        self.gains.clear();
        for reference in &mut self.references {
            let reading = f32::from(roi.reading(image, pixel_at(reference.block, CENTRE_PIXEL)));
            if (reading / reference.baseline / self.gain - 1.0).abs() > MAX_DRIFT_SHARE {
                continue;
            }
            if reference.readings < BASELINE_READINGS {
                reference.readings += 1.0;
                reference.baseline += (reading / self.gain - reference.baseline) / reference.readings;
            } else {
                self.gains.push(reading / reference.baseline);
            }
        }
        if self.gains.len() >= MIN_REFERENCES
            && let Some(gain) = median(&mut self.gains)
        {
            self.gain += (gain - self.gain) * frames_since_last as f32 / MEAN_FRAMES;
        }
    }
}
