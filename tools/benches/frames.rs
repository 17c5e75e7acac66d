//! Frames a second at 1280 x 720 in software rendering, beside glxgears. It needs Xvfb, Mesa and mesa-utils.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

const SIZE: &str = "1280x720";
const SECONDS: usize = 45;
/// The table fills the window, and a match gets through all of its phases.
const TABLE: &str = "table.size_mm = [1280, 720]\ndepth.source = 'simulator'";
/// A hand that digs all the time, so that the land is never still.
const SCENE: &str = "seconds = 10\ntable.size_mm = [1280, 720]\n[depth]\n[[hand]]\nmoves = [
    { at_s = 0.5, pose = 'dig', position_mm = [300, 300] }, { at_s = 10, position_mm = [1000, 450] }]";
const GAMES: &str = "tuning.tanks = { sweep_every_s = 16, sweep_s = 8, health = 75 }";

struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Result<Self> {
        Ok(Self(
            command
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .with_context(|| format!("cannot start {command:?}"))?,
        ))
    }

    fn lines(&mut self) -> impl Iterator<Item = String> {
        self.0.stdout.iter_mut().flat_map(|output| BufReader::new(output).lines().map_while(Result::ok))
    }

    /// The median and the slowest of the numbers that come before a unit, after the first.
    fn rates(mut self, unit: &str, count: usize) -> Result<[f32; 2]> {
        let rates = self.lines().filter_map(|line| line.split_once(unit)?.0.split_whitespace().last()?.parse().ok());
        let mut rates: Vec<f32> = rates.skip(1).take(count).collect();
        rates.sort_by(f32::total_cmp);
        Ok([*rates.get(count / 2).context("a window closed early")?, rates[0]])
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, text) in [("table.toml", TABLE), ("scene.toml", SCENE), ("games.toml", GAMES)] {
        std::fs::write(folder.path().join(name), text)?;
    }
    let mut server =
        Process::start(Command::new("Xvfb").args(["-displayfd", "1", "-screen", "0", &format!("{SIZE}x24")]))?;
    let display = format!(":{}", server.lines().next().context("Xvfb did not start")?);
    let start = |program: &str, words: &str| {
        Process::start(
            Command::new(program)
                .args(words.split(' '))
                .current_dir(&folder)
                .env("DISPLAY", &display)
                .env("LIBGL_ALWAYS_SOFTWARE", "1"),
        )
    };
    let tabletide = |words: &str| start(env!("CARGO_BIN_EXE_tabletide"), words);
    ensure!(tabletide("simulate scene.toml --out scene.mcap")?.0.wait()?.success(), "the scene was not recorded");

    let gears = start("glxgears", &format!("-geometry {SIZE}"))?.rates(" FPS", 3)?;
    println!("Frames a second      median  slowest  a frame beside one of glxgears");
    println!("{:20} {:6.0}", "glxgears", gears[0]);
    for (source, words) in [("replay", "replay scene.mcap --loop"), ("simulator", "serve --config table.toml")] {
        let mut daemon = tabletide(&format!("{words} --listen 127.0.0.1:0"))?;
        let url = daemon.lines().next().context("the daemon did not start")?;
        for game in ["sandbox", "tanks"] {
            let words =
                format!("play {game} --bots --seed 1 --events --size {SIZE} --settings games.toml --connect {url}");
            let [median, slowest] = tabletide(&words)?.rates(" frames/s", SECONDS)?;
            println!("{game:8}{source:12} {median:6.0} {slowest:8.0} {:11.1} times as long", gears[0] / median);
        }
    }
    Ok(())
}
