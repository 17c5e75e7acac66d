//! The measures of sand, and of the box that holds it.

/// No sand is steeper than this. Dry sand stands at 0.7, and freshly moved damp sand at about 1.
pub(super) const SAND_SLOPE: f32 = 1.2;
/// A rim or a corner post can reach this far in over the sand.
pub(super) const RIM_MM: f32 = 55.0;
/// The table's corners are never exact, so a wall may stand this far to either side of the table's edge.
pub(super) const EDGE_ERROR_MM: f32 = 10.0;
