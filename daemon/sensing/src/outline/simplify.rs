//! Ramer-Douglas-Peucker simplification.
//!
//! The edge with the largest error is split first, so that it can stop at a budget of vertices. Edges that cross are
//! then split further, so that the rings stay simple.

use std::collections::BinaryHeap;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec2;
use tabletide_protocol::{Point, Polygon, Ring, ring};

use super::bounds::bounds;
use super::crossing::crossing_edges;
use super::trace::Region;
use crate::vector::{LANES, lane_indices, round_to_int, vectorised};

/// A hole is worth keeping only if it can have about this many vertices.
const VERTICES_PER_HOLE: usize = 16;

/// One edge of the simplified ring, standing for the points from `from` to `to`.
#[derive(Debug, Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
    /// The span that follows it on its ring, unless it is the last.
    next: Option<usize>,
    /// The point in between that is farthest from the edge, and its squared distance. That is negative if there is none.
    worst: usize,
    error: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Simplifier {
    /// The x and the y of all the rings' points. Each ring ends with its first point again, and a vector's length of
    /// padding follows the last.
    points: [Vec<f32>; 2],
    /// It begins with the first span of each ring.
    spans: Vec<Span>,
    /// For each span that is beyond the tolerance: the bits of its error, which sort in the same order, and its index.
    by_error: BinaryHeap<u64>,
}

impl Simplifier {
    /// Simple rings within `tolerance_mm` of the region's, or as near as `budget` vertices allow. The budget must be 32
    /// or more.
    pub fn simplify(&mut self, region: &Region, tolerance_mm: f32, budget: usize) -> Polygon {
        let holes = region.holes.iter().take(budget / VERTICES_PER_HOLE - 1);
        let rings: Vec<&[Point]> = std::iter::once(region.outline).chain(holes.copied()).collect();
        self.attempt(&rings, tolerance_mm, budget)
            .or_else(|| self.attempt(&rings[..1], tolerance_mm, budget))
            .unwrap_or_else(|| Polygon { outline: bounding_box(region.outline), holes: Vec::new() })
    }

    fn attempt(&mut self, rings: &[&[Point]], tolerance_mm: f32, budget: usize) -> Option<Polygon> {
        self.load(rings);
        // Splitting each whole ring and then both halves gives even the smallest ring an area.
        for _ in 0..2 {
            self.split_all(0..self.spans.len());
        }
        // The rest of the budget is kept for untangling.
        vectorised!(simd => self.refine(simd, tolerance_mm * tolerance_mm, budget * 3 / 4));
        self.untangle(budget)?;
        self.polygon(rings.len())
    }

    /// Starts with one span for each ring.
    fn load(&mut self, rings: &[&[Point]]) {
        for (axis, parts) in self.points.iter_mut().enumerate() {
            parts.clear();
            for ring in rings {
                parts.extend(ring.iter().map(|point| point[axis]));
                parts.push(ring[0][axis]);
            }
            parts.extend([0.0; LANES]);
        }
        self.spans.clear();
        let mut from = 0;
        for ring in rings {
            self.spans.push(vectorised!(simd => self.span(simd, from, from + ring.len(), None)));
            from += ring.len() + 1;
        }
    }

