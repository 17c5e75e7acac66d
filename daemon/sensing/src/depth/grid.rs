//! Carries the sand from the camera's image over to the table's grid, with the parallax of each height removed.

use glam::{Vec2, Vec3};
use tabletide_protocol::Tile;

use super::sand::Sand;
use super::smoothing::Smoothing;
use super::view::{SIDE, View};
use crate::raster::{Area, At, Raster, runs};
use crate::vector::{confine, nearest_whole, vectorised};

/// The grid is redone in squares of this many cells, one row of a square at a time.
const LANES: usize = 8;
/// A pixel this close to a wall sees some of the wall, so the cells there take their neighbours' height.
const WALL_MARGIN_PX: f32 = 2.0;
/// After a step of Newton's method that is this small, what is left is far smaller.
const SETTLED_MM: f32 = 1.5;
const MOST_STEPS: usize = 10;

pub(super) struct Grid {
    size: At,
    /// Padded to whole squares.
    heights: Raster<f32>,
    /// For each square, the blocks of the image that it was made from.
    sources: Raster<Area>,
    stale: Raster<bool>,
    smoothing: Smoothing,
}

impl Grid {
    pub fn new(view: &View, size: At, smoothing_mm: f32) -> Self {
        let squares = size.map(|side| side.div_ceil(LANES));
        let cell_mm = view.placement.size_mm / Vec2::from(size.map(|side| side as f32));
        Self {
            size,
            heights: Raster::new(squares.map(|side| side * LANES), 0.0),
            sources: Raster::new(squares, Area::whole(view.blocks.size())),
            stale: Raster::new(squares, false),
            smoothing: Smoothing::new(size, smoothing_mm / cell_mm),
        }
    }

    /// The height of the cell at these shares of the table's width and height.
    #[inline(always)]
    pub fn height_at(&self, shares: Vec2) -> f32 {
        let cell = |share: f32, side: usize| ((share * side as f32) as usize).min(side - 1);
        self.heights[[cell(shares.x, self.size[0]), cell(shares.y, self.size[1])]]
    }

    /// Redoes the cells whose part of the image has changed, and returns the tiles that differ for it.
    pub fn refresh(&mut self, view: &View, sand: &mut Sand) -> Vec<Tile> {
        let rows_changed: Vec<bool> =
            sand.changed.cells.chunks(sand.changed.width).map(|row| row.contains(&true)).collect();
        if !rows_changed.contains(&true) {
            return Vec::new();
        }
        for (stale, source) in self.stale.cells.iter_mut().zip(&self.sources.cells) {
            *stale = source
                .rows
                .clone()
                .any(|y| rows_changed[y] && sand.changed.row(y)[source.columns.clone()].contains(&true));
        }
        sand.changed.cells.fill(false);
        let mut areas = Vec::new();
        for y in 0..self.stale.height {
            let cells =
                |squares: std::ops::Range<usize>, side: usize| squares.start * LANES..(squares.end * LANES).min(side);
            areas.extend(
                runs(self.stale.row(y))
                    .map(|run| Area { columns: cells(run, self.size[0]), rows: cells(y..y + 1, self.size[1]) }),
            );
        }
        for area in &areas {
            for column in area.columns.clone().step_by(LANES) {
                let square = [column / LANES, area.rows.start / LANES];
                self.sources[square] = vectorised!(self.solve_square(view, &sand.shown, square));
                sand.watched.fill(&self.sources[square].grown(1, sand.watched.size()), true);
            }
        }
        self.smoothing.apply(&self.heights, &areas)
    }

