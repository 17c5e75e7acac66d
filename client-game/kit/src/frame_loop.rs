//! Plays in a window: runs the app frame after frame, and prints what the flags ask for.

use std::io::{Write, stdout};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::window::next_frame;

use crate::app::App;
use crate::catalog::Catalog;
use crate::connection::Connection;
use crate::flags::Flags;
use crate::screenshot::Screenshot;
use crate::settings::Settings;
use crate::supervisor::HEARTBEAT;
use crate::{monitor, window};

/// Where the driver does not wait for the display, this keeps the game from taking a whole core.
const MIN_FRAME_TIME: Duration = Duration::from_micros(1_000_000 / 240);
/// Under another program's window only the pause signs show, and outside the opening hours nothing does.
const HIDDEN_FRAME_TIME: Duration = Duration::from_millis(60);

/// `is_hosted` is whether another launcher has started this program. `catalog` is called once the window is open.
pub(crate) fn play(
    flags: &Flags,
    game: Option<&str>,
    settings: Rc<Settings>,
    is_hosted: bool,
    catalog: impl FnOnce(&Settings) -> Catalog + 'static,
) -> Result<()> {
    let screenshot = flags.screenshot.as_deref().map(Screenshot::prepare).transpose()?;
    // A bad URL is reported before a window flashes up.
    let connection = Connection::open(&flags.window_url(is_hosted))?;
    let name = flags.monitor.as_deref().or(settings.monitor.as_deref());
    let monitor = (name.is_some() || flags.exhibit).then(|| monitor::find(name)).transpose()?;
    let mut flags = flags.clone();
    flags.fullscreen |= monitor.is_some();
    let game = game.map(String::from);
    window::run(flags.size, flags.fullscreen, monitor, async move {
        let app = App::new(connection, catalog(&settings), game.as_deref(), &flags, settings, is_hosted)?;
        run_frames(app, &flags, screenshot).await
    })
}

async fn run_frames(mut app: App, flags: &Flags, screenshot: Option<Screenshot>) -> Result<()> {
    let started = Instant::now();
    let mut frame_start = started;
    let mut counting_since = started;
    let mut printed_screen = None;
    let mut frames = 0.0;
    let mut busy = Duration::ZERO;
    prevent_quit();
    loop {
        let previous_start = std::mem::replace(&mut frame_start, Instant::now());
        let flow = app.play_frame((frame_start - previous_start).as_secs_f32());
        let screen = Some((app.screen(), app.overlay()));
        if flags.events && printed_screen != screen {
            printed_screen = screen;
            let overlay = app.overlay().map(|name| format!(" | {name}")).unwrap_or_default();
            writeln!(stdout(), "{:?} | {}{overlay}", app.screen(), app.status_line())?;
        }
        frames += 1.0;
        if counting_since.elapsed().as_secs() >= 1 {
            let frames = std::mem::take(&mut frames);
            let busy = std::mem::take(&mut busy);
            let rate = frames / std::mem::replace(&mut counting_since, Instant::now()).elapsed().as_secs_f32();
            if flags.events {
                let each_ms = busy.as_secs_f32() * 1e3 / frames;
                let particles = app.particles();
                let status = app.status_line();
                writeln!(stdout(), "{rate:.1} frames/s, {each_ms:.2} ms each, {particles} particles | {status}")?;
            }
            if flags.exhibit {
                writeln!(stdout(), "{HEARTBEAT}")?;
            }
        }
        let is_quitting = !flags.exhibit && (flow.is_break() || is_quit_requested());
        if is_quitting || flags.seconds.is_some_and(|duration| started.elapsed() >= duration) {
            return screenshot.map_or(Ok(()), Screenshot::take);
        }
        next_frame().await;
        busy += frame_start.elapsed();
        let frame_time = if app.is_hidden() { HIDDEN_FRAME_TIME } else { MIN_FRAME_TIME };
        std::thread::sleep(frame_time.saturating_sub(frame_start.elapsed()));
    }
}
