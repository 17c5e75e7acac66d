//! The stream's URL, and the upgrade to WebSocket.

use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::extract::{Query, State, WebSocketUpgrade};
use axum::http::header::{ORIGIN, USER_AGENT};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Response;
use tabletide_protocol::Format;

use super::session;
use super::state::{Addresses, MAX_REQUEST_BYTES, ServerState};
use crate::hub::{MAX_CLIENTS, Peer, Subscription};
use tabletide_input::one_line;

const MAX_NAME_CHARS: usize = 120;

pub(super) async fn upgrade(
    State(server): State<Arc<ServerState>>,
    Extension(addresses): Extension<Addresses>,
    headers: HeaderMap,
    uri: Uri,
    upgrade: WebSocketUpgrade,
) -> Response {
    let subscription = match Query::try_from_uri(&uri)
        .map_err(|error| error.body_text())
        .and_then(|Query(pairs)| parse_subscription(pairs))
    {
        Ok(subscription) => subscription,
        Err(reason) => return server.refuse(StatusCode::BAD_REQUEST, reason),
    };
    let name =
        headers.get(ORIGIN).or(headers.get(USER_AGENT)).map(|name| one_line(&String::from_utf8_lossy(name.as_bytes())));
    let name = name.unwrap_or_default().chars().take(MAX_NAME_CHARS).collect();
    let Some(subscriber) =
        server.hub.subscribe(subscription, Peer { address: addresses.other, name, since: Instant::now() })
    else {
        return server.refuse(
            StatusCode::SERVICE_UNAVAILABLE,
            format!("there are {MAX_CLIENTS} clients already, which is the limit"),
        );
    };
    upgrade
        .protocols(server.access.subprotocols())
        .read_buffer_size(1 << 10)
        // A frame's messages nearly always fit, and then wake the client only once.
        .write_buffer_size(48 << 10)
        .max_message_size(MAX_REQUEST_BYTES)
        .max_frame_size(MAX_REQUEST_BYTES)
        .on_upgrade(move |socket| session::run(socket, subscriber, server))
}

fn parse_subscription(query: Vec<(String, String)>) -> Result<Subscription, String> {
    let mut streams = "heights,shapes,touches".to_string();
    let mut format = Format::Bincode;
    let mut level_mm = None;
    let mut is_exhibit = false;
    for (key, value) in query {
        match (key.as_str(), value.as_str()) {
            ("streams", _) => streams = value,
            ("format", "bincode") => format = Format::Bincode,
            ("format", "json") => format = Format::Json,
            ("format", _) => return Err(format!("there is no format {value:?}; use bincode or json")),
            ("exhibit", "true") => is_exhibit = true,
            ("level_mm", _) => {
                let number = value.parse::<f32>().ok().filter(|level| level.is_finite());
                level_mm = Some(number.ok_or_else(|| format!("level_mm must be a number, not {value:?}"))?);
            }
            _ => return Err(format!("there is no parameter {key:?}; use streams, format or level_mm")),
        }
    }
    let mut subscription =
        Subscription { format, is_exhibit, heights: false, shapes: false, touches: false, ..Subscription::DEFAULT };
    for name in streams.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        match name {
            "heights" => subscription.heights = true,
            "shapes" => subscription.shapes = true,
            "touches" => subscription.touches = true,
            "kinds" => subscription.kinds = true,
            "guides" => subscription.guides = true,
            "patterns" => subscription.patterns = true,
            "reports" => subscription.reports = true,
            "contours" => {
                subscription.contours_at_mm = Some(level_mm.ok_or("contours need a level; add &level_mm=20, say")?)
            }
            _ => {
                return Err(format!(
                    "there is no stream {name:?}; use heights, shapes, touches, kinds, contours, guides, patterns or reports"
                ));
            }
        }
    }
    Ok(subscription)
}
