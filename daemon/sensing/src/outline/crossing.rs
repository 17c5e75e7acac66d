//! Finds the edges that touch or cross another.

use glam::DVec2;
use tabletide_protocol::Point;

/// The sorted indices of the edges that meet another edge, other than end to end. It sweeps from left to right.
pub(super) fn crossing_edges(edges: impl Iterator<Item = [Point; 2]>) -> Vec<usize> {
    let edges: Vec<[Point; 2]> = edges.collect();
    let mut lefts: Vec<(f32, u32)> = edges.iter().map(|[a, b]| a[0].min(b[0])).zip(0..).collect();
    lefts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut crossing = Vec::new();
    for (place, &(_, index)) in lefts.iter().enumerate() {
        let edge @ [a, b] = edges[index as usize];
        let right = a[0].max(b[0]);
        for &(_, other) in lefts[place + 1..].iter().take_while(|&&(left, _)| left <= right) {
            if meet(edge, edges[other as usize]) {
                crossing.extend([index as usize, other as usize]);
            }
        }
    }
    crossing.sort_unstable();
    crossing.dedup();
    crossing
}

fn meet([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let is_above = |upper: Point, lower: Point| upper[1] < lower[1];
    let are_above =
        |[a, b]: [Point; 2], [c, d]: [Point; 2]| is_above(a, c) & is_above(a, d) & is_above(b, c) & is_above(b, d);
    if are_above([a, b], [c, d]) | are_above([c, d], [a, b]) {
        return false;
    }
    let [a, b, c, d] = [a, b, c, d].map(|[x, y]| DVec2::new(x.into(), y.into()));
    let first = b - a;
    let second = d - c;
    if b == c || d == a {
        return first.perp_dot(second) == 0.0 && first.dot(second) < 0.0;
    }
    first.perp_dot(c - a) * first.perp_dot(d - a) <= 0.0 && second.perp_dot(a - c) * second.perp_dot(b - c) <= 0.0
}
