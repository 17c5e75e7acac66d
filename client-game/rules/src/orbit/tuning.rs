//! The settings of Orbit. Lengths are in board space.

tabletide_kit_core::tuning! {
    gravity: f32 = 1.0 in 0..=4,
    speed_mm_s: f32 = 230.0 in 50..=600,
    shot_speed_mm_s: f32 = 560.0 in 100..=900,
    /// The time between shots with a finger on the gun. A finger that only steers fires half as often.
    reload_s: f32 = 0.16 in 0.01..=10,
    shield_s: f32 = 3.0 in 0..=60,
    /// How many large rocks there are. A piece counts as its share of one.
    rocks: u32 = 4 in 0..=12,
    /// Scales the number of foes in a wave.
    foes: f32 = 1.0 in 0..=10,
    second_sun_s: f32 = 16.0 in 5..=600,
    /// A finger that is still for this long may have been lifted unseen, and does nothing until it moves.
    stuck_s: f32 = 8.0 in 1..=60,
    /// A player who does nothing for this long drops out.
    walks_away_s: f32 = 15.0 in 5..=600,
    /// When bots are on, they join until there are this many ships.
    crowd: u32 = 5 in 1..=13,
    bot_skill: f32 = 0.5 in 0..=1,
    /// Scales the number of sparks.
    sparks: f32 = 1.0 in 0..=20,
}
