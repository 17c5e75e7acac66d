//! From a raster to simple polygons with holes.

mod crossing;
mod ellipse;
mod mask;
mod mend;
mod simplify;
mod trace;

use glam::Vec2;
use tabletide_protocol::Point;

pub use ellipse::ellipse;
pub(crate) use ellipse::spread;
pub(crate) use mask::Mask;
pub(crate) use mend::mend;
pub(crate) use simplify::Simplifier;
pub(crate) use trace::{LeastArea, Region, Tracer};

/// Only the largest are reported.
pub(crate) const MAX_REGIONS: usize = 256;

/// In all the rings of one shape together, so that any shape fits in one message.
pub(crate) const MAX_VERTICES: usize = 1024;

/// The top left and the bottom right of the box around the points.
pub(crate) fn bounds(points: &[Point]) -> (Vec2, Vec2) {
    let points = points.iter().map(|&point| Vec2::from(point));
    points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)))
}
