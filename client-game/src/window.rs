//! Opens the window, and plays in it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use macroquad::prelude::*;

use crate::canvas::Canvas;
use crate::games::View;
use crate::mouse::Mouse;
use crate::screenshot::Screenshot;
use crate::session::Session;
use crate::{PlayArgs, notices};

const SIZE_PX: [i32; 2] = [960, 720];
/// Where the driver does not wait for the display, this keeps the game from taking a whole core.
const SHORTEST_FRAME: Duration = Duration::from_micros(1_000_000 / 240);

/// The reason why no window could be opened.
#[derive(Debug)]
pub(crate) struct NoWindow(String);

impl std::fmt::Display for NoWindow {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for NoWindow {}

pub(crate) fn play<V: View>(arguments: &PlayArgs) -> Result<()> {
    let screenshot = arguments.screenshot.as_deref().map(Screenshot::prepare).transpose()?;
    // A bad URL is reported before a window flashes up.
    let session = Session::<V::Game>::start(arguments)?;
    let settings = Conf {
        window_title: "Tabletide".into(),
        window_width: SIZE_PX[0],
        window_height: SIZE_PX[1],
        fullscreen: arguments.fullscreen,
        high_dpi: true,
        icon: None,
        ..Conf::default()
    };
    let (outcome, is_fullscreen) = (Rc::new(Cell::new(Ok(()))), arguments.fullscreen);
    let result = outcome.clone();
    open(settings, async move { result.set(show::<V>(session, screenshot, is_fullscreen).await) })?;
    outcome.replace(Ok(()))
}

/// macroquad reports a missing display or library only by panicking, so panics are quiet until the window is up.
fn open(settings: Conf, frames: impl Future<Output = ()> + 'static) -> Result<(), NoWindow> {
    let usual_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let hook = usual_hook.clone();
    let once_open = async move {
        hook.take().into_iter().for_each(panic::set_hook);
        frames.await;
    };
    let Err(cause) = panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(settings, once_open)))
    else {
        return Ok(());
    };
    let Some(hook) = usual_hook.take() else { panic::resume_unwind(cause) };
    panic::set_hook(hook);
    let detail = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
    Err(NoWindow(match (std::env::var("DISPLAY").unwrap_or_default().as_str(), detail.unwrap_or_default()) {
        ("", _) if cfg!(target_os = "linux") => "there is no display (DISPLAY is not set)".into(),
        (display, detail) if detail.contains("XOpenDisplay") => format!("the display {display:?} cannot be opened"),
        (_, detail) => format!("the window system or OpenGL is not usable ({detail})"),
    }))
}

async fn show<V: View>(
    mut session: Session<V::Game>,
    screenshot: Option<Screenshot>,
    mut is_fullscreen: bool,
) -> Result<()> {
    let (mut canvas, mut view, mut mouse, mut has_help) = (Canvas::new()?, V::new()?, Mouse::default(), true);
    prevent_quit();
    loop {
        let began = Instant::now();
        has_help ^= is_key_pressed(KeyCode::H);
        if is_key_pressed(KeyCode::F11) {
            is_fullscreen = !is_fullscreen;
            set_fullscreen(is_fullscreen);
        }
        mouse.act(&canvas.frame, &mut session);
        session.advance(Duration::ZERO);

        canvas.begin(session.table().table().map(|table| table.size_mm));
        view.draw(&mut canvas, &session);
        if has_help && session.table().table().is_some() {
            notices::help(&mut canvas, Mouse::controls(session.table()));
        }
        if let Some((heading, detail)) = session.trouble() {
            notices::trouble(&mut canvas, &heading, detail, session.loss.is_some());
        }
        if session.is_over() || is_quit_requested() || is_key_pressed(KeyCode::Escape) {
            return screenshot.map_or(Ok(()), Screenshot::take);
        }
        next_frame().await;
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(began.elapsed()));
    }
}
