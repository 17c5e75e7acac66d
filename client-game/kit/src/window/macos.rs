//! What macroquad lacks on macOS: moving the window to another monitor.

#![allow(unsafe_code, reason = "it calls AppKit")]

use objc2_app_kit::{NSScreen, NSView};
use objc2_foundation::{MainThreadMarker, NSPoint};

/// The position counts down from the top of the main display, but AppKit counts up from its bottom.
pub(super) fn move_to([x, y]: [i32; 2]) {
    let Some(main_thread) = MainThreadMarker::new() else { return };
    // SAFETY: this is the open window's view, and this is the main thread.
    let view = unsafe { macroquad::miniquad::window::apple_view().cast::<NSView>().as_ref() };
    if let Some((window, main)) = view.and_then(NSView::window).zip(NSScreen::screens(main_thread).firstObject()) {
        window.setFrameTopLeftPoint(NSPoint::new(x.into(), main.frame().size.height - f64::from(y)));
    }
}
