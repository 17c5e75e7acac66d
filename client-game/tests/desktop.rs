//! The window among a desktop's other parts: the screensaver, the session's bus and the sound devices.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, PipeWriter};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use x11rb::protocol::screensaver::{ConnectionExt as _, State};
use x11rb::protocol::xproto::{Blanking, ConnectionExt as _, Exposures, ScreenSaver};
use x11rb::rust_connection::RustConnection;

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(90);

/// A process that is ended when this is dropped, and the lines of one of its outputs.
struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    fn start(command: &mut Command, output_to: fn(&mut Command, PipeWriter) -> &mut Command) -> Self {
        let (output, input) = std::io::pipe().unwrap();
        let (sender, lines) = mpsc::channel();
        let child = output_to(command, input).spawn().unwrap();
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    #[track_caller]
    fn wait_for_line(&self, words: &str) {
        wait_until(|| self.lines.try_iter().any(|line| line.contains(words)));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Starts a server, and returns it with the first line that it prints.
fn start_server(program: &str, arguments: &str) -> (Process, String) {
    let server = Process::start(Command::new(program).args(arguments.split(' ')), Command::stdout);
    let line = server.lines.recv_timeout(TIMEOUT).unwrap();
    (server, line)
}

fn virtual_display() -> (Process, String) {
    let (server, number) = start_server("Xvfb", "-displayfd 1 -noreset -screen 0 320x240x24");
    (server, format!(":{number}"))
}

/// A command that runs the game with no daemon, and with none of the user's own files or services.
fn game(display: &str, folder: &Path) -> Command {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let mut game = Command::new(env!("CARGO_BIN_EXE_tabletide-game"));
    game.args(["--size", "320x240", "--connect", &closed]).env("DISPLAY", display).env("XDG_DATA_HOME", folder);
    game.env("ALSA_CONFIG_PATH", folder.join("alsa.conf")).env_remove("DBUS_SESSION_BUS_ADDRESS");
    game
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT);
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
#[ignore = "needs Xvfb, Mesa, dbus-daemon and dbus-monitor"]
fn a_full_screen_holds_off_the_screensavers_of_x_and_of_the_desktop_until_it_closes() {
    let (_server, display) = virtual_display();
    let folder = tempfile::tempdir().unwrap();
    let listen = format!("--address=unix:path={}", folder.path().join("bus").display());
    let (_bus, address) = start_server("dbus-daemon", &format!("--session --nofork --print-address {listen}"));
    let (monitor, _) = start_server("dbus-monitor", &format!("--address {address}"));
    let mut game = game(&display, folder.path());
    let game =
        Process::start(game.args(["--bots", "--fullscreen"]).env("DBUS_SESSION_BUS_ADDRESS", address), Command::stderr);
    monitor.wait_for_line("path=/org/freedesktop/ScreenSaver; interface=org.freedesktop.ScreenSaver; member=Inhibit");

    let (x, screen) = RustConnection::connect(Some(&display)).unwrap();
    let root = x11rb::connection::Connection::setup(&x).roots[screen].root;
    let saver = || x.screensaver_query_info(root).unwrap().reply().unwrap();
    x.force_screen_saver(ScreenSaver::RESET).unwrap();
    x.set_screen_saver(1, 0, Blanking::PREFERRED, Exposures::DEFAULT).unwrap();
    wait_until(|| saver().ms_since_user_input > 1500);
    assert_eq!(saver().state, u8::from(State::OFF));
    drop(game);
    wait_until(|| saver().state == u8::from(State::ON));
}

#[test]
#[ignore = "needs Xvfb, Mesa and libasound"]
fn the_chosen_sound_device_is_used_once_it_has_come() {
    let (_server, display) = virtual_display();
    let folder = tempfile::tempdir().unwrap();
    let [alsa, sound, settings] = ["alsa.conf", "sound.raw", "games.toml"].map(|name| folder.path().join(name));
    std::fs::write(&alsa, "pcm.default { type null }").unwrap();
    std::fs::write(&settings, "speaker = 'projector'").unwrap();
    let game = Process::start(game(&display, folder.path()).arg("--settings").arg(settings), Command::stderr);
    game.wait_for_line("there is no sound, because the device \"projector\" cannot be opened");
    std::fs::write(&alsa, format!("pcm.projector {{ type file; file {sound:?}; slave.pcm {{ type null }} }}")).unwrap();
    wait_until(|| sound.metadata().is_ok_and(|file| file.len() > 0));
}
