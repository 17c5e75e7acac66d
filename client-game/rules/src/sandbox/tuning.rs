//! The settings of the sandbox.

tabletide_kit_core::tuning! {
    /// Beyond this many marbles, the oldest fade away.
    most_marbles: u32 = 160 in 1..=1000,
    /// The default is a third of what a real marble feels, so that the eye can follow it.
    gravity_mm_s2: f32 = 2400.0 in 0..=10000,
    /// The share of its speed that a marble keeps when it meets another.
    bounce: f32 = 0.7 in 0..=1,
    /// A marble that has lain still for this long fades, so that hollows do not fill up.
    rests_s: f32 = 20.0 in 1..=3600,
    /// The sea's level, from the sand's mean, in a usual box.
    sea_mm: f32 = -24.0 in -300..=300,
    /// With 0 there are no contour lines.
    contour_mm: f32 = 10.0 in 0..=100,
    /// Heights are shown as if a millimetre of sand were this many metres.
    metres_per_mm: f32 = 10.0 in 0.1..=100,
    /// Multiplies the number of trees and animals.
    life: f32 = 1.0 in 0..=4,
    hill_shading: f32 = 1.0 in 0..=2,
    /// How fast water falls under a cloud.
    rain_mm_s: f32 = 30.0 in 0..=200,
    /// A hand makes rain when its back is this high above the sand.
    rain_height_mm: f32 = 110.0 in 50..=1000,
    soak_mm_s: f32 = 0.25 in 0..=50,
    /// Sand that is this near to a landscape has full marks.
    copy_within_mm: f32 = 8.0 in 1..=50,
}
