//! What a sensor has to report after one input.

use tabletide_protocol::{KindOfShape, Shape, Table, Tile, Touch};

/// The result of tracking. Each part that is present becomes a message.
#[derive(Debug, Default)]
pub struct SensorOutput {
    /// The table's size and grid, if clients must be told them again.
    pub table: Option<Table>,
    /// The tiles of the height map that have changed.
    pub tiles: Vec<Tile>,
    /// All of the sensor's shapes, or `None` if they have not changed.
    pub shapes: Option<Vec<Shape>>,
    /// The kinds of those shapes, in the order of their ids, if the sensor can tell.
    pub kinds: Vec<KindOfShape>,
    pub touches: Vec<Touch>,
}

impl SensorOutput {
    /// The output of a camera that no longer sees the table: no shapes, and the events that cancel its touches.
    pub(crate) fn lost(cancelled: Vec<Touch>) -> Self {
        Self { shapes: Some(Vec::new()), touches: cancelled, ..Self::default() }
    }
}
