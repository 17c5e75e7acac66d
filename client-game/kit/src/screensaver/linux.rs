//! Inhibits X's own screensaver, and those of GNOME and KDE, which under Wayland listen only to the session's bus.

use std::time::Duration;

use anyhow::Result;
use rustbus::connection::Timeout;
use rustbus::{MessageBuilder, RpcConn};
use x11rb::protocol::screensaver::ConnectionExt;
use x11rb::rust_connection::RustConnection;

const SERVICE: &str = "org.freedesktop.ScreenSaver";
const BUS_TIMEOUT: Timeout = Timeout::Duration(Duration::from_secs(25));

/// Each inhibition lasts as long as its connection, so a crash leaves none behind. Most machines lack one of the two.
pub(super) fn inhibit() -> (Option<RustConnection>, Option<RpcConn>) {
    (inhibit_x().ok(), inhibit_desktop().ok())
}

fn inhibit_x() -> Result<RustConnection> {
    let (connection, _) = RustConnection::connect(None)?;
    connection.screensaver_suspend(1)?.check()?;
    Ok(connection)
}

fn inhibit_desktop() -> Result<RpcConn> {
    let mut bus = RpcConn::session_conn(BUS_TIMEOUT)?;
    let call = MessageBuilder::new().call("Inhibit").with_interface(SERVICE);
    let mut call = call.on("/org/freedesktop/ScreenSaver").at(SERVICE).build();
    call.body.push_param2("Tabletide", "A game is being played")?;
    bus.send_message(&mut call)?.write_all().map_err(rustbus::connection::ll_conn::force_finish_on_error)?;
    Ok(bus)
}
