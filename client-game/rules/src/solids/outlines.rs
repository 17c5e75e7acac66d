//! What touches the table in one camera frame, in board space.

use std::ops::Range;

use glam::{DVec2, Vec2};
use tabletide_kit_core::{Board, polygons};
use tabletide_protocol::{Ring, Shape, ring};

use super::edge::{Edge, Owner};

/// Elongation runs from 0 for a disc to 1 for a line. Above this, the direction of a body's longer axis can be trusted.
const MIN_ELONGATION: f64 = 0.4;

/// One patch of contact, with its holes: a palm, a fingertip, a ring.
#[derive(Debug, Clone)]
pub(crate) struct Body {
    pub shape: u64,
    pub centre: Vec2,
    pub area: f32,
    /// Twice the angle of its longer axis, as a unit vector, since an axis points both ways.
    pub double_axis: Option<Vec2>,
    /// The greatest distance of any part from its centre.
    pub extent: f32,
    pub velocity: Vec2,
    pub spin: f32,
    edges: Range<usize>,
}

impl Body {
    pub fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.velocity + (point - self.centre).perp() * self.spin
    }
}

#[derive(Default)]
pub(crate) struct Outlines {
    pub bodies: Vec<Body>,
    pub edges: Vec<Edge>,
}

impl Outlines {
    pub fn read<'a>(&mut self, shapes: impl Iterator<Item = &'a Shape>, board: &Board) {
        self.bodies.clear();
        self.edges.clear();
        for shape in shapes {
            for (outline, holes) in polygons(&shape.contacts) {
                let first = self.edges.len();
                match self.add_polygon(shape, outline, holes, board) {
                    Some(body) => self.bodies.push(body),
                    None => self.edges.truncate(first),
                }
            }
        }
    }

    pub fn edges_of(&self, body: &Body) -> &[Edge] {
        &self.edges[body.edges.clone()]
    }

    pub fn covers(&self, body: &Body, point: Vec2) -> bool {
        let is_crossed = |Edge { from, to, .. }: &&Edge| {
            (from.y > point.y) != (to.y > point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        };
        point.distance_squared(body.centre) <= body.extent * body.extent
            && self.edges_of(body).iter().filter(is_crossed).count() % 2 == 1
    }

    /// Adds a polygon's edges, and returns its body. It is `None` if the polygon has no area, or is not finite.
    fn add_polygon(&mut self, shape: &Shape, outline: &Ring, holes: &[Ring], board: &Board) -> Option<Body> {
        let first = self.edges.len();
        let owner = Owner::Body(self.bodies.len() as u32);
        let lines = std::iter::once(outline).chain(holes).flat_map(|each| ring::edges(each));
        self.edges.extend(lines.map(|(from, to)| Edge::line(board.point(from), board.point(to), owner)));
        let edges = &self.edges[first..];
        let centre = board.point(ring::centroid(outline));
        let (area, double_axis) = moments(&edges[..outline.len()], centre);
        let is_valid = centre.is_finite() && area > 0.0 && edges.iter().all(|edge| edge.from.is_finite());
        is_valid.then(|| Body {
            shape: shape.id,
            centre,
            area,
            double_axis,
            extent: edges.iter().map(|edge| edge.from.distance(centre)).fold(0.0, f32::max),
            velocity: Some(board.vector(shape.velocity)).filter(|velocity| velocity.is_finite()).unwrap_or_default(),
            spin: if shape.spin.is_finite() { shape.spin } else { 0.0 },
            edges: first..self.edges.len(),
        })
    }
}

/// The area, and [`Body::double_axis`] from the second moments.
fn moments(outline: &[Edge], centre: Vec2) -> (f32, Option<Vec2>) {
    let mut area = 0.0;
    let mut squares = DVec2::ZERO;
    let mut products = 0.0;
    for edge in outline {
        let [a, b] = [edge.from, edge.to].map(|end| (end - centre).as_dvec2());
        let cross = a.perp_dot(b);
        area += cross / 2.0;
        squares += (a * a + a * b + b * b) * cross;
        products += (2.0 * a.x * a.y + a.x * b.y + b.x * a.y + 2.0 * b.x * b.y) * cross;
    }
    let elongation = DVec2::new(squares.x - squares.y, products) / squares.element_sum();
    (area as f32, (elongation.length() > MIN_ELONGATION).then(|| elongation.normalize().as_vec2()))
}
