//! Finds the hand at the end of an arm.

use glam::{Vec2, Vec3};
use tabletide_protocol::Hand;

use super::body::{CUFF_MM, HAND_LENGTH_MM, KNUCKLES_MM, MAX_ARM_WIDTH_MM, WRIST_MM};
use super::footprint::{Cell, FootprintTracer};
use super::roi::Roi;
use super::segment::Segment;
use crate::raster::Xy;

/// So many points of the entry are enough to measure distances from it.
const ENTRY_POINTS: usize = 8;

/// A hand, as it is measured on an arm's footprint.
#[derive(Debug, Clone, Copy)]
pub(super) struct ArmEnd {
    pub hand: Hand,
    /// The point that is farthest from where the arm enters.
    pub far_end: Vec3,
    /// The direction from the forearm to the hand.
    pub angle: f32,
    /// The height of the knuckles above the sand.
    pub knuckles_mm: f32,
}

/// Sums over some cells, from which their mean is taken.
#[derive(Debug, Clone, Copy, Default)]
struct CellSum {
    positions: Vec2,
    clearances_mm: f32,
    count: f32,
}

impl CellSum {
    fn add(&mut self, cell: &Cell) {
        self.positions += cell.position;
        self.clearances_mm += cell.clearance_mm;
        self.count += 1.0;
    }

    fn mean(&self) -> Option<Cell> {
        (self.count > 0.0)
            .then(|| Cell { position: self.positions / self.count, clearance_mm: self.clearances_mm / self.count })
    }
}

/// Whether an arm is too thin to be one, where it enters. `footprint` must have traced it last.
pub(super) fn is_handle(roi: &Roi, arm: &Segment, footprint: &FootprintTracer) -> bool {
    // Lost pixels beside a high arm can look like more entries, farther in.
    let outermost = arm.outer_entries(roi);
    let mean = outermost.clone().sum::<Vec2>() / outermost.clone().count() as f32;
    let Some(middle) = outermost.min_by(|a, b| a.distance(mean).total_cmp(&b.distance(mean))) else { return false };
    let is_at_entry = |cell: &&Cell| cell.position.distance_squared(middle) < CUFF_MM * CUFF_MM;
    footprint.cells.iter().filter(is_at_entry).count() as f32 * footprint.cell_mm2() < WRIST_MM * CUFF_MM
}

/// `None` if the arm's end is no hand. `footprint` must have traced the arm last.
pub(super) fn find_hand(roi: &Roi, arm: &Segment, footprint: &FootprintTracer, blind_blocks: &[Xy]) -> Option<ArmEnd> {
    let (end, entry) = far_end(arm)?;
    let [mut hand, mut knuckles, mut forearm] = [CellSum::default(); 3];
    let mut end_cells = 0.0;
    let knuckles_mm2 = KNUCKLES_MM.start.powi(2)..KNUCKLES_MM.end.powi(2);
    for cell in &footprint.cells {
        let squared = cell.position.distance_squared(end.truncate());
        if squared < HAND_LENGTH_MM * HAND_LENGTH_MM {
            hand.add(cell);
            end_cells += f32::from(squared < knuckles_mm2.end);
            if knuckles_mm2.contains(&squared) {
                knuckles.add(cell);
            }
        } else if squared < 4.0 * HAND_LENGTH_MM * HAND_LENGTH_MM {
            forearm.add(cell);
        }
    }
    // Most of a head can be too near the camera to be measured, and the fringe that is left is as narrow as an arm.
    let blind_mm2 = roi.area_near_mm2(end, KNUCKLES_MM.end, blind_blocks);
    let [end_mm2, knuckles_mm2] = [end_cells, knuckles.count].map(|cells| cells * footprint.cell_mm2() + blind_mm2);
    // A spread hand is as wide as it is long, and its fingers cover less than a square. A child's head covers more.
    if end_mm2 > KNUCKLES_MM.end.powi(2) || knuckles_mm2 > HAND_LENGTH_MM * (KNUCKLES_MM.end - KNUCKLES_MM.start) {
        return None;
    }
    let middle = hand.mean()?;
    // An arm that comes down beside a wall shows no forearm, and enters right over the middle of its hand.
    let elbow = forearm.mean().filter(|_| forearm.count > knuckles.count);
    let direction = elbow.map_or(end.truncate() - entry, |elbow| middle.position - elbow.position);
    Some(ArmEnd {
        hand: Hand { position: middle.position.to_array(), height_mm: middle.clearance_mm.max(0.0) },
        far_end: end,
        angle: direction.to_angle(),
        knuckles_mm: knuckles.mean().unwrap_or(middle).clearance_mm,
    })
}

/// The point that is farthest from where the arm enters, and the nearest point of that entry. Of a person who leans in
/// with head and arms, the hand is the lower end, so height counts against a point.
fn far_end(arm: &Segment) -> Option<(Vec3, Vec2)> {
    let stride = arm.entries.len().div_ceil(ENTRY_POINTS).max(1);
    let entries: Vec<Vec2> = arm.entries.iter().copied().step_by(stride).collect();
    let reach_mm = |point: Vec3| {
        let squares = entries.iter().map(|entry| entry.distance_squared(point.truncate()));
        squares.fold(f32::MAX, |least, squared| if squared < least { squared } else { least }).sqrt()
    };
    let mut end = *arm.border.first()?;
    let mut best = f32::MIN;
    let first_entry = *entries.first()?;
    for &point in &arm.border {
        // The distance from one entry is quicker to find, and is never less than the reach.
        if first_entry.distance(point.truncate()) - point.z / 2.0 > best
            && let score = reach_mm(point) - point.z / 2.0
            && score > best
        {
            best = score;
            end = point;
        }
    }
    let distance = |entry: &Vec2| entry.distance(end.truncate());
    let entry = *arm.entries.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    // A hand must show as far as its knuckles, which may be nearly straight above its tip. A head that only peeps in is
    // wide where it is cut off.
    let is_wide = entries.iter().any(|one| entries.iter().any(|other| one.distance(*other) > MAX_ARM_WIDTH_MM));
    let is_long = if is_wide {
        distance(&entry) >= HAND_LENGTH_MM
    } else {
        distance(&entry) >= KNUCKLES_MM.start || arm.border.iter().any(|point| point.z - end.z > KNUCKLES_MM.end)
    };
    is_long.then_some((end, entry))
}
