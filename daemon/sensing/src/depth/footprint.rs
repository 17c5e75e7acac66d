//! Projects a segment straight down onto the table, and traces what it covers and where it touches the sand.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::Vec2;
use tabletide_protocol::{Polygon, Ring, Shape};

use super::body::{FINGER_MM, MIN_FINGER_MM, WRIST_MM};
use super::height_grid::HeightGrid;
use super::points::Points;
use super::polygoniser::Polygoniser;
use super::roi::Roi;
use crate::limits::MAX_VERTICES;
use crate::outline::MinArea;
use crate::raster::{Area, Xy};
use crate::vector::{round_to_ints, vectorised};

/// Cells are this many pixels wide, so that the projected pixels leave no gaps between them.
const CELL_PX: f32 = 1.3;
/// Finer cells would only trace the camera's noise.
const MIN_CELL_MM: f32 = 4.0;
/// The value of a cell that has nothing over it.
const EMPTY: f32 = f32::MIN;
/// Things and contacts that are smaller than a fingertip are left out, and so are holes that a wrist would cover.
pub(super) const MIN_AREA: MinArea =
    MinArea { outline_mm2: MIN_FINGER_MM * FINGER_MM / 2.0, hole_mm2: WRIST_MM * WRIST_MM };
/// A part whose top is less than this above the sand touches it. The camera sees only the top of a hand.
pub(super) const CONTACT_MM: f32 = 50.0;
const MAX_CONTACTS: usize = 16;

/// A cell under a segment.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    pub position: Vec2,
    /// The height of the segment's top above the sand.
    pub clearance_mm: f32,
}

pub(super) struct FootprintTracer {
    cell_mm: Vec2,
    /// The height of the highest point over each cell, row by row. One more takes the points that are off the table.
    tops: Vec<f32>,
    /// For each column of cells: the x of its middle in millimetres, and the column of the height grid under it.
    columns: Vec<(f32, usize)>,
    /// The same for each row.
    rows: Vec<(f32, usize)>,
    /// The cells that have a top, each as its index in `tops`.
    covered: Vec<u32>,
    /// A row of `tops` is as long as the next power of two, so that an index is quick to take apart.
    row_shift: u32,
    polygoniser: Polygoniser,
    /// The cells under the segment that was traced last.
    pub cells: Vec<Cell>,
}

impl FootprintTracer {
    pub fn new(roi: &Roi, grid: &HeightGrid) -> Self {
        let cells =
            (roi.pose.span_mm / MIN_CELL_MM.max(CELL_PX * roi.pixel_mm)).ceil().clamp(Vec2::ONE, Vec2::splat(1024.0));
        let size = cells.to_array().map(|side| side as usize);
        let cell_mm = roi.pose.size_mm / cells;
        let [columns, rows] = [0, 1].map(|axis| {
            let middles = (0..size[axis]).map(|cell| cell as f32 + 0.5);
            middles
                .map(|middle| (middle * cell_mm[axis], grid.cell_at(Vec2::splat(middle / cells[axis]))[axis]))
                .collect()
        });
        let row_shift = size[0].next_power_of_two().ilog2();
        Self {
            row_shift,
            cell_mm,
            columns,
            rows,
            covered: Vec::new(),
            tops: std::iter::repeat_n(EMPTY, size[1] << row_shift).chain([0.0]).collect(),
            polygoniser: Polygoniser::new(size),
            cells: Vec::new(),
        }
    }

    /// The outline and the contacts of a segment's points, unless too little of it is over the table.
    pub fn trace(&mut self, points: &Points, grid: &HeightGrid) -> Option<Shape> {
        let area = vectorised!(simd => self.project_down(simd, points))?;
        self.measure_cells(grid);
        let largest = self.polygoniser.polygons(&area, self.cell_mm, MIN_AREA, |_| MAX_VERTICES / 2).into_iter().next();
        let contacts = self.find_contacts();
        largest.map(|Polygon { outline, holes }| Shape { outline, holes, contacts, ..Shape::default() })
    }

    pub fn cell_mm2(&self) -> f32 {
        self.cell_mm.element_product()
    }

