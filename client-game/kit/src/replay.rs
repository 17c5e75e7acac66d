//! Plays a game's rules on a recording, for tests.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tabletide_kit_core::{Game, Input, STEP_S};
use tabletide_protocol::{Client, Event, Message, State};

/// Plays a match with no window on a recording, and then for so many seconds on the table as that has left it. The game is
/// stepped by the recording's own times, so the result is always the same.
///
/// It runs `tabletide replay`, so that program must be on the `PATH`.
pub fn replay<G: Game>(recording: impl AsRef<Path>, seconds_after: f32) -> Result<G> {
    let mut command = Command::new("tabletide");
    command.args(["replay", "--lockstep", "--listen", "127.0.0.1:0", "--"]).arg(recording.as_ref());
    let mut replay = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().context("cannot run `tabletide`")?;
    let url = replay.stdout.take().and_then(|output| BufReader::new(output).lines().next()?.ok());
    let game = url.context("the replay has not started").and_then(|url| follow(&url, seconds_after));
    // It has ended by itself, unless something has failed.
    let _ = replay.kill().and_then(|()| replay.wait());
    game
}

fn follow<G: Game>(url: &str, seconds_after: f32) -> Result<G> {
    let mut client = Client::connect(&format!("{url}?streams=heights,shapes,touches,kinds"))?;
    let mut game = G::new(1, false, G::Tuning::default());
    let mut table = State::default();
    let mut input = Input::default();
    let mut steps = 0;
    let mut play_until = |seconds: f32, table: &State, input: &mut Input| {
        while steps as f32 * STEP_S < seconds {
            game.step(table, input, &mut Vec::new());
            input.touches.clear();
            steps += 1;
        }
    };
    let mut now_s = 0.0_f32;
    for event in std::iter::repeat_with(|| client.wait(Duration::from_secs(1))).flatten() {
        let Event::Message(message) = event else { break };
        let time_us = match &message {
            Message::Heights(heights) => heights.time_us,
            Message::Shapes(shapes) => shapes.time_us,
            Message::Touches(touches) => touches.time_us,
            _ => 0,
        };
        now_s = now_s.max(time_us as f32 / 1e6);
        play_until(now_s, &table, &mut input);
        table.apply(&message);
        if let Message::Touches(touches) = message {
            input.touches.extend(touches.events);
        }
    }
    ensure!(table.has_ended(), "the replay has stopped before the recording's end");
    play_until(now_s + seconds_after, &table, &mut input);
    Ok(game)
}
