//! Marching squares: follows each edge of a mask, placing it between pixels where a field passes through zero.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::{IVec2, Vec2};
use tabletide_protocol::{Point, ring};

use super::mask::Mask;
use crate::limits::MAX_REGIONS;
use crate::raster::{Raster, Xy};
use crate::vector::fast_clamp;

/// An edge stays this far from a pixel's centre, so two edges never meet and every ring is simple.
const CLEARANCE_PX: f32 = 0.05;

const ROWS_PER_CELL: usize = 16;
/// The sides of a pixel, clockwise from the right.
const OUTWARD: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Outlines and holes that are smaller than this are left out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MinArea {
    pub outline_mm2: f32,
    pub hole_mm2: f32,
}

/// A traced region in table space, with a point for every pixel or two of its edges.
#[derive(Debug)]
pub(crate) struct Region<'a> {
    pub outline: &'a [Point],
    pub area_mm2: f32,
    /// The holes, largest first.
    pub holes: Vec<&'a [Point]>,
}

#[derive(Debug)]
struct TracedRing {
    points: Range<usize>,
    area_mm2: f32,
    /// The index of the ring itself if it is an outline, or else of the outline in which it is a hole.
    outline: usize,
}

/// One side of a pixel that lies on a ring.
#[derive(Debug, Clone, Copy)]
struct Step {
    /// The pixel's bit index in the mask.
    bit: u32,
    side: u8,
    /// Two set pixels meet only at their corners, just ahead.
    is_saddle: bool,
}

#[derive(Debug)]
pub(crate) struct Tracer {
    /// For the gap to the left of each pixel: 1 + the index of the ring that passes through it, or 0. The scan clears
    /// it again. Each cell holds several rows of one column, so that following an edge stays in the cache.
    passed_by: Raster<[u32; ROWS_PER_CELL]>,
    rings: Vec<TracedRing>,
    points: Vec<Point>,
    steps: Vec<Step>,
    is_sparse: bool,
}

impl Tracer {
    pub fn new([width, height]: Xy) -> Self {
        Self {
            passed_by: Raster::new([width + 1, height.div_ceil(ROWS_PER_CELL)], [0; ROWS_PER_CELL]),
            rings: Vec::new(),
            points: Vec::new(),
            steps: Vec::new(),
            is_sparse: false,
        }
    }

    /// A tracer that leaves out every other point. It suits fine pixels, where an edge is blurred over several anyway.
    pub fn sparse(size: Xy) -> Self {
        Self { is_sparse: true, ..Self::new(size) }
    }

