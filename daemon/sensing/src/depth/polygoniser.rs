//! Turns marked cells into smooth polygons.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use glam::Vec2;
use tabletide_protocol::Polygon;

use crate::outline::{Mask, MinArea, Simplifier, Tracer};
use crate::raster::{Area, Raster, Xy};
use crate::vector::vectorised;

/// How far a simplified outline may be from the traced one.
const TOLERANCE_MM: f32 = 2.5;
const LANES: usize = 32;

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
        let padded = size[0].next_multiple_of(LANES);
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
        let area = marked.grown(2, self.marks.size());
        vectorised!(simd => self.blur(simd, &area));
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

    /// Blurs the marks in an area, widened to whole vectors, and sets the mask from them.
    #[inline(always)]
    fn blur<S: Simd>(&mut self, simd: S, area: &Area) {
        let Self { marks, blurred, line, mask, .. } = self;
        let vectors = area.columns.start / LANES..area.columns.end.div_ceil(LANES);
        let [first, end] = [vectors.start * LANES, marks.width.min(vectors.end * LANES)];
        for y in area.rows.clone() {
            let rows = [y.saturating_sub(1), y, (y + 1).min(marks.height - 1)];
            binomial(rows.map(|row| &marks.row(row)[first..end]), &mut line[first + 1..=end]);
            line[first] = line[first + 1];
            line[end + 1] = line[end];
            let blurred = blurred.row_mut(y);
            binomial([&line[first..], &line[first + 1..], &line[first + 2..]], &mut blurred[first..end]);
            for vector in vectors.clone() {
                let values = u8x32::load_array_ref(simd, &blurred.as_chunks().0[vector]);
                let bits = values.simd_gt(Self::HALF as u8).to_bitmask() as u32;
                mask.row_mut(y).as_chunks_mut().0[vector] = bits.to_le_bytes();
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
