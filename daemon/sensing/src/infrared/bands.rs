//! Removes rolling bands. Room lamps flicker, and a camera exposes its rows one after another, so each row catches
//! another amount of their light.

use super::background::BackgroundModel;
use super::grey_image::GreyImage;
use super::units::{BLOCK_SIDE, STEPS_PER_LEVEL};
use crate::statistics::median;
use crate::vector::vectorised;

/// Weaker bands are left in, as a root mean square.
const MIN_BANDS_LEVELS: f32 = 0.7;
/// A row that is off by more than this holds a wide object, and says nothing about the lamps.
const MAX_BAND_LEVELS: f32 = 16.0;

#[derive(Default)]
pub(super) struct BandRemover {
    /// What the bands add to each row of blocks in this frame. It is empty if there are none.
    offsets: Vec<f32>,
    pixels: Vec<u8>,
}

impl BandRemover {
    /// Measures the bands in the image that the background has just measured. Returns whether it has any.
    pub fn measure(&mut self, background: &BackgroundModel, grey: GreyImage) -> bool {
        // Bands change most of the table, which an object or a patch of sun does not.
        let free = background.probes().filter(|probe| !probe.is_covered);
        let balance: i32 =
            free.map(|probe| if (probe.now - probe.empty).abs() > MIN_BANDS_LEVELS { 1 } else { -1 }).sum();
        if balance <= 0 {
            self.offsets.clear();
            return false;
        }
        let mut changes = Vec::new();
        let row_change = |y: usize| {
            changes.clear();
            changes.extend(background.free_changes(y));
            median(&mut changes)
        };
        let rows: Vec<Option<f32>> = (0..grey.size[1] / BLOCK_SIDE).map(row_change).collect();
        // A change of all rows alike is one of the daylight.
        let usual = median(&mut rows.iter().flatten().copied().collect::<Vec<_>>()).unwrap_or(0.0);
        let offset = |change: Option<f32>| change.map(|change| change - usual).filter(|it| it.abs() < MAX_BAND_LEVELS);
        let mut known = rows.iter().find_map(|&change| offset(change)).unwrap_or(0.0);
        self.offsets.clear();
        for change in rows {
            known = offset(change).unwrap_or(known);
            self.offsets.push(known);
        }
        let mean_square = self.offsets.iter().map(|offset| offset * offset).sum::<f32>() / self.offsets.len() as f32;
        if mean_square < MIN_BANDS_LEVELS * MIN_BANDS_LEVELS {
            self.offsets.clear();
            return false;
        }
        vectorised!(self.subtract(background, grey));
        true
    }

    /// The image that was last measured, without its bands.
    pub fn corrected<'a>(&'a self, grey: GreyImage<'a>) -> GreyImage<'a> {
        if self.offsets.is_empty() { grey } else { GreyImage { size: grey.size, pixels: &self.pixels } }
    }

    #[inline(always)]
    fn subtract(&mut self, background: &BackgroundModel, grey: GreyImage) {
        self.pixels.resize(grey.pixels.len(), 0);
        let last = self.offsets.len() - 1;
        for (y, row) in self.pixels.chunks_exact_mut(grey.size[0]).enumerate() {
            let place = (y as f32 / BLOCK_SIDE as f32 - 0.5).max(0.0);
            let [above, below] = [0, 1].map(|next| self.offsets[(place as usize + next).min(last)]);
            let offset = (above + (below - above) * place.fract()).round();
            let [added, taken] = [-offset, offset].map(|part| part as u8);
            for ((out, &pixel), &empty) in row.iter_mut().zip(grey.row(y)).zip(background.pixels.row(y)) {
                let corrected = pixel.saturating_add(added).saturating_sub(taken);
                // A clipped pixel may have lost some of its band, or all of it.
                *out = if pixel == u8::MAX { corrected.max((empty / STEPS_PER_LEVEL) as u8) } else { corrected };
            }
        }
    }
}
