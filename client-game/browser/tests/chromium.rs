//! The real Chromium, on pages that answer with their colour.

// Shell scripts start the browser, and record what it is given.
#![cfg(unix)]

use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tabletide_browser::{Browser, Key, PointerPhase, Tab, find};

const GREEN: &str = "document.body.style.background = '#0f0'";

#[track_caller]
fn await_that(mut holds: impl FnMut() -> bool) {
    assert!((0..4500).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        holds()
    }));
}

/// Waits until the page has a pure colour. Channel 0 is red, 1 green and 2 blue.
#[track_caller]
fn await_colour(tab: &Tab, channel: usize) {
    let is_pure = |pixel: &[u8]| (0..3).all(|each| (pixel[each] > 128) == (each == channel));
    await_that(|| {
        tab.frame().is_some_and(|frame| frame.size == [300, 200] && is_pure(&frame.rgba[frame.rgba.len() - 4..]))
    });
}

fn page(browser: &mut Browser, body: &str) -> Tab {
    let tab = browser.open([300, 200]);
    tab.show(&format!(
        "<!doctype html><body style='background: #f00; margin: 0; height: 200px; touch-action: none'>{body}"
    ));
    tab
}

#[test]
#[ignore = "needs Chromium"]
fn several_fingers_the_mouse_and_keys_reach_their_own_pages() {
    let mut browser = Browser::new(find(None).unwrap(), Vec::new());
    let two_then_one = "let most = 0; ontouchstart = event => most = event.touches.length;
        ontouchend = event => { if (most == 2 && event.touches.length == 1 && event.touches[0].clientX == 200)";
    let mut touched = page(&mut browser, &format!("<script>{two_then_one} {GREEN} }}</script>"));
    let typed = page(&mut browser, &format!("<input style='height: 50px' onchange=\"if (value == 'é!') {GREEN}\">"));
    for tab in [&touched, &typed] {
        await_colour(tab, 0);
    }

    for (finger, phase, x) in [
        (7, PointerPhase::Down, 20.0),
        (9, PointerPhase::Down, 100.0),
        (9, PointerPhase::Move, 200.0),
        (7, PointerPhase::Up, 20.0),
    ] {
        touched.touch(finger, phase, [x, 50.0]);
    }
    await_colour(&touched, 1);

    assert!(!typed.wants_keys());
    for phase in [PointerPhase::Down, PointerPhase::Up] {
        typed.drag(phase, [20.0, 20.0]);
    }
    await_that(|| typed.wants_keys());
    for key in [Key::Character('é'), Key::Character('x'), Key::Backspace, Key::Character('!'), Key::Enter] {
        typed.press(key);
    }
    await_colour(&typed, 1);
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_reaches_only_the_listed_sites() {
    let [listed, other] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let here = listed.local_addr().unwrap();
    let there = other.local_addr().unwrap();
    let attempts = format!(
        "Promise.allSettled([fetch('http://{there}/', {{ mode: 'no-cors' }}), fetch('http://localhost:{}/', {{ mode: 'no-cors' }}),
            new Promise(done => new WebSocket('ws://{there}/').onclose = done)]).then(() => {GREEN})",
        there.port()
    );
    std::thread::spawn(move || {
        for mut stream in listed.incoming().flatten() {
            let _ = stream.read(&mut [0; 4096]);
            let _ =
                write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<body><script>{attempts}</script>");
        }
    });
    let mut browser = Browser::new(find(None).unwrap(), vec![here.into()]);
    let [refused, allowed] = [there, here].map(|address| {
        let tab = browser.open([300, 200]);
        tab.visit(&format!("http://{address}/"));
        tab
    });
    await_colour(&allowed, 1);
    await_that(|| refused.frame().is_some());
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err());
}

fn script(folder: &Path, text: &str) -> PathBuf {
    let path = folder.join("browser");
    std::fs::write(&path, format!("#!/bin/sh\n{text}")).unwrap();
    // Under root it runs as another user, who must be able to write beside it.
    assert!(Command::new("chmod").arg("777").args([folder, &path]).status().unwrap().success());
    path
}

/// A script that records its process id, its user and its arguments, and then runs the real Chromium.
fn recording_script(folder: &Path) -> PathBuf {
    let notes = r#"id -u > "$0.user"; printf '%s\n' "$@" > "$0.arguments"; echo $$ > "$0.pid""#;
    script(folder, &format!("{notes}; exec {:?} \"$@\"", find(None).unwrap()))
}

/// Runs a test again in a process of its own, where [`program_of_child`] gives `program`.
fn child(test: &str, program: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--include-ignored", "--nocapture"]).env("TABLETIDE_TEST_BROWSER", program);
    command
}

fn program_of_child() -> Option<PathBuf> {
    std::env::var_os("TABLETIDE_TEST_BROWSER").map(PathBuf::from)
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_that_dies_is_started_again_on_the_same_page() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Browser::new(recording_script(folder.path()), Vec::new());
    let tab = page(&mut browser, "");
    let id = || std::fs::read_to_string(folder.path().join("browser.pid")).unwrap();
    await_colour(&tab, 0);
    let first = id();
    assert!(Command::new("kill").args(["-9", first.trim()]).status().unwrap().success());
    await_that(|| id() != first);
    await_colour(&tab, 0);
}

#[test]
#[ignore = "needs Chromium"]
fn it_has_its_sandbox_and_its_profile_goes_when_the_game_is_killed() {
    if let Some(program) = program_of_child() {
        let mut browser = Browser::new(program.clone(), Vec::new());
        let tab = page(&mut browser, "");
        await_colour(&tab, 0);
        std::fs::write(program.with_extension("ready"), "").unwrap();
        std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).unwrap();
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let program = recording_script(folder.path());
    let mut game = child("it_has_its_sandbox_and_its_profile_goes_when_the_game_is_killed", &program);
    let mut game = game.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    await_that(|| program.with_extension("ready").exists());
    let [user, arguments] =
        ["user", "arguments"].map(|it| std::fs::read_to_string(program.with_extension(it)).unwrap());
    let profile = Path::new(arguments.lines().find_map(|line| line.strip_prefix("--user-data-dir=")).unwrap());
    let had_profile = profile.join("Default").exists();
    game.kill().unwrap();
    game.wait().unwrap();
    assert!(had_profile && user.trim() != "0" && !arguments.contains("--no-sandbox"), "{user}{arguments}");
    await_that(|| !profile.exists());
}

#[test]
fn a_browser_that_never_starts_is_given_up_and_the_log_says_why() {
    if let Some(program) = program_of_child() {
        let mut browser = Browser::new(program, Vec::new());
        let tab = page(&mut browser, "");
        await_that(|| browser.has_given_up());
        assert!(tab.frame().is_none());
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let snap = script(folder.path(), "echo 'Sorry, home directories' >&2; exit 1; exec /snap/bin/chromium");
    let output = child("a_browser_that_never_starts_is_given_up_and_the_log_says_why", &snap).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && log.contains("Sorry, home directories\n  it is a snap"), "{log}");
    assert!(find(Some(&folder.path().join("none"))).is_none());
}
