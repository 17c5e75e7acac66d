//! Finds the fingertips of a hand that are on or just above the sand.
//!
//! A fingertip is little higher than the noise, and a child's is four pixels wide. So it is not looked for by itself.
//! As in DIRECT, the arm leads to the hand and the hand to the finger, whose end is then measured in the camera's own
//! pixels, against the sand right beside it.

use glam::{Vec2, Vec3};
use tabletide_input::Image;

use super::body::{FINGER_MM, MIN_FINGER_MM};
use super::footprint::CONTACT_MM;
use super::hand::ArmEnd;
use super::height_grid::HeightGrid;
use super::roi::Roi;
use super::segment::Segment;
use crate::statistics::quantile;
use crate::tracking::Fingertip;

const MIN_RADIUS_MM: f32 = MIN_FINGER_MM / 2.0;
const MAX_RADIUS_MM: f32 = FINGER_MM / 2.0;

/// What a hand does with its fingers.
#[derive(Debug, Clone, Default)]
pub(super) struct Fingers {
    /// The fingertips on or just above the sand, which the tracker may turn into touches.
    pub tips: Vec<Fingertip>,
    /// The hand lies flat on the sand, so its fingers mean nothing.
    pub is_leaning: bool,
    /// Several fingers are stretched out near the sand.
    pub is_spread: bool,
    /// The sand under the hand has never been seen, because the hand was there in the first frame.
    pub is_over_guess: bool,
}

/// A finger's end, as it is measured in the camera's pixels.
#[derive(Debug, Clone, Copy)]
struct FingerEnd {
    position: Vec2,
    direction: Vec2,
    /// The height of its top above the sand beside it.
    top_mm: f32,
    /// The height of that sand above the held sand. It is far from 0 where the hand digs.
    ground_mm: f32,
    /// It rises toward the hand, as a patch of noise does not.
    is_sloping: bool,
}

impl FingerEnd {
    fn has_on_its_finger(&self, position: Vec2) -> bool {
        let offset = position - self.position;
        let behind_mm = (-offset.dot(self.direction)).clamp(0.0, FINGER_MM);
        (offset + self.direction * behind_mm).length() < 1.5 * MAX_RADIUS_MM
    }
}

/// No touch begins at a position where the height of the sand `is_unsure`.
pub(super) fn find_fingers(
    roi: &Roi,
    image: &Image<u16>,
    grid: &HeightGrid,
    arm: &Segment,
    end: &ArmEnd,
    noise_mm: f32,
    is_unsure: impl Fn(Vec2) -> bool,
) -> Fingers {
    // From here on, a point's z is its height above the sand.
    let above_sand = |point: Vec3| point.with_z(point.z - grid.sand_at(point.truncate()).z);
    // The knuckles of a hand that points stand a finger's width above its tip, and those of a flat hand do not. A border
    // pixel is at a finger's side, half as high as its top.
    if end.knuckles_mm < CONTACT_MM && end.knuckles_mm - above_sand(end.far_end).z < FINGER_MM + MIN_RADIUS_MM {
        return Fingers { is_leaning: true, ..Fingers::default() };
    }
    let palm = Vec2::from(end.hand.position);
    let forward = Vec2::from_angle(end.angle);
    let low: Vec<Vec3> = arm
        .border
        .iter()
        .filter(|point| (point.truncate() - palm).dot(forward) > -MAX_RADIUS_MM)
        .map(|&point| above_sand(point))
        .filter(|point| (MIN_RADIUS_MM..CONTACT_MM).contains(&point.z))
        .collect();
    let reach = |point: &Vec3| point.truncate().distance_squared(palm);
    let mut ahead: Vec<Vec3> =
        low.iter().copied().filter(|point| (point.truncate() - palm).dot(forward) > 0.0).collect();
    let Some(&farthest) = ahead.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))) else { return Fingers::default() };
    let near =
        |point: Vec3, mm: f32| low.iter().filter(move |it| it.truncate().distance_squared(point.truncate()) < mm * mm);
    // A fingertip begins a touch when its top is less than a finger's width above the sand, and ends it a little higher.
    let lifted_mm = FINGER_MM + MAX_RADIUS_MM;
    let mut ends = Vec::<FingerEnd>::new();
    ahead.sort_by(|a, b| reach(b).total_cmp(&reach(a)));
    let peaks: Vec<Vec3> =
        ahead.into_iter().filter(|peak| near(*peak, MAX_RADIUS_MM).all(|other| reach(other) <= reach(peak))).collect();
    // The knuckle of a curled finger reaches less than two thirds as far from the palm.
    let is_spread = peaks.iter().filter(|peak| reach(peak) > reach(&farthest) / 2.0).count() >= 3;
    for &peak in peaks.iter().filter(|peak| peak.z < lifted_mm) {
        let outward = -arm.points.offsets_within(peak.truncate(), FINGER_MM);
        let direction = (forward + outward.normalize_or_zero()).normalize_or(forward);
        let on_table = peak.with_z(2.0 * peak.z - above_sand(peak).z);
        let points = roi.points_around(image, on_table, FINGER_MM + MAX_RADIUS_MM).into_iter().map(above_sand);
        if let Some(found) = measure_end(points, peak.truncate(), direction, roi.camera_pixel_mm)
            && !ends.iter().any(|other| other.has_on_its_finger(found.position))
        {
            ends.push(found);
        }
    }

    // The curled fingers of a child's hand are low too, but they are never as low as the one that points.
    let lowest_mm = ends.iter().map(|end| end.top_mm).fold(f32::MAX, f32::min);
    let fingertip = |found: &FingerEnd| {
        let can_begin = found.top_mm < lowest_mm + MAX_RADIUS_MM
            && found.is_sloping
            // The hand leads to its first finger. Any other must stand clear of the noise by itself.
            && (found.position == ends[0].position || found.top_mm > 2.0 * noise_mm)
            && found.ground_mm.abs() < MAX_RADIUS_MM
            && !is_unsure(found.position)
            && end.knuckles_mm - found.top_mm > FINGER_MM;
        let strength = (FINGER_MM / found.top_mm).min(if can_begin { 1.2 } else { Fingertip::WEAK });
        Fingertip { position: found.position, angle: Some(end.angle), shape: None, strength }
    };
    let tips: Vec<Fingertip> = ends.iter().filter(|end| end.top_mm < lifted_mm).map(fingertip).collect();
    let touching = tips.iter().filter(|tip| tip.strength >= 1.0).count();
    Fingers { tips, is_spread: is_spread || touching > 1, ..Fingers::default() }
}

