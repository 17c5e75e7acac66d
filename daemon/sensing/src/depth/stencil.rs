//! Turns marked cells into smooth polygons.

use std::ops::Range;

use glam::Vec2;
use tabletide_protocol::Polygon;

use crate::outline::{LeastArea, Mask, Simplifier, Tracer};
use crate::raster::{Area, At, Raster};
use crate::vector::vectorised;

const TOLERANCE_MM: f32 = 2.5;

pub(super) struct Stencil {
    /// 1 or 0. Taking the polygons clears it.
    pub marks: Raster<u8>,
    /// The marks under a 3 × 3 binomial blur, from 0 to 16.
    blurred: Raster<u8>,
    line: Vec<u8>,
    mask: Mask,
    tracer: Tracer,
    simplifier: Simplifier,
}

impl Stencil {
    const HALF: f32 = 7.5;

    pub fn new(size: At) -> Self {
        let (marks, blurred, line) = (Raster::new(size, 0), Raster::new(size, 0), vec![0; size[0] + 2]);
        Self {
            marks,
            blurred,
            line,
            mask: Mask::new(size),
            tracer: Tracer::new(size),
            simplifier: Simplifier::default(),
        }
    }

    /// The marked regions, largest first. `budget` gives the vertices for each, from how many regions there are.
    pub fn polygons(
        &mut self,
        marked: &Area,
        cell_mm: Vec2,
        least: LeastArea,
        budget: fn(usize) -> usize,
    ) -> Vec<Polygon> {
        let area = marked.grown(1, self.marks.size());
        vectorised!(self.blur(area.rows.clone()));
        let field = |at: At| f32::from(self.blurred[at]) - Self::HALF;
        let regions = self.tracer.trace(&self.mask, area.rows.clone(), field, |at| (at + 0.5) * cell_mm, least);
        let budget = budget(regions.len());
        let polygons = regions.iter().map(|region| self.simplifier.simplify(region, TOLERANCE_MM, budget)).collect();
        self.marks.fill(&area, 0);
        area.rows.for_each(|y| self.mask.row_mut(y).fill(0));
        polygons
    }

    #[inline(always)]
    fn blur(&mut self, rows: Range<usize>) {
        let (width, last_row) = (self.marks.width, self.marks.height - 1);
        for y in rows {
            let [above, here, below] = [y.saturating_sub(1), y, (y + 1).min(last_row)].map(|row| self.marks.row(row));
            for (x, sum) in self.line[1..=width].iter_mut().enumerate() {
                *sum = above[x].wrapping_add(here[x] << 1).wrapping_add(below[x]);
            }
            (self.line[0], self.line[width + 1]) = (self.line[1], self.line[width]);
            for (blurred, three) in self.blurred.row_mut(y).iter_mut().zip(self.line.windows(3)) {
                *blurred = three[0].wrapping_add(three[1] << 1).wrapping_add(three[2]);
            }
            self.mask.set_row(y, self.blurred.row(y), |blurred| blurred > Self::HALF as u8);
        }
    }
}
