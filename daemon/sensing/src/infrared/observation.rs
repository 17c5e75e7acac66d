//! What one infrared camera sees in one frame.

use glam::Vec2;
use tabletide_protocol::{Shape, ShapeKind, Table};

use super::blackout::Lighting;
use super::edges::EdgeQuality;
use crate::tracking::Fingertip;

/// Everything in it is in table space, so the observations of different cameras can be compared.
///
/// `InfraredCamera::observe` makes it, with the outlines. Once those have been tracked, `InfraredCamera::refine`
/// removes the ones that are not objects, and adds the kinds, the contacts and the fingertips.
#[derive(Debug)]
pub(super) struct InfraredObservation {
    /// The table's size, if the camera has just measured it.
    pub table: Option<Table>,
    /// Unless the lighting is usable, there are no shapes.
    pub lighting: Lighting,
    /// The outlines, largest first. The tracker sets their ids, velocities and the times that they have been still.
    pub shapes: Vec<Shape>,
    /// The fingertips on the glass, which the tracker may turn into touches.
    pub fingertips: Vec<Fingertip>,
    /// Where there are playing pieces that look like fingertips.
    pub pieces: Vec<Vec2>,
    /// The kind of each of `shapes`.
    pub kinds: Vec<ShapeKind>,
    /// The mean width of one of the camera's pixels on the table.
    pub pixel_mm: f32,
    /// One for each of `shapes`, in the same order.
    pub edges: Vec<EdgeQuality>,
}