    /// Finds, for each cell, the height at which the camera sees just the depth that this height would have.
    #[inline(always)]
    fn solve_square(&mut self, view: &View, depths: &Raster<f32>, square: At) -> Area {
        let margin = (WALL_MARGIN_PX * view.pixel_mm / view.placement.span_mm()).min(Vec2::splat(0.25));
        let share = |cell: usize, axis: usize| {
            confine((cell as f32 + 0.5) / self.size[axis] as f32, margin[axis], 1.0 - margin[axis])
        };
        let across: [f32; LANES] = std::array::from_fn(|lane| share(square[0] * LANES + lane, 0));
        let (mut low, mut high) = ([[i32::MAX; LANES]; 2], [[0; LANES]; 2]);
        for y in square[1] * LANES..(square[1] + 1) * LANES {
            let [left, right] = [0.0, 1.0].map(|x| view.placement.camera_from_shares(Vec2::new(x, share(y, 1))));
            let heights = &mut self.heights.row_mut(y).as_chunks_mut::<LANES>().0[square[0]];
            for steps in 0..MOST_STEPS {
                // Where the sand hides a cell there is no answer, and full steps would swing about for ever.
                let damping = if steps < 3 { 1.0 } else { 0.5 };
                let (pixels, is_settled) = newton_step(view, depths, (left, right - left), &across, heights, damping);
                if is_settled || steps + 1 == MOST_STEPS {
                    for axis in 0..2 {
                        low[axis] = std::array::from_fn(|lane| low[axis][lane].min(pixels[axis][lane]));
                        high[axis] = std::array::from_fn(|lane| high[axis][lane].max(pixels[axis][lane]));
                    }
                    break;
                }
            }
        }
        let blocks = |axis: usize| {
            let (first, last) =
                (low[axis].into_iter().fold(i32::MAX, i32::min), high[axis].into_iter().fold(0, i32::max));
            first as usize / SIDE..(last as usize + 1) / SIDE + 1
        };
        Area { columns: blocks(0), rows: blocks(1) }
    }
}

/// Improves a row of heights. Returns the top left pixels that they were read from, and whether they hardly moved.
#[inline(always)]
fn newton_step(
    view: &View,
    depths: &Raster<f32>,
    (start, along): (Vec3, Vec3),
    across: &[f32; LANES],
    heights: &mut [f32; LANES],
    damping: f32,
) -> ([[i32; LANES]; 2], bool) {
    let (up, lens, [lowest, highest]) = (view.placement.up, &view.lens, view.height_range_mm);
    let last = depths.size().map(|side| side as f32 - 1.01);
    let (mut pixels, mut between, mut pixels_per_mm, mut own_depth) =
        ([[0; LANES]; 2], [[0.0; LANES]; 2], [[0.0; LANES]; 2], [0.0; LANES]);
    for lane in 0..LANES {
        let point = start + along * across[lane] + up * heights[lane];
        let nearness = 1.0 / point.z;
        let ray = [point.x * nearness, point.y * nearness];
        let seen = lens.pixel(ray);
        for axis in 0..2 {
            let at = confine(seen[axis], 0.01, last[axis]);
            pixels[axis][lane] = nearest_whole(at - 0.5);
            between[axis][lane] = at - pixels[axis][lane] as f32;
            pixels_per_mm[axis][lane] = [lens.fx, lens.fy][axis] * (up[axis] - ray[axis] * up.z) * nearness;
        }
        own_depth[lane] = point.z;
    }
    let mut corners = [[0.0; LANES]; 4];
    for lane in 0..LANES {
        let cells =
            &depths.cells[pixels[1][lane] as usize * depths.width + pixels[0][lane] as usize..][..depths.width + 2];
        [corners[0][lane], corners[1][lane], corners[2][lane], corners[3][lane]] =
            [cells[0], cells[1], cells[depths.width], cells[depths.width + 1]];
    }
    let mut unsettled = 0;
    for lane in 0..LANES {
        let [top_left, top_right, bottom_left, bottom_right] = [0, 1, 2, 3].map(|corner| corners[corner][lane]);
        let [x, y] = [between[0][lane], between[1][lane]];
        let (top, bottom) = (top_left + (top_right - top_left) * x, bottom_left + (bottom_right - bottom_left) * x);
        let per_x = (top_right - top_left) * (1.0 - y) + (bottom_right - bottom_left) * y;
        let miss = (top + (bottom - top) * y) * view.unit_mm - own_depth[lane];
        let slope = (per_x * pixels_per_mm[0][lane] + (bottom - top) * pixels_per_mm[1][lane]) * view.unit_mm - up.z;
        let height = confine(heights[lane] - damping * miss / confine(slope, 0.6, 3.0), lowest, highest);
        unsettled += u32::from((height - heights[lane]).abs() > SETTLED_MM * damping);
        heights[lane] = height;
    }
    (pixels, unsettled == 0)
}
