//! Cuts polygons with holes into triangles, for physics and for drawing.

use tabletide_protocol::{Point, Ring, ring};

/// Splits a shape's `contacts` into polygons: each is an outline, and the holes that follow it.
pub fn polygons(rings: &[Ring]) -> impl Iterator<Item = (&Ring, &[Ring])> {
    rings.chunk_by(|_, next| ring::area(next) < 0.0).filter_map(<[Ring]>::split_first)
}

#[derive(Debug, Default)]
pub struct Triangles {
    pub points: Vec<Point>,
    /// Indices into `points`. Each triangle has a positive area.
    pub corners: Vec<[u32; 3]>,
}

impl Triangles {
    /// A polygon that has no area gives none.
    pub fn of(outline: &[Point], holes: &[Ring]) -> Self {
        let (mut points, mut hole_starts) = (outline.to_vec(), Vec::new());
        for hole in holes.iter().filter(|hole| hole.len() >= 3) {
            hole_starts.push(points.len());
            points.extend(hole);
        }
        let numbers: Vec<f64> = points.as_flattened().iter().map(|&number| number.into()).collect();
        if outline.len() < 3 || !numbers.iter().all(|number| number.is_finite()) {
            return Self::default();
        }
        let wound = |&[a, b, c]: &[usize; 3]| {
            let area = ring::area(&[points[a], points[b], points[c]]);
            (area != 0.0).then(|| if area > 0.0 { [a, b, c] } else { [a, c, b] }.map(|index| index as u32))
        };
        let indices = earcutr::earcut(&numbers, &hole_starts, 2).unwrap_or_default();
        Self { corners: indices.as_chunks().0.iter().filter_map(wound).collect(), points }
    }
}
