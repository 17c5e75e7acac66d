//! Turns touches into taps. A tap means what was under the finger when it came down.

use glam::Vec2;
use rhai::Dynamic;
use tabletide_kit::is_new_press;
use tabletide_protocol::{Phase, Touch};

use super::picture::{Picture, TapTarget};

/// How far a finger may slip off its target.
pub(super) const SLIP_MARGIN: f32 = 10.0;
/// A finger that stays longer is leaning on the table.
const MAX_TAP_S: f32 = 2.5;
/// A finger that lands so soon after a tap, and so near to it, is the rest of a double tap.
const DOUBLE_TAP_S: f32 = 0.5;
const DOUBLE_TAP_RADIUS: f32 = 25.0;

pub(super) struct Tap {
    pub action: Dynamic,
    /// The revision of the match when the finger came down.
    pub revision: u64,
}

struct PendingTap {
    target: TapTarget,
    revision: u64,
    finger: u64,
    seconds: f32,
}

struct RecentTap {
    point: Vec2,
    /// The targets that were around the tap before it changed the picture.
    targets: Vec<TapTarget>,
    seconds: f32,
}

impl RecentTap {
    /// Whether a finger at `point` repeats this tap, and would press a target that has appeared since.
    fn is_repeated_on_new(&self, point: Vec2, target: &TapTarget) -> bool {
        let earlier = self.targets.iter().rfind(|target| target.contains(point, 0.0));
        point.distance(self.point) <= DOUBLE_TAP_RADIUS
            && !earlier.is_some_and(|earlier| earlier.has_same_place_as(target))
    }
}

#[derive(Default)]
pub(super) struct Taps {
    presses: Vec<PendingTap>,
    recent: Vec<RecentTap>,
}

impl Taps {
    /// Returns the tap that this event completes, if any. `point` is from the table's centre.
    ///
    /// A finger that holds a blind can slide to what the blind shows, and taps that by lifting.
    pub fn handle_touch(&mut self, touch: &Touch, point: Vec2, picture: &Picture, revision: u64) -> Option<Tap> {
        let begun = self.presses.extract_if(.., |press| press.finger == touch.id).next();
        let begun = begun.filter(|press| press.target.blind.is_some() || press.target.contains(point, SLIP_MARGIN));
        match touch.phase {
            Phase::Down if is_new_press(touch) => {
                let target = picture.target_at(point)?.clone();
                match self.recent.iter_mut().find(|tap| tap.is_repeated_on_new(point, &target)) {
                    // The timer starts again, so that a third tap does nothing either.
                    Some(tap) => tap.seconds = 0.0,
                    None => self.presses.push(PendingTap { target, revision, finger: touch.id, seconds: 0.0 }),
                }
            }
            Phase::Move => self.presses.push(begun?),
            Phase::Up => {
                let PendingTap { target, revision: then, .. } = begun?;
                let (target, revision) =
                    if target.blind.is_some() { (picture.target_at(point)?, revision) } else { (&target, then) };
                let around = picture.targets.iter().filter(|target| target.contains(point, DOUBLE_TAP_RADIUS));
                self.note_tap(point, around.cloned().collect());
                return Some(Tap { action: target.action.clone(), revision });
            }
            _ => {}
        }
        None
    }

    /// Records a tap. The second half of a double tap there can press only one of `targets`.
    pub fn note_tap(&mut self, point: Vec2, targets: Vec<TapTarget>) {
        self.recent.push(RecentTap { point, targets, seconds: 0.0 });
    }

    pub fn advance(&mut self, seconds: f32) {
        for press in &mut self.presses {
            press.seconds += seconds;
        }
        self.presses.retain(|press| press.seconds < MAX_TAP_S || press.target.blind.is_some());
        for tap in &mut self.recent {
            tap.seconds += seconds;
        }
        self.recent.retain(|tap| tap.seconds < DOUBLE_TAP_S);
    }

    /// Returns the targets to highlight. Those that only shield or dismiss are left out, because they may be as large
    /// as the table.
    pub fn pressed(&self) -> impl Iterator<Item = &TapTarget> {
        self.presses
            .iter()
            .map(|press| &press.target)
            .filter(|target| !target.action.is_unit() && target.primitive.size.min_element() < 300.0)
    }

    pub fn holds_blind(&self, seat: usize) -> bool {
        self.presses.iter().any(|press| press.target.blind == Some(seat))
    }
}
