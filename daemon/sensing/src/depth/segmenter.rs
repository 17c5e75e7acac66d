//! Explains what a depth image shows besides the modelled sand, and says where the sand must be held.

use std::collections::BTreeMap;

use glam::Vec3;
use tabletide_input::Image;
use tabletide_protocol::ShapeKind;

use super::block::{BLOCK_PIXELS, BLOCK_SIDE, block_of};
use super::body::{FINGER_MM, HAND_LENGTH_MM, WRIST_MM};
use super::depth_edges::EdgeDetector;
use super::foreground::{Region, RegionFinder};
use super::grouping::{Things, find_things};
use super::noise::{FRINGE_MM, MIN_CHANGED_PIXELS};
use super::point_cloud::PointCloud;
use super::resting::REST_S;
use super::roi::Roi;
use super::sand_model::SandModel;
use super::segment::{Run, Segment};
use super::stationary::StationaryArms;
use super::surfaces::Surfaces;
use crate::raster::{Area, Raster, Xy, runs};
use crate::tracking::seconds_between;

/// The sand is held this far around a patch without readings, or a thing that is near the camera. Light that a head
/// scatters makes the sand there read far too low.
const BLIND_MARGIN_MM: f32 = 60.0;

pub(super) struct Segmenter {
    regions: RegionFinder,
    cloud: PointCloud,
    edges: EdgeDetector,
    surfaces: Surfaces,
    held: Raster<bool>,
    /// The blocks from which the next search starts, besides those that the sand model lists.
    seeds: Vec<Xy>,
    /// The blocks with something that may be a thing, and since when they have had it.
    doubtful: BTreeMap<Xy, u64>,
    /// The blocks without readings, in the regions that have a wide patch of them.
    pub blind_blocks: Vec<Xy>,
    /// The blocks in which the sand lies lower than the held sand.
    pub sunken_blocks: Vec<Xy>,
    /// The middles of the hands that touched the sand in the last frame, which the caller fills in.
    pub low_hands: Vec<Vec3>,
}

impl Segmenter {
    pub fn new(roi: &Roi) -> Self {
        Self {
            regions: RegionFinder::new(roi),
            cloud: PointCloud::default(),
            edges: EdgeDetector::new(roi),
            surfaces: Surfaces::default(),
            held: Raster::new(roi.blocks.size(), false),
            seeds: Vec::new(),
            doubtful: BTreeMap::new(),
            blind_blocks: Vec::new(),
            sunken_blocks: Vec::new(),
            low_hands: Vec::new(),
        }
    }

    /// The blocks in which the sand must be held.
    pub fn held_blocks(&self) -> impl Iterator<Item = Xy> {
        let rows = if self.seeds.is_empty() { 0 } else { self.held.height };
        (0..rows).flat_map(|y| runs(self.held.row(y)).flatten().map(move |x| [x, y]))
    }

    pub fn is_held(&self, block: Xy) -> bool {
        self.held[block]
    }

    /// Finds the things in an image that the sand model has just accumulated, except for the stationary arms.
    pub fn segment(
        &mut self,
        time_us: u64,
        roi: &Roi,
        image: &Image<u16>,
        sand: &SandModel,
        stationary: &mut StationaryArms,
    ) -> Vec<Segment> {
        // An arm that is high over the table's edge may show only in blocks that are not accumulated in every frame, so
        // the search also starts where things were.
        self.seeds.extend(&sand.suspect_blocks);
        let regions = self.regions.find(roi, image, sand, &self.seeds, &self.held);
        self.seeds.clear();
        self.blind_blocks.clear();
        self.sunken_blocks.clear();
        let was_held = std::mem::replace(&mut self.held, Raster::new(roi.blocks.size(), false));
        let was_doubtful = std::mem::take(&mut self.doubtful);

        let mut segments = Vec::new();
        stationary.compare(time_us, roi, &regions);
        for (number, region) in regions.iter().enumerate() {
            self.hold_around_blind_patches(roi, sand, region);
            self.hold_buried_fingers(roi, region);
            self.sunken_blocks.extend(&region.sunken_blocks);
            let mut has_arm = true;
            if let Some(arm) = stationary.in_region(number) {
                self.hold_around(roi, arm);
            } else {
                self.cloud.load(roi, &self.regions.readings, sand, region);
                self.edges.mark_foreground(roi, sand, region, &mut self.cloud);
                let Things { mut certain, doubtful } = self.split_into_things(roi, sand, region, &was_held);
                has_arm = certain.iter().any(|segment| segment.kind == ShapeKind::Arm);
                if sand.is_learned() {
                    self.hold_doubtful(time_us, roi, &doubtful, &was_doubtful, has_arm);
                }
                if let ([only], []) = (&mut certain[..], &doubtful[..]) {
                    only.own_region = Some(number);
                }
                segments.extend(certain);
            }
            for &block in
                region.blind_blocks.iter().filter(|&&block| has_arm && sand.is_learned() && sand.is_readable[block])
            {
                self.held.mark(self.held.around(block, 1));
            }
        }
        for segment in &segments {
            self.hold_around(roi, segment);
        }
        segments
    }

