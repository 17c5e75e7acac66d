//! The shape of the sand, as a client holds it.

use crate::{MAX_GRID_SIDE, Point, Table, Tile};

/// Heights on the table's grid, seen from straight above. A cell's value is the height at its centre.
#[derive(Debug, Clone, PartialEq)]
pub struct HeightMap {
    size_mm: [f32; 2],
    columns: usize,
    rows: usize,
    cells: Vec<i16>,
}

impl HeightMap {
    /// Makes a map in which every height is 0. `None` if the table has no grid, or one beyond [`MAX_GRID_SIDE`].
    pub fn new(table: &Table) -> Option<Self> {
        let grid = table.grid.filter(|grid| grid.iter().all(|side| (1..=MAX_GRID_SIDE).contains(side)))?;
        let [columns, rows] = grid.map(|side| side as usize);
        Some(Self { size_mm: table.size_mm, columns, rows, cells: vec![0; columns * rows] })
    }

    /// The width and height of the table.
    pub fn size_mm(&self) -> [f32; 2] {
        self.size_mm
    }

    /// The number of cells across the table.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of cells down the table.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The heights in tenths of a millimetre, row by row from the top left.
    pub fn cells(&self) -> &[i16] {
        &self.cells
    }

    /// Copies a tile into the map. Returns false, and changes nothing, if the tile does not fit the grid.
    pub fn apply(&mut self, tile: &Tile) -> bool {
        let [column, row, columns, rows] = [tile.column, tile.row, tile.columns, tile.rows].map(u64::from);
        let fits = columns > 0
            && column + columns <= self.columns as u64
            && row + rows <= self.rows as u64
            && columns * rows == tile.cells.len() as u64;
        if fits {
            let lines = self.cells.chunks_exact_mut(self.columns).skip(row as usize);
            for (line, cells) in lines.zip(tile.cells.chunks_exact(columns as usize)) {
                line[column as usize..][..cells.len()].copy_from_slice(cells);
            }
        }
        fits
    }

    /// The height at a point in millimetres, interpolated between cells. Outside the table it is the height at the
    /// nearest edge.
    #[inline]
    pub fn height_at(&self, [x, y]: Point) -> f32 {
        let between = |at: f32, size: f32, cells: usize| {
            let at = (at / size * cells as f32 - 0.5).clamp(0.0, (cells - 1) as f32);
            (at as usize, (at as usize + 1).min(cells - 1), at - (at as usize) as f32)
        };
        let (left, right, across) = between(x, self.size_mm[0], self.columns);
        let (top, bottom, down) = between(y, self.size_mm[1], self.rows);
        let along = |row: usize| {
            let line = &self.cells[row * self.columns..];
            f32::from(line[left]) * (1.0 - across) + f32::from(line[right]) * across
        };
        (along(top) * (1.0 - down) + along(bottom) * down) / 10.0
    }

    /// How much the sand rises for each millimetre along x, and along y.
    pub fn slope_at(&self, [x, y]: Point) -> [f32; 2] {
        let dx = self.size_mm[0] / self.columns as f32;
        let dy = self.size_mm[1] / self.rows as f32;
        [
            (self.height_at([x + dx, y]) - self.height_at([x - dx, y])) / (2.0 * dx),
            (self.height_at([x, y + dy]) - self.height_at([x, y - dy])) / (2.0 * dy),
        ]
    }
}
