//! Geometry on the rings of shapes and contours.

use crate::{Point, Ring};

/// The two ends of each edge, including the edge from the last point back to the first.
pub fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> + '_ {
    let closing = ring.last().zip(ring.first()).map(|(&last, &first)| (last, first));
    ring.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
}

/// The signed area in square millimetres. It is positive for an outline, and negative for a hole.
pub fn area(ring: &[Point]) -> f32 {
    (edges(ring).map(|(a, b)| cross(a, b)).sum::<f64>() / 2.0) as f32
}

/// The centre of the enclosed area. It is NaN if the ring has no area.
pub fn centroid(ring: &[Point]) -> Point {
    let [x, y, weight] = edges(ring).fold([0.0; 3], |[x, y, weight], (a, b)| {
        let cross = cross(a, b);
        [x + f64::from(a[0] + b[0]) * cross, y + f64::from(a[1] + b[1]) * cross, weight + 3.0 * cross]
    });
    [(x / weight) as f32, (y / weight) as f32]
}

/// Whether the ring encloses the point, whichever way it winds.
pub fn contains(ring: &[Point], [x, y]: Point) -> bool {
    let crosses =
        |&(a, b): &(Point, Point)| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
    edges(ring).filter(crosses).count() % 2 == 1
}

/// The point on the ring's edge that is closest to `point`, or `point` itself if the ring is empty.
pub fn nearest(ring: &[Point], point: Point) -> Point {
    let on_edges = edges(ring).map(|(a, b)| {
        let dx = b[0] - a[0];
        let dy = b[1] - a[1];
        let along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy).max(f32::MIN_POSITIVE);
        let x = a[0] + dx * along.clamp(0.0, 1.0);
        let y = a[1] + dy * along.clamp(0.0, 1.0);
        ([x, y], (x - point[0]) * (x - point[0]) + (y - point[1]) * (y - point[1]))
    });
    on_edges.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(point, |(nearest, _)| nearest)
}

/// The point on any of the rings' edges that is closest to `point`, and how far away it is. That distance is negative
/// if `point` is inside an outline, and not in one of its holes. `None` if there are no rings.
pub fn nearest_edge<'a>(rings: impl IntoIterator<Item = &'a Ring>, point: Point) -> Option<(Point, f32)> {
    let mut is_inside = false;
    let on_rings = rings.into_iter().filter(|ring| !ring.is_empty()).map(|ring| {
        is_inside ^= contains(ring, point);
        let [x, y] = nearest(ring, point);
        ([x, y], ((x - point[0]) * (x - point[0]) + (y - point[1]) * (y - point[1])).sqrt())
    });
    let (nearest, distance) = on_rings.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((nearest, if is_inside { -distance } else { distance }))
}

fn cross(a: Point, b: Point) -> f64 {
    f64::from(a[0]) * f64::from(b[1]) - f64::from(b[0]) * f64::from(a[1])
}
