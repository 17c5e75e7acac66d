//! Passes the daemon's stream on to a page.
//!
//! The daemon lets in only the pages that its config lists, and a page has no safe place for the token. So the launcher
//! connects in its place.

use std::sync::Arc;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message as Frame, WebSocket};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tabletide_protocol::{AsyncClient, Event, Format, Message, Refused, Request};
use tokio::sync::Notify;

const MAX_REQUEST_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub(super) struct Relay {
    pub url: String,
    /// Ends the streams that are open.
    pub closing: Arc<Notify>,
}

impl Relay {
    pub fn accept(self, upgrade: WebSocketUpgrade, query: &str) -> Response {
        let (json, others): (Vec<_>, Vec<_>) = query.split('&').partition(|&pair| pair == "format=json");
        let format = if json.is_empty() { Format::Bincode } else { Format::Json };
        let daemon = match AsyncClient::connect(&format!("{}?{}", self.url, others.join("&"))) {
            Ok(daemon) => daemon,
            Err(error) => return (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
        };
        upgrade.max_message_size(MAX_REQUEST_BYTES).on_upgrade(async move |page| {
            tokio::select! {
                _ = relay(page, daemon, format) => {}
                () = self.closing.notified() => {}
            }
        })
    }
}

/// Ends when either side has gone. The page's client then connects again.
async fn relay(mut page: WebSocket, mut daemon: AsyncClient, format: Format) -> Option<()> {
    loop {
        let events = tokio::select! {
            events = daemon.wait() => events,
            frame = page.recv() => Vec::from_iter(pass_on(frame?.ok()?, &daemon).map(Event::Message)),
        };
        for event in events {
            let Event::Message(message) = event else { return None };
            for part in message.encode_in_parts(format) {
                let frame = if format == Format::Json {
                    Frame::text(String::from_utf8(part).ok()?)
                } else {
                    Frame::binary(part)
                };
                page.send(frame).await.ok()?;
            }
        }
    }
}

/// Returns a refusal for what is no request, as the daemon would. A client probes a silent connection with that.
fn pass_on(frame: Frame, daemon: &AsyncClient) -> Option<Message> {
    let request = match frame {
        Frame::Text(text) => Request::decode(text.as_bytes(), Format::Json),
        Frame::Binary(bytes) => Request::decode(&bytes, Format::Bincode),
        _ => return None,
    };
    let refusal = request.map(|request| daemon.send(&request)).err()?;
    Some(Message::Refused(Refused { reason: format!("not a request: {refusal}") }))
}
