//! Water that follows the shallow-water equations.
//!
//! The scheme is Stelling and Duinmeijer's: depths are in the cells, and velocities on the faces between them. What
//! leaves one cell enters the next, so volume is kept. Only the slope of the surface pushes, so a level lake is still.
//!
//! The loops over cells have no branches, and slices of one length, so the compiler vectorises them.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::{Vec2, vec2};

use crate::Ground;

/// The share of a cell that water may cross in a step. With four faces, no cell can then lose more than it has.
const FASTEST: f32 = 0.249;
/// The same for a wave, which is faster in deeper water. Water that is deeper still flows as if it were not.
const FASTEST_WAVE: f32 = 0.45;
/// Less than this does not flow.
const FILM_MM: f32 = 0.002;
/// Slower than this is still, long before its number becomes a denormal.
const STILL: f32 = 1e-9;
/// The bed of the ring of cells around the table.
const WALL_MM: f32 = 1e6;
const BAND_ROWS: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Physics {
    pub step_s: f32,
    pub gravity_mm_s2: f32,
    /// The bed's friction coefficient, which brakes shallow water most.
    pub roughness: f32,
    /// What calms a lake.
    pub drag_per_s: f32,
}

/// All of its grids have a ring of cells around the ground's, so that one loop can run over all rows.
#[derive(Debug, Clone, Default)]
pub struct Water {
    columns: usize,
    rows: usize,
    cell_mm: Vec2,
    step_s: f32,
    bed: Vec<f32>,
    depth: Vec<f32>,
    /// For x and y, at the face toward the next cell: in cells a step, and the millimetres that crossed it.
    velocity: [Vec<f32>; 2],
    flux: [Vec<f32>; 2],
    next_velocity: [Vec<f32>; 2],
    is_wet: bool,
}

impl Water {
    /// Each cell keeps its depth, so sand that rises lifts its water. On another grid the water is gone.
    pub fn lay_on(&mut self, ground: &Ground) {
        if (ground.columns, ground.rows, ground.cell()) != (self.columns, self.rows, self.cell_mm) {
            let &Ground { columns, rows, .. } = ground;
            let cell_mm = ground.cell();
            let grid = |value| vec![value; (columns + 2) * (rows + 2)];
            let bed = grid(WALL_MM);
            let depth = grid(0.0);
            let [velocity, flux, next_velocity] = [[0.0; 2]; 3].map(|pair| pair.map(grid));
            *self =
                Self { columns, rows, cell_mm, step_s: 1.0, bed, depth, velocity, flux, next_velocity, is_wet: false };
        }
        for (bed, heights) in self.bed.chunks_mut(self.columns + 2).skip(1).zip(ground.heights.chunks(self.columns)) {
            bed[1..=self.columns].copy_from_slice(heights);
        }
    }

    pub fn is_wet(&self) -> bool {
        self.is_wet
    }

    /// In millimetres, for each row of the ground.
    pub fn depths(&self) -> impl Iterator<Item = &[f32]> {
        (0..self.rows).map(|row| &self.depth[self.index(0, row)..][..self.columns])
    }

    /// In millimetres a second, for each cell of a row.
    pub fn velocities(&self, row: usize) -> impl Iterator<Item = Vec2> {
        let [across, down] = self.velocity.each_ref().map(|grid| &grid[self.index(0, row)..][..self.columns]);
        let scale = self.cell_mm / self.step_s;
        across.iter().zip(down).map(move |(&x, &y)| vec2(x, y) * scale)
    }

    /// The depth and the velocity in a cell of the ground.
    pub fn at(&self, cell: usize) -> (f32, Vec2) {
        let index = self.index(cell % self.columns, cell / self.columns);
        (self.depth[index], vec2(self.velocity[0][index], self.velocity[1][index]) * self.cell_mm / self.step_s)
    }

    pub fn litres(&self) -> f64 {
        self.depth.iter().map(|&mm| f64::from(mm)).sum::<f64>() * f64::from(self.cell_mm.element_product()) / 1e6
    }

