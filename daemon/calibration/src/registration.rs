//! Finds where one depth camera is in relation to another, from the sand that both see.
//!
//! A search over all turns and shifts finds where the two reliefs correlate. The best of those places are refined by
//! iterative closest points, with a point-to-plane error.

use std::f32::consts::TAU;

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3};
use tabletide_input::DepthImage;

use crate::fit::least_squares;
use crate::relief::{Relief, level_points};

const COARSE_CELL_MM: f32 = 30.0;
const FINE_CELL_MM: f32 = 12.0;
/// Half of a step moves the far side of an overlap by less than a coarse cell.
const TURNS: usize = 72;
/// An overlap must hold this much sand. Up to half as much can fit by chance, where two smooth hills look alike.
const MIN_OVERLAP_MM2: f32 = 120_000.0;
const CANDIDATES: usize = 16;
/// Anything steeper is a wall, whose height in a cell depends on the angle of view.
const MAX_SLOPE: f32 = 1.0;
/// Each round of the refinement ignores the points that are farther off than this.
const GATES_MM: [f32; 12] = [60.0, 40.0, 30.0, 20.0, 20.0, 12.0, 12.0, 8.0, 8.0, 6.0, 6.0, 6.0];
/// Two cameras read the same sand alike to within this, but for a few places.
const AGREEMENT_MM: f32 = 4.0;
const MIN_AGREEING_SHARE: f32 = 0.75;
/// A place counts only if the sand fits clearly worse at every other place, from this far away on.
const DISTINCT_MM: f32 = 40.0;

/// A transform from the second camera's level frame to the first's, and how well the sand fits under it.
struct Candidate {
    pose: Affine3A,
    /// The points that fall on sand that the first camera sees, and those of them that agree with it.
    shared: f32,
    agreeing: f32,
}

/// The transform from the space of the camera `other` to that of `known`.
pub fn register(known: &DepthImage, other: &DepthImage) -> Result<Affine3A> {
    const NO_SAND: &str = "a camera sees no sand\n  check that it is uncovered, and looks down at the table";
    let (level_from_known, known) = level_points(known).context(NO_SAND)?;
    let (level_from_other, other) = level_points(other).context(NO_SAND)?;
    let [target, moving] = [&known, &other].map(|points| Relief::new(points, FINE_CELL_MM));
    let points: Vec<Vec3> = moving.points().filter(|point| on_sand(&moving, *point).is_some()).collect();
    let refined = search(&known, &other).into_iter().filter_map(|pose| refine(&target, &points, pose));
    let mut candidates: Vec<Candidate> = refined.map(|pose| Candidate::new(&target, &points, pose)).collect();
    candidates
        .retain(|it| it.share() > MIN_AGREEING_SHARE && it.agreeing * FINE_CELL_MM * FINE_CELL_MM > MIN_OVERLAP_MM2);
    let best = candidates.iter().max_by(|a, b| a.score().total_cmp(&b.score())).context(
        "the cameras see no sand in common\n  let their views overlap by a quarter, shape some hills there, and keep arms out of the box",
    )?;

    let shifted = (0..8).map(|eighth| Vec2::from_angle(TAU * eighth as f32 / 8.0).extend(0.0) * DISTINCT_MM);
    let beside: Vec<Candidate> =
        shifted.map(|shift| Candidate::new(&target, &points, Affine3A::from_translation(shift) * best.pose)).collect();
    let is_elsewhere = |it: &&Candidate| {
        let moves = [Vec3::ZERO, Vec3::X * 500.0]
            .map(|at| it.pose.transform_point3(at).distance(best.pose.transform_point3(at)));
        moves.iter().any(|&mm| mm > DISTINCT_MM)
    };
    let is_rival = |it: &Candidate| it.score() > 0.7 * best.score() && it.share() > best.share() - 0.1;
    ensure!(
        !beside.iter().chain(candidates.iter().filter(is_elsewhere)).any(is_rival),
        "the sand is too even to show how the cameras' views overlap\n  shape a few hills and hollows where both see, and try again"
    );
    Ok(level_from_known.inverse() * best.pose * level_from_other)
}

impl Candidate {
    fn new(target: &Relief, points: &[Vec3], pose: Affine3A) -> Self {
        let misses = points.iter().filter_map(|&point| Some(on_sand(target, pose.transform_point3(point))?.0));
        let agreeing = misses.clone().filter(|mm| mm.abs() < AGREEMENT_MM).count() as f32;
        Self { pose, shared: misses.count() as f32, agreeing }
    }

