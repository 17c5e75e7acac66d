//! The sand as the camera sees it: a running mean for each pixel, which starts again where the sand really moves.

use tabletide_input::Image;

use super::drift::Drift;
use super::evidence::Evidence;
use super::memory::{FULL_WEIGHT, Glance, Mean, Tally};
use super::noise::Noise;
use super::view::{Block, PIXELS, SIDE, View, pixel_at};
use crate::raster::{Area, At, Raster};
use crate::vector::{confine, nearest_whole, vectorised};

/// Each band of blocks folds its tally into its mean once in this many frames.
const TURNS: u32 = 16;
/// A narrow change is mended at once if it is this many pixels large.
const LEAST_STUBBORN: i16 = 3;
/// A trend this strong, on average over a block and its neighbours, is a slight but real change.
const POOLED_TREND: f32 = 0.5;
const WEIGHT_AFTER_TREND: f32 = 4.0;
/// The shown depth gives way to the mean when they differ by this many of the mean's deviations: readily if the mean
/// is much better founded, and otherwise only on strong evidence, so that still sand is still.
const REFINE_DEVIATIONS: f32 = 1.2;
const REPLACE_DEVIATIONS: f32 = 3.0;
const LEAST_SHOWN_CHANGE_MM: f32 = 0.4;
const NOISE_SAMPLES: usize = 160;

#[derive(Debug, Clone, Copy)]
pub(super) struct Patch {
    pub evidence: Evidence,
    pub glance: Glance,
    /// Frames in the tally.
    pending: f32,
    /// The weight that the mean had when it was last shown.
    shown_weight: f32,
    /// Whether the block looks at or past the table's edge.
    pub is_rim: bool,
}

pub(super) struct Sand {
    pub tallies: Raster<Tally>,
    pub patches: Raster<Patch>,
    pub noise: Noise,
    /// The depth of each pixel that the height map is made from.
    pub shown: Raster<f32>,
    /// The blocks of `shown` that the height map has yet to take in.
    pub changed: Raster<bool>,
    /// The blocks that the height map uses. The others are looked at only on their turn.
    pub watched: Raster<bool>,
    /// The blocks that were looked at in this frame.
    pub surveyed: Vec<At>,
    means: Raster<Mean>,
    moved: Vec<At>,
    drift: Drift,
    frame: u32,
    is_known: bool,
}

impl Sand {
    /// Level sand, as a guess.
    pub fn new(view: &View) -> Self {
        let (size, walls) = (view.blocks.size(), view.placement.walls());
        let patch = Patch {
            evidence: Evidence::NONE,
            glance: Glance::default(),
            pending: 0.0,
            shown_weight: 0.0,
            is_rim: false,
        };
        let mut sand = Self {
            tallies: Raster::from_fn(size, |block| Tally::new(view.exits(block, &walls))),
            patches: Raster::new(size, patch),
            noise: Noise::new(view.unit_mm),
            shown: Raster::new(view.size_px(), 0.0),
            changed: Raster::new(size, true),
            watched: Raster::new(size, false),
            surveyed: Vec::new(),
            means: Raster::new(size, Mean { depth: [0.0; PIXELS], weight: [0.0; PIXELS] }),
            moved: Vec::new(),
            drift: Drift::none(),
            frame: 0,
            is_known: false,
        };
        let level = Raster::from_fn(view.size_px(), |[x, y]| {
            let ray = view.blocks[[x / SIDE, y / SIDE]].ray(y % SIDE * SIDE + x % SIDE);
            view.placement.eye_height_mm() / (-view.placement.up.dot(ray)).max(1e-3) / view.unit_mm
        });
        sand.assume(view, &level, |_| false);
        sand
    }

    pub fn is_known(&self) -> bool {
        self.is_known
    }