    /// Into a cell of the ground.
    pub fn pour(&mut self, cell: usize, mm: f32) {
        let index = self.index(cell % self.columns, cell / self.columns);
        self.depth[index] += mm;
        self.is_wet |= mm > 0.0;
    }

    /// Takes this much from every cell, or all that it has.
    pub fn soak(&mut self, mm: f32) {
        if self.is_wet {
            let mut wet_bits = 0;
            for depth in &mut self.depth {
                *depth = larger(*depth - mm, 0.0);
                wet_bits |= depth.to_bits();
            }
            self.is_wet = wet_bits != 0;
        }
    }

    /// Takes a share of the water from each cell whose bed is under a level.
    pub fn remove_below(&mut self, level_mm: f32, share: f32) {
        if self.is_wet {
            for (depth, &bed) in self.depth.iter_mut().zip(&self.bed) {
                *depth *= if bed < level_mm { 1.0 - share } else { 1.0 };
            }
        }
    }

    pub fn step(&mut self, physics: &Physics) {
        self.step_s = physics.step_s;
        if self.is_wet {
            dispatch!(Level::new(), _ => self.flow(physics));
        }
    }

    fn index(&self, column: usize, row: usize) -> usize {
        (row + 1) * (self.columns + 2) + column + 1
    }

    /// It goes down the grid in bands, so that each is still in the cache for its next stage.
    #[inline(always)]
    fn flow(&mut self, physics: &Physics) {
        let pulls = physics.gravity_mm_s2 * physics.step_s * physics.step_s / (self.cell_mm * self.cell_mm);
        let first = self.index(0, 0);
        let end = self.index(self.columns, self.rows - 1);
        let row = self.columns + 2;
        let mut accelerated = first;
        for start in (first..end).step_by(BAND_ROWS * row) {
            let band = start..end.min(start + BAND_ROWS * row);
            self.move_water(band.clone(), FASTEST_WAVE * FASTEST_WAVE / pulls.max_element());
            // A face needs the row below it to have moved.
            let ready = if band.end == end { end } else { band.end - row };
            self.push_water(std::mem::replace(&mut accelerated, ready)..ready, pulls, physics);
        }
        std::mem::swap(&mut self.next_velocity, &mut self.velocity);
    }

    #[inline(always)]
    fn move_water(&mut self, cells: Range<usize>, deepest_mm: f32) {
        let strides = [1, self.columns + 2];
        let first = cells.start;
        for (axis, along) in strides.into_iter().enumerate() {
            let bed = [0, along].map(|by| &self.bed[first + by..]);
            let depth = [0, along].map(|by| &self.depth[first + by..]);
            carry(&mut self.flux[axis][cells.clone()], &self.velocity[axis][first..], bed, depth, deepest_mm);
        }
        let faces = [0, 1].map(|axis| [first - strides[axis], first].map(|from| &self.flux[axis][from..]));
        gather(&mut self.depth[cells], faces);
    }

    #[inline(always)]
    fn push_water(&mut self, cells: Range<usize>, pulls: Vec2, physics: &Physics) {
        let strides = [1, self.columns + 2];
        let first = cells.start;
        let drag = 1.0 + physics.drag_per_s * physics.step_s;
        for axis in 0..2 {
            let along = strides[axis];
            let across = strides[1 - axis];
            let velocity = &self.velocity[axis];
            let own = &self.flux[axis];
            let other = &self.flux[1 - axis];
            let around = Around {
                bed: [0, along].map(|by| &self.bed[first + by..]),
                depth: [0, along].map(|by| &self.depth[first + by..]),
                velocity: [first, first - along, first + along, first - across, first + across]
                    .map(|from| &velocity[from..]),
                flux: [first, first - along, first + along].map(|from| &own[from..]),
                cross_flux: [first - across, first - across + along, first, first + along].map(|from| &other[from..]),
            };
            let friction_mm = physics.roughness * self.cell_mm[axis];
            accelerate(&mut self.next_velocity[axis][cells.clone()], around, pulls[axis], friction_mm, drag);
        }
    }
}

