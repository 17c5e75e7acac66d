//! Joins the surfaces that belong to one thing into a segment, and decides whether that is an arm, an object or sand.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};
use tabletide_protocol::ShapeKind;

use super::block::BLOCK_SIDE;
use super::body::{FINGER_MM, HAND_LENGTH_MM, MAX_ARM_WIDTH_MM, MIN_FINGER_MM, WRIST_MM};
use super::footprint::MIN_AREA;
use super::foreground::Region;
use super::point_cloud::{PointCloud, class, steps};
use super::points::Points;
use super::roi::Roi;
use super::sand_model::SandModel;
use super::segment::{Run, Segment};
use super::surfaces::{Surface, Surfaces};
use super::surroundings::{Beyond, Surroundings};
use crate::disjoint_sets::DisjointSets;
use crate::raster::{Raster, Xy};
use crate::vector::{set_bits, vectorised};

/// What was found along the borders of one segment's surfaces. The counts are of pixels' sides.
#[derive(Debug, Default)]
struct Evidence {
    surfaces: Vec<usize>,
    /// Where the ground lies beside the border: the border's pixel, its side, and the ground's pixel.
    beside_ground: Vec<[u32; 3]>,
    /// How many of those are abrupt, for each of the four sides.
    abrupt: [usize; 4],
    smooth: usize,
    /// How many of the smooth ones lie against the box's wall, where no step could show.
    against_wall: usize,
    is_covered: bool,
    against_heaps: Vec<Xy>,
    exits: Vec<Vec2>,
    unread: Vec<Vec2>,
    gap_points: Vec<Vec3>,
}

/// Two surfaces that seem to go on in each other, or one that goes on in itself.
#[derive(Debug, Default)]
struct Link {
    /// How many border pixels say so.
    votes: usize,
    gap_points: Vec<Vec3>,
}

/// What the evidence says about some surfaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Sand,
    /// Too little of it shows to tell, as when fingers slide in over the edge.
    Doubtful,
    /// It lies where the sand is held, and has some of a hand's edges.
    MaybeBuriedHand,
    Object,
    Arm,
}

#[derive(Debug, Default)]
pub(super) struct Things {
    pub certain: Vec<Segment>,
    /// The pixels of what may be a thing or sand.
    pub doubtful: Vec<Run>,
}

/// The things in a region. Surfaces that are left out are sand.
pub(super) fn find_things(
    roi: &Roi,
    sand: &SandModel,
    region: &Region,
    cloud: &PointCloud,
    surfaces: &Surfaces,
    was_held: &Raster<bool>,
) -> Things {
    let surroundings = Surroundings::new(roi, sand, cloud, surfaces);
    let (mut groups, links) = examine_borders(roi, cloud, surfaces, &surroundings);
    merge_linked(&mut groups, links);
    let has_sleeve = region.blind_blocks.iter().any(|&block| sand.is_rim[block]);
    let mut judged = Vec::new();
    for mut evidence in groups.into_iter().filter(|evidence| !evidence.beside_ground.is_empty()) {
        if has_sleeve && !is_entry(roi, &evidence.exits) {
            evidence.exits = std::mem::take(&mut evidence.unread);
        }
        let verdict = evidence.judge(roi, sand, cloud, surfaces, &surroundings, was_held);
        if verdict != Verdict::Sand {
            judged.push((verdict, evidence.into_segment(verdict, roi, cloud, surfaces)));
        }
    }

    let (arms, others): (Vec<_>, Vec<_>) = judged.into_iter().partition(|&(verdict, _)| verdict == Verdict::Arm);
    let arms = join_fingers(arms.into_iter().map(|(_, arm)| arm).collect());
    let arm_count = arms.len();
    let mut things = Things { certain: arms, doubtful: Vec::new() };
    for (verdict, part) in others {
        // Beside an arm, sand is being moved, and that has steep edges too.
        if verdict == Verdict::Doubtful && arm_count > 0 {
            continue;
        }
        match part.join_one_of(&mut things.certain[..arm_count]) {
            Some(part) if verdict == Verdict::Object => {
                things.certain.push(Segment { is_covered: part.is_covered && arm_count > 0, ..part })
            }
            Some(part) => things.doubtful.extend(part.runs),
            None => {}
        }
    }
    things
}

/// The fingers of a hand that is crossing the table's edge each seem to be an arm.
fn join_fingers(mut parts: Vec<Segment>) -> Vec<Segment> {
    parts.sort_by_key(|part| std::cmp::Reverse(part.points.len()));
    let mut arms: Vec<Segment> = Vec::new();
    for part in parts {
        let may_be_finger = !arms.is_empty() && part.extent_mm() < HAND_LENGTH_MM;
        let apart = if may_be_finger { part.join_one_of(&mut arms) } else { Some(part) };
        arms.extend(apart);
    }
    arms
}

