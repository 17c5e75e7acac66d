//! The per-camera part of infrared sensing: turns one infrared image into an observation in table space.
//!
//! It takes two passes, with the tracking of shapes between them. The second pass needs to know how long each shape has
//! been still, to tell an object from a smear or a patch of sun, and it looks for fingertips in the steadied outlines.

use glam::Vec2;
use tabletide_input::InfraredImage;
use tabletide_protocol::{Shape, Table, ring};

use super::background::BackgroundModel;
use super::bands::BandRemover;
use super::blackout::{BlackoutDetector, Lighting};
use super::edges::EdgeQuality;
use super::foreground::Foreground;
use super::grey_image::{GreyConverter, GreyImage};
use super::observation::InfraredObservation;
use super::pieces::Pieces;
use super::stationary::StationaryObjects;
use super::table_mapping::TableMapping;
use super::units::TOLERANCE_PX;
use super::{contacts, fingertips, fragments};
use crate::error::SensingError;
use crate::limits::{MAX_REGIONS, MAX_VERTICES};
use crate::outline::{MinArea, Region, Simplifier, Tracer};
use crate::settings::{InfraredSettings, TableSettings};
use crate::tracking::{Fingertip, seconds_between};
use crate::vector::vectorised;

const MIN_SHAPE_AREA: MinArea = MinArea { outline_mm2: 50.0, hole_mm2: 100.0 };
/// The tolerance for a blurred shape. A blurred edge has no exact place, so vertices are not spent on its ripples.
const SOFT_TOLERANCE_PX: f32 = 1.6;
/// A fragment is joined to its hand by a line that is nearly as wide as a finger.
const LINK_RADIUS_MM: f32 = 4.0;
/// Lamps that shine through the glass make it about as bright as a fingertip's contrast. A table that is this many
/// times darker is lit through its edges.
const DARK_TABLE_RATIO: f32 = 2.5;

pub(super) struct InfraredCamera {
    table: TableSettings,
    settings: InfraredSettings,
    converter: GreyConverter,
    bands: BandRemover,
    /// `None` until the first image has shown the camera's resolution.
    stages: Option<Stages>,
    /// An image of the empty table that was learned earlier, which is kept until the first image arrives.
    memory: Option<InfraredImage>,
}

/// Everything that depends on the camera's resolution.
struct Stages {
    mapping: TableMapping,
    background: BackgroundModel,
    blackout: BlackoutDetector,
    foreground: Foreground,
    stationary: StationaryObjects,
    pieces: Pieces,
    tracer: Tracer,
    simplifier: Simplifier,
    /// The time of the latest image, and how long after the one before it that was.
    time_us: u64,
    interval_s: f32,
}

impl InfraredCamera {
    pub fn new(table: TableSettings, settings: InfraredSettings, memory: Option<InfraredImage>) -> Self {
        Self {
            table,
            settings,
            converter: GreyConverter::default(),
            bands: BandRemover::default(),
            stages: None,
            memory,
        }
    }

    /// The empty table as it has been learned, for another camera to start from.
    pub fn memory(&self) -> Option<InfraredImage> {
        let Some(Stages { background, blackout, mapping, .. }) = &self.stages else { return self.memory.clone() };
        let background = blackout.saved_background().unwrap_or(background);
        Some(self.converter.image_of(&background.pixels, mapping.image_px))
    }

    /// How far inside the image a place on the table shows. It is negative outside, and before the first image.
    pub fn margin_mm(&self, position: Vec2) -> f32 {
        self.stages.as_ref().map_or(f32::MIN, |stages| stages.mapping.margin_mm(position))
    }

    /// The first pass: subtracts the background, and traces the outlines of what remains.
    pub fn observe(&mut self, time_us: u64, image: &InfraredImage) -> Result<InfraredObservation, SensingError> {
        let mut table = None;
        let stages = match &mut self.stages {
            Some(stages) if stages.mapping.image_px == image.size() => stages,
            outdated => {
                let mapping = TableMapping::new(&self.table, &self.settings, image.size())?;
                table = self.table.size_mm.is_none().then(|| Table::of_size(mapping.size_mm.to_array()));
                let memory = self.memory.take().filter(|empty| empty.size() == image.size());
                let (empty, _) = self.converter.convert(memory.as_ref().unwrap_or(image));
                outdated.insert(Stages {
                    background: BackgroundModel::new(empty, memory.is_some(), &mapping, self.settings.objects),
                    blackout: BlackoutDetector::default(),
                    foreground: Foreground::new(&mapping),
                    stationary: StationaryObjects::default(),
                    pieces: Pieces::default(),
                    tracer: Tracer::sparse(empty.size),
                    simplifier: Simplifier::default(),
                    mapping,
                    time_us,
                    interval_s: 0.0,
                })
            }
        };
        stages.interval_s = seconds_between(stages.time_us, time_us);
        stages.time_us = time_us;

        let (grey, gain_change) = self.converter.convert(image);
        stages.background.measure(grey, gain_change);
        if self.bands.measure(&stages.background, grey) {
            stages.background.measure(self.bands.corrected(grey), 1.0);
        }
        let grey = self.bands.corrected(grey);
        let lighting = stages.check_lighting(grey, gain_change);
        let (shapes, edges) = if lighting == Lighting::Usable {
            stages.find_foreground(grey);
            stages.find_shapes()
        } else {
            (Vec::new(), Vec::new())
        };
        let pixel_mm = stages.mapping.pixel_mm;
        Ok(InfraredObservation {
            table,
            lighting,
            shapes,
            fingertips: Vec::new(),
            pieces: Vec::new(),
            kinds: Vec::new(),
            pixel_mm,
            edges,
        })
    }

