//! The daemon as a service: what it tells systemd and its log, and how it stops.

use std::fs::File;
use std::net::TcpStream;
use std::os::unix::net::UnixDatagram;

use nix::sys::signal::{SIGHUP, SIGTERM};
use tabletide_protocol::{Event, Message, SourceState};

use crate::harness::*;

#[test]
fn systemd_hears_that_it_is_ready_alive_and_stopping_and_a_stalled_client_does_not_hold_it_up() {
    let desk = Desk::new();
    let systemd = UnixDatagram::bind(desk.path("notify")).unwrap();
    systemd.set_read_timeout(Some(PATIENCE)).unwrap();
    let hear = || {
        let mut bytes = [0; 100];
        let length = systemd.recv(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes[..length]).trim().to_owned()
    };
    let mut served =
        Served::start("[depth]\nsource = 'simulator'", |serve, _| _ = serve.env("NOTIFY_SOCKET", desk.path("notify")));
    let _stalled =
        tungstenite::client(format!("{}?format=json", served.url), TcpStream::connect(address(&served.url)).unwrap())
            .unwrap();
    assert_eq!([hear(), hear(), hear()], ["READY=1", "WATCHDOG=1", "WATCHDOG=1"]);
    served.await_status(SourceState::Live, "");
    signal(served.daemon.child.id(), SIGTERM);
    assert_eq!(std::iter::repeat_with(hear).find(|word| word != "WATCHDOG=1").unwrap(), "STOPPING=1");
    await_that(|| {
        served.client.poll().iter().any(|event| matches!(event, Event::Lost(reason) if reason.contains("stopping")))
    });
    assert!(served.daemon.child.wait().unwrap().success());
}

#[test]
fn a_json_log_holds_back_an_error_that_repeats_and_never_holds_the_token() {
    let desk = Desk::new();
    desk.write("token", "s3cret");
    desk.write("table.toml", "depth.source = 'simulator'\nserver.token_file = 'token'");
    let mut serve = desk.command("serve --config @table.toml --log-format json");
    let (mut daemon, url) = Running::listening(serve.stderr(File::create(desk.path("log")).unwrap()));
    assert!(tungstenite::connect(format!("{url}?token=s3cret")).is_err());
    desk.write("table.toml", "\"a\\\"\\nb\" = 1");
    for _ in 0..40 {
        signal(daemon.child.id(), SIGHUP);
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
    succeed(tabletide(&format!("doctor --connect {url}")).env("TABLETIDE_TOKEN", "s3cret"));
    signal(daemon.child.id(), SIGTERM);
    daemon.child.wait().unwrap();
    let message =
        |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["message"].as_str().unwrap().to_owned();
    let messages: Vec<String> = desk.text("log").lines().map(message).collect();
    assert_eq!(
        messages
            .iter()
            .filter(|line| line.starts_with("the old settings stay") && line.contains("unknown key"))
            .count(),
        5
    );
    assert!(
        messages.last().unwrap().contains("more times: the old settings stay") && !desk.text("log").contains("s3cret")
    );
}

#[test]
fn a_hangup_takes_on_another_source_and_goes_back_if_that_cannot_start() {
    let mut served = Served::start("[depth]\nsource = 'simulator:uncalibrated'", |_, _| {});
    let rewrite = |served: &Served, text: &str| {
        std::fs::write(served.folder.path().join("table.toml"), text).unwrap();
        signal(served.daemon.child.id(), SIGHUP);
    };
    served.await_status(SourceState::Live, "");
    succeed(&mut tabletide(&format!("calibrate --auto --connect {}", served.url)));
    rewrite(&served, "[depth]\nsource = 'nowhere.mcap'");
    served.until(|message| matches!(message, Message::Hello(_)));
    await_that(|| {
        served.client.poll();
        served.client.state().sources().iter().any(|source| source.calibrated && source.state == SourceState::Live)
    });
    rewrite(&served, "[infrared]\nsource = 'simulator'");
    served.await_frames("infrared", 3);
}