    /// Starts again from a depth for each pixel of the view.
    pub fn assume(&mut self, view: &View, depths: &Raster<f32>, is_measured: impl Fn(At) -> bool) {
        for block in Area::whole(self.means.size()).places() {
            let (mean, exits) = (&mut self.means[block], &self.tallies[block].exit);
            for (pixel, &exit) in exits.iter().enumerate() {
                let at = pixel_at(block, pixel);
                mean.depth[pixel] = confine(depths[at], 1.0, exit.into());
                mean.weight[pixel] = f32::from(is_measured(at));
            }
            let weight = f32::from(mean.weight.contains(&1.0));
            self.rebase(view, block, weight);
            self.show(block, &self.means[block].depth.clone());
        }
    }

    /// Marks what was assumed last as learned from this image.
    pub fn begin(&mut self, view: &View, image: &Image<u16>) {
        (self.drift, self.is_known, self.frame) = (Drift::new(view, image, &self.tallies), true, 0);
    }

    /// Compares the image with what is expected, and tallies it.
    pub fn survey(&mut self, view: &View, image: &Image<u16>) {
        self.surveyed.clear();
        vectorised!(self.survey_blocks(view, image));
    }

    #[inline(always)]
    fn survey_blocks(&mut self, view: &View, image: &Image<u16>) {
        for y in 0..self.patches.height {
            let is_turn = self.is_turn(y) || self.frame == 0;
            for x in 0..self.patches.width {
                let block = [x, y];
                if is_turn || self.watched[block] {
                    let patch = &mut self.patches[block];
                    let gate = nearest_whole(patch.evidence.gate(&self.noise)) as i16;
                    patch.glance = self.tallies[block].add(&view.read(image, block), view.blocks[block].deepest, gate);
                    self.surveyed.push(block);
                }
            }
        }
    }

    /// Learns from the survey, except under the cover of an arm.
    pub fn update(&mut self, view: &View, image: &Image<u16>, cover: &Raster<bool>) {
        if self.frame == 0 {
            // The first frame is already in the mean.
            self.tallies.cells.iter_mut().for_each(Tally::clear);
        } else {
            self.measure_noise(cover);
            if self.frame.is_multiple_of(TURNS / 4) {
                self.drift.measure(view, image, TURNS / 4);
            }
            vectorised!(self.learn(view, image, cover));
        }
        self.frame = self.frame.checked_add(1).unwrap_or(TURNS);
    }

    fn measure_noise(&mut self, cover: &Raster<bool>) {
        let stride = self.surveyed.len() / NOISE_SAMPLES + 1;
        for &block in self.surveyed.iter().skip(self.frame as usize % stride).step_by(stride) {
            let patch = &self.patches[block];
            if let Some((rise, spread)) =
                patch.evidence.typical(&patch.glance).filter(|_| !cover[block] && !patch.is_rim)
            {
                self.noise.sample(rise, spread);
            }
        }
        self.noise.settle();
    }

    #[inline(always)]
    fn learn(&mut self, view: &View, image: &Image<u16>, cover: &Raster<bool>) {
        let surveyed = std::mem::take(&mut self.surveyed);
        for &block in &surveyed {
            let patch = &mut self.patches[block];
            if cover[block] {
                patch.evidence.forget();
                patch.pending = 0.0;
                self.tallies[block].clear();
                continue;
            }
            patch.pending += 1.0;
            patch.evidence.weigh(&patch.glance, &self.noise);
            if patch.evidence.is_proof() {
                patch.evidence.forget();
                self.moved.push(block);
            }
        }
        while let Some(block) = self.moved.pop() {
            self.restart(view, image, block);
        }
        for &block in &surveyed {
            let patch = &self.patches[block];
            // A young mean gains much from each frame, so it is folded whenever its weight would double.
            let is_due = patch.pending >= patch.evidence.weight
                || self.is_turn(block[1])
                || patch.glance.stubborn >= LEAST_STUBBORN;
            if is_due && patch.pending > 0.0 {
                self.fold(view, image, block);
            }
        }
        self.surveyed = surveyed;
    }

