//! Drops the arms' pixels straight down onto the table, and traces what they cover.

use std::ops::Range;

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::Vec2;
use tabletide_protocol::{Point, Polygon, Ring, Shape, ring};

use super::arms::ArmPixels;
use super::grid::Grid;
use super::hand::{Limb, Spot};
use super::stencil::Stencil;
use super::view::{SIDE, View};
use crate::outline::{LeastArea, MAX_VERTICES, bounds};
use crate::raster::{Area, Raster};
use crate::vector::{confined, floats, nearest_wholes, set_bits, shorts, vectorised};

/// Cells are wider than pixels, so that the pixels leave no gaps between them.
const CELL_PX: f32 = 1.3;
const LEAST_CELL_MM: f32 = 4.0;
const NOTHING: i16 = i16::MIN;
const SHAPES: LeastArea = LeastArea { outline_mm2: 500.0, hole_mm2: 900.0 };
const CONTACTS: LeastArea = LeastArea { outline_mm2: 120.0, hole_mm2: 900.0 };
/// A part that does not reach the table's edge is a hand behind a sleeve if it is this large, and otherwise a scrap.
const LEAST_DETACHED_MM2: f32 = 5000.0;
/// The camera sees only the top of a hand, which is this far above the sand that it lies on.
const CONTACT_MM: f32 = 50.0;
const MOST_CONTACTS: usize = 16;

pub(super) struct Footprint {
    pub shape: Shape,
    pub limb: Limb,
}

pub(super) struct Footprints {
    cell_mm: Vec2,
    /// The height of a point over each cell, in millimetres.
    tops: Raster<i16>,
    stencil: Stencil,
    spots: Vec<Spot>,
}

impl Footprints {
    pub fn new(view: &View) -> Self {
        let cells = (view.placement.span_mm() / LEAST_CELL_MM.max(CELL_PX * view.pixel_mm))
            .ceil()
            .clamp(Vec2::ONE, Vec2::splat(1024.0));
        let (size, cell_mm) = (cells.to_array().map(|side| side as usize), view.placement.size_mm / cells);
        Self { cell_mm, tops: Raster::new(size, NOTHING), stencil: Stencil::new(size), spots: Vec::new() }
    }

    /// `tips` are where fingertips were in the last frame.
    pub fn trace(
        &mut self,
        view: &View,
        arms: &[ArmPixels],
        grid: &Grid,
        tips: impl Iterator<Item = Vec2> + Clone,
    ) -> Vec<Footprint> {
        let Some(area) = vectorised!(simd => self.drop_down(simd, view, arms)) else { return Vec::new() };
        let size_mm = view.placement.size_mm;
        let mut footprints = Vec::new();
        for Polygon { outline, holes } in self.stencil.polygons(&area, self.cell_mm, SHAPES, |_| MAX_VERTICES / 2) {
            let (low, high) = bounds(&outline);
            let reaches_edge = low.min(size_mm - high).min_element() < 4.0 * self.cell_mm.x;
            if reaches_edge || ring::area(&outline) >= LEAST_DETACHED_MM2 {
                let contacts = self.measure(&outline, grid, size_mm);
                let limb = Limb::of(&self.spots, self.cell_mm, size_mm, tips.clone());
                footprints.push(Footprint {
                    shape: Shape { outline, holes, contacts, hand: limb.hand, ..Shape::default() },
                    limb,
                });
            }
        }
        self.tops.fill(&area, NOTHING);
        footprints
    }

