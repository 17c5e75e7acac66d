//! The simulated hands over a table. Each moves toward the goal that it was last given.

use glam::Vec2;
use tabletide_protocol::{Pose, Steer};

use crate::autoplay::Autoplay;
use crate::table_edge::{inward, to_edge};

pub const HANDS: usize = 4;

/// A hand leaves if it is not steered again within this time, since its client has probably gone.
const STEER_TIMEOUT_S: f32 = 2.0;
/// Autoplay resumes after this long without steering.
const IDLE_S: f32 = 8.0;
const MAX_SPEED_MM_S: f32 = 1400.0;
const EASE_S: f32 = 0.06;
const CLIMB_MM_S: f32 = 900.0;
const HOVER_MM: f32 = 130.0;
/// A hand this far outside the table is out of the picture.
const OUT_OF_SIGHT_MM: f32 = 260.0;
const TREMOR_MM: f32 = 0.4;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hand {
    pub number: usize,
    pub position: Vec2,
    pub direction: Vec2,
    pub pose: Pose,
    /// A finger that was pointing stays stretched out until the hand has been lifted.
    pub is_pointing: bool,
    /// The height above the sand or the glass.
    pub lift_mm: f32,
    goal: Vec2,
    goal_direction: Vec2,
    /// How long until it leaves by itself.
    remaining_s: f32,
}

pub struct Hands {
    size_mm: Vec2,
    hands: [Option<Hand>; HANDS],
    autoplay: Option<Autoplay>,
    idle_s: f32,
    clock_s: f64,
}

impl Hands {
    pub(crate) fn new(size_mm: Vec2) -> Self {
        Self { size_mm, hands: [None; HANDS], autoplay: None, idle_s: IDLE_S, clock_s: 0.0 }
    }

    /// From now on the hands play by themselves whenever nobody steers them.
    pub fn play_when_idle(&mut self, seed: u64) {
        self.autoplay = Some(Autoplay::new(self.size_mm, seed));
    }

    /// Sends a hand somewhere for the next two seconds. An unknown hand, or a position that is not finite, is ignored.
    pub fn steer(&mut self, steer: Steer) {
        self.pause_play();
        self.send(steer, STEER_TIMEOUT_S);
    }

    /// Pauses autoplay and sends its hands away, as steering does.
    pub fn pause_play(&mut self) {
        let was_playing = self.idle_s >= IDLE_S && self.autoplay.is_some();
        self.idle_s = 0.0;
        if was_playing {
            for hand in self.hands.iter_mut().flatten() {
                hand.remaining_s = 0.0;
            }
        }
    }

    /// Sends a hand somewhere, and keeps it there until it is sent elsewhere.
    pub fn hold(&mut self, steer: Steer) {
        self.send(steer, f32::INFINITY);
    }

    fn send(&mut self, Steer { hand, position, angle, pose }: Steer, remaining_s: f32) {
        let Some(slot) = self.hands.get_mut(usize::from(hand)) else { return };
        if !Vec2::from(position).is_finite() {
            return;
        }
        let goal = Vec2::from(position).clamp(Vec2::ZERO, self.size_mm);
        let kept = slot.filter(|hand| hand.pose != Pose::Away).map(|hand| hand.goal_direction);
        let goal_direction = angle
            .filter(|angle| angle.is_finite())
            .map(Vec2::from_angle)
            .or(kept)
            .unwrap_or_else(|| inward(goal, self.size_mm));
        if pose == Pose::Away {
            if let Some(hand) = slot {
                hand.remaining_s = 0.0;
            }
            return;
        }
        let position = goal - goal_direction * (to_edge(goal, -goal_direction, self.size_mm) + OUT_OF_SIGHT_MM);
        let new = Hand {
            number: hand.into(),
            position,
            direction: goal_direction,
            pose,
            is_pointing: false,
            lift_mm: HOVER_MM,
            goal,
            goal_direction,
            remaining_s,
        };
        *slot = Some(slot.map_or(new, |old| Hand {
            position: old.position,
            direction: old.direction,
            lift_mm: old.lift_mm,
            is_pointing: old.is_pointing,
            ..new
        }));
    }

    pub(crate) fn step(&mut self, seconds: f32) {
        self.clock_s += f64::from(seconds);
        self.idle_s += seconds;
        if let Some(autoplay) = self.autoplay.as_mut().filter(|_| self.idle_s >= IDLE_S) {
            for steer in autoplay.step(seconds) {
                self.send(steer, STEER_TIMEOUT_S);
            }
        }
        for slot in &mut self.hands {
            *slot = slot.and_then(|hand| hand.step(seconds, self.size_mm));
        }
    }

    /// The hands that are in sight, each with its tremor.
    pub(crate) fn present(&self) -> impl Iterator<Item = Hand> {
        let tremor =
            Vec2::new(libm::sin(self.clock_s * 31.0) as f32, libm::sin(self.clock_s * 43.0) as f32) * TREMOR_MM;
        self.hands.iter().flatten().map(move |hand| Hand { position: hand.position + tremor, ..*hand })
    }
}

impl Hand {
    fn step(mut self, seconds: f32, size_mm: Vec2) -> Option<Self> {
        self.remaining_s -= seconds;
        if self.remaining_s <= 0.0 {
            self.pose = Pose::Away;
            self.goal = self.position - self.direction * OUT_OF_SIGHT_MM;
        }
        // A hand that lies flat slides, however far it goes. Any other hand is lifted when its goal is far.
        let is_sliding = self.pose == Pose::Rest && self.lift_mm == 0.0;
        let ease = seconds / (seconds + EASE_S);
        let far = !is_sliding && self.position.distance(self.goal) > 120.0;
        let lift_mm = if far || matches!(self.pose, Pose::Away | Pose::Hover | Pose::Pile) { HOVER_MM } else { 0.0 };
        self.lift_mm += (lift_mm - self.lift_mm).clamp(-CLIMB_MM_S * seconds, CLIMB_MM_S * seconds);
        self.is_pointing = self.pose == Pose::Point || (self.is_pointing && self.lift_mm < lift_mm);
        self.position += ((self.goal - self.position) * ease).clamp_length_max(MAX_SPEED_MM_S * seconds);
        self.direction =
            Vec2::from_angle(self.direction.angle_to(self.goal_direction) * ease).rotate(self.direction).normalize();
        let outside_mm = self.position.distance(self.position.clamp(Vec2::ZERO, size_mm));
        (self.pose != Pose::Away || outside_mm < OUT_OF_SIGHT_MM).then_some(self)
    }

    /// Whether the hand has reached its goal, and can dig or pile there.
    pub fn has_arrived(&self) -> bool {
        self.position.distance(self.goal) < 60.0 && (self.pose == Pose::Pile || self.lift_mm < 10.0)
    }
}
