//! Turns marked cells into smooth polygons.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use glam::Vec2;
use tabletide_protocol::Polygon;

use crate::outline::{Mask, MinArea, Simplifier, Tracer};
use crate::raster::{Area, Raster, Xy};
use crate::vector::vectorised;

/// How far a simplified outline may be from the traced one.
const TOLERANCE_MM: f32 = 2.5;

pub(super) struct Polygoniser {
    /// 1 for a marked cell, and 0 for the others. [`Self::polygons`] clears it.
    pub marks: Raster<u8>,
    /// The marks under a 3 × 3 binomial blur, from 0 to 16. Rows are padded to whole vectors.
    blurred: Raster<u8>,
    line: Vec<u8>,
    mask: Mask,
    tracer: Tracer,
    simplifier: Simplifier,
}

impl Polygoniser {
    /// The outline runs where the blurred marks have this value.
    const HALF: f32 = 7.5;

    pub fn new(size: Xy) -> Self {
        let padded = size[0].next_multiple_of(64);
        let marks = Raster::new(size, 0);
        let blurred = Raster::new([padded, size[1]], 0);
        let line = vec![0; padded + 2];
        Self {
            marks,
            blurred,
            line,
            mask: Mask::new(size),
            tracer: Tracer::sparse(size),
            simplifier: Simplifier::default(),
        }
    }

    /// The marked regions, largest first. `budget` gives the vertices for each, from how many regions there are.
    pub fn polygons(
        &mut self,
        marked: &Area,
        cell_mm: Vec2,
        min_area: MinArea,
        budget: fn(usize) -> usize,
    ) -> Vec<Polygon> {
        let area = marked.grown(1, self.marks.size());
        vectorised!(simd => self.blur(simd, area.rows.clone()));
        let field = |inside: Xy, outside: Xy| [inside, outside].map(|at| f32::from(self.blurred[at]) - Self::HALF);
        let regions = self.tracer.trace(&self.mask, area.rows.clone(), field, |at| (at + 0.5) * cell_mm, min_area);
        let budget = budget(regions.len());
        let polygons = regions.iter().map(|region| self.simplifier.simplify(region, TOLERANCE_MM, budget)).collect();
        self.marks.fill(&area, 0);
        for y in area.rows {
            self.mask.row_mut(y).fill(0);
        }
        polygons
    }

    #[inline(always)]
    fn blur<S: Simd>(&mut self, simd: S, rows: Range<usize>) {
        let width = self.marks.width;
        let last_row = self.marks.height - 1;
        for y in rows {
            let [above, here, below] = [y.saturating_sub(1), y, (y + 1).min(last_row)].map(|row| self.marks.row(row));
            binomial([above, here, below], &mut self.line[1..=width]);
            self.line[0] = self.line[1];
            self.line[width + 1] = self.line[width];
            binomial([&self.line, &self.line[1..], &self.line[2..]], self.blurred.row_mut(y));
            self.blurred.row_mut(y)[width..].fill(0);
            let words = self.mask.row_mut(y).as_chunks_mut().0;
            for (bits, blurred) in words.iter_mut().zip(self.blurred.row(y).as_chunks().0) {
                *bits = u8x64::load_array_ref(simd, blurred).simd_gt(Self::HALF as u8).to_bitmask().to_le_bytes();
            }
        }
    }
}

#[inline(always)]
fn binomial([before, here, after]: [&[u8]; 3], sums: &mut [u8]) {
    for (sum, ((before, here), after)) in sums.iter_mut().zip(before.iter().zip(here).zip(after)) {
        *sum = before.wrapping_add(here << 1).wrapping_add(*after);
    }
}
