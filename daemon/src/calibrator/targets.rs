//! A round of calibration targets. The operator holds a disc or a finger still on each in turn.

use glam::{Vec2, Vec3, vec2};
use tabletide_calibration::{Fit, Projection};
use tabletide_protocol::{Guide, Sign};

use crate::overview::RoundView;

const DISC_GRID: [u8; 2] = [4, 3];
const TOUCH_GRID: [u8; 2] = [6, 4];
/// Margins, as shares of the table. A disc needs room, but touch targets go near the edge, where a lens distorts most.
const DISC_MARGIN: f32 = 0.16;
const UNCALIBRATED_MARGIN: f32 = 0.27;
const TOUCH_MARGIN: f32 = 0.06;
const HOLD_US: u64 = 1_200_000;
const MIN_SAMPLES: usize = 12;
/// Movement up to this counts as holding still. It covers a hand's tremor and the camera's noise.
const STILL_MM: f32 = 8.0;
/// A point this close to one that was seen at the previous target is ignored. The hand has not moved yet, or it is a
/// ghost touch.
const MIN_MOVE_MM: f32 = 40.0;
const LOST_AFTER_US: u64 = 500_000;

pub(super) struct TargetRound {
    targets: Vec<Sign>,
    /// For each target so far, the point that was measured, or `None` if it was skipped.
    measured: Vec<Option<Vec3>>,
    /// The times and the points since the disc or the finger came to rest.
    hold: Vec<(u64, Vec3)>,
    stale: Vec<Vec3>,
}

/// A grid of points in the unit square, in serpentine order, so that the next target is never far.
fn grid([columns, rows]: [u8; 2], margin: f32) -> impl Iterator<Item = Vec2> {
    (0..columns * rows).map(move |index| {
        let row = index / columns;
        let step = index % columns;
        let column = if row % 2 == 0 { step } else { columns - 1 - step };
        vec2(f32::from(column) / f32::from(columns - 1), f32::from(row) / f32::from(rows - 1)) * (1.0 - 2.0 * margin)
            + margin
    })
}

impl TargetRound {
    /// The targets are spread over the table if it is known where that lies in the picture.
    pub fn with_disc(projection: Option<Projection>, size_mm: Vec2) -> Self {
        let place = |shares: Vec2| projection.map_or(shares, |known| known.place_of((shares * size_mm).extend(0.0)));
        let shares = grid(DISC_GRID, if projection.is_some() { DISC_MARGIN } else { UNCALIBRATED_MARGIN });
        Self::of(shares.map(|shares| Sign::Disc(place(shares).clamp(Vec2::splat(0.05), Vec2::splat(0.95)).into())))
    }

    pub fn with_finger([from_mm, to_mm]: [Vec2; 2]) -> Self {
        Self::of(
            grid(TOUCH_GRID, TOUCH_MARGIN).map(|shares| Sign::Touch((from_mm + (to_mm - from_mm) * shares).into())),
        )
    }

    fn of(targets: impl Iterator<Item = Sign>) -> Self {
        Self { targets: targets.collect(), measured: Vec::new(), hold: Vec::new(), stale: Vec::new() }
    }

    /// The current target, or `None` once the round is over.
    pub fn target(&self) -> Option<Sign> {
        self.targets.get(self.measured.len()).copied()
    }

    /// Whether the disc should be held high.
    pub fn is_high(&self) -> bool {
        self.measured.len() % 2 == 1
    }

    pub fn skip(&mut self) {
        if self.target().is_some() {
            self.measured.push(None);
        }
        self.hold.clear();
    }

