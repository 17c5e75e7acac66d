//! Plays without a window, and prints how it goes.

use std::io::{Write, stdout};
use std::time::{Duration, Instant};

use anyhow::Result;
use tabletide_rules::{Game, STEP_S};

use crate::PlayArgs;
use crate::session::Session;

const REPORT_EVERY: Duration = Duration::from_secs(1);

pub(crate) fn practise<G: Game>(seed: u64) -> Result<()> {
    Ok(writeln!(stdout(), "{}", tabletide_rules::practise::<G>(seed).figures())?)
}

pub(crate) fn play<G: Game>(arguments: &PlayArgs) -> Result<()> {
    let (mut session, mut reported) = (Session::<G>::start(arguments)?, Instant::now());
    while !session.is_over() {
        session.advance(Duration::from_secs_f32(STEP_S));
        for event in session.events.iter().filter(|_| arguments.events) {
            writeln!(stdout(), "{event}")?;
        }
        if reported.elapsed() >= REPORT_EVERY {
            let rate = std::mem::take(&mut session.frames) as f32 / reported.elapsed().as_secs_f32();
            let (shapes, touches) = (session.table().shapes().count(), session.table().touches().count());
            let table = match session.trouble() {
                Some((heading, _)) => heading.replace(char::is_control, " "),
                None => format!("{rate:4.1} frames/s, shapes: {shapes}, touches: {touches}"),
            };
            writeln!(stdout(), "{table} | {}", session.game.figures())?;
            reported = Instant::now();
        }
    }
    Ok(())
}
