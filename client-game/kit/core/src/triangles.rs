//! Cuts polygons with holes into triangles, for physics and for drawing.

use earcut::Earcut;
use tabletide_protocol::{Point, Ring, ring};

/// Splits a shape's `contacts` into polygons: each is an outline, and the holes that follow it.
pub fn polygons(rings: &[Ring]) -> impl Iterator<Item = (&Ring, &[Ring])> {
    rings.chunk_by(|_, next| ring::area(next) < 0.0).filter_map(<[Ring]>::split_first)
}

/// Keeps its buffers from one polygon to the next.
#[derive(Default)]
pub struct Triangulator {
    cutter: Earcut<f64>,
    points: Vec<Point>,
    hole_starts: Vec<u32>,
    indices: Vec<u32>,
    corners: Vec<[u32; 3]>,
}

impl Triangulator {
    /// The polygon's points, and triangles of positive area as indices into them. A polygon without area gives none.
    pub fn cut(&mut self, outline: &[Point], holes: &[Ring]) -> (&[Point], &[[u32; 3]]) {
        let Self { cutter, points, hole_starts, indices, corners } = self;
        outline.clone_into(points);
        hole_starts.clear();
        for hole in holes.iter().filter(|hole| hole.len() >= 3) {
            hole_starts.push(points.len() as u32);
            points.extend(hole);
        }
        if outline.len() < 3 || !points.as_flattened().iter().all(|number| number.is_finite()) {
            return (&[], &[]);
        }
        cutter.earcut(points.iter().map(|point| point.map(f64::from)), hole_starts, indices);
        corners.clear();
        corners.extend(indices.as_chunks().0.iter().filter_map(|&[a, b, c]| {
            let area = ring::area(&[a, b, c].map(|index| points[index as usize]));
            (area != 0.0).then_some(if area > 0.0 { [a, b, c] } else { [a, c, b] })
        }));
        (points, corners)
    }
}