    /// Fills in `self.tops`, lists the cells that have one, and returns the area that holds them.
    #[inline(always)]
    fn project_down<S: Simd>(&mut self, simd: S, points: &Points) -> Option<Area> {
        let cells_per_mm = self.cell_mm.recip();
        let [width, height] = [self.columns.len() as i32, self.rows.len() as i32];
        let mut low = [i32x8::splat(simd, i32::MAX); 2];
        let mut high = [i32x8::splat(simd, 0); 2];
        // Each point is written after the listed cells, and is kept only if it is new. That saves a branch.
        self.covered.resize(points.len().next_multiple_of(8), 0);
        let covered = &mut self.covered[..];
        let tops = &mut self.tops[..];
        let row_shift = self.row_shift;
        let mut count = 0;
        for end in (8..points.len() + 8).step_by(8).filter(|_| points.len() >= 8) {
            let [x, y, z] = points.eight_before(simd, end.min(points.len()));
            let x = round_to_ints(x * cells_per_mm.x - 0.5);
            let y = round_to_ints(y * cells_per_mm.y - 0.5);
            let is_inside = x.simd_ge(0) & x.simd_lt(width) & y.simd_ge(0) & y.simd_lt(height);
            low = [is_inside.select(low[0].min(x), low[0]), is_inside.select(low[1].min(y), low[1])];
            high = [is_inside.select(high[0].max(x), high[0]), is_inside.select(high[1].max(y), high[1])];
            let indices = is_inside.select(y << row_shift | x, i32x8::splat(simd, height << row_shift)).to_array();
            for (index, height_mm) in indices.into_iter().zip(z.to_array()) {
                let top = &mut tops[index as u32 as usize];
                covered[count] = index as u32;
                count += usize::from(top.to_bits() == EMPTY.to_bits());
                *top = if *top > height_mm { *top } else { height_mm };
            }
        }
        self.covered.truncate(count);
        let [left, top, right, bottom] =
            [low[0].reduce_min(), low[1].reduce_min(), high[0].reduce_max(), high[1].reduce_max()]
                .map(|part| part as usize);
        (count > 0).then(|| Area { columns: left..right + 1, rows: top..bottom + 1 })
    }

    /// Fills in `self.cells`, marks them for the polygoniser, and clears `self.tops` again.
    fn measure_cells(&mut self, grid: &HeightGrid) {
        let Self { cells, covered, columns, rows, tops, polygoniser, row_shift, .. } = self;
        let [columns, rows] = [&columns[..], &rows[..]];
        let tops = &mut tops[..];
        let marks = &mut polygoniser.marks.cells[..];
        let row_shift = *row_shift;
        cells.clear();
        cells.extend(covered.iter().map(move |&index| {
            let [x, y] = position_of(index, row_shift);
            let (x_mm, column) = columns[x];
            let (y_mm, row) = rows[y];
            marks[y * columns.len() + x] = 1;
            let top_mm = std::mem::replace(&mut tops[index as usize], EMPTY);
            Cell { position: Vec2::new(x_mm, y_mm), clearance_mm: top_mm - grid.height_of([column, row]) }
        }));
    }

    /// Marks the cells that touch the sand, and returns the area that holds them.
    fn mark_contacts(&mut self) -> Option<Area> {
        let mut low = [usize::MAX; 2];
        let mut high = [0; 2];
        for (&index, _) in self.covered.iter().zip(&self.cells).filter(|(_, cell)| cell.clearance_mm < CONTACT_MM) {
            let [x, y] = position_of(index, self.row_shift);
            self.polygoniser.marks[[x, y]] = 1;
            low = [low[0].min(x), low[1].min(y)];
            high = [high[0].max(x), high[1].max(y)];
        }
        let span = |axis: usize| low[axis]..high[axis] + 1;
        (low[0] <= high[0]).then(|| Area { columns: span(0), rows: span(1) })
    }

    /// The rings around the cells that touch the sand.
    fn find_contacts(&mut self) -> Vec<Ring> {
        let Some(area) = self.mark_contacts() else { return Vec::new() };
        let budget = |count: usize| MAX_VERTICES / 2 / count.clamp(1, MAX_CONTACTS);
        let contacts = self.polygoniser.polygons(&area, self.cell_mm, MIN_AREA, budget);
        let rings = |contact: Polygon| std::iter::once(contact.outline).chain(contact.holes);
        contacts.into_iter().take(MAX_CONTACTS).flat_map(rings).collect()
    }
}

#[inline(always)]
fn position_of(index: u32, row_shift: u32) -> Xy {
    [(index & ((1 << row_shift) - 1)) as usize, (index >> row_shift) as usize]
}