    /// The largest regions of the mask, largest first. The mask must be clear outside `rows`. `field` gives the values
    /// at a pixel that is set and at its neighbour that is not, and the edge is placed where they cross zero.
    #[inline(always)]
    pub fn trace(
        &mut self,
        mask: &Mask,
        rows: Range<usize>,
        field: impl Fn(Xy, Xy) -> [f32; 2],
        table_from_raster: impl Fn(Vec2) -> Vec2,
        min_area: MinArea,
    ) -> Vec<Region<'_>> {
        self.rings.clear();
        self.points.clear();
        for y in rows.filter(|&y| mask.row(y).iter().fold(0, |any, byte| any | byte) != 0) {
            let mut carry = 0;
            let mut outline_to_the_left = 0;
            for (index, word) in mask.row(y).as_chunks().0.iter().enumerate() {
                let word = u64::from_le_bytes(*word);
                let mut gaps = word ^ (word << 1 | carry);
                carry = word >> 63;
                while gaps != 0 {
                    let x = index * 64 + gaps.trailing_zeros() as usize;
                    let entering = word & gaps & gaps.wrapping_neg() != 0;
                    gaps &= gaps - 1;
                    if *self.passed_by([x, y]) == 0 {
                        let start = self.points.len();
                        self.walk(mask, [x, y], entering);
                        self.place_points(mask, &field);
                        // From above, an outline is first met on the way in, and a hole on the way out.
                        let outline = if entering { self.rings.len() } else { outline_to_the_left };
                        self.finish_ring(start, outline, &table_from_raster, min_area);
                    }
                    let ring = std::mem::take(self.passed_by([x, y])) as usize - 1;
                    outline_to_the_left = self.rings[ring].outline;
                }
            }
        }
        self.largest_regions()
    }

    #[inline(always)]
    fn passed_by(&mut self, [x, y]: Xy) -> &mut u32 {
        &mut self.passed_by[[x, y / ROWS_PER_CELL]][y % ROWS_PER_CELL]
    }

    /// Walks once round the ring that passes to the left of a pixel. Its turns cannot be predicted, so they are no
    /// branches.
    #[inline(never)]
    fn walk(&mut self, mask: &Mask, [x, y]: Xy, entering: bool) {
        let strides = OUTWARD.map(|step| mask.stride(step.into()));
        let mut bit = mask.stride([x as i32 - i32::from(!entering), y as i32]);
        let mut side = 2 * usize::from(entering);
        let start = 4 * bit + side as isize;
        self.steps.clear();
        loop {
            let next = bit + strides[(side + 1) % 4];
            let diagonal = next + strides[side];
            let goes_on = mask.has(next);
            let widens = mask.has(diagonal);
            self.steps.push(Step { bit: bit as u32, side: side as u8, is_saddle: widens & !goes_on });
            bit = select_unpredictable(goes_on, select_unpredictable(widens, diagonal, next), bit);
            side = (side + 5 - usize::from(goes_on) - usize::from(goes_on & widens)) % 4;
            if 4 * bit + side as isize == start {
                return;
            }
        }
    }

    /// Marks the gaps that the last walk has passed, and appends its points.
    #[inline(always)]
    fn place_points(&mut self, mask: &Mask, field: &impl Fn(Xy, Xy) -> [f32; 2]) {
        let [width, height] = mask.size();
        let ring = self.rings.len() as u32 + 1;
        let at = |pixel: IVec2| [pixel.x as usize, pixel.y as usize];
        let mut can_skip = false;
        for &Step { bit, side, is_saddle } in &self.steps {
            let [x, y] = mask.pixel_of(bit);
            let passed_by = &mut self.passed_by[[x + usize::from(side == 0), y / ROWS_PER_CELL]][y % ROWS_PER_CELL];
            *passed_by = select_unpredictable(side % 2 == 0, ring, *passed_by);
            // A point is never skipped in a saddle, because the short cut could cross the saddle's other edge.
            if !can_skip | is_saddle {
                let inside = IVec2::new(x as i32, y as i32);
                let outward = OUTWARD[usize::from(side % 4)];
                let outside = inside + outward;
                let share = if (outside.x as usize) < width && (outside.y as usize) < height {
                    let [here, there] = field(at(inside), at(outside));
                    fast_clamp(here / (here - there), CLEARANCE_PX, 1.0 - CLEARANCE_PX)
                } else {
                    0.5
                };
                self.points.push((inside.as_vec2() + outward.as_vec2() * share).to_array());
            }
            can_skip = self.is_sparse & !can_skip & !is_saddle;
        }
    }

    #[inline(always)]
    fn finish_ring(&mut self, start: usize, outline: usize, to_table: &impl Fn(Vec2) -> Vec2, min_area: MinArea) {
        let points = &mut self.points[start..];
        let is_outline = outline == self.rings.len();
        for point in &mut *points {
            *point = to_table(Vec2::from(*point)).to_array();
        }
        let area = ring::area(points);
        // A mirrored camera turns every ring around.
        if (area > 0.0) != is_outline {
            points.reverse();
        }
        let min_mm2 = if is_outline { min_area.outline_mm2 } else { min_area.hole_mm2 };
        if !area.is_finite() || area.abs() < min_mm2 {
            self.points.truncate(start);
        }
        self.rings.push(TracedRing { points: start..self.points.len(), area_mm2: area.abs(), outline });
    }

    fn largest_regions(&self) -> Vec<Region<'_>> {
        let points = |index: usize| &self.points[self.rings[index].points.clone()];
        let mut kept: Vec<usize> = (0..self.rings.len()).filter(|&index| !points(index).is_empty()).collect();
        kept.sort_by(|&a, &b| self.rings[b].area_mm2.total_cmp(&self.rings[a].area_mm2));
        let mut outlines = Vec::new();
        let mut regions = Vec::<Region>::new();
        // An outline is larger than its holes, so it comes before them.
        for index in kept {
            let outline = self.rings[index].outline;
            if outline == index && regions.len() < MAX_REGIONS {
                outlines.push(index);
                regions.push(Region {
                    outline: points(index),
                    area_mm2: self.rings[index].area_mm2,
                    holes: Vec::new(),
                });
            } else if let Some(region) = outlines.iter().position(|&known| known == outline) {
                regions[region].holes.push(points(index));
            }
        }
        regions
    }
}
