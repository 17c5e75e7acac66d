//! Judges a shape by its edges: what lies on the glass is in focus, and light and ghosts are not.

use glam::Vec2;
use tabletide_protocol::{Point, Shape, ring};

use super::SIDE;
use super::background::{Background, STEPS};
use super::glow::Glow;
use super::placement::Placement;

const SAMPLES: usize = 24;
/// An edge in focus goes from nothing to its full contrast within this distance, or as near as the pixels allow.
const SHARP_MM: f32 = 9.0;
const SHARP_PX: f32 = 5.5;
/// The seam between the table and its frame shows as a sliver whenever the light changes.
const LEAST_WIDTH_PX: f32 = 2.5;
/// A smear is fainter than this share of the table's own light.
const SMEAR_SHARE: f32 = 0.2;
const SMEAR_S: f32 = 8.0;
/// A hand hovers that still for less time than a patch of sun does.
const HAZE_S: f32 = 4.0;
/// Nothing that is played with is larger. A sunbeam can be, with sharp edges too.
const LARGEST_OBJECT_MM2: f32 = 150_000.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Edges {
    sharp_share: f32,
    is_faint: bool,
    /// The edges are in the background, not in the image: something that was there has gone.
    is_ghost: bool,
}

impl Edges {
    /// `None` if the outline is too weak or too thin to be anything.
    pub fn of(outline: &[Point], glow: &Glow, background: &Background, placement: &Placement) -> Option<Self> {
        // A traced outline has a little over one point for each pixel of its length.
        if 2.0 * ring::area(outline) / (placement.pixel_mm * placement.pixel_mm)
            < LEAST_WIDTH_PX * outline.len() as f32 * 0.8
        {
            return None;
        }
        let sharp_px = SHARP_PX.max(SHARP_MM / placement.pixel_mm);
        let slope = |pixel: Vec2, field: &dyn Fn(Vec2) -> f32| {
            Vec2::new(field(pixel + Vec2::X) - field(pixel - Vec2::X), field(pixel + Vec2::Y) - field(pixel - Vec2::Y))
                / 2.0
        };
        let empty = |pixel: Vec2| {
            f32::from(background.pixels[glow.nearest(pixel)]) * f32::from(background.sign) / f32::from(STEPS)
        };
        let (mut samples, mut sharp, mut ghostly) = (0.0, 0.0, 0.0);
        let (mut is_real, mut is_faint) = (false, true);
        for &point in outline.iter().step_by(outline.len().div_ceil(SAMPLES)) {
            let pixel = placement.image_from_table(point.into());
            let block = glow.nearest(pixel).map(|part| part / SIDE);
            let (strength, rise) = (glow.strength(block), slope(pixel, &|at| glow.contrast(at)));
            samples += 1.0;
            sharp += f32::from(rise.length() * sharp_px > strength);
            ghostly += f32::from((rise + slope(pixel, &empty)).length() < rise.length() * 0.6);
            is_real |= strength > background.least_contrast(block);
            is_faint &= strength < SMEAR_SHARE * background.level(block);
        }
        is_real.then_some(Self { sharp_share: sharp / samples, is_faint, is_ghost: ghostly / samples > 0.6 })
    }

    /// Whether enough of it is in focus for all of it to count as lying on the glass.
    pub fn is_crisp(&self) -> bool {
        self.sharp_share > 0.5
    }

    /// Whether the shape has shown itself to be a ghost, a smear or a patch of light.
    pub fn is_relic(&self, shape: &Shape) -> bool {
        let is_haze = self.sharp_share < 0.08 || ring::area(&shape.outline) > LARGEST_OBJECT_MM2;
        self.is_ghost || (is_haze && shape.still_s > HAZE_S) || (self.is_faint && shape.still_s > SMEAR_S)
    }
}
