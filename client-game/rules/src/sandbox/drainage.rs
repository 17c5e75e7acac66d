//! Where the rain on each cell ends up: the watersheds, and the rivers in them.
//!
//! Each hollow that is deep enough is an outlet. The ground is flooded from those in the order of height, which also
//! leads the water out of the shallow hollows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::relief;
use crate::Ground;

pub const MAX_BASINS: usize = 10;
/// A shallower hollow soon overflows, and belongs to the watershed below it.
const MIN_DEPTH_MM: f32 = 7.0;
/// Without this much chance in the choice of a neighbour, rivers would run along the grid's eight directions.
const SCATTER: f32 = 0.9;
const NONE: u32 = u32::MAX;

#[derive(Debug, Clone, Default)]
pub struct Drainage {
    /// For each cell: its watershed's number, below [`MAX_BASINS`]. A watershed keeps its number while the sand changes.
    pub basins: Vec<u8>,
    /// For each cell: the cell that its water flows to, which for an outlet is itself.
    pub receivers: Vec<u32>,
    /// For each cell: how many cells drain through it.
    pub areas: Vec<u32>,
    /// The lowest cell of each watershed.
    pub outlets: Vec<u32>,
    /// The cells, each after its receiver.
    order: Vec<u32>,
    parents: Vec<u32>,
    queue: BinaryHeap<Reverse<u64>>,
}

/// Orders cells by their heights, and then by their indices.
fn key(ground: &Ground, cell: usize) -> u64 {
    let bits = ground.heights[cell].to_bits();
    u64::from(if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }) << 32 | cell as u64
}

/// Calls `visit` with each neighbour, and one over its distance.
fn for_neighbours(ground: &Ground, cell: usize, mut visit: impl FnMut(usize, f32)) {
    let [column, row] = [cell % ground.columns, cell / ground.columns];
    for y in row.saturating_sub(1)..(row + 2).min(ground.rows) {
        for x in column.saturating_sub(1)..(column + 2).min(ground.columns) {
            if (x, y) != (column, row) {
                visit(
                    y * ground.columns + x,
                    if x == column || y == row { 1.0 } else { std::f32::consts::FRAC_1_SQRT_2 },
                );
            }
        }
    }
}

fn root(parents: &mut [u32], mut cell: usize) -> usize {
    while parents[cell] as usize != cell {
        parents[cell] = parents[parents[cell] as usize];
        cell = parents[cell] as usize;
    }
    cell
}

impl Drainage {
    pub fn update(&mut self, ground: &Ground, sea_mm: f32) {
        self.find_outlets(ground, sea_mm);
        self.number_outlets(ground.heights.len());
        self.flood(ground);
        self.areas.clear();
        self.areas.resize(ground.heights.len(), 1);
        for &cell in self.order.iter().rev().filter(|&&cell| self.receivers[cell as usize] != cell) {
            self.areas[self.receivers[cell as usize] as usize] += self.areas[cell as usize];
        }
    }

    /// The cells of the longest way down to the sea, or to an outlet.
    pub fn longest_river(&self, ground: &Ground, sea_mm: f32) -> Vec<usize> {
        let next = |&cell: &usize| {
            Some(self.receivers[cell] as usize).filter(|&next| next != cell && ground.heights[next] > sea_mm)
        };
        let mut drops = vec![0.0_f32; self.order.len()];
        for cell in self.order.iter().map(|&cell| cell as usize) {
            // A way along a wall, or over level sand, would make a poor river.
            let margin = (ground.centre(cell) / ground.size - 0.5).abs().max_element();
            let weight =
                |next: usize| (ground.heights[cell] - ground.heights[next]).clamp(0.01, 1.0) * f32::from(margin < 0.38);
            drops[cell] = next(&cell).map_or(0.0, |next| drops[next] + weight(next));
        }
        let source =
            (0..drops.len()).max_by(|&a, &b| drops[a].total_cmp(&drops[b]).then(self.areas[a].cmp(&self.areas[b])));
        std::iter::successors(source, next).collect()
    }

    /// Raises the water level. Where two lakes meet, the higher one's hollow is as deep as it will get.
    fn find_outlets(&mut self, ground: &Ground, sea_mm: f32) {
        let Self { order, parents, outlets, .. } = self;
        let min_depth_mm = MIN_DEPTH_MM * relief(ground.size);
        order.clear();
        order.extend(0..ground.heights.len() as u32);
        order.sort_unstable_by_key(|&cell| key(ground, cell as usize));
        parents.clear();
        parents.resize(order.len(), NONE);
        outlets.clear();
        outlets.push(order[0]);
        for cell in order.iter().map(|&cell| cell as usize) {
            parents[cell] = cell as u32;
            for_neighbours(ground, cell, |neighbour, _| {
                if parents[neighbour] == NONE {
                    return;
                }
                let mut lakes = [cell, neighbour].map(|each| root(parents, each));
                if lakes[0] != lakes[1] {
                    lakes.sort_unstable_by_key(|&bottom| key(ground, bottom));
                    parents[lakes[1]] = lakes[0] as u32;
                    let rim_mm = ground.heights[cell];
                    if rim_mm > sea_mm && rim_mm - ground.heights[lakes[1]] >= min_depth_mm {
                        outlets.push(lakes[1] as u32);
                    }
                }
            });
        }
        outlets.sort_unstable_by_key(|&cell| key(ground, cell as usize));
        outlets.truncate(MAX_BASINS);
    }

    /// An outlet takes the number of the watershed that it lay in, unless a deeper one has taken that.
    fn number_outlets(&mut self, cells: usize) {
        self.basins.resize(cells, 0);
        let mut taken = [false; MAX_BASINS];
        let mut is_numbered = [false; MAX_BASINS];
        for (&outlet, is_numbered) in self.outlets.iter().zip(&mut is_numbered) {
            *is_numbered = !std::mem::replace(&mut taken[usize::from(self.basins[outlet as usize])], true);
        }
        let free = (0..).zip(taken).filter(|(_, is_taken)| !is_taken);
        for ((&outlet, _), (number, _)) in self.outlets.iter().zip(is_numbered).filter(|(_, it)| !it).zip(free) {
            self.basins[outlet as usize] = number;
        }
    }

    fn flood(&mut self, ground: &Ground) {
        let Self { basins, receivers, order, parents: is_done, queue, outlets, .. } = self;
        receivers.clear();
        receivers.resize(basins.len(), NONE);
        is_done.fill(0);
        order.clear();
        for &outlet in &*outlets {
            receivers[outlet as usize] = outlet;
            queue.push(Reverse(key(ground, outlet as usize)));
        }
        while let Some(Reverse(lowest)) = queue.pop() {
            let cell = lowest as u32 as usize;
            let mut steepest = 0.0;
            for_neighbours(ground, cell, |neighbour, per_distance| {
                if receivers[neighbour] == NONE {
                    receivers[neighbour] = cell as u32;
                    queue.push(Reverse(key(ground, neighbour)));
                } else if is_done[neighbour] == 1 {
                    let chance = fastrand::Rng::with_seed((cell << 20 ^ neighbour) as u64).f32();
                    let fall =
                        (ground.heights[cell] - ground.heights[neighbour]) * per_distance * (1.0 + SCATTER * chance);
                    if fall > steepest {
                        steepest = fall;
                        receivers[cell] = neighbour as u32;
                    }
                }
            });
            basins[cell] = basins[receivers[cell] as usize];
            is_done[cell] = 1;
            order.push(cell as u32);
        }
    }
}
