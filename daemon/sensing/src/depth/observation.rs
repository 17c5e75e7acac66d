//! What one depth camera sees in one frame, before tracking.

use tabletide_protocol::{Shape, ShapeKind, Table, Tile};

use super::fingertips::Fingers;

/// Everything in it is in table space, so the observations of different cameras can be compared.
#[derive(Debug)]
pub struct DepthObservation {
    /// The table's size and grid, if clients must be told them again.
    pub table: Option<Table>,
    /// The tiles of the height map that have changed since this camera's last observation.
    pub tiles: Vec<Tile>,
    /// The things on or above the sand, largest first.
    pub things: Vec<ObservedThing>,
}

#[derive(Debug, Clone)]
pub struct ObservedThing {
    /// Its outline, contacts and hand. The tracker adds the id, the velocity and the time that it has been still.
    pub shape: Shape,
    /// Whatever reaches in from outside the table counts as an arm here.
    pub kind: ShapeKind,
    /// It reaches in, but is too thin for a forearm.
    pub is_handle: bool,
    pub fingers: Fingers,
}

impl ObservedThing {
    pub(super) fn object(shape: Shape) -> Self {
        Self { shape, kind: ShapeKind::Object, is_handle: false, fingers: Fingers::default() }
    }
}
