//! Makes a simple polygon from rings that another program traced, which may run either way, repeat points, or cross.

use glam::Vec2;
use tabletide_protocol::{Point, Polygon, Ring, ring};

use super::bounds::bounds;
use super::crossing::crossing_edges;
use super::mask::Mask;
use super::simplify::Simplifier;
use super::trace::{MinArea, Tracer};
use crate::limits::MAX_VERTICES;

/// Tangled rings are painted on a raster of at most this many cells a side, and traced again.
const RASTER_SIDE: f32 = 256.0;
const FINEST_CELL_MM: f32 = 0.5;
const MIN_AREA_MM2: f32 = 1.0;

/// The first ring is the outline, and the others are holes. If the polygon falls into parts, the largest is kept.
pub(crate) fn repair_polygon(rings: &[Ring]) -> Option<Polygon> {
    let tidy = |(index, points): (usize, &Ring)| {
        let mut points = points.clone();
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        if (ring::area(&points) > 0.0) != (index == 0) {
            points.reverse();
        }
        points
    };
    let mut rings = rings.iter().enumerate().map(tidy);
    let polygon = Polygon { outline: rings.next()?, holes: rings.collect() };
    if is_simple(&polygon) { Some(polygon) } else { retrace(&polygon) }
}

fn is_simple(Polygon { outline, holes }: &Polygon) -> bool {
    let rings = || std::iter::once(outline).chain(holes);
    let lies_free = |(index, hole): (usize, &Ring)| {
        let is_in_another = |(other, around): (usize, &Ring)| other != index && ring::contains(around, hole[0]);
        ring::contains(outline, hole[0]) && !holes.iter().enumerate().any(is_in_another)
    };
    rings().map(Vec::len).sum::<usize>() <= MAX_VERTICES
        && rings().all(|points| ring::area(points).abs() >= MIN_AREA_MM2)
        && crossing_edges(&Vec::from_iter(rings().flat_map(|points| ring::edges(points).map(<[Point; 2]>::from))))
            .is_empty()
        && holes.iter().enumerate().all(lies_free)
}

fn retrace(Polygon { outline, holes }: &Polygon) -> Option<Polygon> {
    let (low, high) = bounds(outline);
    let cell_mm = ((high - low).max_element() / RASTER_SIDE).max(FINEST_CELL_MM);
    let size = ((high - low) / cell_mm).ceil().max(Vec2::ONE).as_usizevec2().to_array();
    let mut mask = Mask::new(size);
    let mut row = vec![false; size[0]];
    for y in 0..size[1] {
        row.fill(false);
        for (index, points) in std::iter::once(outline).chain(holes).enumerate() {
            for span in covered_spans(points, low.y + (y as f32 + 0.5) * cell_mm) {
                let [from, to] = span.map(|x| (((x - low.x) / cell_mm).round() as usize).min(size[0]));
                row[from..to].fill(index == 0);
            }
        }
        mask.set_row(y, &row, |is_inside| is_inside);
    }
    let mut tracer = Tracer::new(size);
    let min_area = MinArea { outline_mm2: MIN_AREA_MM2, hole_mm2: MIN_AREA_MM2 };
    let regions = tracer.trace(&mask, 0..size[1], |_, _| [1.0, -1.0], |at| low + (at + 0.5) * cell_mm, min_area);
    Some(Simplifier::default().simplify(regions.first()?, cell_mm, MAX_VERTICES))
}

/// The ranges of x in which the horizontal line at `y` is inside a ring.
fn covered_spans(points: &[Point], y: f32) -> Vec<[f32; 2]> {
    let crossings = ring::edges(points).filter(|(a, b)| (a[1] > y) != (b[1] > y));
    let mut xs: Vec<f32> = crossings.map(|(a, b)| a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])).collect();
    xs.sort_by(f32::total_cmp);
    xs.as_chunks().0.to_vec()
}