/// Measures the finger that points along `direction` and ends near `guess`, if the points show one.
fn measure_end(points: impl Iterator<Item = Vec3>, guess: Vec2, direction: Vec2, pixel_mm: f32) -> Option<FingerEnd> {
    // Here x is along the finger, and y is across it.
    let own_frame = |point: Vec3| {
        let offset = point.truncate() - guess;
        Vec3::new(offset.dot(direction), direction.perp_dot(offset), point.z)
    };
    let points: Vec<Vec3> = points.map(own_frame).collect();
    let heights_within = |centre: Vec2, mm: f32| {
        points.iter().filter(move |point| point.truncate().distance_squared(centre) < mm * mm).map(|point| point.z)
    };

    // The noise of a stereo camera comes in patches, so the sand beside the tip shares most of the tip's error.
    let ground_mm = quantile(heights_within(Vec2::ZERO, 1.5 * MAX_RADIUS_MM), 1.0 / 3.0)?.min(MAX_RADIUS_MM);
    let thickness_mm = quantile(heights_within(Vec2::NEG_X * MIN_RADIUS_MM, 1.5 * MIN_RADIUS_MM), 0.75)? - ground_mm;
    if thickness_mm < 1.5 * MIN_RADIUS_MM {
        return None;
    }
    let is_raised =
        |point: &&Vec3| point.z - ground_mm > (thickness_mm / 2.0).min(1.5 * MIN_RADIUS_MM).max(thickness_mm / 3.0);
    let is_at_end = |point: &&Vec3| point.y.abs() < MAX_RADIUS_MM && (-FINGER_MM..MAX_RADIUS_MM).contains(&point.x);
    let raised: Vec<&Vec3> = points.iter().filter(is_raised).filter(is_at_end).collect();
    // A flying pixel hangs by itself between the finger and the sand.
    let reach = Vec3::new(1.5 * pixel_mm, 1.5 * pixel_mm, MAX_RADIUS_MM / 2.0);
    let has_neighbours = |&(index, &point): &(usize, &&Vec3)| {
        // The points come row by row, so the search ends sooner if it starts from this one.
        let (before, after) = raised.split_at(index);
        let is_near = |other: &&&Vec3| (***other - *point).abs().cmplt(reach).all();
        after.iter().chain(before.iter().rev()).filter(is_near).nth(2).is_some()
    };
    let finger: Vec<&Vec3> = raised.iter().enumerate().filter(has_neighbours).map(|(_, &point)| point).collect();

    let end_mm = finger.iter().map(|point| point.x).reduce(f32::max)?;
    let tip = || finger.iter().filter(|point| point.x > end_mm - MAX_RADIUS_MM);
    let across_mm = tip().map(|point| point.y).sum::<f32>() / tip().count() as f32;
    // The width is the raised share of a strip that is wider than any finger.
    let strip_mm = 3.0 * MAX_RADIUS_MM;
    let strip = || {
        points.iter().filter(|point| {
            (point.y - across_mm).abs() < strip_mm / 2.0 && (end_mm - FINGER_MM..=end_mm).contains(&point.x)
        })
    };
    let radius_mm = strip_mm / 2.0 * strip().filter(is_raised).count() as f32 / strip().count() as f32;
    let position =
        guess + direction.rotate(Vec2::new(end_mm - radius_mm.clamp(MIN_RADIUS_MM, MAX_RADIUS_MM), across_mm));
    // A steep finger rises fast behind its tip, so only its lowest part tells how high the tip is.
    let top_mm = quantile(tip().map(|point| point.z), 0.25)? - ground_mm;
    let behind_mm =
        quantile(heights_within(Vec2::new(end_mm - FINGER_MM, across_mm), MAX_RADIUS_MM), 0.75)? - ground_mm;
    let is_sloping = behind_mm > top_mm + MIN_RADIUS_MM;
    let is_end = end_mm < MAX_RADIUS_MM - pixel_mm / 2.0 || top_mm < FINGER_MM / 2.0;
    (is_end && radius_mm < 1.2 * MAX_RADIUS_MM).then_some(FingerEnd {
        position,
        direction,
        top_mm,
        ground_mm,
        is_sloping,
    })
}
