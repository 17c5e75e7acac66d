//! Turns the fingertips that a camera sees, frame by frame, into touches that go down, move and come up.

use glam::Vec2;
use tabletide_protocol::{Phase, Touch};

use super::ids::IdGenerator;
use super::matching::{Candidate, match_greedily};
use super::motion::{seconds_between, smoothed_speed};
use crate::limits::MAX_TOUCHES;

/// A tip continues a finger if it is this near to the predicted position, plus what `MAX_SPEED_MM_S` allows.
const MATCH_RADIUS_MM: f32 = 20.0;
const MAX_SPEED_MM_S: f32 = 1500.0;
const MAX_PREDICTION_S: f32 = 0.05;
/// A tip that is weaker than this share of its recent strength is lifting, and its position is no longer reliable.
const LIFTING_SHARE: f32 = 0.75;
/// A smaller turn is not reported.
const MIN_TURN_RAD: f32 = 0.06;
/// The time constants with which a tip's jitter and its strength are smoothed.
const JITTER_LAG_S: f32 = 0.08;
const STRENGTH_LAG_S: f32 = 0.05;

/// A fingertip that a camera sees in one frame, in table space.
#[derive(Debug, Clone, Copy)]
pub struct Fingertip {
    pub position: Vec2,
    /// The direction in which the finger points.
    pub angle: Option<f32>,
    /// The id of the shape that it belongs to.
    pub shape: Option<u64>,
    /// At 1 or more it can begin a touch. A weaker one can only keep a touch alive.
    pub strength: f32,
}

impl Fingertip {
    /// A strength that keeps a touch, and does not begin one.
    pub(crate) const WEAK: f32 = 0.95;
}

/// How fingertips become touches, which depends on the kind of camera.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TouchFilter {
    /// A touch survives for this long while its tip is not seen.
    pub grace_s: f32,
    /// A smaller move is noise, and is not reported.
    pub min_move_mm: f32,
    /// A step that is smaller than this is smoothed.
    pub jitter_mm: f32,
}

#[derive(Debug)]
struct Finger {
    /// The tip as it was last seen before it began to lift, with its recent mean strength.
    tip: Fingertip,
    /// When the tip was at that position.
    located_us: u64,
    /// When the tip was last seen at all.
    seen_us: u64,
    velocity: Vec2,
    /// The last event. It is `None` only in the frame in which the touch begins.
    reported: Option<Touch>,
}

#[derive(Debug, Default)]
pub(crate) struct FingerTracker {
    fingers: Vec<Finger>,
}

impl FingerTracker {
    /// Takes one frame's fingertips, and returns the touch events that they cause.
    pub fn track(
        &mut self,
        time_us: u64,
        tips: &[Fingertip],
        filter: TouchFilter,
        ids: &mut IdGenerator,
    ) -> Vec<Touch> {
        let matches = self.match_up(time_us, tips);
        for (&tip, matched) in tips.iter().zip(matches) {
            if let Some(index) = matched {
                self.fingers[index].update(time_us, tip, filter);
            } else if tip.strength >= 1.0 && self.fingers.len() < MAX_TOUCHES {
                self.fingers.push(Finger {
                    tip,
                    located_us: time_us,
                    seen_us: time_us,
                    velocity: Vec2::ZERO,
                    reported: None,
                });
            }
        }
        let events = self.fingers.iter_mut().filter_map(|finger| finger.event(time_us, filter, ids)).collect();
        self.fingers.retain(|finger| finger.reported.is_some_and(|event| event.phase != Phase::Up));
        events
    }

    pub fn is_full(&self) -> bool {
        self.fingers.len() >= MAX_TOUCHES
    }

    pub fn cancel(&mut self) -> Vec<Touch> {
        self.fingers.drain(..).filter_map(Finger::cancel).collect()
    }

    /// Cancels the touches whose tips have turned out not to be fingertips.
    pub fn cancel_where(&mut self, is_false: impl Fn(&Fingertip) -> bool) -> Vec<Touch> {
        self.fingers.extract_if(.., |finger| is_false(&finger.tip)).filter_map(Finger::cancel).collect()
    }

    /// For each tip, the index of the finger that it continues.
    fn match_up(&self, time_us: u64, tips: &[Fingertip]) -> Vec<Option<usize>> {
        let mut candidates = Vec::new();
        for (old, finger) in self.fingers.iter().enumerate() {
            let seconds = seconds_between(finger.located_us, time_us).min(MAX_PREDICTION_S);
            let expected = finger.tip.position + finger.velocity * seconds;
            for (new, tip) in tips.iter().enumerate() {
                let distance = tip.position.distance(expected);
                if distance < MATCH_RADIUS_MM + MAX_SPEED_MM_S * seconds {
                    candidates.push(Candidate { cost: distance, new, old });
                }
            }
        }
        match_greedily(candidates, tips.len(), self.fingers.len())
    }
}

impl Finger {
    fn update(&mut self, time_us: u64, mut tip: Fingertip, filter: TouchFilter) {
        let since_seen_s = seconds_between(self.seen_us, time_us);
        let share_after = |lag_s: f32| since_seen_s / (since_seen_s + lag_s);
        if tip.position.distance(self.tip.position) < filter.jitter_mm {
            tip.position = self.tip.position.lerp(tip.position, share_after(JITTER_LAG_S));
        }
        let strength = self.tip.strength + (tip.strength - self.tip.strength) * share_after(STRENGTH_LAG_S);
        if tip.strength >= LIFTING_SHARE * self.tip.strength {
            let seconds = seconds_between(self.located_us, time_us);
            self.velocity = smoothed_speed(self.velocity, tip.position - self.tip.position, seconds);
            self.tip = Fingertip { angle: tip.angle.or(self.tip.angle), ..tip };
            self.located_us = time_us;
        }
        self.tip.strength = strength;
        self.seen_us = time_us;
    }

    /// The event to report for this frame, if there is one.
    fn event(&mut self, time_us: u64, filter: TouchFilter, ids: &mut IdGenerator) -> Option<Touch> {
        let Fingertip { position, angle, shape, .. } = self.tip;
        let touch = |id, phase, velocity: Vec2| Touch {
            phase,
            angle,
            shape,
            velocity: velocity.to_array(),
            ..Touch::finger(id, position.to_array())
        };
        let has_lifted = seconds_between(self.seen_us, time_us) > filter.grace_s;
        let event = match self.reported {
            None => touch(ids.next_id(), Phase::Down, Vec2::ZERO),
            Some(reported) if has_lifted => touch(reported.id, Phase::Up, self.velocity),
            Some(reported) if position.distance(reported.position.into()) > filter.min_move_mm => {
                touch(reported.id, Phase::Move, self.velocity)
            }
            Some(reported) => {
                let turn = |(now, was): (f32, f32)| Vec2::from_angle(now).distance(Vec2::from_angle(was));
                let turned = angle.zip(reported.angle).map_or(angle.is_some(), |pair| turn(pair) > MIN_TURN_RAD);
                let stopped = reported.velocity != [0.0; 2] && self.seen_us == time_us;
                (turned || stopped || shape != reported.shape).then(|| touch(reported.id, Phase::Move, Vec2::ZERO))?
            }
        };
        self.reported = Some(event);
        Some(event)
    }

    fn cancel(self) -> Option<Touch> {
        self.reported.map(|reported| Touch { phase: Phase::Cancel, ..reported })
    }
}
