//! Serves a game's page to the browser that the launcher has started, and to nobody else.

mod relay;
#[cfg(test)]
mod tests;

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::Result;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, COOKIE, ORIGIN, SET_COOKIE};
use axum::http::{StatusCode, Uri};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use constant_time_eq::constant_time_eq;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::sync::{Notify, oneshot};
use tower_http::services::ServeDir;

use relay::Relay;

/// A game that is one file with everything in it can be this large.
const MAX_PAGE_BYTES: usize = 256 << 20;
/// Dots stay, so that a page's errors name its file as it is written.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.');
/// A page can fail in every frame, so only its first errors are logged, and only the start of each.
const MAX_ERRORS: usize = 20;
const MAX_ERROR_CHARS: usize = 400;

/// It stops when this is dropped.
pub(crate) struct PageServer {
    pub address: SocketAddr,
    /// This address can be opened once. It gives the browser a cookie, which every other request needs. Other users of
    /// the computer can see it in the browser's command line, but by then it is used up.
    pub entrance: String,
    closing: Arc<Notify>,
    _stop: oneshot::Sender<()>,
}

struct Site {
    origin: String,
    entrance_path: String,
    has_been_entered: AtomicBool,
    cookie: String,
    page_path: String,
    script_tag: String,
}

impl PageServer {
    /// The page gets the stream of the daemon at `url`. Its heartbeat is passed on to `heartbeat`.
    pub fn start(root: &Path, file: &str, url: &str, volume: f32, heartbeat: SocketAddr) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
        let address = listener.local_addr()?;
        let site = Arc::new(Site {
            origin: format!("http://{address}"),
            entrance_path: format!("/.tabletide/{}", secret()?),
            has_been_entered: AtomicBool::new(false),
            cookie: format!("tabletide={}", secret()?),
            page_path: format!("/{}", utf8_percent_encode(file, ESCAPED)),
            script_tag: format!(r#"<script src="/.tabletide/launcher.js" data-volume="{volume:.2}"></script>"#),
        });
        let entrance = format!("{}{}", site.origin, site.entrance_path);
        let socket = Arc::new(UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?);
        let closing = Arc::new(Notify::new());
        let relay = Relay { url: url.into(), closing: closing.clone() };
        let stream =
            async move |uri: Uri, upgrade: WebSocketUpgrade| relay.accept(upgrade, uri.query().unwrap_or_default());
        let pass_on = |word: &'static [u8]| {
            let socket = socket.clone();
            post(async move || _ = socket.send_to(word, heartbeat))
        };
        let errors = Arc::new(AtomicUsize::new(0));
        let log_error = async move |text: String| {
            if errors.fetch_add(1, Ordering::Relaxed) < MAX_ERRORS {
                let start = String::from_iter(text.chars().take(MAX_ERROR_CHARS));
                tabletide_log::log!("warning: in the game's page: {}", start.replace(char::is_control, " "));
            }
        };
        let routes = Router::new()
            .route("/v1/stream", get(stream))
            .route("/.tabletide/launcher.js", get(([(CONTENT_TYPE, "text/javascript")], include_str!("launcher.js"))))
            .route("/.tabletide/alive", pass_on(b"alive"))
            .route("/.tabletide/crashed", pass_on(b"crashed"))
            .route("/.tabletide/error", post(log_error))
            .fallback_service(ServeDir::new(root))
            .layer(middleware::from_fn_with_state(site, guard));
        let (stop, stopped) = oneshot::channel();
        runtime.spawn(axum::serve(listener, routes).into_future());
        std::thread::spawn(move || runtime.block_on(stopped));
        Ok(Self { address, entrance, closing, _stop: stop })
    }

    /// The page connects again by itself, and so misses what happens until then.
    pub fn close_streams(&self) {
        self.closing.notify_waiters();
    }
}

async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let is_same = |given: &str, secret: &str| constant_time_eq(given.as_bytes(), secret.as_bytes());
    if is_same(request.uri().path(), &site.entrance_path) && !site.has_been_entered.swap(true, Ordering::Relaxed) {
        let cookie = format!("{}; Path=/; HttpOnly; SameSite=Strict", site.cookie);
        return ([(SET_COOKIE, cookie)], Redirect::to(&site.page_path)).into_response();
    }
    let cookies = request.headers().get(COOKIE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_own_page = request.headers().get(ORIGIN).is_none_or(|origin| *origin == *site.origin);
    if !is_own_page || !cookies.split("; ").any(|cookie| is_same(cookie, &site.cookie)) {
        return StatusCode::FORBIDDEN.into_response();
    }
    with_script(next.run(request).await, &site.script_tag).await
}

async fn with_script(response: Response, tag: &str) -> Response {
    let is_page = response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if !is_page || response.status() != StatusCode::OK {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let Ok(page) = to_bytes(body, MAX_PAGE_BYTES).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    head.headers.remove(CONTENT_LENGTH);
    let (before, after) = page.split_at(script_offset(&page));
    Response::from_parts(head, Body::from([before, tag.as_bytes(), after].concat()))
}

/// The script must run before the page's own, but a byte order mark and a doctype count only if they come first.
fn script_offset(page: &[u8]) -> usize {
    const DOCTYPE: &[u8] = b"<!doctype";
    let start = page.windows(DOCTYPE.len()).take(4096).position(|bytes| bytes.eq_ignore_ascii_case(DOCTYPE));
    let doctype_end = start.and_then(|start| Some(start + 1 + page[start..].iter().position(|&byte| byte == b'>')?));
    doctype_end.unwrap_or(page.iter().take_while(|byte| !byte.is_ascii()).count())
}

fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
