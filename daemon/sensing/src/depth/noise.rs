//! Measures the camera's noise as it runs, so that every threshold can be a multiple of it.

use super::block::{BLOCK_SIDE, Block};
use crate::statistics::{DEVIATIONS_PER_MEDIAN, median};

/// A difference is real, and not noise, if it exceeds this many of its own standard deviations.
pub(super) const SIGNIFICANT_DEVIATIONS: f32 = 2.5;
/// Fewer changed pixels than this in a block are specks. A fingertip covers more.
pub(super) const MIN_CHANGED_PIXELS: i16 = 3;
/// The pixels within this distance of an edge read too near or too far, or not at all.
pub(super) const FRINGE_MM: f32 = 15.0;
/// The noise that is assumed for the first frame: that of a good stereo camera at one metre.
const FIRST_GUESS_MM: f32 = 4.0;
/// The least noise of a pixel. A recording that repeats one frame has none at all, but sand is not that smooth.
const MIN_PIXEL_MM: f32 = 0.6;
/// The noise is a mean over about this many frames.
pub(super) const NOISE_FRAMES: f32 = 30.0;
/// A mean that is noisier than this is called rough. Every further frame improves it visibly.
const ROUGH_MM: f32 = 2.5;
/// No camera's depth comes in larger steps than this. A Kinect for Xbox 360 has 12 mm at two metres.
const MAX_STEP_MM: f32 = 15.0;
/// The standard deviation of normal noise is this many times the mean of its magnitude.
pub(super) const DEVIATIONS_PER_MEAN: f32 = 1.2533;

/// Standard deviations at the table's distance, in the camera's unit.
#[derive(Debug)]
pub(super) struct Noise {
    /// The noise of one pixel.
    pub pixel: f32,
    /// The noise of a block's mean. A stereo camera's noise comes in patches, and averages out much less than a
    /// Kinect's.
    pub block: f32,
    /// The noise of the difference between two neighbouring pixels. Patches hardly show in it.
    pub neighbour: f32,
    /// The steps in which the camera's readings come.
    step: f32,
    unit_mm: f32,
    frames: f32,
    spreads: Vec<f32>,
    rises: Vec<f32>,
    differences: Vec<f32>,
    steps: Vec<f32>,
}

impl Noise {
    pub fn new(unit_mm: f32) -> Self {
        let guess = FIRST_GUESS_MM / unit_mm;
        Self {
            pixel: guess,
            block: guess,
            neighbour: guess / 2.0,
            step: 1.0,
            differences: Vec::new(),
            steps: Vec::new(),
            unit_mm,
            frames: 0.0,
            spreads: Vec::new(),
            rises: Vec::new(),
        }
    }

    /// The noise above which a mean is rough, and is redrawn with each frame that it gains. In the first second no mean
    /// counts as rough, because the whole table would be redrawn in every frame.
    pub fn rough_limit(&self) -> f32 {
        if self.frames < NOISE_FRAMES { f32::INFINITY } else { ROUGH_MM / self.unit_mm }
    }

    /// Notes a block's mean rise, and the mean magnitude of its pixels' rises.
    pub fn sample(&mut self, rise: f32, spread: f32) {
        self.rises.push(rise.abs());
        self.spreads.push(spread);
    }

    /// Notes how a block's readings differ from those below them, and how their rises do.
    pub fn sample_neighbours(&mut self, readings: &Block<i16>, expected: &Block<i16>) {
        let max_step = (MAX_STEP_MM / self.unit_mm) as i32;
        let mut pairs = 0;
        let mut differences = 0;
        let mut step = i32::MAX;
        for upper in 0..readings.len() - BLOCK_SIDE {
            let lower = upper + BLOCK_SIDE;
            let is_read = readings[upper].min(readings[lower]) > 0;
            let difference = i32::from(readings[upper]) - i32::from(readings[lower]);
            let of_rises = (difference - i32::from(expected[upper]) + i32::from(expected[lower])).abs();
            pairs += i32::from(is_read);
            differences += if is_read { of_rises.min(max_step) } else { 0 };
            step = step.min(if is_read && difference != 0 { difference.abs() } else { i32::MAX });
        }
        self.differences.extend((pairs > 0).then(|| differences as f32 / pairs as f32));
        self.steps.extend((step <= max_step).then_some(step as f32));
    }

    /// Takes in the frame's samples. Most of the table is still at any moment, so their median is noise.
    pub fn update(&mut self) {
        if let Some((spread, rise)) = median(&mut self.spreads).zip(median(&mut self.rises)) {
            self.frames = (self.frames + 1.0).min(NOISE_FRAMES);
            // The cap limits the effect of a moment in which all the sand moves.
            let ease = |old: f32, new: f32| old + (new.min(old * 3.0) - old) / self.frames;
            let pixel = ease(self.pixel, spread * DEVIATIONS_PER_MEAN);
            let block = ease(self.block, rise * DEVIATIONS_PER_MEDIAN);
            let neighbour = median(&mut self.differences)
                .map_or(self.neighbour, |it| ease(self.neighbour, it * DEVIATIONS_PER_MEAN));
            if let Some(step) = median(&mut self.steps) {
                self.step += (step - self.step) / self.frames;
            }
            // Most readings may stay on one step. But where the sand lies between two, a whole patch flips to and fro.
            let flip = self.step / 2.0;
            self.pixel = pixel.max(block).max(MIN_PIXEL_MM / self.unit_mm).max(flip);
            self.block = block.max(MIN_PIXEL_MM / 2.0 / self.unit_mm).max(flip - 0.25);
            self.neighbour = neighbour.max(MIN_PIXEL_MM / self.unit_mm).max(flip);
        }
        self.spreads.clear();
        self.rises.clear();
        self.differences.clear();
        self.steps.clear();
    }
}