    fn share(&self) -> f32 {
        self.agreeing / self.shared.max(1.0)
    }

    fn score(&self) -> f32 {
        self.agreeing - (self.shared - self.agreeing) * MIN_AGREEING_SHARE / (1.0 - MIN_AGREEING_SHARE)
    }
}

/// How far a point is above a relief's sand, and the sand's slope there.
fn on_sand(relief: &Relief, point: Vec3) -> Option<(f32, Vec2)> {
    let (height_mm, slope) = relief.at(point.truncate())?;
    (slope.length() < MAX_SLOPE).then_some((point.z - height_mm, slope))
}

/// The best shift for each turn, of the turns that correlate best.
fn search(known: &[Vec3], other: &[Vec3]) -> Vec<Affine3A> {
    let details = |points: &[Vec3]| Relief::new(points, COARSE_CELL_MM).details(3, MAX_SLOPE * COARSE_CELL_MM);
    let [target, moving] = [details(known), details(other)];
    let in_cells = |point: Vec3| ((point.truncate() / COARSE_CELL_MM).round().as_ivec2(), point.z);
    let fixed: Vec<(IVec2, f32)> = target.points().map(in_cells).collect();
    let best_at = |step: usize| {
        let turn = Affine3A::from_rotation_z(TAU * step as f32 / TURNS as f32);
        let turned: Vec<(IVec2, f32)> = moving.points().map(|point| in_cells(turn.transform_point3(point))).collect();
        let (score, shift) = best_shift(&fixed, target.bounds(), &turned)?;
        Some((score, Affine3A::from_translation((shift.as_vec2() * COARSE_CELL_MM).extend(0.0)) * turn))
    };
    let mut found: Vec<(f32, Affine3A)> = (0..TURNS).filter_map(best_at).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(CANDIDATES).map(|(_, pose)| pose).collect()
}

/// The shift of `moving` at which its correlation with `fixed` is least likely to be chance, and a score for that.
fn best_shift(fixed: &[(IVec2, f32)], [first, end]: [IVec2; 2], moving: &[(IVec2, f32)]) -> Option<(f32, IVec2)> {
    let low = first - moving.iter().map(|&(cell, _)| cell).reduce(IVec2::max)?;
    let size = end - moving.iter().map(|&(cell, _)| cell).reduce(IVec2::min)? - low;
    // For each shift: the number of pairs, and the sums of their products and of their squares.
    let mut sums = vec![[0.0_f32; 4]; size.element_product() as usize];
    for &(from, b) in moving {
        for &(to, a) in fixed {
            let at = to - from - low;
            let sums = &mut sums[(at.y * size.x + at.x) as usize];
            *sums = [sums[0] + 1.0, sums[1] + a * b, sums[2] + a * a, sums[3] + b * b];
        }
    }
    let score = |[count, product, a, b]: [f32; 4]| {
        let correlation = (product / (a * b + 1.0).sqrt()).max(0.0);
        // Fisher's transform, times the root of the sample's size.
        (count * COARSE_CELL_MM * COARSE_CELL_MM > MIN_OVERLAP_MM2)
            .then(|| correlation.min(0.99).atanh() * count.sqrt())
    };
    let scores = (0..)
        .zip(sums)
        .filter_map(|(index, sums)| Some((score(sums)?, low + IVec2::new(index % size.x, index / size.x))));
    scores.max_by(|a, b| a.0.total_cmp(&b.0))
}

fn refine(target: &Relief, points: &[Vec3], mut pose: Affine3A) -> Option<Affine3A> {
    for gate_mm in GATES_MM {
        let equation = |&point: &Vec3| {
            let point = pose.transform_point3(point);
            let (miss_mm, slope) = on_sand(target, point).filter(|(mm, _)| mm.abs() < gate_mm)?;
            let normal = (-slope).extend(1.0);
            let turn = point.cross(normal);
            Some(([turn.x, turn.y, turn.z, normal.x, normal.y, normal.z].map(f64::from), -f64::from(miss_mm)))
        };
        let equations: Vec<_> = points.iter().filter_map(equation).collect();
        let [a, b, c, x, y, z] = (equations.len() > 6).then(|| least_squares(&equations))??.map(|part| part as f32);
        pose =
            Affine3A::from_rotation_translation(Quat::from_scaled_axis(Vec3::new(a, b, c)), Vec3::new(x, y, z)) * pose;
    }
    Some(pose)
}
