//! What one depth camera sees in one frame, before tracking.

use glam::Vec3;
use tabletide_protocol::{Shape, ShapeKind, Table};

use super::fingertips::Fingers;
use crate::raster::Area;

/// Everything in it is in table space, so the observations of different cameras can be compared.
#[derive(Debug)]
pub(super) struct DepthObservation {
    /// The table's size and grid, if this is the first image in the camera's mode.
    pub measured: Option<Table>,
    /// The cells of the camera's heights that have changed since its last observation.
    pub changed: Vec<Area>,
    /// The things on or above the sand.
    pub things: Vec<ObservedThing>,
}

#[derive(Debug, Clone)]
pub(super) struct ObservedThing {
    /// Its outline, contacts and hand. The tracker adds the id, the velocity and the time that it has been still.
    pub shape: Shape,
    /// Whatever reaches in from outside the table counts as an arm here.
    pub kind: ShapeKind,
    /// It reaches in, but is too thin for a forearm.
    pub is_handle: bool,
    /// Of the places at which an arm comes into view, the one nearest to the table's edge. Only one of several cameras gives it.
    pub entry: Option<Vec3>,
    pub fingers: Fingers,
}

impl ObservedThing {
    pub(super) fn object(shape: Shape) -> Self {
        Self { shape, kind: ShapeKind::Object, is_handle: false, entry: None, fingers: Fingers::default() }
    }
}
