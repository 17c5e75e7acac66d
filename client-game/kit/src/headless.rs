//! Plays a game without a window, and prints how it goes.

use std::io::{Write, stdout};
use std::time::{Duration, Instant};

use anyhow::Result;
use tabletide_kit_core::{Game, Input, STEP_S};

use crate::connection::Connection;
use crate::session::Session;

const REPORT_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct HeadlessOptions {
    pub url: String,
    pub seed: u64,
    pub has_bots: bool,
    /// Bots play one match on a built-in table, with no daemon.
    pub is_practice: bool,
    pub duration: Option<Duration>,
    pub prints_events: bool,
}

pub(crate) fn play<G: Game>(game: G, options: &HeadlessOptions) -> Result<()> {
    let mut session = Session::new(game);
    let mut connection = Connection::open(&options.url)?;
    let mut input = Input::default();
    let started = Instant::now();
    let mut advanced = started;
    let mut reported = started;
    while options.duration.is_none_or(|duration| started.elapsed() < duration) {
        connection.receive(Duration::from_secs_f32(STEP_S), &mut input.touches);
        let since = std::mem::replace(&mut advanced, Instant::now());
        session.advance((advanced - since).as_secs_f32(), connection.table(), &input);
        if options.prints_events {
            for event in &session.events {
                writeln!(stdout(), "{event}")?;
            }
        }
        if reported.elapsed() >= REPORT_EVERY {
            let rate = std::mem::take(&mut connection.frames) as f32 / reported.elapsed().as_secs_f32();
            let shapes = connection.table().shapes().count();
            let touches = connection.table().touches().count();
            let table = match &connection.problem {
                Some(problem) => problem.heading.clone(),
                None => format!("{rate:4.1} frames/s, shapes: {shapes}, touches: {touches}"),
            };
            writeln!(stdout(), "{table} | {}", session.game.status_line())?;
            reported = Instant::now();
        }
    }
    Ok(())
}
