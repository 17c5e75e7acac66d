//! Limits on what one sensor reports.

/// The most touches that can be down at once.
pub const MAX_TOUCHES: usize = 1024;

/// The most shapes in a frame. The largest ones are kept.
pub(crate) const MAX_REGIONS: usize = 256;

/// The most vertices in all the rings of one shape together, so that any shape fits in one message.
pub(crate) const MAX_VERTICES: usize = 1024;
/// The most cameras of one kind on a table.
pub const MAX_CAMERAS: usize = 8;
