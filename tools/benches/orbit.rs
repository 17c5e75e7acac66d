//! The CPU's share of a frame of Orbit with 20,000 particles, and the game's memory over an hour of bot play.
//! Mesa is told to accept each drawing call and do nothing, so what is left is the game and the driver's checks.
//!
//! It needs Xvfb and Mesa. `-- MINUTES` shortens the hour.

#[path = "../tests/rigs/memory.rs"]
mod memory;
#[path = "frames/studio.rs"]
mod studio;

use anyhow::{Context, Result};
use memory::memory_kb;
use studio::{Process, Studio, figure};

const TABLE: &str = "table.size_mm = [1280, 720]\ntouch.sources = ['udp://127.0.0.1:0']";
const PLAIN: &str = "idle_s = 1e6\norbit.quality = 'high'\ntuning.orbit = { crowd = 12 }";
const STORM: &str = "idle_s = 1e6\norbit.quality = 'high'\ntuning.orbit = { crowd = 12, sparks = 12 }";
const SECONDS: usize = 40;

fn main() -> Result<()> {
    let minutes = std::env::args().skip(1).find(|word| word != "--bench").map_or(Ok(60), |word| word.parse())?;
    let studio = Studio::open(&[("table.toml", TABLE), ("plain.toml", PLAIN), ("storm.toml", STORM)])?;
    let (_daemon, url) = studio.serve("serve --config table.toml")?;
    let play = |game: &str, settings: &str| Process::start(studio.bots(game, settings, &url).env("GALLIUM_NOOP", "1"));

    println!("Each second's mean frame  particles  median ms  worst ms  beside Cannons");
    let mut peer_ms = None;
    for (game, settings) in [("cannons", "plain.toml"), ("orbit", "plain.toml"), ("orbit", "storm.toml")] {
        let mut process = play(game, settings)?;
        let seconds =
            process.lines().filter_map(|line| Some((figure(&line, " particles")?, figure(&line, " ms each")?)));
        let (particles, times): (Vec<f32>, Vec<f32>) = seconds.skip(3).take(SECONDS).unzip();
        let ([particles, _], [median_ms, worst_ms]) = (median_and_most(particles)?, median_and_most(times)?);
        let ratio = median_ms / *peer_ms.get_or_insert(median_ms);
        println!("{game:24} {particles:10} {median_ms:10.2} {worst_ms:9.2} {ratio:15.1}");
    }

    println!("\nminute  memory, kB");
    let mut process = play("orbit", "plain.toml")?;
    let id = process.0.id();
    let seconds = process.lines().filter(|line| line.contains("frames/s"));
    for (minute, line) in seconds.step_by(60).take(minutes + 1).enumerate() {
        println!("{minute:6} {:11}  {}", memory_kb(id)?, line.split_once(" | ").unwrap_or_default().1);
    }
    Ok(())
}

fn median_and_most(mut values: Vec<f32>) -> Result<[f32; 2]> {
    values.sort_by(f32::total_cmp);
    Ok([*values.get(SECONDS / 2).context("a window closed early")?, values[values.len() - 1]])
}
