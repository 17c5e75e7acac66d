//! What is in focus touches the glass: all of an object, the hand but not the arm, or only fingertips.

use std::f32::consts::TAU;

use glam::Vec2;
use tabletide_protocol::{Point, Ring, Shape, ring};

use super::FINGERTIP_RADIUS_MM;
use super::edges::Edges;
use crate::fingers::Tip;
use crate::outline::MAX_VERTICES;

const TIP_CORNERS: usize = 10;
/// A cut that crosses the gap between two fingers is moved toward the wrist, by up to this many vertices.
const MOST_WIDENING: usize = 4;

pub(super) fn find(shape: &Shape, edges: &Edges, tips: &[Tip]) -> Vec<Ring> {
    let mut contacts: Vec<Ring> = Vec::new();
    for part in edges.stretches.ends().filter_map(|ends| cut_off(&shape.outline, ends)) {
        let holes = shape.holes.iter().filter(|hole| hole.iter().all(|&point| ring::contains(&part, point)));
        let holes: Vec<Ring> = holes.cloned().collect();
        contacts.extend(std::iter::once(part).chain(holes));
    }
    if contacts.is_empty() && edges.is_crisp() {
        return std::iter::once(&shape.outline).chain(&shape.holes).cloned().collect();
    }
    let is_apart = |tip: &&Tip| {
        tip.shape == Some(shape.id) && !contacts.iter().any(|part| ring::contains(part, tip.position.into()))
    };
    let corner = |tip: &Tip, index: usize| -> Point {
        (tip.position + Vec2::from_angle(index as f32 * TAU / TIP_CORNERS as f32) * FINGERTIP_RADIUS_MM).into()
    };
    let discs: Vec<Ring> =
        tips.iter().filter(is_apart).map(|tip| (0..TIP_CORNERS).map(|index| corner(tip, index)).collect()).collect();
    let mut vertices = 0;
    let fits = |ring: &Ring| {
        vertices += ring.len();
        vertices <= MAX_VERTICES / 2
    };
    contacts.into_iter().chain(discs).take_while(fits).collect()
}

/// The part of an outline from one point on it to another, closed by a straight cut through its inside.
fn cut_off(outline: &[Point], ends: [Point; 2]) -> Option<Ring> {
    let vertex = |index: usize| outline[index % outline.len()];
    // An end lies on the edge that begins at its vertex.
    let [(first, start), (last, end)] = ends.map(|end| {
        let on_edges = (0..outline.len()).map(|index| (index, ring::nearest(&[vertex(index), vertex(index + 1)], end)));
        let distance = |(_, point): &(usize, Point)| Vec2::from(*point).distance_squared(end.into());
        on_edges.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or((0, end))
    });
    let between = (last + outline.len() - first) % outline.len();
    let mut tries = (0..=MOST_WIDENING).filter(|wider| between + 2 * wider < outline.len()).map(|wider| {
        let inner = (0..between + 2 * wider).map(|index| vertex(first + outline.len() + 1 - wider + index));
        let mut part: Ring =
            (wider == 0).then_some(start).into_iter().chain(inner).chain((wider == 0).then_some(end)).collect();
        part.dedup_by(|a, b| Vec2::from(*a).distance((*b).into()) < 0.01);
        part
    });
    tries.find(|part| ring::area(part) > 0.0 && is_inside(outline, part[0].into(), part[part.len() - 1].into()))
}

/// Of a line between two points on the outline.
fn is_inside(outline: &[Point], from: Vec2, to: Vec2) -> bool {
    let (from, to) = (from.lerp(to, 0.001), to.lerp(from, 0.001));
    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0;
    let mut edges = ring::edges(outline).map(|(a, b)| [a, b].map(Vec2::from));
    ring::contains(outline, from.midpoint(to).into())
        && !edges.any(|edge| straddles(edge, [from, to]) && straddles([from, to], edge))
}
