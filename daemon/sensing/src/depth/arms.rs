//! Tells what reaches in over the sand from sand that has been piled up.
//!
//! An arm is a raised region that is joined to the table's edge and somewhere leaves the ground. Of such a region,
//! only what is near a sharp edge counts, so sand that a hand pushes along shows as the hand moves on.

use tabletide_input::Image;

use super::relief::{CLIFF_MM, Relief};
use super::sand::Sand;
use super::view::{Block, PIXELS, View};
use crate::raster::{Area, At, Raster};
use crate::vector::vectorised;

/// A region is looked into if some pixel is this high: a flat hand is.
const SEED_MM: f32 = 30.0;
/// The length of cliff that marks a region as airborne.
const LEAST_CLIFF_MM2: f32 = 120.0;
/// The area without readings that marks a sleeve.
const LEAST_BLIND_MM2: f32 = 6000.0;
/// No part of an arm is farther than this from its edge.
const HALF_WIDTH_MM: f32 = 40.0;
/// A head or a chest is wider than that, but no sand rises by so much beside an arm.
const TALL_MM: f32 = 150.0;
/// A depth camera blurs edges and misses fingertips, so the sand this close to an arm may read too high.
const MARGIN_MM: f32 = 30.0;
/// A blurred edge is cut at this share of its height.
const EDGE_SHARE: f32 = 0.3;

/// The readings of the pixels in one block that show an arm, and 0 for the others.
pub(super) type ArmPixels = (At, Block<i16>);

pub(super) struct Arms {
    /// For each block that has been looked into: 1 + its index in `reliefs`, or `u32::MAX` if it has nothing.
    visited: Raster<u32>,
    reliefs: Vec<Relief>,
    near_edge: Raster<bool>,
    cover: Raster<bool>,
    points: Vec<ArmPixels>,
    /// The last frame's, sorted.
    earlier: Vec<ArmPixels>,
    /// This frame's as they were read, without what was borrowed from the last.
    read: Vec<ArmPixels>,
}

impl Arms {
    pub fn new(view: &View) -> Self {
        let size = view.blocks.size();
        let (visited, near_edge, cover) = (Raster::new(size, 0), Raster::new(size, false), Raster::new(size, false));
        Self {
            visited,
            reliefs: Vec::new(),
            near_edge,
            cover,
            points: Vec::new(),
            earlier: Vec::new(),
            read: Vec::new(),
        }
    }

    /// The blocks in which the sand must be held.
    pub fn cover(&self) -> &Raster<bool> {
        &self.cover
    }

    pub fn points(&self) -> &[ArmPixels] {
        &self.points
    }

    pub fn find(&mut self, view: &View, image: &Image<u16>, sand: &Sand) {
        std::mem::swap(&mut self.earlier, &mut self.read);
        self.earlier.sort_unstable_by_key(|(block, _)| *block);
        self.visited.cells.fill(0);
        self.near_edge.cells.fill(false);
        self.cover.cells.fill(false);
        self.reliefs.clear();
        self.points.clear();
        self.read.clear();
        vectorised!(self.find_regions(view, image, sand));
    }

    #[inline(always)]
    fn find_regions(&mut self, view: &View, image: &Image<u16>, sand: &Sand) {
        let seed = view.units(SEED_MM);
        for &block in &sand.surveyed {
            if sand.patches[block].glance.highest > seed
                && (sand.is_known() || !Relief::of(view, image, sand, block).may_be_box(view, sand))
            {
                self.explore(view, image, sand, block);
            }
        }
        // An arm that is high over the edge shows only in blocks that are not surveyed in every frame.
        for index in 0..self.earlier.len() {
            self.explore(view, image, sand, self.earlier[index].0);
        }
    }

    /// Gathers the raised region around a block, and takes it if it is an arm.
    #[inline(always)]
    fn explore(&mut self, view: &View, image: &Image<u16>, sand: &Sand, seed: At) {
        let start = self.reliefs.len();
        let (mut next, mut around) = (start, Area::at(seed));
        loop {
            for block in around.places() {
                if self.visited[block] == 0 {
                    let mut relief = Relief::of(view, image, sand, block);
                    relief.is_box = !sand.is_known() && relief.may_be_box(view, sand);
                    self.visited[block] = u32::MAX;
                    if relief.is_raised || relief.is_blind {
                        self.reliefs.push(relief);
                        self.visited[block] = self.reliefs.len() as u32;
                    }
                }
            }
            let Some(relief) = self.reliefs.get(next) else { break };
            (next, around) = (next + 1, self.visited.around(relief.block, usize::from(!relief.is_box)));
        }
        let region = &self.reliefs[start..];
        if region.iter().any(|relief| relief.is_box || sand.patches[relief.block].is_rim)
            && is_airborne(view, image, region)
        {
            self.take(view, sand, start);
        }
    }

    #[inline(always)]
    fn take(&mut self, view: &View, sand: &Sand, start: usize) {
        let (tall, half_width, margin) =
            (view.units(TALL_MM), view.blocks_in(HALF_WIDTH_MM), view.blocks_in(MARGIN_MM));
        let region = &self.reliefs[start..];
        for relief in region.iter().filter(|relief| relief.is_sharp || relief.is_above_sand || relief.highest > tall) {
            self.near_edge.fill(&self.near_edge.around(relief.block, half_width), true);
        }
        for relief in region.iter().filter(|relief| self.near_edge[relief.block]) {
            let block = relief.block;
            self.cover.fill(&self.cover.around(block, margin), true);
            // A smooth block that is much lower than its neighbours is sand beside the arm.
            let nearby = self.visited.within(&self.visited.around(block, usize::from(!relief.is_sharp)));
            let highest = nearby
                .filter_map(|&index| self.reliefs.get((index as usize).wrapping_sub(1)))
                .map(|each| each.highest)
                .max();
            let least = relief.threshold.max((EDGE_SHARE * f32::from(highest.unwrap_or(0))) as i16);

            let expected = &sand.tallies[block].expected;
            let read: Block<i16> = std::array::from_fn(|pixel| {
                if relief.rises[pixel] > least { expected[pixel] - relief.rises[pixel] } else { 0 }
            });
            // A patch of lost readings must not cut an arm in two, so it is filled from the last frame.
            let earlier = self
                .earlier
                .binary_search_by_key(&block, |(block, _)| *block)
                .map_or(&[0; PIXELS], |index| &self.earlier[index].1);
            self.points.push((
                block,
                std::array::from_fn(|pixel| if relief.blind[pixel] { earlier[pixel] } else { read[pixel] }),
            ));
            self.read.push((block, read));
        }
    }
}

#[inline(always)]
fn is_airborne(view: &View, image: &Image<u16>, region: &[Relief]) -> bool {
    let (pixel_mm2, cliff) = (view.pixel_mm * view.pixel_mm, view.units(CLIFF_MM));
    let region = || region.iter().filter(|relief| !relief.is_box);
    let blind_mm2 = (region().filter(|relief| relief.is_blind).count() * PIXELS) as f32 * pixel_mm2;
    let has_sleeve = blind_mm2 > LEAST_BLIND_MM2 && region().any(|relief| relief.is_sharp);
    if has_sleeve || region().filter(|relief| relief.is_above_sand).count() >= 4 {
        return true;
    }
    let mut cliff_mm2 = 0.0;
    for relief in region().filter(|relief| relief.highest > cliff) {
        cliff_mm2 += f32::from(relief.cliffs(view, image)) * pixel_mm2;
        if cliff_mm2 > LEAST_CLIFF_MM2 {
            return true;
        }
    }
    false
}
