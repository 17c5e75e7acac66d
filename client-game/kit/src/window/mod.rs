//! Opens the window, or says why there can be none.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
pub(crate) mod windows;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use anyhow::Result;
#[cfg(target_os = "macos")]
use macos::move_to;
use macroquad::window::Conf;
#[cfg(not(windows))]
pub(crate) use macroquad::window::set_fullscreen;
#[cfg(windows)]
use windows::move_to;
#[cfg(windows)]
pub(crate) use windows::set_fullscreen;

use crate::monitor::Monitor;

/// The reason why no window could be opened.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct NoWindow(String);

/// Opens a window and runs `frames` in it. Given a monitor, the window fills it.
pub(crate) fn run(
    size: [i32; 2],
    is_fullscreen: bool,
    monitor: Option<Monitor>,
    frames: impl Future<Output = Result<()>> + 'static,
) -> Result<()> {
    let size = monitor.as_ref().map_or(size, |monitor| monitor.size);
    let opens_fullscreen = is_fullscreen && monitor.is_none() && !cfg!(windows);
    let window = Conf {
        window_title: "Tabletide".into(),
        window_width: size[0],
        window_height: size[1],
        fullscreen: opens_fullscreen,
        high_dpi: true,
        icon: None,
        ..Conf::default()
    };
    let outcome = Rc::new(Cell::new(Ok(())));
    let result = outcome.clone();
    open(window, async move {
        #[cfg(windows)]
        windows::take_touches();
        if let Some(monitor) = &monitor {
            move_to(monitor.position);
        }
        if monitor.is_some() || is_fullscreen != opens_fullscreen {
            // A window manager fills the monitor that the window is on. Without one, the window has its size already.
            set_fullscreen(true);
        }
        result.set(frames.await);
    })?;
    outcome.replace(Ok(()))
}

/// X has no monitor left of or above its origin.
#[cfg(target_os = "linux")]
fn move_to([x, y]: [i32; 2]) {
    macroquad::miniquad::window::set_window_position(x as u32, y as u32);
}

/// macroquad reports a missing display or library only by panicking, so panics are quiet until the window is up.
fn open(settings: Conf, frames: impl Future<Output = ()> + 'static) -> Result<(), NoWindow> {
    let original_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let hook = original_hook.clone();
    let once_open = async move {
        if let Some(hook) = hook.take() {
            panic::set_hook(hook);
        }
        frames.await;
    };
    let Err(cause) = panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(settings, once_open)))
    else {
        return Ok(());
    };
    let Some(hook) = original_hook.take() else { panic::resume_unwind(cause) };
    panic::set_hook(hook);
    let detail = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
    Err(NoWindow(match (std::env::var("DISPLAY").unwrap_or_default().as_str(), detail.unwrap_or_default()) {
        ("", _) if cfg!(target_os = "linux") => "there is no display (DISPLAY is not set)".into(),
        (display, detail) if detail.contains("XOpenDisplay") => format!("the display {display:?} cannot be opened"),
        (_, detail) => format!("the window system or OpenGL is not usable ({detail})"),
    }))
}
