//! The real Chromium, on pages that answer with their colour.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tabletide_browser::{Browser, Key, Stroke, Tab, find};

const GREEN: &str = "document.body.style.background = '#0f0'";

#[track_caller]
fn await_that(mut holds: impl FnMut() -> bool) {
    assert!((0..4500).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        holds()
    }));
}

/// 0 is red, 1 green and 2 blue.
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
    [&touched, &typed].into_iter().for_each(|tab| await_colour(tab, 0));

    for (finger, stroke, x) in
        [(7, Stroke::Down, 20.0), (9, Stroke::Down, 100.0), (9, Stroke::Move, 200.0), (7, Stroke::Up, 20.0)]
    {
        touched.touch(finger, stroke, [x, 50.0]);
    }
    await_colour(&touched, 1);

    assert!(!typed.wants_keys());
    [Stroke::Down, Stroke::Up].into_iter().for_each(|stroke| typed.drag(stroke, [20.0, 20.0]));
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
    let (here, there) = (listed.local_addr().unwrap(), other.local_addr().unwrap());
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
    assert!(std::process::Command::new("chmod").arg("+x").arg(&path).status().unwrap().success());
    path
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_that_dies_is_started_again_on_the_same_page() {
    let folder = tempfile::tempdir().unwrap();
    let noting = script(folder.path(), &format!("echo $$ > \"$0.pid\"; exec {:?} \"$@\"", find(None).unwrap()));
    let mut browser = Browser::new(noting, Vec::new());
    let (tab, id) = (page(&mut browser, ""), || std::fs::read_to_string(folder.path().join("browser.pid")).unwrap());
    await_colour(&tab, 0);
    let first = id();
    assert!(std::process::Command::new("kill").args(["-9", first.trim()]).status().unwrap().success());
    await_that(|| id() != first);
    await_colour(&tab, 0);
}

#[test]
fn a_browser_that_never_starts_is_given_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Browser::new(script(folder.path(), "exit 1"), Vec::new());
    let tab = page(&mut browser, "");
    await_that(|| browser.has_given_up());
    assert!(tab.frame().is_none() && find(Some(&folder.path().join("none"))).is_none());
}
