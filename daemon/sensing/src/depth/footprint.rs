//! Projects a segment straight down onto the table, and traces what it covers and where it touches the sand.

use glam::{Vec2, Vec3};
use tabletide_protocol::{Polygon, Ring, Shape};

use super::height_grid::HeightGrid;
use super::polygoniser::Polygoniser;
use super::roi::Roi;
use crate::limits::MAX_VERTICES;
use crate::outline::MinArea;
use crate::raster::{Area, Raster};
use crate::vector::{fast_clamp, round_to_int};

/// Cells are this many pixels wide, so that the projected pixels leave no gaps between them.
const CELL_PX: f32 = 1.3;
/// Finer cells would only trace the camera's noise.
const MIN_CELL_MM: f32 = 4.0;
/// The value of a cell that has nothing over it.
const EMPTY: f32 = f32::MIN;
/// Outlines and contacts that are smaller than a fingertip are left out, and so are holes that a hand would cover.
const MIN_AREA: MinArea = MinArea { outline_mm2: 120.0, hole_mm2: 900.0 };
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
    pub cell_mm: Vec2,
    /// The height of the highest point over each cell.
    tops: Raster<f32>,
    /// For each column of cells: the x of its middle in millimetres, and the column of the height grid under it.
    columns: Vec<(f32, usize)>,
    /// The same for each row.
    rows: Vec<(f32, usize)>,
    /// The cells that have a top.
    covered: Vec<[u16; 2]>,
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
        Self {
            cell_mm,
            columns,
            rows,
            covered: Vec::new(),
            tops: Raster::new(size, EMPTY),
            polygoniser: Polygoniser::new(size),
            cells: Vec::new(),
        }
    }

    /// The outline and the contacts of a segment's points, unless too little of it is over the table.
    pub fn trace(&mut self, points: &[Vec3], grid: &HeightGrid) -> Option<Shape> {
        self.project_down(points);
        let area = self.mark(|_| true)?;
        let largest = self.polygoniser.polygons(&area, self.cell_mm, MIN_AREA, |_| MAX_VERTICES / 2).into_iter().next();
        self.measure_cells(grid);
        let contacts = self.find_contacts();
        largest.map(|Polygon { outline, holes }| Shape { outline, holes, contacts, ..Shape::default() })
    }

    /// Fills in `self.tops`, and lists the cells that have one.
    fn project_down(&mut self, points: &[Vec3]) {
        let cells_per_mm = self.cell_mm.recip();
        let size = self.tops.size().map(|side| side as u32);
        // Each point is written after the listed cells, and is kept only if it is new. That saves a branch.
        self.covered.resize(points.len(), [0; 2]);
        let mut count = 0;
        for point in points {
            let [x, y] = (point.truncate() * cells_per_mm - 0.5).to_array().map(|part| round_to_int(part) as u32);
            if x < size[0] && y < size[1] {
                let top = &mut self.tops[[x as usize, y as usize]];
                self.covered[count] = [x as u16, y as u16];
                count += usize::from(*top == EMPTY);
                *top = fast_clamp(*top, point.z, f32::MAX);
            }
        }
        self.covered.truncate(count);
    }

    /// Fills in `self.cells`, and clears `self.tops` again.
    fn measure_cells(&mut self, grid: &HeightGrid) {
        self.cells.clear();
        self.cells.extend(self.covered.iter().map(|&[x, y]| {
            let [(x_mm, column), (y_mm, row)] = [self.columns[usize::from(x)], self.rows[usize::from(y)]];
            let top_mm = std::mem::replace(&mut self.tops[[x.into(), y.into()]], EMPTY);
            Cell { position: Vec2::new(x_mm, y_mm), clearance_mm: top_mm - grid.height_of([column, row]) }
        }));
    }

    /// Marks those covered cells that pass a test of their index, and returns the area that holds them.
    #[inline(always)]
    fn mark(&mut self, is_marked: impl Fn(usize) -> bool) -> Option<Area> {
        let mut low = [u16::MAX; 2];
        let mut high = [0; 2];
        for (_, &[x, y]) in self.covered.iter().enumerate().filter(|&(index, _)| is_marked(index)) {
            self.polygoniser.marks[[x.into(), y.into()]] = 1;
            low = [low[0].min(x), low[1].min(y)];
            high = [high[0].max(x), high[1].max(y)];
        }
        let span = |axis: usize| usize::from(low[axis])..usize::from(high[axis]) + 1;
        (low[0] <= high[0]).then(|| Area { columns: span(0), rows: span(1) })
    }

    /// The rings around the cells that touch the sand.
    fn find_contacts(&mut self) -> Vec<Ring> {
        let cells = std::mem::take(&mut self.cells);
        let area = self.mark(|index| cells[index].clearance_mm < CONTACT_MM);
        self.cells = cells;
        let Some(area) = area else { return Vec::new() };
        let budget = |count: usize| MAX_VERTICES / 2 / count.clamp(1, MAX_CONTACTS);
        let contacts = self.polygoniser.polygons(&area, self.cell_mm, MIN_AREA, budget);
        let rings = |contact: Polygon| std::iter::once(contact.outline).chain(contact.holes);
        contacts.into_iter().take(MAX_CONTACTS).flat_map(rings).collect()
    }
}