/// A run of faces, and the same run as seen from each of their neighbours.
struct Around<'a> {
    /// Behind and ahead.
    bed: [&'a [f32]; 2],
    depth: [&'a [f32]; 2],
    /// Here, behind, ahead, and to either side.
    velocity: [&'a [f32]; 5],
    flux: [&'a [f32]; 3],
    /// Two on one side, and two on the other.
    cross_flux: [&'a [f32]; 4],
}

/// A face passes on the upstream cell's water that stands above both beds.
#[inline(always)]
fn carry(
    flux: &mut [f32],
    velocity: &[f32],
    [bed, bed_ahead]: [&[f32]; 2],
    [depth, depth_ahead]: [&[f32]; 2],
    deepest_mm: f32,
) {
    let n = flux.len();
    let velocity = &velocity[..n];
    let bed = &bed[..n];
    let bed_ahead = &bed_ahead[..n];
    let depth = &depth[..n];
    let depth_ahead = &depth_ahead[..n];
    for at in 0..n {
        let step_mm = bed_ahead[at] - bed[at];
        let forward_mm = depth[at] - larger(step_mm, 0.0);
        let back_mm = depth_ahead[at] + smaller(step_mm, 0.0);
        flux[at] =
            velocity[at] * smaller(larger(if velocity[at] > 0.0 { forward_mm } else { back_mm }, 0.0), deepest_mm);
    }
}

#[inline(always)]
fn gather(depth: &mut [f32], [[left, right], [top, bottom]]: [[&[f32]; 2]; 2]) {
    let n = depth.len();
    let left = &left[..n];
    let right = &right[..n];
    let top = &top[..n];
    let bottom = &bottom[..n];
    for at in 0..n {
        depth[at] += (left[at] - right[at]) + (top[at] - bottom[at]);
    }
}

/// Water that flows in brings its own velocity along, which keeps momentum and so gives a bore its true speed.
#[inline(always)]
fn accelerate(out: &mut [f32], around: Around, pull: f32, friction_mm: f32, drag: f32) {
    let n = out.len();
    let Around {
        bed: [b0, b1],
        depth: [d0, d1],
        velocity: [v0, v1, v2, v3, v4],
        flux: [f0, f1, f2],
        cross_flux: [c0, c1, c2, c3],
    } = around;
    let bed = &b0[..n];
    let bed_ahead = &b1[..n];
    let depth = &d0[..n];
    let depth_ahead = &d1[..n];
    let here = &v0[..n];
    let behind = &v1[..n];
    let ahead = &v2[..n];
    let left = &v3[..n];
    let right = &v4[..n];
    let flux = &f0[..n];
    let flux_behind = &f1[..n];
    let flux_ahead = &f2[..n];
    let left_behind = &c0[..n];
    let left_ahead = &c1[..n];
    let right_behind = &c2[..n];
    let right_ahead = &c3[..n];
    for at in 0..n {
        let own = here[at];
        let step_mm = bed_ahead[at] - bed[at];
        let brought = larger(flux_behind[at] + flux[at], 0.0) * (behind[at] - own)
            - smaller(flux[at] + flux_ahead[at], 0.0) * (ahead[at] - own)
            + larger(left_behind[at] + left_ahead[at], 0.0) * (left[at] - own)
            - smaller(right_behind[at] + right_ahead[at], 0.0) * (right[at] - own);
        let per_mm = 1.0 / (depth[at] + depth_ahead[at] + FILM_MM);
        let pushed = own + brought * per_mm - pull * (step_mm + (depth_ahead[at] - depth[at]));
        let braked = pushed / (drag + 2.0 * friction_mm * own.abs() * per_mm);
        let over_sill_mm = larger(depth[at] - larger(step_mm, 0.0), depth_ahead[at] + smaller(step_mm, 0.0));
        let flows = (over_sill_mm > FILM_MM) & (braked.abs() > STILL);
        out[at] = if flows { smaller(larger(braked, -FASTEST), FASTEST) } else { 0.0 };
    }
}

/// Unlike `max`, it is one instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
