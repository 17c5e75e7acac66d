//! A two-dimensional buffer.

use std::ops::{Index, IndexMut, Range};

/// A position `[x, y]` in a raster, or its size.
pub(crate) type Xy = [usize; 2];

#[derive(Debug, Clone)]
pub(crate) struct Raster<T> {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<T>,
}

/// A rectangle of a raster.
#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Area {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Area {
    pub fn at([x, y]: Xy) -> Self {
        Self { columns: x..x + 1, rows: y..y + 1 }
    }

    pub fn whole([width, height]: Xy) -> Self {
        Self { columns: 0..width, rows: 0..height }
    }

    /// The smallest area that holds the positions, of which there must be at least one.
    pub fn around_all(positions: &[Xy]) -> Self {
        let span = |axis: usize| {
            let parts = positions.iter().map(|position| position[axis]);
            parts.clone().min().unwrap_or(0)..parts.max().map_or(0, |last| last + 1)
        };
        Self { columns: span(0), rows: span(1) }
    }

    /// The area widened by `reach` on every side, and clipped to a raster of this size.
    pub fn grown(&self, reach: usize, [width, height]: Xy) -> Self {
        let grow = |range: &Range<usize>, end: usize| range.start.saturating_sub(reach)..(range.end + reach).min(end);
        Self { columns: grow(&self.columns, width), rows: grow(&self.rows, height) }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        meet(&self.columns, &other.columns) && meet(&self.rows, &other.rows)
    }

    /// Its positions, row by row.
    pub fn positions(self) -> impl Iterator<Item = Xy> {
        self.rows.flat_map(move |y| self.columns.clone().map(move |x| [x, y]))
    }
}

impl<T: Clone> Raster<T> {
    pub fn new([width, height]: Xy, value: T) -> Self {
        Self { width, height, cells: vec![value; width * height] }
    }

    #[inline(always)]
    pub fn fill(&mut self, area: &Area, value: T) {
        for y in area.rows.clone() {
            self.row_mut(y)[area.columns.clone()].fill(value.clone());
        }
    }
}

impl<T> Raster<T> {
    pub fn from_fn(size: Xy, cell: impl FnMut(Xy) -> T) -> Self {
        Self { width: size[0], height: size[1], cells: Area::whole(size).positions().map(cell).collect() }
    }

    #[inline(always)]
    pub fn size(&self) -> Xy {
        [self.width, self.height]
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[T] {
        &self.cells[y * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.cells[y * self.width..][..self.width]
    }

    /// The square of cells within `reach` of a position, including that position.
    #[inline(always)]
    pub fn around(&self, at: Xy, reach: usize) -> Area {
        Area::at(at).grown(reach, self.size())
    }

    #[inline(always)]
    pub fn within<'a>(&'a self, area: &Area) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let columns = area.columns.clone();
        area.rows.clone().flat_map(move |y| &self.row(y)[columns.clone()])
    }
}

/// Whether any flag is set. Reading them all can be vectorised, unlike `Iterator::any`, which stops at the first.
#[inline(always)]
pub(crate) fn any(flags: &[bool]) -> bool {
    flags.iter().fold(false, |any, flag| any | flag)
}

impl Raster<bool> {
    /// The smallest area that holds all the cells that are set.
    pub fn bounds(&self) -> Option<Area> {
        let rows = (0..self.height).filter(|&y| any(self.row(y)));
        let spans = rows.flat_map(|y| runs(self.row(y)).map(move |columns| Area { columns, rows: y..y + 1 }));
        spans.reduce(|above, next| Area {
            columns: above.columns.start.min(next.columns.start)..above.columns.end.max(next.columns.end),
            rows: above.rows.start..next.rows.end,
        })
    }

    /// Sets a small area. Rows of up to eight take one word each, where `fill` would call `memset`.
    #[inline(always)]
    pub fn mark(&mut self, area: Area) {
        for y in area.rows {
            let row = &mut self.cells[y * self.width + area.columns.start..];
            match row.first_chunk_mut::<8>().filter(|_| area.columns.len() <= 8) {
                Some(eight) => {
                    for (x, cell) in eight.iter_mut().enumerate() {
                        *cell |= x < area.columns.len();
                    }
                }
                None => row[..area.columns.len()].fill(true),
            }
        }
    }
}

impl<T> Index<Xy> for Raster<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, [x, y]: Xy) -> &T {
        &self.cells[y * self.width + x]
    }
}

impl<T> IndexMut<Xy> for Raster<T> {
    #[inline(always)]
    fn index_mut(&mut self, [x, y]: Xy) -> &mut T {
        &mut self.cells[y * self.width + x]
    }
}

/// The ranges of consecutive cells of a row that are set.
pub(crate) fn runs(row: &[bool]) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + row[from..].iter().position(|&set| set)?;
        from = start + row[start..].iter().take_while(|&&set| set).count();
        Some(start..from)
    })
}