    /// Marks the cells under the arms, and returns the area that holds them.
    #[inline(always)]
    fn drop_down<S: Simd>(&mut self, simd: S, view: &View, arms: &[ArmPixels]) -> Option<Area> {
        let (cells_per_mm, [width, height]) = (self.cell_mm.recip(), self.tops.size().map(|side| side as i32));
        let (none, far) = (i32x8::splat(simd, -1), i32x8::splat(simd, i32::MAX));
        let (mut low, mut high) = ([far; 2], [none; 2]);
        // Points that miss the table go to a spare cell after the last, which saves a branch.
        let spare = i32x8::splat(simd, width * height);
        self.tops.cells.resize(self.tops.width * self.tops.height + 1, NOTHING);
        for (block, readings) in arms {
            let (mut cells, mut tops) = ([[width * height; SIDE]; SIDE], [[0; SIDE]; SIDE]);
            let rows = (0..SIDE).fold(0, |rows, row| rows | u64::from(readings.as_chunks().0[row] != [0; SIDE]) << row);
            for row in set_bits(rows) {
                let [x, y, z] = view.locate(simd, *block, readings, row);
                let x = nearest_wholes(confined(x * cells_per_mm.x - 0.5, -1.0, 2048.0));
                let y = nearest_wholes(confined(y * cells_per_mm.y - 0.5, -1.0, 2048.0));
                let is_over = floats(simd, &readings[row * SIDE..]).simd_gt(0.0)
                    & x.min(y).simd_gt(-1)
                    & x.simd_lt(width)
                    & y.simd_lt(height);
                is_over.select(y * width + x, spare).store_array(&mut cells[row]);
                shorts(nearest_wholes(confined(z, -30_000.0, 30_000.0))).store_array(&mut tops[row]);
                low = [low[0].min(is_over.select(x, far)), low[1].min(is_over.select(y, far))];
                high = [high[0].max(is_over.select(x, none)), high[1].max(is_over.select(y, none))];
            }
            for row in set_bits(rows) {
                for (cell, top) in cells[row].into_iter().zip(tops[row]) {
                    self.tops.cells[cell as usize] = top;
                }
            }
        }
        let (low, high) = ([low[0].reduce_min(), low[1].reduce_min()], [high[0].reduce_max(), high[1].reduce_max()]);
        let span = |axis: usize| low[axis] as usize..high[axis] as usize + 1;
        let area = (high[0] >= 0).then(|| Area { columns: span(0), rows: span(1) })?;
        for y in area.rows.clone() {
            for (mark, &top) in self.stencil.marks.row_mut(y).iter_mut().zip(self.tops.row(y)) {
                *mark = u8::from(top != NOTHING);
            }
        }
        Some(area)
    }

    /// Collects the spots inside an outline, and returns the rings of those that touch the sand.
    fn measure(&mut self, outline: &[Point], grid: &Grid, size_mm: Vec2) -> Vec<Ring> {
        self.spots.clear();
        let (low, high) = bounds(outline);
        let cells = |from: f32, to: f32, axis: usize| -> Range<usize> {
            let cell = |mm: f32| ((mm / self.cell_mm[axis] + 0.5) as usize).min(self.tops.size()[axis]);
            cell(from)..cell(to)
        };
        let (mut crossings, mut touching, shares_per_mm) = (Vec::new(), None::<Range<usize>>, size_mm.recip());
        for y in cells(low.y, high.y, 1) {
            let y_mm = (y as f32 + 0.5) * self.cell_mm.y;
            let crossed = ring::edges(outline).filter(|(a, b)| (a[1] > y_mm) != (b[1] > y_mm));
            crossings.clear();
            crossings.extend(crossed.map(|(a, b)| a[0] + (y_mm - a[1]) / (b[1] - a[1]) * (b[0] - a[0])));
            crossings.sort_unstable_by(f32::total_cmp);
            for x in crossings
                .chunks_exact(2)
                .flat_map(|pair| cells(pair[0], pair[1], 0))
                .filter(|&x| self.tops[[x, y]] != NOTHING)
            {
                let position = Vec2::new((x as f32 + 0.5) * self.cell_mm.x, y_mm);
                let clearance_mm = f32::from(self.tops[[x, y]]) - grid.height_at(position * shares_per_mm);
                self.spots.push(Spot { position, clearance_mm });
                if clearance_mm < CONTACT_MM {
                    self.stencil.marks[[x, y]] = 1;
                    touching.get_or_insert(y..y).end = y + 1;
                }
            }
        }
        let Some(touching) = touching else { return Vec::new() };
        let area = Area { columns: cells(low.x, high.x, 0), rows: touching };
        let contacts = self
            .stencil
            .polygons(&area, self.cell_mm, CONTACTS, |count| MAX_VERTICES / 2 / count.clamp(1, MOST_CONTACTS));
        contacts
            .into_iter()
            .take(MOST_CONTACTS)
            .flat_map(|contact| std::iter::once(contact.outline).chain(contact.holes))
            .collect()
    }
}
