//! Smooths away the cliffs beside an arm. The daemon holds the sand that an arm hides, so a hole that is being dug ends in
//! a wall there. No sand stands so steeply, which tells such a wall from a real slope, and it is new, which tells it from
//! a block that lies in the sand.

use glam::{Affine2, Vec2};
use tabletide_protocol::Shape;

const MAX_SLOPE: f32 = 1.1;
/// The smoothing is whole this near to an arm's outline, and ends at the second distance.
const REACH_MM: [f32; 2] = [70.0, 170.0];
/// The daemon lets go of the sand a little after the arm, so each place counts as leaving the arm no faster than this.
const RETREAT_MM_S: f32 = 110.0;

#[derive(Debug, Clone, Default)]
pub(crate) struct CliffSmoother {
    /// Each cell's height when no arm was last near it.
    undisturbed: Vec<f32>,
    distances: Vec<f32>,
    of_heights: Envelopes,
    of_changes: Envelopes,
}

/// The nearest surfaces without a cliff, from below and from above.
#[derive(Debug, Clone, Default)]
struct Envelopes {
    below: Vec<f32>,
    /// This one is upside down.
    above: Vec<f32>,
}

impl Envelopes {
    fn fit(&mut self, values: impl Iterator<Item = f32> + Clone, columns: usize, rise: f32) {
        for (envelope, sign) in [(&mut self.below, 1.0), (&mut self.above, -1.0)] {
            envelope.clear();
            envelope.extend(values.clone().map(|value| sign * value));
            limit_rise(envelope, columns, rise);
        }
    }

    fn middle(&self, index: usize) -> f32 {
        (self.below[index] - self.above[index]) / 2.0
    }
}

impl CliffSmoother {
    /// The cells are squares with sides of `cell`. Returns whether any is still near an arm.
    pub fn smooth<'a>(
        &mut self,
        heights: &mut [f32],
        columns: usize,
        cell: f32,
        arms: impl Iterator<Item = &'a Shape>,
        ground_from_table: Affine2,
        elapsed_s: f32,
    ) -> bool {
        let [whole_mm, end_mm] = REACH_MM;
        if self.distances.len() != heights.len() {
            self.distances = vec![f32::INFINITY; heights.len()];
        }
        for distance in &mut self.distances {
            *distance += RETREAT_MM_S * elapsed_s;
        }
        let mut arms = arms.peekable();
        if arms.peek().is_none() && self.distances.iter().all(|&distance| distance >= end_mm) {
            heights.clone_into(&mut self.undisturbed);
            return false;
        }
        self.undisturbed.resize(heights.len(), 0.0);
        let last = Vec2::new(columns as f32, (heights.len() / columns) as f32) - 1.0;
        for arm in arms {
            let corners = arm.outline.iter().map(|&point| ground_from_table.transform_point2(point.into()) / cell);
            let corners = corners.map(|corner| corner.clamp(Vec2::ZERO, last));
            for (from, to) in corners.clone().zip(corners.cycle().skip(1)) {
                let steps = from.distance(to) as u32 + 1;
                for at in (0..steps).map(|step| from.lerp(to, step as f32 / steps as f32)) {
                    self.distances[at.y as usize * columns + at.x as usize] = 0.0;
                }
            }
        }
        limit_rise(&mut self.distances, columns, cell / ground_from_table.x_axis.length());
        let changes = heights.iter().zip(&self.undisturbed).map(|(height, undisturbed)| height - undisturbed);
        self.of_changes.fit(changes, columns, MAX_SLOPE * cell);
        self.of_heights.fit(heights.iter().copied(), columns, MAX_SLOPE * cell);
        for (index, (height, undisturbed)) in heights.iter_mut().zip(&mut self.undisturbed).enumerate() {
            let share = ((end_mm - self.distances[index]) / (end_mm - whole_mm)).clamp(0.0, 1.0);
            if share == 0.0 {
                *undisturbed = *height;
            }
            // A cell moves only as far as both agree: an old wall is no change, and a removed one is no wall.
            let as_wall = self.of_heights.middle(index) - *height;
            let as_change = self.of_changes.middle(index) - (*height - *undisturbed);
            *height += share * as_wall.max(as_change.min(0.0)).min(as_change.max(0.0));
        }
        true
    }
}

/// Lowers values until none exceeds a neighbour's by more than `rise` for each cell of distance.
fn limit_rise(values: &mut [f32], columns: usize, rise: f32) {
    let diagonal = rise * std::f32::consts::SQRT_2;
    for _ in 0..2 {
        for start in (0..values.len()).step_by(columns) {
            let (before, rest) = values.split_at_mut(start);
            let row = &mut rest[..columns];
            let above = &before[start.saturating_sub(columns)..];
            for (shift_row, shift_above, rise) in [(0, 0, rise), (1, 0, diagonal), (0, 1, diagonal)] {
                for (value, other) in row[shift_row..].iter_mut().zip(above.iter().skip(shift_above)) {
                    *value = value.min(other + rise);
                }
            }
            let mut left = f32::INFINITY;
            for value in row {
                left = value.min(left + rise);
                *value = left;
            }
        }
        values.reverse();
    }
}