fn is_entry(roi: &Roi, border: &[Vec2]) -> bool {
    border.len() as f32 * roi.pixel_mm >= MIN_FINGER_MM
}

/// The evidence about each surface, and the links between surfaces.
fn examine_borders(
    roi: &Roi,
    cloud: &PointCloud,
    surfaces: &Surfaces,
    surroundings: &Surroundings,
) -> (Vec<Evidence>, BTreeMap<[usize; 2], Link>) {
    let empty = |(index, surface): (usize, &Surface)| Evidence {
        surfaces: vec![index],
        beside_ground: Vec::with_capacity(2 * (surface.pixel_count - surface.inner_count)),
        ..Evidence::default()
    };
    let mut all: Vec<Evidence> = surfaces.all.iter().enumerate().map(empty).collect();
    let mut links = BTreeMap::<_, Link>::new();
    let position = |index: usize| cloud.point(roi, index).truncate();
    for &from in surfaces.border.iter().filter(|&&index| cloud.classes[index] == class::FOREGROUND) {
        let surface = surfaces.at(from);
        let evidence = &mut all[surface];
        for side in set_bits(surfaces.open_sides(from)) {
            match surroundings.look(from, side) {
                Beyond::Ground { index } => evidence.beside_ground.push([from, side, index].map(|part| part as u32)),
                Beyond::Nothing => evidence.smooth += 1,
                Beyond::Heap => evidence.against_heaps.push(cloud.pixel_of(from)),
                Beyond::Exit => evidence.exits.push(position(from)),
                Beyond::Unread => evidence.unread.push(position(from)),
                Beyond::Cover => evidence.is_covered = true,
                Beyond::Continuation { index, distance_px, is_covered } => {
                    evidence.is_covered |= is_covered;
                    let other = surfaces.at(index);
                    let link = links.entry([surface.min(other), surface.max(other)]).or_default();
                    link.votes += 1;
                    let ends = [from, index].map(|end| cloud.point(roi, end));
                    let between = |step: usize| ends[0].lerp(ends[1], step as f32 / distance_px as f32);
                    link.gap_points.extend((1..distance_px).map(between));
                }
            }
        }
    }
    (all, links)
}

/// Moves the evidence of linked surfaces into the first of them, and leaves the others empty. The surest links
/// are made first, and two things that each come in from outside are two arms.
fn merge_linked(groups: &mut [Evidence], links: BTreeMap<[usize; 2], Link>) {
    let mut sets = DisjointSets::new(groups.len());
    let mut links = Vec::from_iter(links);
    links.sort_by_key(|(_, link)| std::cmp::Reverse(link.votes));
    for (pair, link) in links {
        let roots = pair.map(|surface| sets.root(surface));
        let kept = roots[0].min(roots[1]);
        let merged = roots[0].max(roots[1]);
        let exits = groups[kept].exits.first().zip(groups[merged].exits.first());
        if exits.is_some_and(|(one, other)| one.distance(*other) > MAX_ARM_WIDTH_MM) {
            continue;
        }
        groups[kept].gap_points.extend(link.gap_points);
        if kept != merged {
            sets.join(kept, merged);
            let other = std::mem::take(&mut groups[merged]);
            groups[kept].absorb(other);
        }
    }
}

impl Evidence {
    fn absorb(&mut self, other: Self) {
        self.surfaces.extend(other.surfaces);
        self.beside_ground.extend(other.beside_ground);
        self.smooth += other.smooth;
        self.is_covered |= other.is_covered;
        self.against_heaps.extend(other.against_heaps);
        self.exits.extend(other.exits);
        self.unread.extend(other.unread);
        self.gap_points.extend(other.gap_points);
    }

