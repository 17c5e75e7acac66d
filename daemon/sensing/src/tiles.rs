//! Keeps track of the tiles of a height map that have to be sent.

use tabletide_protocol::Tile;

use crate::raster::{Area, Raster, Xy};

const TILE_SIDE: usize = 32;

/// The part of a tile that has to be sent: the first and the last of its columns and rows.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Part {
    first: [u8; 2],
    last: [u8; 2],
}

const NOTHING: Part = Part { first: [u8::MAX; 2], last: [0; 2] };
const WHOLE: Part = Part { first: [0; 2], last: [TILE_SIDE as u8 - 1; 2] };

/// A set of tiles on a height grid.
#[derive(Debug, Clone)]
pub struct TileSet {
    grid: [usize; 2],
    marked: Raster<Part>,
}

impl TileSet {
    pub fn empty(grid: [usize; 2]) -> Self {
        Self { grid, marked: Raster::new(grid.map(|side| side.div_ceil(TILE_SIDE)), NOTHING) }
    }

    pub fn full(grid: [usize; 2]) -> Self {
        let mut set = Self::empty(grid);
        set.marked.cells.fill(WHOLE);
        set
    }

    /// Inserts the whole tile, even if a part of it is given.
    pub fn insert(&mut self, tile: &Tile) {
        self.marked[position_of(tile)] = WHOLE;
    }

    /// Inserts some cells of a row, which must lie in one tile. That is then cut down to the box around such cells.
    #[inline(always)]
    pub(crate) fn insert_cells(&mut self, first_cell: Xy, count: usize) {
        let Part { first, last } = &mut self.marked[first_cell.map(|part| part / TILE_SIDE)];
        let [x, y] = first_cell.map(|part| (part % TILE_SIDE) as u8);
        *first = [first[0].min(x), first[1].min(y)];
        *last = [last[0].max(x + count as u8 - 1), last[1].max(y)];
    }

    pub fn contains(&self, tile: &Tile) -> bool {
        self.marked[position_of(tile)] != NOTHING
    }

    /// Cuts the set's tiles out of the grid's cells, and empties the set.
    pub fn take(&mut self, cells: &[i16]) -> Vec<Tile> {
        self.take_at_most(usize::MAX, cells)
    }

    /// Like [`Self::take`], but any tiles beyond `count` stay in the set.
    pub fn take_at_most(&mut self, count: usize, cells: &[i16]) -> Vec<Tile> {
        let grid = self.grid;
        let cut = |(position, Part { first, last }): (Xy, Part)| {
            let [column, row] = [0, 1].map(|axis| position[axis] * TILE_SIDE + usize::from(first[axis]));
            let [right, bottom] =
                [0, 1].map(|axis| (position[axis] * TILE_SIDE + usize::from(last[axis]) + 1).min(grid[axis]));
            let [columns, rows] = [right - column, bottom - row];
            let mut copy = Vec::with_capacity(columns * rows);
            for y in row..bottom {
                copy.extend_from_slice(&cells[y * grid[0] + column..][..columns]);
            }
            Tile { column: column as u32, row: row as u32, columns: columns as u32, rows: rows as u32, cells: copy }
        };
        let positions = Area::whole(self.marked.size()).positions();
        let parts = positions.map(|position| (position, std::mem::replace(&mut self.marked[position], NOTHING)));
        parts.filter(|&(_, part)| part != NOTHING).take(count).map(cut).collect()
    }
}

fn position_of(tile: &Tile) -> Xy {
    [tile.column, tile.row].map(|cell| cell as usize / TILE_SIDE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tile_is_cut_down_to_what_changed_but_is_owed_whole() {
        let cells = Vec::from_iter(0..44 * 40);
        let mut changed = TileSet::empty([44, 40]);
        changed.insert_cells([40, 33], 8);
        changed.insert_cells([40, 34], 8);
        let [part] = &changed.take(&cells)[..] else { panic!("one tile has changed") };
        assert_eq!([part.column, part.row, part.columns, part.rows], [40, 33, 4, 2]);
        assert_eq!(part.cells, [1492, 1493, 1494, 1495, 1536, 1537, 1538, 1539]);

        changed.insert(part);
        let [whole] = &changed.take(&cells)[..] else { panic!("one tile is owed") };
        assert_eq!([whole.column, whole.row, whole.columns, whole.rows], [32, 32, 12, 8]);
    }
}
