//! Follows shapes from frame to frame: their ids, their speed, and how long they have been still.

use glam::Vec2;
use tabletide_protocol::{Point, Ring, Shape, ring};

use super::ids::IdGenerator;
use super::matching::{Candidate, match_greedily};
use super::motion::{STILL_WITHIN_MM, seconds_between, smoothed_speed, turn_of_axis};
use crate::outline::second_moments;

/// No shape is expected to move faster than this, which is about the speed of a slap.
pub(crate) const MAX_SHAPE_SPEED_MM_S: f32 = 3000.0;
/// A shape's position is predicted at most this far ahead. After a longer gap, its speed says little.
const MAX_PREDICTION_S: f32 = 0.1;
/// A shape that can fade gets its id back if it shows again within this time.
const LOST_S: f32 = 0.25;
/// Lost readings make an outline ragged, so stillness is judged on a mean with this time constant.
const SMOOTHING_S: f32 = 0.12;
/// One frame counts for no more than this in that mean, however slow the camera is.
const MAX_SMOOTHING_SHARE: f32 = 0.2;
/// Once a shape has been still for this long, a speed below `JITTER_MM_S` is noise, and is reported as zero.
const SETTLED_S: f32 = 0.5;
const JITTER_MM_S: f32 = 100.0;
/// A shape whose area changes by this ratio in one frame has merged or split, so the jump of its centre is no speed.
const MERGE_AREA_RATIO: f32 = 1.35;
/// A shape that is rounder than this has no axis from which to measure its spin. A 2:1 ellipse has 0.6.
const MIN_ELONGATION: f32 = 0.15;

/// The measurements by which a shape is matched and its movement is judged.
#[derive(Debug, Clone, Copy)]
struct Features {
    centre: Vec2,
    hand: Option<Vec2>,
    /// The side of a square of the same area.
    size_mm: f32,
    /// The angle of its long axis, if it is elongated.
    axis: Option<f32>,
}

#[derive(Debug)]
struct Track {
    shape: Shape,
    features: Features,
    /// The mean of its recent features.
    smoothed: Features,
    /// Its features when it last moved, and the time of that.
    rest: (Features, u64),
    seen_us: u64,
    can_fade: bool,
}

#[derive(Debug, Default)]
pub(crate) struct ShapeTracker {
    tracks: Vec<Track>,
    time_us: u64,
}

impl ShapeTracker {
    /// Sets each shape's id, velocity, spin and time of stillness. An outline that is within `dead_band_mm` of its last
    /// one is replaced by that one, so that a still object does not jitter. `can_fade` says, by a shape's index, whether
    /// it can go out of sight without leaving.
    pub fn track(
        &mut self,
        time_us: u64,
        shapes: &mut [Shape],
        can_fade: impl Fn(usize) -> bool,
        dead_band_mm: f32,
        ids: &mut IdGenerator,
    ) {
        self.tracks.retain(|track| track.seen_us == self.time_us || seconds_between(track.seen_us, time_us) < LOST_S);
        let all_features: Vec<Features> = shapes.iter().map(Features::of).collect();
        let matches = self.match_up(&all_features, time_us);
        let mut tracks = Vec::with_capacity(shapes.len());
        for ((shape, features), matched) in shapes.iter_mut().zip(all_features).zip(&matches) {
            let mut smoothed = features;
            let mut rest = None;
            if let Some(old) = matched.map(|index| &self.tracks[index]) {
                let seconds = seconds_between(old.seen_us, time_us);
                old.continue_into(shape, &features, seconds, dead_band_mm);
                smoothed = old.smoothed.smoothed_toward(&features, seconds);
                rest = Some(old.rest).filter(|(rested, _)| rested.is_as_still_as(&smoothed));
            } else {
                shape.id = ids.next_id();
            }
            let rest = rest.unwrap_or((smoothed, time_us));
            shape.still_s = seconds_between(rest.1, time_us);
            tracks.push(Track {
                shape: shape.clone(),
                features,
                smoothed,
                rest,
                seen_us: time_us,
                can_fade: can_fade(tracks.len()),
            });
            if shape.still_s > SETTLED_S && Vec2::from(shape.velocity).length() < JITTER_MM_S {
                shape.velocity = [0.0; 2];
            }
        }
        let earlier = std::mem::replace(&mut self.tracks, tracks).into_iter().enumerate();
        self.tracks.extend(
            earlier.filter(|(index, track)| track.can_fade && !matches.contains(&Some(*index))).map(|(_, lost)| lost),
        );
        self.time_us = time_us;
    }

