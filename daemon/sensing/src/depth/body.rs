//! The measures of people, from a small child to a large adult. The tests for arms, hands and fingers are made of these.

use std::ops::Range;

/// The width of a small child's finger.
pub(super) const MIN_FINGER_MM: f32 = 9.0;
/// The width of a large adult's finger. No step within one hand is higher, and a finger's end stands free for this far.
pub(super) const FINGER_MM: f32 = 22.0;
/// At this distance from the fingertip lies the back of a child's hand, or an adult's knuckles.
pub(super) const KNUCKLES_MM: Range<f32> = 60.0..110.0;
/// The distance from the fingertip to the wrist.
pub(super) const HAND_LENGTH_MM: f32 = 160.0;
/// The width of a small child's wrist. Something narrower is a handle.
pub(super) const WRIST_MM: f32 = 35.0;
/// No sleeve is wider or thicker than this. A head or a chest is.
pub(super) const MAX_ARM_WIDTH_MM: f32 = 135.0;
/// A cuff, a watch strap or sand on a buried wrist hides no more of an arm than this.
pub(super) const CUFF_MM: f32 = 50.0;
/// A forearm that reaches over the table rises or falls no more steeply than this.
pub(super) const ARM_SLOPE: f32 = 0.6;