    /// An arm comes in from outside, and may have sand lying against much of it. An object stands clear on most sides.
    fn judge(
        &mut self,
        roi: &Roi,
        sand: &SandModel,
        cloud: &PointCloud,
        surfaces: &Surfaces,
        surroundings: &Surroundings,
        was_held: &Raster<bool>,
    ) -> Verdict {
        let own = self.surfaces.iter().map(|&surface| &surfaces.all[surface]);
        let pixels = || own.clone().flat_map(|surface| &surface.runs).flat_map(Clone::clone);
        let count = own.clone().map(|surface| surface.pixel_count).sum::<usize>();
        let raised = |run: &Range<usize>| usize::from(cloud.rises[run.start.midpoint(run.end)] > 0) * run.len();
        // What lies nearly all below the sand is the false hollow beside a head.
        let is_raised = 4 * own.clone().flat_map(|surface| &surface.runs).map(raised).sum::<usize>() > count;
        // In the first frame there is no model, and an arm fades into its guess near the edge.
        let comes_in = is_entry(roi, &self.exits) || !(sand.is_learned() || self.exits.is_empty());
        let mut has_wrist = false;
        for &[from, side, ground] in &self.beside_ground {
            if surroundings.is_abrupt(from as usize, side as usize, ground as usize) {
                self.abrupt[side as usize] += 1;
            } else {
                self.smooth += 1;
                let position = cloud.point(roi, from as usize).truncate();
                self.against_wall += usize::from(roi.pose.inset_mm(position) < FINGER_MM);
            }
            // A wrist is abrupt on both sides, however much of the hand is buried. A cliff of sand is so on one side only.
            let [right, down, left, up] = self.abrupt;
            has_wrist = (right.min(left) + down.min(up)) as f32 * roi.pixel_mm >= WRIST_MM;
            // This saves looking at the rest of a plain arm's border.
            if has_wrist && comes_in && is_raised && right + down + left + up > self.smooth + self.against_heaps.len() {
                return Verdict::Arm;
            }
        }
        let others = self.smooth + self.against_heaps.len();
        let abrupt: usize = self.abrupt.iter().sum();
        // Speckle makes steps all over moved sand, but they are few beside all of its border.
        let has_many_steps = 4 * abrupt > others;
        if comes_in && is_raised && (abrupt > others || (has_wrist && has_many_steps)) {
            return Verdict::Arm;
        }
        let is_large = |pixels: usize| pixels as f32 * roi.pixel_mm * roi.pixel_mm >= MIN_AREA.outline_mm2;
        let inner = own.clone().map(|surface| surface.inner_count).sum();
        let is_clear_of_noise = |&index: &usize| {
            cloud.rises[index] > steps(2.0 * f32::from(sand.min_change(roi, cloud.block_of(index))) * roi.unit_mm)
        };
        if abrupt > others && is_large(inner) && is_large(pixels().filter(is_clear_of_noise).count()) {
            Verdict::Object
        } else if has_wrist && 2 * pixels().filter(|&index| was_held[cloud.block_of(index)]).count() > count {
            Verdict::MaybeBuriedHand
        } else if has_many_steps {
            Verdict::Doubtful
        } else {
            Verdict::Sand
        }
    }

    fn into_segment(self, verdict: Verdict, roi: &Roi, cloud: &PointCloud, surfaces: &Surfaces) -> Segment {
        let mut segment = Segment {
            kind: if verdict == Verdict::Arm { ShapeKind::Arm } else { ShapeKind::Object },
            points: Points::with_capacity(
                self.surfaces.iter().map(|&surface| surfaces.all[surface].pixel_count).sum::<usize>()
                    + self.gap_points.len(),
            ),
            runs: Vec::new(),
            border: Vec::new(),
            is_distinct: self.abrupt.iter().sum::<usize>()
                > 2 * (self.smooth - self.against_wall + self.against_heaps.len()),
            against_heaps: self.against_heaps,
            entries: self.exits,
            is_covered: self.is_covered,
            own_region: None,
        };
        for surface in self.surfaces.iter().map(|&surface| &surfaces.all[surface]) {
            vectorised!(simd => add_points(simd, roi, cloud, surfaces, surface, &mut segment));
        }
        segment.points.extend(self.gap_points.iter().copied());
        segment
    }
}

#[inline(always)]
fn add_points<S: Simd>(
    simd: S,
    roi: &Roi,
    cloud: &PointCloud,
    surfaces: &Surfaces,
    surface: &Surface,
    segment: &mut Segment,
) {
    segment.runs.reserve(surface.runs.len());
    segment.border.reserve(surface.pixel_count - surface.inner_count);
    for run in &surface.runs {
        let [x, y] = cloud.pixel_of(run.start);
        let first = segment.points.len();
        for step in (0..run.len()).step_by(BLOCK_SIDE) {
            let count = (run.len() - step).min(BLOCK_SIDE);
            let start = segment.points.len();
            segment.points.push_lanes(roi.locate(simd, [x + step, y], &cloud.readings[run.start + step..]), count);
            for lane in set_bits(surfaces.border_among_eight(simd, run.start + step) & ((1 << count) - 1)) {
                segment.border.push(segment.points.get(start + lane));
            }
        }
        segment.runs.push(Run { y, columns: x..x + run.len(), height_mm: segment.points.get(first).z });
    }
}