    /// For each new shape, the index of the track that it continues.
    fn match_up(&self, all_features: &[Features], time_us: u64) -> Vec<Option<usize>> {
        let mut candidates = Vec::new();
        for (old, track) in self.tracks.iter().enumerate() {
            let seconds = seconds_between(track.seen_us, time_us).min(MAX_PREDICTION_S);
            let is_lost = track.seen_us != self.time_us;
            let expected = track.features.centre + Vec2::from(track.shape.velocity) * seconds;
            for (new, features) in all_features.iter().enumerate() {
                let distance = features.centre.distance(expected);
                let sizes = [features.size_mm, track.features.size_mm];
                let reach_mm = if is_lost {
                    sizes[0].min(sizes[1])
                } else {
                    sizes[0].max(sizes[1]) + MAX_SHAPE_SPEED_MM_S * seconds
                };
                if distance < reach_mm {
                    // Two arms that cross have their centres in one place, but not their hands.
                    let hands = features.hand.zip(track.features.hand);
                    let moved_mm = hands.map_or(distance, |(now, was)| (distance + now.distance(was)) / 2.0);
                    // A shape that was there in the last frame has the better claim.
                    let penalty_mm = if is_lost { sizes[1] } else { 0.0 };
                    candidates.push(Candidate {
                        cost: moved_mm + 2.0 * (sizes[0] - sizes[1]).abs() + penalty_mm,
                        new,
                        old,
                    });
                }
            }
        }
        match_greedily(candidates, all_features.len(), self.tracks.len())
    }
}

impl Track {
    /// Gives this track's id to the shape that continues it, updates the speeds, and applies the dead band.
    fn continue_into(&self, shape: &mut Shape, now: &Features, seconds: f32, dead_band_mm: f32) {
        let old = &self.shape;
        let was = &self.features;
        shape.id = old.id;
        shape.velocity = old.velocity;
        let growth = (now.size_mm / was.size_mm).max(was.size_mm / now.size_mm);
        let step = now.step_from(was);
        let same_thing = growth * growth < MERGE_AREA_RATIO || (now.hand.is_some() && was.hand.is_some());
        if same_thing && step.length() <= MAX_SHAPE_SPEED_MM_S * seconds {
            shape.velocity = smoothed_speed(Vec2::from(old.velocity), step, seconds).to_array();
            if let Some((now, was)) = now.axis.zip(was.axis) {
                shape.spin = smoothed_speed(old.spin, turn_of_axis(was, now), seconds);
            }
        }
        let alike =
            |(new, old): (&Ring, &Ring)| lies_along(new, old, dead_band_mm) && lies_along(old, new, dead_band_mm);
        if now.centre.distance(ring::centroid(&old.outline).into()) < dead_band_mm / 3.0
            && shape.holes.len() == old.holes.len()
            && alike((&shape.outline, &old.outline))
            && shape.holes.iter().zip(&old.holes).all(alike)
        {
            shape.outline.clone_from(&old.outline);
            shape.holes.clone_from(&old.holes);
        }
    }
}

/// Whether every vertex is near the other ring. Both run the same way, so each search starts at the last edge found.
fn lies_along(ring: &[Point], other: &[Point], within_mm: f32) -> bool {
    let mut edge = 0;
    ring.iter().map(|&point| Vec2::from(point)).all(|point| {
        let is_near = |&index: &usize| {
            let from = Vec2::from(other[index]);
            let to = Vec2::from(*other.get(index + 1).unwrap_or(&other[0]));
            let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            point.distance_squared(from.lerp(to, share)) < within_mm * within_mm
        };
        let Some(found) = (edge..other.len()).chain(0..edge).find(is_near) else { return false };
        edge = found;
        true
    })
}

impl Features {
    fn of(shape: &Shape) -> Self {
        let centre = Vec2::from(ring::centroid(&shape.outline));
        let [xx, yy, xy] = second_moments(&shape.outline, centre);
        let elongated = Vec2::new(xx - yy, xy).length() > MIN_ELONGATION * (xx + yy);
        Self {
            centre,
            hand: shape.hand.map(|hand| hand.position.into()),
            size_mm: ring::area(&shape.outline).sqrt(),
            axis: elongated.then(|| libm::atan2f(xy, xx - yy) / 2.0),
        }
    }

    /// How far the shape has moved. An arm grows as it reaches in, and its centre moves at half the speed of its hand,
    /// so the hand is used if there is one.
    fn step_from(&self, earlier: &Self) -> Vec2 {
        self.hand.zip(earlier.hand).map_or(self.centre - earlier.centre, |(now, was)| now - was)
    }

    fn smoothed_toward(&self, now: &Self, seconds: f32) -> Self {
        let share = (seconds / (seconds + SMOOTHING_S)).min(MAX_SMOOTHING_SHARE);
        Self {
            centre: self.centre.lerp(now.centre, share),
            hand: now.hand.map(|hand| self.hand.unwrap_or(hand).lerp(hand, share)),
            size_mm: self.size_mm + (now.size_mm - self.size_mm) * share,
            axis: now.axis.map(|axis| self.axis.map_or(axis, |was| was + turn_of_axis(was, axis) * share)),
        }
    }

    fn is_as_still_as(&self, later: &Self) -> bool {
        let turn = self.axis.zip(later.axis).map_or(0.0, |(was, now)| turn_of_axis(was, now).abs());
        // A hand's position jumps when a finger is missed, so it counts for half.
        let steps = later.centre.distance(self.centre).max(later.step_from(self).length() / 2.0);
        let moved = [steps, (later.size_mm - self.size_mm).abs(), turn * self.size_mm / 2.0];
        moved.iter().all(|&mm| mm < STILL_WITHIN_MM)
    }
}