    /// Takes this frame for the truth, and has the suspect neighbours follow, so that a change shows with its skirts.
    #[inline(always)]
    fn restart(&mut self, view: &View, image: &Image<u16>, block: At) {
        self.means[block].restart(&self.tallies[block], &view.read(image, block), &view.blocks[block]);
        self.patches[block].shown_weight = 0.0;
        self.rebase(view, block, 1.0);
        self.show_if_changed(view, block);
        for neighbour in self.patches.around(block, 1).places() {
            let evidence = &mut self.patches[neighbour].evidence;
            if evidence.is_suspect() {
                evidence.forget();
                self.moved.push(neighbour);
            }
        }
    }

    #[inline(always)]
    fn fold(&mut self, view: &View, image: &Image<u16>, block: At) {
        let trend =
            self.patches.within(&self.patches.around(block, 1)).map(|patch| patch.evidence.trend).sum::<f32>() / 9.0;
        let patch = &mut self.patches[block];
        let mut most_weight = FULL_WEIGHT;
        if trend.abs() > POOLED_TREND && patch.evidence.weight >= TURNS as f32 {
            (most_weight, patch.shown_weight) = (WEIGHT_AFTER_TREND, 0.0);
        }
        let (mean, tally) = (&mut self.means[block], &self.tallies[block]);
        mean.fold_in(tally, most_weight);
        if patch.glance.stubborn > 0 || patch.evidence.weight <= 2.0 {
            mean.mend(tally, &view.read(image, block), &view.blocks[block]);
        }
        let weight = patch.evidence.weight.min(most_weight) + patch.pending;
        self.rebase(view, block, weight);
        self.show_if_changed(view, block);
    }

    #[inline(always)]
    fn rebase(&mut self, view: &View, block: At, weight: f32) {
        /// Sand this near to where a ray leaves the table lies against the wall.
        const RIM_MM: f32 = 60.0;
        let (patch, tally) = (&mut self.patches[block], &mut self.tallies[block]);
        let rounding = tally.expect(&self.means[block]);
        let distance_mm = f32::from(tally.expected[(PIXELS + SIDE) / 2]) * view.unit_mm;
        patch.evidence.rebase(weight, rounding, confine(distance_mm / view.placement.distance_mm(), 0.7, 2.0));
        let to_exit =
            tally.exit.iter().zip(&tally.expected).fold(i16::MAX, |least, (exit, depth)| least.min(exit - depth));
        let is_border = block.iter().zip(view.blocks.size()).any(|(&part, side)| part == 0 || part + 1 == side);
        (patch.is_rim, patch.pending) = (is_border || f32::from(to_exit) * view.unit_mm < RIM_MM, 0.0);
    }

    #[inline(always)]
    fn show_if_changed(&mut self, view: &View, block: At) {
        let (patch, gain) = (&self.patches[block], 1.0 / self.drift.gain);
        let (mut depths, mut squares) = (self.means[block].depth, [0.0; SIDE]);
        for (y, row) in depths.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            let shown = &self.shown.row(block[1] * SIDE + y)[block[0] * SIDE..][..SIDE];
            for x in 0..SIDE {
                row[x] *= gain;
                squares[x] += (row[x] - shown[x]) * (row[x] - shown[x]);
            }
        }
        let weight = patch.evidence.weight;
        let deviations = if weight > 2.0 * patch.shown_weight { REFINE_DEVIATIONS } else { REPLACE_DEVIATIONS };
        let least = (deviations * patch.evidence.pixel_noise(&self.noise) / weight.sqrt())
            .max(LEAST_SHOWN_CHANGE_MM / view.unit_mm);
        if squares.iter().sum::<f32>() > least * least * PIXELS as f32 {
            self.show(block, &depths);
        }
    }

    #[inline(always)]
    fn show(&mut self, block: At, depths: &Block<f32>) {
        for (y, row) in depths.as_chunks::<SIDE>().0.iter().enumerate() {
            self.shown.row_mut(block[1] * SIDE + y)[block[0] * SIDE..][..SIDE].copy_from_slice(row);
        }
        self.patches[block].shown_weight = self.patches[block].evidence.weight;
        self.changed[block] = true;
    }

    #[inline(always)]
    fn is_turn(&self, row: usize) -> bool {
        (row * TURNS as usize / self.patches.height) as u32 == self.frame % TURNS
    }
}
