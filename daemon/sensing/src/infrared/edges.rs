//! Classifies a shape by its edges. What lies on the glass is in focus, and patches of light and ghosts are not.

use glam::Vec2;
use tabletide_protocol::{Point, Shape, ShapeKind, ring};

use super::background::BackgroundModel;
use super::focus::{EdgeSample, SharpSegments, gradient_at};
use super::foreground::Foreground;
use super::table_mapping::TableMapping;
use super::units::BLOCK_SIDE;
use crate::outline::{Region, bounds};
use crate::raster::Xy;

/// An outline is judged at up to this many of its points.
const SAMPLES: usize = 16;
/// A thinner shape is dropped. The seam between the table and its frame shows as a sliver whenever the light changes.
const MIN_WIDTH_PX: f32 = 2.5;
/// Two points of a traced outline are no farther apart than this, even where perspective stretches the pixels.
const MAX_STEP_PX: f32 = 4.0;
/// A smear is fainter than this share of the table's own light.
const SMEAR_SHARE: f32 = 0.2;
/// A faint shape that has been still for this long is a smear.
const SMEAR_S: f32 = 8.0;
/// A blurred shape that has been still for this long is a patch of sun. A hovering hand moves sooner.
const SUN_PATCH_S: f32 = 4.0;
/// A larger shape that runs over the table's edge is a patch of sun, even if it is sharp. A board lies within the table.
const MAX_OVERHANGING_MM2: f32 = 150_000.0;
/// If this share of a shape's edge is sharp, no part of it is in the air.
const WHOLLY_SHARP: f32 = 0.85;

/// What the edges of an outline look like in the image.
#[derive(Debug, Clone, Copy)]
pub(super) struct EdgeQuality {
    sharp_share: f32,
    pub segments: SharpSegments,
    is_faint: bool,
    reaches_edge: bool,
    /// The edges are in the background, not in the image: something that was there has gone.
    is_ghost: bool,
}

impl EdgeQuality {
    /// `None` if the outline is too weak or too thin to be anything.
    pub fn of(
        &Region { outline, area_mm2, .. }: &Region,
        foreground: &Foreground,
        background: &BackgroundModel,
        mapping: &TableMapping,
    ) -> Option<Self> {
        let is_thin = |length_mm: f32| 2.0 * area_mm2 < MIN_WIDTH_PX * mapping.pixel_mm * length_mm;
        // Most outlines are wide enough even if their points were as far apart as they can be.
        if is_thin(outline.len() as f32 * MAX_STEP_PX * mapping.pixel_mm)
            && is_thin(ring::edges(outline).map(|(from, to)| Vec2::from(from).distance(to.into())).sum())
        {
            return None;
        }
        let empty = |at: Xy| background.pixels[at] * background.sign;
        let mut samples = 0.0;
        let mut sharp = 0.0;
        let mut in_background = 0.0;
        let mut has_contrast = false;
        let mut is_faint = true;
        for &point in outline.iter().step_by(outline.len().div_ceil(SAMPLES)) {
            let EdgeSample { pixel, strength, gradient, is_sharp } = EdgeSample::at(point, foreground, mapping);
            let block = pixel.map(|part| part / BLOCK_SIDE);
            let size = background.pixels.size();
            samples += 1.0;
            sharp += f32::from(is_sharp);
            in_background += f32::from((gradient + gradient_at(pixel, size, empty)).length() < gradient.length() * 0.6);
            has_contrast |= strength > background.min_contrast(block);
            is_faint &= strength < SMEAR_SHARE * background.level(block);
        }
        let sharp_share = sharp / samples;
        let (low, high) = bounds(outline);
        let reaches_edge = low.min(mapping.size_mm - high).min_element() < MIN_WIDTH_PX * mapping.pixel_mm;
        let is_ghost = in_background / samples > 0.6;
        has_contrast.then_some(Self {
            sharp_share,
            segments: SharpSegments::default(),
            is_faint,
            reaches_edge,
            is_ghost,
        })
    }

    /// Fills in `segments`, if the outline that was judged is sharp in some parts only.
    pub fn find_sharp_segments(
        &mut self,
        outline: &[Point],
        foreground: &Foreground,
        background: &BackgroundModel,
        mapping: &TableMapping,
    ) {
        if self.sharp_share > 0.0 && !self.is_wholly_sharp() {
            self.segments = SharpSegments::of(outline, self.is_in_focus(), foreground, background, mapping);
        }
    }

    /// Whether most of the outline is sharp.
    pub fn is_in_focus(&self) -> bool {
        self.sharp_share > 0.5
    }

    /// Whether no part of the shape is in the air.
    pub fn is_wholly_sharp(&self) -> bool {
        self.sharp_share >= WHOLLY_SHARP
    }

    /// What the shape is, as far as this frame shows. An arm comes in over the edge, or fades into the air.
    pub fn kind(&self, has_finger: bool) -> ShapeKind {
        let has_forearm = self.segments.ends().next().is_some();
        if has_finger || has_forearm || self.reaches_edge || !self.is_in_focus() {
            ShapeKind::Arm
        } else {
            ShapeKind::Object
        }
    }

    fn is_sunlit_area(&self, shape: &Shape) -> bool {
        self.reaches_edge && ring::area(&shape.outline) > MAX_OVERHANGING_MM2
    }

    /// Whether the shape is surely an object, which cannot turn out to be an artefact however long it lies.
    pub fn is_solid(&self, shape: &Shape) -> bool {
        self.is_in_focus() && !self.is_faint && !self.is_sunlit_area(shape)
    }

    /// Whether the shape has shown itself to be a ghost, a smear or a patch of light.
    pub fn is_artefact(&self, shape: &Shape) -> bool {
        let is_haze = self.sharp_share < 0.08 || self.is_sunlit_area(shape);
        self.is_ghost || (is_haze && shape.still_s > SUN_PATCH_S) || (self.is_faint && shape.still_s > SMEAR_S)
    }
}
