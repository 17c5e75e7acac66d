//! Frames a second at 1280 x 720 in software rendering, beside glxgears. It needs Xvfb, Mesa and mesa-utils.

mod display;

use anyhow::{Context, Result, ensure};
use display::{Process, SIZE, VirtualDisplay, figure};

const SECONDS: usize = 45;
/// The table fills the window, and a match gets through all of its phases.
const TABLE: &str = "table.size_mm = [1280, 720]\ndepth.source = 'simulator'";
/// A hand that digs all the time, so that the land is never still.
const SCENE: &str = "seconds = 10\ntable.size_mm = [1280, 720]\n[depth]\n[[hand]]\nmoves = [
    { at_s = 0.5, pose = 'dig', position_mm = [300, 300] }, { at_s = 10, position_mm = [1000, 450] }]";
const GAMES: &str = "tuning.tanks = { sweep_every_s = 16, sweep_s = 8, health = 75 }\ntuning.orbit.crowd = 9";

/// The median and the slowest of the numbers that come before a unit, after the first.
fn rates(mut process: Process, unit: &str, count: usize) -> Result<[f32; 2]> {
    let mut rates: Vec<f32> = process.lines().filter_map(|line| figure(&line, unit)).skip(1).take(count).collect();
    rates.sort_by(f32::total_cmp);
    Ok([*rates.get(count / 2).context("a window closed early")?, rates[0]])
}

/// With words as arguments, it measures only those games.
fn main() -> Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let games = ["sandbox", "tanks", "orbit"]
        .into_iter()
        .filter(|game| words.is_empty() || words.iter().any(|word| word == game));
    let display = VirtualDisplay::open(&[("table.toml", TABLE), ("scene.toml", SCENE), ("games.toml", GAMES)])?;
    let recorded = display.tabletide("simulate scene.toml --out scene.mcap").output()?;
    ensure!(recorded.status.success(), "the scene was not recorded");

    let gears = rates(Process::start(&mut display.command("glxgears", &format!("-geometry {SIZE}")))?, " FPS", 3)?;
    println!("Frames a second      median  slowest  a frame beside one of glxgears");
    println!("{:20} {:6.0}", "glxgears", gears[0]);
    for (source, words) in [("replay", "replay scene.mcap --loop"), ("simulator", "serve --config table.toml")] {
        let (_daemon, url) = display.serve(words)?;
        for game in games.clone() {
            let game_process = Process::start(&mut display.bots(game, "games.toml", &url))?;
            let [median, slowest] = rates(game_process, " frames/s", SECONDS)?;
            println!("{game:8}{source:12} {median:6.0} {slowest:8.0} {:11.1} times as long", gears[0] / median);
        }
    }
    Ok(())
}
