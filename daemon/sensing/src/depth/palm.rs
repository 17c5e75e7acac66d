//! Palm rejection: the fingers of a hand that lands flat, or has just lain flat, begin no touch.

use std::collections::BTreeMap;

use tabletide_protocol::Shape;

use super::fingertips::Fingers;
use crate::tracking::seconds_between;

/// A hand that has lain flat begins no touch for this long. It is lifting off, or starting to dig.
const AFTER_LEANING_S: f32 = 0.35;
/// A hand with several fingers down may be landing flat, and its palm would follow within this time. Flying pixels that
/// look like a further finger are gone by then.
const LANDING_S: f32 = 0.06;

#[derive(Debug, Default)]
struct History {
    leaned_us: Option<u64>,
    spread_since_us: Option<u64>,
    has_hovered: bool,
}

#[derive(Debug, Default)]
pub(super) struct PalmRejection {
    /// By the id of each arm's shape.
    hands: BTreeMap<u64, History>,
}

impl PalmRejection {
    pub fn forget_all_but(&mut self, shapes: &[Shape]) {
        self.hands.retain(|&id, _| shapes.iter().any(|shape| shape.id == id));
    }

    /// Notes what a hand does in this frame, and returns whether its fingertips may begin touches.
    pub fn allows_touch(&mut self, time_us: u64, shape: &Shape, fingers: &Fingers) -> bool {
        let hand = self.hands.entry(shape.id).or_default();
        if fingers.is_leaning {
            hand.leaned_us = Some(time_us);
        }
        hand.spread_since_us = fingers.is_spread.then(|| hand.spread_since_us.unwrap_or(time_us));
        // Over a wrong guess of the sand, a flat hand can seem to point.
        hand.has_hovered |= shape.contacts.is_empty();
        let has_passed =
            |then_us: Option<u64>, seconds: f32| then_us.is_none_or(|it| seconds_between(it, time_us) >= seconds);
        (hand.has_hovered || !fingers.is_over_guess)
            && has_passed(hand.leaned_us, AFTER_LEANING_S)
            && has_passed(hand.spread_since_us, LANDING_S)
    }
}
