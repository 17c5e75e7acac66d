//! The settings of Tanks. Lengths are in board space, except for the depth of a mine.

tabletide_kit_core::tuning! {
    health: u32 = 100 in 1..=1000000,
    /// The damage of a shell that hits. One that lands close by does half as much.
    hit_damage: u32 = 8 in 0..=1000000,
    reload_s: f32 = 1.2 in 0.1..=10,
    /// A tank's speed on level ground.
    speed_mm_s: f32 = 115.0 in 10..=500,
    shell_speed_mm_s: f32 = 520.0 in 100..=1500,
    power_up_every_s: f32 = 12.0 in 1..=1000000,
    /// How long speed and rapid fire last.
    boost_s: f32 = 10.0 in 0..=600,
    /// The time of battle before each mine sweep.
    sweep_every_s: f32 = 30.0 in 1..=1000000,
    sweep_s: f32 = 40.0 in 1..=600,
    /// The number of mines for each player.
    mines: u32 = 3 in 0..=8,
    mine_depth_mm: f32 = 30.0 in 10..=200,
    mine_damage: u32 = 25 in 0..=1000000,
    /// How long a player who has pressed start waits for an opponent, before a bot takes the other tank.
    bot_joins_s: f32 = 8.0 in 0..=1000000,
    /// A player who does nothing for this long, while the other fights or waits, is replaced by a bot.
    walks_away_s: f32 = 30.0 in 1..=1000000,
    /// At 1 a bot aims true, and misses no mine. Between 0 and 1 it also suits itself to a person.
    bot_skill: f32 = 0.5 in 0..=1,
}