    /// Arms that touch, or have a chain of flying pixels between them, are parted at a lower jump.
    fn split_into_things(&mut self, roi: &Roi, sand: &SandModel, region: &Region, was_held: &Raster<bool>) -> Things {
        let mut split_at = |jump_mm: f32| {
            self.surfaces.find(&mut self.cloud, jump_mm);
            find_things(roi, sand, region, &self.cloud, &self.surfaces, was_held)
        };
        let things = split_at(FINGER_MM);
        if things.certain.iter().any(Segment::enters_twice) { split_at(FINGER_MM / 3.0) } else { things }
    }

    fn hold_around_blind_patches(&mut self, roi: &Roi, sand: &SandModel, region: &Region) {
        let mut is_wide = false;
        for &block in region.blind_blocks.iter().filter(|&&block| self.regions.is_deep_in_blind_patch(block)) {
            is_wide = true;
            if sand.is_readable[block] {
                // The patch ends within two blocks of this one.
                self.held.mark(self.held.around(block, 2 + roi.blocks_in(BLIND_MARGIN_MM)));
                self.seeds.push(block);
            }
        }
        if is_wide {
            self.blind_blocks.extend(&region.blind_blocks);
        }
    }

    /// A hand that is half buried has no edges. So whatever has risen where a hand lies is held, and so is whatever is
    /// narrower than a heap, as far as a spread finger reaches.
    fn hold_buried_fingers(&mut self, roi: &Roi, region: &Region) {
        let risen = |pixels: i16| {
            region.raised.iter().filter(move |(_, raised)| raised.possible >= pixels).map(|&(block, _)| block)
        };
        let is_by_heap = |[x, y]: Xy| {
            risen(BLOCK_PIXELS as i16 * 3 / 4).any(|full| full[0].abs_diff(x).max(full[1].abs_diff(y)) <= 1)
        };
        for &hand in &self.low_hands {
            let within = |radius_mm: f32| roi.blocks_within(hand, radius_mm, risen(MIN_CHANGED_PIXELS));
            for block in within(HAND_LENGTH_MM / 2.0).chain(within(HAND_LENGTH_MM).filter(|&block| !is_by_heap(block)))
            {
                self.held[block] = true;
            }
        }
    }

    /// Holds the sand under pixels that may be a thing. Away from any arm, it is sand once it has stayed for a while.
    fn hold_doubtful(&mut self, time_us: u64, roi: &Roi, runs: &[Run], earlier: &BTreeMap<Xy, u64>, is_near_arm: bool) {
        let block = |run: &Run| block_of([run.columns.start, run.y]).0;
        let earliest_us = runs.iter().filter_map(|run| earlier.get(&block(run))).min();
        let since_us = earliest_us.copied().filter(|_| !is_near_arm).unwrap_or(time_us);
        for run in runs {
            if self.doubtful.insert(block(run), since_us).is_none() {
                self.seeds.push(block(run));
            }
            if seconds_between(since_us, time_us) < REST_S {
                self.held.mark(blocks_near(roi, run.area(), roi.pixels_in(FRINGE_MM)));
            }
        }
    }

    fn hold_around(&mut self, roi: &Roi, segment: &Segment) {
        let near_camera_mm = roi.pose.camera_height_mm() / 2.0;
        let margins_px = [FRINGE_MM, BLIND_MARGIN_MM].map(|mm| roi.pixels_in(mm));
        let mut previous = Area::default();
        for run in &segment.runs {
            let blocks = blocks_near(roi, run.area(), margins_px[usize::from(run.height_mm > near_camera_mm)]);
            if blocks != previous {
                self.held.mark(blocks.clone());
                previous = blocks;
            }
            self.seeds.push(block_of([run.columns.start, run.y]).0);
        }
        self.seeds.dedup();
        for &pixel in &segment.against_heaps {
            self.held.mark(blocks_near(roi, Area::at(pixel), roi.pixels_in(WRIST_MM)));
        }
    }
}

/// The blocks that come within a margin of some pixels.
#[inline(always)]
fn blocks_near(roi: &Roi, pixels: Area, margin_px: usize) -> Area {
    let Area { columns, rows } = pixels.grown(margin_px, roi.size_px());
    let blocks = |pixels: std::ops::Range<usize>| pixels.start / BLOCK_SIDE..pixels.end.div_ceil(BLOCK_SIDE);
    Area { columns: blocks(columns), rows: blocks(rows) }
}
