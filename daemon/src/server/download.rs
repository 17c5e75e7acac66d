//! Sends a recording as it is made, over a WebSocket: these routes are private to one version.
//!
//! The file comes in binary frames. Any text from the client ends it, and the closing frame counts what was left out.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use axum::extract::ws::{Message as Frame, WebSocket, close_code};
use axum::extract::{State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc;

use super::Service;
use super::session::take_leave;
use crate::recorder::{Outlet, Span};

const PART_BYTES: usize = 64 << 10;

pub(super) async fn from_now(State(service): State<Arc<Service>>, upgrade: WebSocketUpgrade) -> Response {
    begin(&service, upgrade, Span::FromNow)
}

pub(super) async fn last(State(service): State<Arc<Service>>, upgrade: WebSocketUpgrade) -> Response {
    begin(&service, upgrade, Span::Last)
}

fn begin(service: &Service, upgrade: WebSocketUpgrade, span: Span) -> Response {
    let Some(recorder) = &service.recorder else {
        return service
            .turn_away(StatusCode::CONFLICT, "it is a replay; `tabletide cut` takes a part of its file".into());
    };
    let (sender, parts) = mpsc::channel(2);
    match recorder.download(span, BufWriter::with_capacity(PART_BYTES, Parts(sender))) {
        Ok(outlet) => upgrade
            .protocols(service.access.subprotocols())
            .max_message_size(1 << 10)
            .max_frame_size(1 << 10)
            .on_upgrade(|socket| send(socket, parts, outlet)),
        Err(reason) => service.turn_away(StatusCode::CONFLICT, reason.to_string()),
    }
}

async fn send(socket: WebSocket, mut parts: mpsc::Receiver<Vec<u8>>, outlet: Arc<Outlet>) {
    let (mut sink, mut stream) = socket.split();
    let write = async {
        while let Some(part) = parts.recv().await {
            sink.send(Frame::binary(part)).await?;
        }
        Ok::<_, axum::Error>(())
    };
    let read = async {
        while let Some(Ok(frame)) = stream.next().await {
            if matches!(frame, Frame::Text(_)) {
                outlet.stop();
            }
        }
    };
    let is_whole = tokio::select! {
        written = write => written.is_ok(),
        () = read => false,
    };
    if is_whole {
        take_leave(&mut sink, &mut stream, close_code::NORMAL, &outlet.left_out().to_string()).await;
    } else {
        outlet.stop();
    }
}

/// Blocks the outlet's thread while the client is slow.
struct Parts(mpsc::Sender<Vec<u8>>);

impl Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let part = &bytes[..bytes.len().min(PART_BYTES)];
        self.0.blocking_send(part.into()).map(|()| part.len()).map_err(|_| io::Error::other("the client has gone"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
