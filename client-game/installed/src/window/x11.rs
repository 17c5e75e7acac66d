//! Makes a game's X window a child of the launcher's, and cuts holes into it.
//!
//! The game and the window manager both act on that window too. So each round looks at how things are, and mends whatever
//! is not as it should be. A request about a window that has just been closed fails, and is simply not repeated.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::unistd::{Pid, getpgid};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::screensaver::ConnectionExt as _;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::*;
use x11rb::rust_connection::RustConnection;

use super::search::find_window;
use super::state::{Hole, Layout, Observed};

const INTERVAL: Duration = Duration::from_millis(60);
/// The launcher's own window may not be on the screen yet. It is looked for in so many rounds.
const ROUNDS_TO_APPEAR: u32 = 100;
const RECENT_MS: u32 = 1000;
const ESCAPE: Keysym = 0xff1b;
/// Without a window manager, the keyboard's focus is on the root, or is one of these: nowhere, or wherever the mouse is.
const NO_FOCUS: [Window; 2] = [0, 1];

struct Embedder {
    x: RustConnection,
    launcher: Window,
    escape: Keycode,
    /// The window that was last shaped, its size then, and the layout.
    shaped: Option<(Window, [u16; 2], Layout)>,
}

/// Returns when the sender of the layouts has been dropped.
pub(super) fn embed(process_group: u32, layouts: &Receiver<Layout>, observed: &Observed) -> Result<()> {
    let (x, screen) = RustConnection::connect(None)?;
    let root = x.setup().roots[screen].root;
    let mut embedder = Embedder { launcher: launcher_window(&x, root)?, escape: escape_key(&x)?, x, shaped: None };
    let is_game =
        |process: u32| getpgid(Some(Pid::from_raw(process as i32))) == Ok(Pid::from_raw(process_group as i32));
    let mut layout = Layout::default();
    let mut game = None;
    loop {
        match layouts.recv_timeout(INTERVAL) {
            Ok(new) => layout = layouts.try_iter().last().unwrap_or(new),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        if game.is_none() {
            game = find_window(&embedder.x, root, is_game)?;
        }
        game = game.filter(|&window| embedder.hold(window, &layout).is_ok());
        observed.exists.store(game.is_some(), Ordering::Relaxed);
        let idle_ms = embedder.x.screensaver_query_info(root)?.reply()?.ms_since_user_input;
        observed.has_recent_input.store(idle_ms < RECENT_MS, Ordering::Relaxed);
        while let Some(event) = embedder.x.poll_for_event()? {
            observed
                .has_escaped
                .fetch_or(matches!(event, Event::KeyPress(key) if key.detail == embedder.escape), Ordering::Relaxed);
        }
    }
}

impl Embedder {
    /// Fails if the window has been closed.
    fn hold(&mut self, game: Window, layout: &Layout) -> Result<()> {
        let x = &self.x;
        let outer = x.get_geometry(self.launcher)?.reply()?;
        let inner = x.get_geometry(game)?.reply()?;
        if x.query_tree(game)?.reply()?.parent != self.launcher {
            x.reparent_window(game, self.launcher, 0, 0)?;
            self.shaped = None;
        } else if (inner.x, inner.y, inner.width, inner.height, inner.border_width)
            != (0, 0, outer.width, outer.height, 0)
        {
            let whole = ConfigureWindowAux::new().x(0).y(0).border_width(0);
            x.configure_window(game, &whole.width(u32::from(outer.width)).height(u32::from(outer.height)))?;
        } else if x.get_window_attributes(game)?.reply()?.map_state == MapState::UNMAPPED {
            x.map_window(game)?;
        }
        let [from, to] = if layout.is_hidden { [game, self.launcher] } else { [self.launcher, game] };
        let focus = x.get_input_focus()?.reply()?.focus;
        if focus == from || focus == outer.root || NO_FOCUS.contains(&focus) {
            x.set_input_focus(InputFocus::PARENT, to, x11rb::CURRENT_TIME)?;
        }
        let wanted = Some((game, [outer.width, outer.height], layout.clone()));
        // Chromium takes the shape off its window once that is shown.
        if self.shaped != wanted || !x.shape_query_extents(game)?.reply()?.bounding_shaped {
            self.shape(game, [outer.width, outer.height], layout)?;
            self.shaped = wanted;
        }
        Ok(())
    }

    fn shape(&self, game: Window, size @ [width, height]: [u16; 2], layout: &Layout) -> Result<()> {
        let x = &self.x;
        let whole = Vec::from_iter((!layout.is_hidden).then_some(Rectangle { x: 0, y: 0, width, height }));
        let holes = Vec::from_iter(layout.holes.iter().flat_map(|&hole| rows(hole, size)));
        let for_mouse = if layout.takes_mouse { &[][..] } else { &whole };
        x.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, game, 0, 0, for_mouse)?;
        for (operation, rectangles) in [(SO::SET, whole), (SO::SUBTRACT, holes)] {
            x.shape_rectangles(operation, SK::BOUNDING, ClipOrdering::UNSORTED, game, 0, 0, &rectangles)?;
        }
        if layout.takes_escape && !layout.is_hidden {
            x.grab_key(false, self.launcher, ModMask::ANY, self.escape, GrabMode::ASYNC, GrabMode::ASYNC)?;
        } else {
            x.ungrab_key(self.escape, self.launcher, ModMask::ANY)?;
        }
        Ok(())
    }
}

/// A hole as rectangles of one row each, as far as it is in the window.
fn rows(
    Hole { corners: [[left, top], [right, bottom]], corner_radius }: Hole,
    [width, height]: [u16; 2],
) -> impl Iterator<Item = Rectangle> {
    (top.max(0)..bottom.min(height.into())).map(move |y| {
        let radius = corner_radius as f32;
        let into_corner = (radius - 0.5 - y.saturating_sub(top).min(bottom.saturating_sub(y + 1)) as f32).max(0.0);
        let inset = radius - (radius * radius - into_corner * into_corner).sqrt();
        let [from, to] = [left as f32 + inset, right as f32 - inset].map(|x| x.round().clamp(0.0, width.into()));
        Rectangle { x: from as i16, y: y as i16, width: (to - from) as u16, height: 1 }
    })
}

fn launcher_window(x: &RustConnection, root: Window) -> Result<Window> {
    let mut rounds = 0;
    loop {
        if let Some(window) = find_window(x, root, |process| process == std::process::id())? {
            return Ok(window);
        }
        rounds += 1;
        ensure!(rounds < ROUNDS_TO_APPEAR, "the X server does not say which window is the launcher's");
        std::thread::sleep(INTERVAL);
    }
}

fn escape_key(x: &RustConnection) -> Result<Keycode> {
    let &Setup { min_keycode, max_keycode, .. } = x.setup();
    let mapping = x.get_keyboard_mapping(min_keycode, max_keycode - min_keycode + 1)?.reply()?;
    let position = mapping.keysyms.iter().position(|&symbol| symbol == ESCAPE).context("the keyboard has no Esc")?;
    Ok(min_keycode + (position / usize::from(mapping.keysyms_per_keycode)) as Keycode)
}
