//! What macroquad lacks on Windows: the screen's fingers, and full screen on any monitor but the primary one.

#![allow(unsafe_code, reason = "it calls Windows")]

use std::cell::{Cell, RefCell};
use std::ptr::null_mut;

use glam::vec2;
use tabletide_protocol::Phase;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, POINT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow, ScreenToClient, WindowFromDC,
};
use windows_sys::Win32::Graphics::OpenGL::wglGetCurrentDC;
use windows_sys::Win32::UI::Shell::{DefSubclassProc, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GWL_STYLE, GetWindowLongW, GetWindowRect, HWND_TOP, POINTER_MESSAGE_FLAG_CANCELED, SWP_FRAMECHANGED, SWP_NOSIZE,
    SWP_NOZORDER, SetWindowLongW, SetWindowPos, WM_POINTERCAPTURECHANGED, WM_POINTERDOWN, WM_POINTERUP,
    WM_POINTERUPDATE, WS_OVERLAPPEDWINDOW,
};

use crate::input::Pointer;

thread_local! {
    static POINTERS: RefCell<Vec<Pointer>> = const { RefCell::new(Vec::new()) };
    /// The window's style and place from before it filled the screen.
    static WINDOWED: Cell<Option<(i32, RECT)>> = const { Cell::new(None) };
}

fn window() -> HWND {
    // SAFETY: neither takes a pointer. Without a window they return null, which the other calls refuse.
    unsafe { WindowFromDC(wglGetCurrentDC()) }
}

pub(super) fn move_to([x, y]: [i32; 2]) {
    // SAFETY: it takes no pointer.
    unsafe { SetWindowPos(window(), null_mut(), x, y, 0, 0, SWP_NOSIZE | SWP_NOZORDER) };
}

/// Fills the monitor that the window is on, or puts the window back.
pub(crate) fn set_fullscreen(is_fullscreen: bool) {
    let window = window();
    // SAFETY: each pointer is to a value of the type and size that the call writes.
    unsafe {
        let (style, place) = match (is_fullscreen, WINDOWED.get()) {
            (true, None) => {
                let style = GetWindowLongW(window, GWL_STYLE);
                let mut place = RECT::default();
                GetWindowRect(window, &mut place);
                WINDOWED.set(Some((style, place)));
                let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
                GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &mut monitor);
                (style & !WS_OVERLAPPEDWINDOW as i32, monitor.rcMonitor)
            }
            (false, Some(windowed)) => {
                WINDOWED.set(None);
                windowed
            }
            _ => return,
        };
        let RECT { left, top, right, bottom } = place;
        SetWindowLongW(window, GWL_STYLE, style);
        SetWindowPos(window, HWND_TOP, left, top, right - left, bottom - top, SWP_FRAMECHANGED);
    }
}

/// From now on fingers and pens come from [`pointers`], and no longer act as the mouse.
pub(super) fn take_touches() {
    // SAFETY: the procedure has the declared type, and uses no data of its own.
    unsafe { SetWindowSubclass(window(), Some(on_message), 0, 0) };
}

/// What the fingers have done since the last call.
pub(crate) fn pointers() -> Vec<Pointer> {
    POINTERS.take()
}

unsafe extern "system" fn on_message(
    window: HWND,
    message: u32,
    word: WPARAM,
    long: LPARAM,
    _: usize,
    _: usize,
) -> LRESULT {
    let is_cancelled = (word >> 16) as u32 & POINTER_MESSAGE_FLAG_CANCELED != 0;
    let phase = match message {
        WM_POINTERCAPTURECHANGED => Phase::Cancel,
        WM_POINTERUP | WM_POINTERUPDATE if is_cancelled => Phase::Cancel,
        WM_POINTERDOWN => Phase::Down,
        WM_POINTERUPDATE => Phase::Move,
        WM_POINTERUP => Phase::Up,
        // SAFETY: these are the arguments that Windows gave.
        _ => return unsafe { DefSubclassProc(window, message, word, long) },
    };
    let mut point = POINT { x: (long as i16).into(), y: ((long >> 16) as i16).into() };
    // SAFETY: the pointer is to a point.
    unsafe { ScreenToClient(window, &mut point) };
    let pixel = vec2(point.x as f32, point.y as f32);
    POINTERS.with_borrow_mut(|pointers| pointers.push(Pointer { number: word as u16, phase, pixel }));
    // Windows makes a click only of a message that is passed on.
    0
}
