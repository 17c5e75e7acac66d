//! The settings of Cannons. Lengths are in board space. A shot's power runs from 0, for a tap, to 1.

tabletide_kit_core::tuning! {
    /// The health of the left and the right base. The rear one has twice as much.
    base_health: u32 = 20 in 1..=1000000,
    /// A hold this long gives full power.
    charge_s: f32 = 1.2 in 0.1..=10,
    /// The least time between two shots of a cannon.
    reload_s: f32 = 0.45 in 0..=10,
    tap_speed_mm_s: f32 = 430.0 in 50..=2500,
    full_speed_mm_s: f32 = 1250.0 in 50..=2500,
    tap_radius_mm: f32 = 6.0 in 4..=25,
    full_radius_mm: f32 = 15.0 in 4..=25,
    /// The points that a shot of full power takes from a base. A tap takes 1.
    full_damage: u32 = 3 in 1..=1000,
    /// A shot's life is counted from when it was fired, or last batted.
    shot_life_s: f32 = 4.0 in 1..=600,
    /// The share of its speed that a shot keeps in a bounce.
    bounce: f32 = 0.9 in 0.1..=1,
    /// The delay of the camera and the projector. Moving hands are predicted this far ahead.
    delay_s: f32 = 0.08 in 0..=0.2,
    /// Sand this far above its mean is a wall.
    wall_height_mm: f32 = 30.0 in 5..=1000,
    /// The mean time between power-ups.
    power_up_every_s: f32 = 5.0 in 0..=1000000,
    most_power_ups: u32 = 4 in 0..=64,
    /// The share of power-ups that are Scatter Bombs.
    bomb_share: f32 = 0.6 in 0..=1,
    /// The most shots that a bomb throws. It throws at least a third as many.
    scatter_shots: u32 = 24 in 1..=300,
    shield_s: f32 = 7.0 in 0..=600,
    triple_s: f32 = 7.0 in 0..=600,
    /// How long a player waits for an opponent before a bot takes the other side.
    bot_joins_s: f32 = 4.0 in 0..=1000000,
    /// A side that has not worked a cannon for this long counts as empty.
    walks_away_s: f32 = 25.0 in 1..=1000000,
    /// At 1 a bot never misses, and never hesitates. Between 0 and 1 it also suits itself to a person.
    bot_skill: f32 = 0.5 in 0..=1,
}