    /// Splits the worst span until all are within the tolerance, or there are `max_spans`.
    #[inline(always)]
    fn refine<S: Simd>(&mut self, simd: S, max_error: f32, max_spans: usize) {
        self.by_error.clear();
        for index in 0..self.spans.len() {
            self.enqueue(index, max_error);
        }
        while self.spans.len() < max_spans
            && let Some(error_and_index) = self.by_error.pop()
        {
            let index = error_and_index as u32 as usize;
            self.split(simd, index);
            self.enqueue(index, max_error);
            self.enqueue(self.spans.len() - 1, max_error);
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, index: usize, max_error: f32) {
        let error = self.spans[index].error;
        if error > max_error {
            self.by_error.push(u64::from(error.to_bits()) << 32 | index as u64);
        }
    }

    /// Splits edges until none cross, which must happen because the traced rings are simple. Returns `None` if the
    /// budget runs out first.
    fn untangle(&mut self, budget: usize) -> Option<()> {
        loop {
            let edges = self.spans.iter().map(|span| [self.point(span.from), self.point(span.to)]);
            let crossing = crossing_edges(&Vec::from_iter(edges));
            let before = self.spans.len();
            if crossing.is_empty() {
                return Some(());
            }
            self.split_all(crossing);
            if self.spans.len() == before || self.spans.len() > budget {
                return None;
            }
        }
    }

    fn split_all(&mut self, indices: impl IntoIterator<Item = usize>) {
        vectorised!(simd => for index in indices {
            if self.spans[index].error >= 0.0 {
                self.split(simd, index);
            }
        });
    }

    /// The first half takes the span's place, and the second is appended.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, index: usize) {
        let Span { from, to, next, worst, .. } = self.spans[index];
        self.spans[index] = self.span(simd, from, worst, Some(self.spans.len()));
        self.spans.push(self.span(simd, worst, to, next));
    }

    #[inline(always)]
    fn point(&self, index: usize) -> Point {
        [self.points[0][index], self.points[1][index]]
    }

    /// Makes a span, and finds its farthest point.
    #[inline(always)]
    fn span<S: Simd>(&self, simd: S, from: usize, to: usize, next: Option<usize>) -> Span {
        let start = Vec2::from(self.point(from));
        let along = Vec2::from(self.point(to)) - start;
        let share_per_mm = along / along.length_squared().max(1e-12);
        let between = to - from - 1;
        let padded = from + 1..from + 1 + between.next_multiple_of(LANES);
        let xs = self.points[0][padded.clone()].as_chunks().0;
        let ys = self.points[1][padded].as_chunks().0;
        let mut worst = f32x8::splat(simd, -1.0);
        let mut worst_offset = f32x8::splat(simd, 0.0);
        let mut offset = lane_indices(simd);
        for (xs, ys) in xs.iter().zip(ys) {
            let x = f32x8::load_array_ref(simd, xs) - start.x;
            let y = f32x8::load_array_ref(simd, ys) - start.y;
            let share = (x * share_per_mm.x + y * share_per_mm.y).max(0.0).min(1.0);
            let x = x - share * along.x;
            let y = y - share * along.y;
            let error = x * x + y * y;
            let is_worse = error.simd_gt(worst) & offset.simd_lt(between as i32 as f32);
            worst_offset = is_worse.select(offset, worst_offset);
            worst = is_worse.select(error, worst);
            offset += LANES as f32;
        }
        let error = worst.reduce_max();
        let first = worst.simd_eq(error).select(worst_offset, f32x8::splat(simd, f32::MAX)).reduce_min();
        Span { from, to, next, worst: from + 1 + round_to_int(first) as usize, error }
    }

    fn polygon(&self, rings: usize) -> Option<Polygon> {
        let corners = |first: usize| {
            let spans = std::iter::successors(Some(&self.spans[first]), |span| Some(&self.spans[span.next?]));
            spans.map(|span| self.point(span.from)).collect::<Ring>()
        };
        let mut simplified = (0..rings).map(corners);
        let outline = simplified.next().filter(|outline| ring::area(outline) > 0.0)?;
        let mut holes: Vec<Ring> = Vec::new();
        // An edge can jump clean over a small hole without crossing it.
        for hole in simplified.filter(|hole| ring::area(hole) < 0.0 && ring::contains(&outline, hole[0])) {
            if !holes.iter().any(|other| ring::contains(other, hole[0]) || ring::contains(&hole, other[0])) {
                holes.push(hole);
            }
        }
        Some(Polygon { outline, holes })
    }
}

fn bounding_box(points: &[Point]) -> Ring {
    let (low, high) = bounds(points);
    vec![[low.x, low.y], [high.x, low.y], [high.x, high.y], [low.x, high.y]]
}
