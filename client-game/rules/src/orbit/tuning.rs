//! The feel of Orbit. Lengths are in board space.

crate::tuning::tuning! {
    gravity: f32 = 1.0 in 0..=4,
    speed_mm_s: f32 = 230.0 in 50..=600,
    shot_speed_mm_s: f32 = 560.0 in 100..=900,
    /// With a finger on the gun. One that only steers fires half as often.
    reload_s: f32 = 0.16 in 0.01..=10,
    shield_s: f32 = 3.0 in 0..=60,
    /// How many large rocks there are, or their worth in pieces.
    rocks: u32 = 4 in 0..=12,
    /// How many come in a wave, beside the usual number.
    foes: f32 = 1.0 in 0..=10,
    second_sun_s: f32 = 16.0 in 5..=600,
    /// A finger that is still for this long may have been lifted unseen, and does nothing until it moves.
    stuck_s: f32 = 8.0 in 1..=60,
    /// A player who does nothing for this long drops out.
    walks_away_s: f32 = 15.0 in 5..=600,
    /// Bots, when they are on, make the ships up to this many.
    crowd: u32 = 5 in 1..=13,
    bot_skill: f32 = 0.5 in 0..=1,
    /// How many are thrown, beside the usual number.
    sparks: f32 = 1.0 in 0..=20,
}
