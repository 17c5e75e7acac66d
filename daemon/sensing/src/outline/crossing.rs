//! Finds the edges that touch or cross another.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{DVec2, Vec2};
use tabletide_protocol::Point;

use crate::vector::{LANES, set_bits, vectorised};

/// The boxes around eight edges: their left, top, right and bottom sides.
type Boxes = [[f32; LANES]; 4];

/// The sorted indices of the edges that meet another edge, other than end to end. Every pair's boxes are compared,
/// which for the vertices that a shape may have is quicker than sorting them for a sweep.
pub(super) fn crossing_edges(edges: &[[Point; 2]]) -> Vec<usize> {
    let mut boxes: Vec<Boxes> = vec![[[0.0; LANES]; 4]; edges.len().div_ceil(LANES)];
    for (index, &[from, to]) in edges.iter().enumerate() {
        let low = Vec2::from(from).min(to.into());
        let high = Vec2::from(from).max(to.into());
        for (sides, side) in boxes[index / LANES].iter_mut().zip([low.x, low.y, high.x, high.y]) {
            sides[index % LANES] = side;
        }
    }
    let mut crossing = Vec::new();
    vectorised!(simd => for (index, &edge) in edges.iter().enumerate() {
        let [low_x, low_y, high_x, high_y] = boxes[index / LANES].map(|sides| sides[index % LANES]);
        // The bits of 64 edges are gathered before any is tested, because a branch on each vector is hard to predict.
        for (word, groups) in boxes[..index.div_ceil(LANES)].chunks(8).enumerate() {
            let mut near = 0;
            for (group, [left, top, right, bottom]) in groups.iter().enumerate() {
                let overlaps = f32x8::load_array_ref(simd, left).simd_le(high_x)
                    & f32x8::load_array_ref(simd, top).simd_le(high_y)
                    & f32x8::load_array_ref(simd, right).simd_ge(low_x)
                    & f32x8::load_array_ref(simd, bottom).simd_ge(low_y);
                near |= overlaps.to_bitmask() << (group * LANES);
            }
            let earlier = u64::MAX >> 64_usize.saturating_sub(index - 64 * word);
            for other in set_bits(near & earlier).map(|bit| 64 * word + bit) {
                if meet(edges[other], edge) {
                    crossing.extend([other, index]);
                }
            }
        }
    });
    crossing.sort_unstable();
    crossing.dedup();
    crossing
}

/// Their boxes must overlap.
#[inline(always)]
fn meet([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let [a, b, c, d] = [a, b, c, d].map(|[x, y]| DVec2::new(x.into(), y.into()));
    let first = b - a;
    let second = d - c;
    if b == c || d == a {
        return first.perp_dot(second) == 0.0 && first.dot(second) < 0.0;
    }
    first.perp_dot(c - a) * first.perp_dot(d - a) <= 0.0 && second.perp_dot(a - c) * second.perp_dot(b - c) <= 0.0
}