    /// The second pass: removes the shapes that are not objects, updates the background model, and finds the fingertips
    /// and the contacts. It takes the image that was last observed, and its observation with the shapes tracked.
    pub fn refine(&mut self, image: &InfraredImage, observation: &mut InfraredObservation) {
        let Some(stages) = &mut self.stages else { return };
        let grey = self.converter.converted(image);
        stages.absorb_artefacts(self.bands.corrected(grey), observation);
        let Stages { mapping, background, foreground, stationary, pieces, interval_s, .. } = stages;
        // It learns from the image with its bands, which average out. Otherwise stripes in it would never be corrected.
        background.learn(grey, foreground.occupied(), &stationary.areas, *interval_s);

        let InfraredObservation { shapes, edges, kinds, .. } = observation;
        let mut tips = vectorised!(simd => fingertips::find(simd, foreground, background, mapping, shapes));
        let is_dark = |tip: &Fingertip| {
            let contrast = foreground.contrast(mapping.image_from_table(tip.position));
            contrast > DARK_TABLE_RATIO * background.level(mapping.block_at(tip.position.into()))
        };
        observation.pieces = pieces.remove_from(&mut tips, shapes, edges, is_dark);
        stationary.choose(shapes, edges, &tips, background, mapping);
        for (shape, edges) in shapes.iter_mut().zip(edges) {
            shape.contacts = contacts::find(shape, edges, &tips);
            kinds.push(edges.kind(tips.iter().any(|tip| tip.shape == Some(shape.id))));
        }
        if self.settings.fingertips {
            observation.fingertips = tips;
        }
    }
}

impl Stages {
    fn check_lighting(&mut self, grey: GreyImage, gain_change: f32) -> Lighting {
        if gain_change != 1.0 {
            self.blackout.rescale(grey, gain_change);
        }
        self.blackout.check(&mut self.background, grey, self.interval_s)
    }

    fn find_foreground(&mut self, grey: GreyImage) {
        self.background.compare(grey, self.interval_s);
        vectorised!(self.stationary.clear_if_disturbed(&self.background));
        vectorised!(self.background.list_active_blocks(&self.stationary.areas));
        self.foreground.measure(grey, &self.background, &self.mapping);
    }

    /// The outlines of the foreground and of the stationary objects, largest first.
    fn find_shapes(&mut self) -> (Vec<Shape>, Vec<EdgeQuality>) {
        let Self { mapping, background, foreground, tracer, simplifier, .. } = self;
        let mut regions = trace_regions(tracer, foreground, background, mapping);
        let links = fragments::find_links(&regions, &self.pieces);
        if !links.is_empty() {
            let radius_px = (LINK_RADIUS_MM / mapping.pixel_mm).max(1.0) as usize;
            for [from, to] in links.into_iter().map(|link| link.map(|end| mapping.image_from_table(end))) {
                foreground.draw_link(from, to, radius_px);
            }
            regions = trace_regions(tracer, foreground, background, mapping);
        }
        let mut shapes = self.stationary.shapes.clone();
        for (mut region, mut edges) in regions {
            edges.find_sharp_segments(region.outline, foreground, background, mapping);
            // Nothing shows against the reflection of a lamp, but the object has no hole there.
            region.holes.retain(|hole| !background.is_glare(mapping.image_from_table(ring::centroid(hole).into())));
            let tolerance_px = if edges.is_in_focus() { TOLERANCE_PX } else { SOFT_TOLERANCE_PX };
            let polygon = simplifier.simplify(&region, tolerance_px * mapping.pixel_mm, MAX_VERTICES / 2);
            shapes.push((Shape { outline: polygon.outline, holes: polygon.holes, ..Shape::default() }, edges));
        }
        shapes.sort_by_cached_key(|(shape, _)| std::cmp::Reverse(ring::area(&shape.outline).to_bits()));
        shapes.into_iter().take(MAX_REGIONS).unzip()
    }

    /// Removes the ghosts, smears and patches of light from an observation, and takes them into the background.
    fn absorb_artefacts(&mut self, grey: GreyImage, observation: &mut InfraredObservation) {
        let all = observation.shapes.drain(..).zip(observation.edges.drain(..));
        let (artefacts, objects): (Vec<_>, Vec<_>) = all.partition(|(shape, edges)| edges.is_artefact(shape));
        for (shape, edges) in objects {
            observation.shapes.push(shape);
            observation.edges.push(edges);
        }
        if !artefacts.is_empty() {
            let points = artefacts.iter().flat_map(|(shape, _)| &shape.outline);
            let seeds = points.map(|&point| self.mapping.block_at(point)).collect();
            let spared: Vec<_> =
                observation.shapes.iter().map(|shape| self.mapping.blocks_around(&shape.outline)).collect();
            self.background.absorb(grey, seeds, &spared);
        }
    }
}

/// The foreground's regions that are strong and wide enough to be something, largest first.
#[inline(never)]
fn trace_regions<'a>(
    tracer: &'a mut Tracer,
    foreground: &Foreground,
    background: &BackgroundModel,
    mapping: &TableMapping,
) -> Vec<(Region<'a>, EdgeQuality)> {
    let regions = vectorised!(tracer.trace(
        foreground.mask(),
        foreground.rows(),
        #[inline(always)]
        |inside, outside| foreground.above_threshold(inside, outside),
        #[inline(always)]
        |at| mapping.table_from_image(at),
        MIN_SHAPE_AREA
    ));
    let judged = |region| EdgeQuality::of(&region, foreground, background, mapping).map(|edges| (region, edges));
    regions.into_iter().filter_map(judged).collect()
}
