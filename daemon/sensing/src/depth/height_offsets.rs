//! Estimates by how much each of several cameras reads higher than the first, from the sand that they both see.

use glam::Vec2;

use super::view::View;
use crate::raster::{Area, Xy};
use crate::statistics::robust_fit;
use crate::vector::LANES;

/// An overlap is judged at one cell of each square, and needs this many.
const MIN_SAMPLES: usize = 24;
/// Only sand that both cameras see at least this well is compared.
const MIN_QUALITY: f32 = 0.05;
/// An offset that has changed by less is left as it is, so that still sand is not redrawn.
const DEAD_BAND_MM: f32 = 0.5;
/// Two cameras that differ by more than this do not see the same sand.
pub(super) const AGREEMENT_MM: f32 = 10.0;
/// A larger offset is no error of a calibration, but a wrong one.
const MAX_OFFSET_MM: f32 = 40.0;

/// Why a camera's heights cannot be matched with those of the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error(
        "by its corners, its view does not overlap another camera's; check them, or move the cameras closer together"
    )]
    NoOverlap,
    #[error("where their views overlap, it sees other sand than its neighbour; place it again, or check its corners")]
    OtherSand,
}

/// A plane over the overlap. Beyond the overlap it stays level, because nothing has been measured there.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Offset {
    at_origin_mm: f32,
    per_cell_mm: Vec2,
    overlap: [Vec2; 2],
    pub misfit: Option<Misfit>,
}

impl Offset {
    #[inline]
    pub fn at(&self, cell: Xy) -> f32 {
        self.at_point(cell.map(|part| part as f32).into())
    }

    #[inline]
    fn at_point(&self, cell: Vec2) -> f32 {
        self.at_origin_mm + self.per_cell_mm.dot(cell.clamp(self.overlap[0], self.overlap[1]))
    }

    /// Returns whether the plane has changed. It stays as it is while arms cover the overlap.
    fn fit(&mut self, differences: &[(Vec2, f32)]) -> bool {
        let samples: Vec<_> = differences.iter().map(|&(cell, mm)| ([1.0, cell.x, cell.y, 0.0], mm)).collect();
        let Some(([at_origin_mm, per_x, per_y, _], residual_mm)) =
            robust_fit(&samples).filter(|_| samples.len() >= MIN_SAMPLES)
        else {
            return false;
        };
        let overlap @ [low, high] =
            differences.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], &(cell, _)| [low.min(cell), high.max(cell)]);
        let new = Self { at_origin_mm, per_cell_mm: Vec2::new(per_x, per_y), overlap, misfit: None };
        let corners = [low, high, low.with_x(high.x), high.with_x(low.x)];
        if 2.0 * residual_mm > AGREEMENT_MM || corners.iter().any(|&at| new.at_point(at).abs() > MAX_OFFSET_MM) {
            self.misfit = Some(Misfit::OtherSand);
            return false;
        }
        let has_changed = corners.iter().any(|&at| (new.at_point(at) - self.at_point(at)).abs() > DEAD_BAND_MM);
        *self = if has_changed { new } else { Self { misfit: None, ..*self } };
        has_changed
    }
}

/// Matches each camera with those that have been matched before it. Returns whether any offset has changed.
pub(super) fn estimate(offsets: &mut [Offset], views: &[Option<View>], grid: Xy) -> bool {
    let mut waiting: Vec<(usize, View)> =
        views.iter().enumerate().filter_map(|(camera, view)| Some((camera, (*view)?))).collect();
    let mut matched = Vec::from_iter((!waiting.is_empty()).then(|| waiting.remove(0)));
    let mut has_changed = false;
    while let Some((index, differences)) = waiting
        .iter()
        .enumerate()
        .find_map(|(index, (_, view))| Some((index, differences(view, &matched, offsets, grid)?)))
    {
        let (camera, view) = waiting.remove(index);
        has_changed |= offsets[camera].fit(&differences);
        matched.push((camera, view));
    }
    // A camera that has not been heard from may be the one that links the others.
    for (camera, _) in waiting.into_iter().filter(|_| views.iter().all(Option::is_some)) {
        offsets[camera].misfit = Some(Misfit::NoOverlap);
    }
    has_changed
}

/// How much higher than the matched cameras a camera reads at some cells, or `None` if their views do not overlap.
fn differences(view: &View, matched: &[(usize, View)], offsets: &[Offset], grid: Xy) -> Option<Vec<(Vec2, f32)>> {
    let mut shared = 0;
    let mut differences = Vec::new();
    for square in Area::whole(grid.map(|side| side / LANES)).positions().filter(|&square| !view.grid.is_skipped(square))
    {
        let cell = square.map(|part| part * LANES + LANES / 2);
        let others = matched.iter().filter(|(_, other)| !other.grid.is_skipped(square));
        let samples = others.filter_map(|(camera, other)| Some((*camera, other.sample(cell)?)));
        let Some((camera, other)) = samples.max_by(|a, b| a.1.quality.total_cmp(&b.1.quality)) else { continue };
        let Some(own) = view.sample(cell) else { continue };
        shared += 1;
        if own.quality.min(other.quality) > MIN_QUALITY {
            let difference_mm = own.height_mm - (other.height_mm - offsets[camera].at(cell));
            differences.push((cell.map(|part| part as f32).into(), difference_mm));
        }
    }
    (shared > 0).then_some(differences)
}
