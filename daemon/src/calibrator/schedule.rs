//! Decides when the table calibrates or checks itself.

use std::time::Duration;

use tabletide_protocol::{Point, ShapeKind, State};

/// Nobody must have reached in for this long.
const QUIET: Duration = Duration::from_secs(3);
/// After a knock, a wall that is now inside the table can look like an arm. A real one reaches farther in than this, and
/// does not stay still for so long.
const MIN_REACH_MM: f32 = 60.0;
const STILL_ARM_S: f32 = 10.0;
/// On glass, fingers may be all that shows of a hand.
const STILL_OBJECT_S: f32 = 2.0;
/// Only marks show whether the projector has moved. They are first shown soon after the start, for a knock in the night.
const FIRST_CHECK: Duration = Duration::from_secs(20);
const CHECK_INTERVAL: Duration = Duration::from_secs(600);
/// It is people who knock a table, so it is checked sooner once they have been there. A check holds up the sensing, so it
/// waits until they have really left.
const CHECK_INTERVAL_AFTER_VISIT: Duration = Duration::from_secs(120);
const QUIET_FOR_CHECK: Duration = Duration::from_secs(15);
/// The pause after a failure doubles, so that a table that cannot be mended does not flash all day.
const FIRST_PAUSE: Duration = Duration::from_secs(60);
const MAX_PAUSE: Duration = Duration::from_secs(3600);

/// Why patterns are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// An operator has asked, and may have asked for the images too.
    Requested {
        is_kept: bool,
    },
    /// An exhibit has no calibration.
    FirstStart,
    /// The monitor has seen the walls move.
    MovedCamera,
    Check,
}

/// What calls for patterns just now.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Needs {
    pub is_new_exhibit: bool,
    pub has_moved: bool,
    pub can_be_checked: bool,
}

/// Its times count from the daemon's start.
pub(super) struct Schedule {
    busy_at: Duration,
    check_at: Duration,
    checked_at: Duration,
    retry_at: Duration,
    pause: Duration,
}

impl Schedule {
    pub const NEW: Self = Self {
        busy_at: Duration::ZERO,
        check_at: FIRST_CHECK,
        checked_at: Duration::ZERO,
        retry_at: Duration::ZERO,
        pause: FIRST_PAUSE,
    };

    pub fn due(&mut self, now: Duration, is_busy: bool, needs: Needs) -> Option<Purpose> {
        if is_busy {
            self.busy_at = now;
            self.check_at = self.check_at.min(self.checked_at + CHECK_INTERVAL_AFTER_VISIT);
        }
        let is_quiet = now >= self.busy_at + QUIET;
        match needs {
            _ if now < self.retry_at => None,
            // Without corners, whoever stands beside the box counts as an arm.
            Needs { is_new_exhibit: true, .. } => Some(Purpose::FirstStart),
            Needs { has_moved: true, .. } if is_quiet => Some(Purpose::MovedCamera),
            Needs { can_be_checked: true, .. } if now >= self.check_at.max(self.busy_at + QUIET_FOR_CHECK) => {
                Some(Purpose::Check)
            }
            _ => None,
        }
    }

    /// Is called when patterns have ended, and after any step of an operator's.
    pub fn note_outcome(&mut self, now: Duration, has_failed: bool) {
        self.checked_at = now;
        self.check_at = now + CHECK_INTERVAL;
        // The monitor needs a moment to take in a new calibration.
        self.retry_at = now + if has_failed { self.pause } else { QUIET };
        self.pause = if has_failed { MAX_PAUSE.min(2 * self.pause) } else { FIRST_PAUSE };
    }
}

pub(super) fn somebody_reaches_in(state: &State) -> bool {
    let [width, height] = state.table().map_or([0.0; 2], |table| table.size_mm);
    let is_inside = |&[x, y]: &Point| x.min(y).min(width - x).min(height - y) > MIN_REACH_MM;
    let still_s = |id| if state.kind_of(id) == Some(ShapeKind::Arm) { STILL_ARM_S } else { STILL_OBJECT_S };
    state.shapes().any(|shape| shape.still_s < still_s(shape.id) && shape.outline.iter().any(is_inside))
}

#[test]
fn a_knock_waits_for_the_arms_to_leave_and_failures_are_tried_ever_less_often() {
    let mut schedule = Schedule::NEW;
    let mut tries = Vec::new();
    for second in 0..600 {
        let now = Duration::from_secs(second);
        if schedule.due(now, second <= 100, Needs { has_moved: true, ..Needs::default() }).is_some() {
            tries.push(second);
            schedule.note_outcome(now, true);
        }
    }
    assert_eq!(tries, [103, 163, 283, 523]);
}

#[test]
fn a_table_is_checked_after_the_start_soon_after_a_visit_and_seldom_otherwise() {
    let mut schedule = Schedule::NEW;
    let mut checks = Vec::new();
    for second in 0..1000 {
        let now = Duration::from_secs(second);
        let is_busy = (50..=200).contains(&second) || second == 220;
        if schedule.due(now, is_busy, Needs { can_be_checked: true, ..Needs::default() }).is_some() {
            checks.push(second);
            schedule.note_outcome(now, false);
        }
    }
    assert_eq!(checks, [20, 215, 335, 935]);
}
