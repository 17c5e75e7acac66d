//! What only Windows does: its shell, its paths, its touch screens and its monitors.

#![allow(unsafe_code, reason = "it calls Windows")]

use std::ptr::{null, null_mut};

use tabletide_input::pipe::{Record, Writer};
use tabletide_input::{DepthImage, Image, Lens};
use tabletide_protocol::SourceState::{Lost, Waiting};
use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::ClientToScreen;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    FindWindowExW, GetClientRect, GetSystemMetrics, GetWindowThreadProcessId, PostMessageW, SM_CXSCREEN, SM_CYSCREEN,
    WM_KEYDOWN, WM_KEYUP, WM_POINTERDOWN, WM_POINTERUP, WM_POINTERUPDATE,
};
use windows_sys::w;

use crate::harness::*;

/// The camera is a copy of this test. It writes to its standard error, where the test harness writes nothing.
#[test]
fn a_typed_command_sends_frames_from_a_folder_with_a_space_and_another_script() {
    if std::env::var_os("AS_CAMERA").is_some() {
        let mut image = Image::new([64, 48]).unwrap();
        image.pixels_mut().fill(1000);
        let lens = Lens { fx: 60.0, fy: 60.0, cx: 31.5, cy: 23.5, distortion: [0.0; 5] };
        let frame = Record::Depth(DepthImage::new(image, lens, 1.0).unwrap());
        return Writer::new(std::io::stderr()).unwrap().write(&frame).unwrap();
    }
    let mut served = TestDaemon::start("[depth]\nsource = 'exec:\"стол 1\\my camera.cmd\"'", |serve, folder| {
        serve.env("AS_CAMERA", std::env::current_exe().unwrap());
        std::fs::create_dir(folder.join("стол 1")).unwrap();
        let script = "@\"%AS_CAMERA%\" a_typed_command 2>&1 >chatter\r\n@echo it is broken 1>&2\r\n@exit 3\r\n";
        std::fs::write(folder.join(r"стол 1\my camera.cmd"), script).unwrap();
    });
    served.await_frames("depth", 1);
    served.await_status(Lost, "exited with 3: it is broken");
    served.await_frames("depth", 1);
}

#[test]
#[ignore = "needs a computer without the cameras' libraries"]
fn a_missing_library_is_named_with_its_place() {
    let advice = "put OpenNI2.dll, with the files that come with it, beside tabletide.exe";
    TestDaemon::start("[depth]\nsource = 'openni2'", |_, _| ()).await_status(Waiting, advice);
    assert!(succeed(&mut tabletide("devices")).contains(advice));
}

#[test]
#[ignore = "needs a computer without cameras"]
fn a_webcam_and_a_realsense_are_waited_for_with_the_reason() {
    TestDaemon::start("[infrared]\nsource = 'webcam'", |_, _| ()).await_status(Waiting, "no webcam is plugged in");
    TestDaemon::start("[depth]\nsource = 'realsense'", |_, _| ()).await_status(Waiting, "copy realsense2.dll");
    assert!(succeed(&mut tabletide("devices")).contains("Webcams: none"));
}

struct Window(HWND);

impl Window {
    fn of(game: &Running) -> Self {
        let (mut window, mut owner) = (null_mut(), 0);
        while owner != game.child.id() {
            // SAFETY: the class's name ends with a 0, and the other pointer is to a number.
            unsafe {
                window = FindWindowExW(null_mut(), window, w!("MINIQUADAPP"), null());
                GetWindowThreadProcessId(window, &mut owner);
            }
            assert!(!window.is_null());
        }
        Self(window)
    }

    /// The corner on the screen, and the size.
    fn place(&self) -> [i32; 4] {
        let (mut corner, mut inside) = (POINT::default(), RECT::default());
        // SAFETY: the pointers are to a point and a rectangle.
        unsafe { (ClientToScreen(self.0, &mut corner), GetClientRect(self.0, &mut inside)) };
        [corner.x, corner.y, inside.right, inside.bottom]
    }

    fn post(&self, message: u32, word: usize, low: i32, high: i32) {
        // SAFETY: these messages hold no pointers.
        assert_ne!(unsafe { PostMessageW(self.0, message, word, (high << 16 | low & 0xffff) as isize) }, 0);
    }

    fn finger(&self, message: u32, finger: usize, [x, y]: [i32; 2]) {
        let [left, top, ..] = self.place();
        self.post(message, finger, left + x, top + y);
    }

    fn tap(&self, pixel: [i32; 2]) {
        self.finger(WM_POINTERDOWN, 1, pixel);
        self.finger(WM_POINTERUP, 1, pixel);
    }

    fn press_f11(&self) {
        const SCAN_CODE: i32 = 0x57;
        self.post(WM_KEYDOWN, 0, 0, SCAN_CODE);
        self.post(WM_KEYUP, 0, 0, SCAN_CODE);
    }
}

fn play(words: &str) -> (Running, Running, TestFolder) {
    let (daemon, url) = Running::daemon("simulator");
    let dir = TestFolder::new();
    dir.write("games.toml", "idle_s = 1000\ntuning.cannons.bot_joins_s = 1000");
    let game =
        Running::start(&mut dir.command(&format!("play {words} --events --connect {url} --settings @games.toml")));
    (game, daemon, dir)
}

#[test]
#[ignore = "needs a desktop with OpenGL"]
fn fingers_on_the_screen_choose_a_game_fire_two_cannons_at_once_and_pause() {
    let (game, _daemon, _dir) = play("--bots");
    game.line_with("Attract");
    let window = Window::of(&game);
    window.tap([500, 375]);
    game.line_with("Launcher");
    await_frame(&game);
    window.tap([286, 595]);
    game.line_with("Playing | no winner yet after 0.0 s");
    await_frame(&game);
    for (message, drag) in [(WM_POINTERDOWN, 0), (WM_POINTERUPDATE, 135), (WM_POINTERUP, 135)] {
        window.finger(message, 7, [165 + drag, 217]);
        window.finger(message, 8, [835 - drag, 533]);
        await_frame(&game);
    }
    game.line_with(" 2 shots fired");
    window.finger(WM_POINTERDOWN, 7, [500, 615]);
    game.line_with("open latch");
    window.finger(WM_POINTERUPDATE, 7, [630, 615]);
    game.line_with("Paused");
}

#[test]
#[ignore = "needs a desktop with OpenGL"]
fn a_window_fills_its_monitor_and_f11_gives_it_its_size_back() {
    let (game, _daemon, _dir) = play("--fullscreen --size 640x480");
    game.line_with("Launcher");
    let window = Window::of(&game);
    // SAFETY: it takes no pointer.
    let [width, height] = [SM_CXSCREEN, SM_CYSCREEN].map(|side| unsafe { GetSystemMetrics(side) });
    wait_until(|| window.place() == [0, 0, width, height]);
    window.press_f11();
    wait_until(|| window.place()[2..] == [640, 480]);
    assert!(fail(&mut tabletide("play --monitor projector")).contains("choose one of DISPLAY"));
}