    /// `all` is every point that could be the disc or the finger, the likeliest first.
    pub fn observe(&mut self, time_us: u64, all: &[Vec3]) {
        let seen = all.iter().copied().find(|seen| self.stale.iter().all(|stale| stale.distance(*seen) > MIN_MOVE_MM));
        let is_gone = self.hold.last().is_some_and(|&(then_us, _)| time_us > then_us + LOST_AFTER_US) && seen.is_none();
        if is_gone || seen.zip(mean(&self.hold)).is_some_and(|(seen, mean)| seen.distance(mean) > STILL_MM) {
            self.hold.clear();
        }
        if let Some(seen) = seen {
            self.hold.push((time_us, seen));
        }
        if self.hold_progress() >= 1.0 {
            // The first quarter is left out, because the hand was still settling.
            self.measured.push(mean(&self.hold[self.hold.len() / 4..]));
            self.stale = all.into();
            self.hold.clear();
        }
    }

    /// Each target that was not skipped, with the point that was measured for it.
    pub fn pairs(&self) -> impl Iterator<Item = (Vec2, Vec3)> {
        self.targets.iter().zip(&self.measured).filter_map(|(target, measured)| match target {
            Sign::Disc(place) | Sign::Touch(place) => Some((Vec2::from(*place), (*measured)?)),
            Sign::Corners(_) => None,
        })
    }

    pub fn guide(&self) -> Guide {
        let advice = match self.target() {
            Some(Sign::Disc(_)) if self.is_high() => {
                "Hold the disc high, 25 cm over the sand, with the cross in its middle"
            }
            Some(Sign::Disc(_)) => "Hold the disc low, 6 cm over the sand, with the cross in its middle",
            _ => "Rest one fingertip on the cross",
        };
        let text = format!("{} of {}: {advice}", self.measured.len() + 1, self.targets.len());
        Guide { sign: self.target(), text, progress: (self.hold_progress() * 20.0).floor() / 20.0 }
    }

    pub fn view(&self) -> RoundView {
        RoundView {
            has_targets: true,
            text: self.guide().text,
            progress: (self.measured.len() as f32 + self.hold_progress()) / self.targets.len() as f32,
        }
    }

    pub fn report<T>(&self, what: &str, fit: &Fit<T>) -> String {
        let numbers: Vec<usize> =
            (1..).zip(&self.measured).filter_map(|(number, measured)| measured.map(|_| number)).collect();
        let dropped = fit.dropped.iter().map(|&index| format!(" Target {} was off, and was dropped.", numbers[index]));
        format!("{what} is calibrated, with an error of {:.1} mm ({:.1} mm at worst).", fit.error_mm, fit.worst_mm)
            + &String::from_iter(dropped)
    }

    fn hold_progress(&self) -> f32 {
        let lasted_us = self.hold.first().zip(self.hold.last()).map_or(0, |(first, last)| last.0 - first.0);
        (lasted_us as f32 / HOLD_US as f32).min(self.hold.len() as f32 / MIN_SAMPLES as f32)
    }
}

fn mean(samples: &[(u64, Vec3)]) -> Option<Vec3> {
    (!samples.is_empty()).then(|| samples.iter().map(|&(_, point)| point).sum::<Vec3>() / samples.len() as f32)
}

#[test]
fn a_target_is_met_by_holding_still_and_only_once() {
    let mut round = TargetRound::with_finger([Vec2::ZERO, vec2(1000.0, 750.0)]);
    let mut time_us = 0;
    let mut watch = |round: &mut TargetRound, place: fn(f32) -> Option<Vec3>| {
        for frame in 0..90 {
            time_us += 33_333;
            round.observe(time_us, place(frame as f32).as_slice());
        }
        round.pairs().count()
    };
    assert_eq!(watch(&mut round, |frame| Some(Vec3::X * 2.0 * frame)), 0);
    assert_eq!(watch(&mut round, |frame| (frame % 45.0 < 20.0).then_some(Vec3::Y * 500.0)), 0);
    assert_eq!(watch(&mut round, |frame| Some(Vec3::X * (60.0 + frame % 2.0))), 1);
    round.skip();
    assert_eq!(watch(&mut round, |_| Some(Vec3::X * 500.0)), 2);
    assert_eq!(
        round.pairs().last().map(|(target, measured)| (target.round(), measured)),
        Some((vec2(412.0, 45.0), Vec3::X * 500.0))
    );
}
