//! The HTTP server: the stream, the console, the metrics, and downloads of recordings.

mod access;
mod console;
mod download;
mod guard;
mod metrics;
mod page;
mod report;
mod requests;
mod session;
mod state;
mod stream;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

use crate::runtime::Heartbeat;
pub(crate) use access::Access;
use access::STREAM_PATH;
pub(crate) use state::ServerState;
use state::{Addresses, MAX_REQUEST_BYTES};

/// Connections that have not become WebSockets are limited in number and in time, so they cannot use up descriptors. At
/// the limit the oldest is closed, so idle connections keep nobody out.
const MAX_HANDSHAKES: usize = 512;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// The kernel's send buffer is a backlog that a slow client cannot skip, so it is kept small.
const SEND_BUFFER_BYTES: usize = 128 << 10;
/// Linux can also limit the part of that buffer that has not been sent yet.
#[cfg(target_os = "linux")]
const UNSENT_BYTES: u32 = 1 << 10;
/// These threads encode height maps, trace contours, and wait for the console's pictures and calibrations.
const BLOCKING_THREADS: usize = 8;
const CLOSE_POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(crate) struct Listener {
    pub address: SocketAddr,
    socket: std::net::TcpListener,
}

impl Listener {
    pub fn bind(address: SocketAddr) -> Result<Self> {
        let socket = std::net::TcpListener::bind(address).map_err(|error| {
            anyhow!("cannot listen on {address}: {error}\n  stop what is using it, or choose another with --listen")
        })?;
        socket.set_nonblocking(true)?;
        Ok(Self { address: socket.local_addr()?, socket })
    }

    /// Returns the work of the server's thread, which ends when the hub is closed.
    pub fn prepare(self, server: Arc<ServerState>) -> Result<impl FnOnce() + Send> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(BLOCKING_THREADS)
            .build()?;
        let socket = runtime.block_on(async { TcpListener::from_std(self.socket) })?;
        Ok(move || {
            runtime.block_on(async {
                tokio::select! {
                    () = accept(socket, server.clone()) => {}
                    () = beat(&server.counters.server_heartbeat) => {}
                    _ = server.hub.closed() => {}
                }
                let _ = tokio::time::timeout(server.hub.closed().await, async {
                    while !server.hub.clients().is_empty() {
                        tokio::time::sleep(CLOSE_POLL_INTERVAL).await;
                    }
                })
                .await;
            });
        })
    }
}

async fn beat(heartbeat: &Heartbeat) {
    loop {
        heartbeat.beat();
        tokio::time::sleep(Heartbeat::INTERVAL).await;
    }
}

async fn accept(socket: TcpListener, server: Arc<ServerState>) {
    let routes = Router::new()
        .route(STREAM_PATH, get(stream::upgrade))
        .route("/healthz", get(metrics::health))
        .route("/metrics", get(metrics::metrics))
        .route("/recording", get(download::from_now))
        .route("/recording/last", get(download::last))
        .route("/console/overview", get(console::overview))
        .route("/console/config", get(console::config))
        .route("/console/picture/{sensor}", get(console::picture))
        .route("/usage.csv", get(console::usage_csv))
        .route("/console/usage", get(console::usage))
        .route("/console/report", get(report::download))
        .route("/console/scan", get(console::scan))
        .route("/console/calibrate", post(console::calibrate))
        .fallback(get(page::file))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES));
    let routes = routes.layer(middleware::from_fn_with_state(server.clone(), guard::guard)).with_state(server);
    let mut handshakes = VecDeque::<JoinHandle<_>>::new();
    loop {
        match socket.accept().await {
            Ok((connection, _)) => {
                handshakes.retain(|task| !task.is_finished());
                if handshakes.len() >= MAX_HANDSHAKES
                    && let Some(oldest) = handshakes.pop_front()
                {
                    oldest.abort();
                    // Its descriptor is closed only once the task has ended.
                    let _ = oldest.await;
                }
                // A connection that fails concerns nobody else.
                handshakes.push_back(tokio::spawn(serve_connection(connection, routes.clone())));
            }
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

async fn serve_connection(connection: TcpStream, routes: Router) -> Result<()> {
    connection.set_nodelay(true)?;
    socket2::SockRef::from(&connection).set_send_buffer_size(SEND_BUFFER_BYTES)?;
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&connection).set_tcp_notsent_lowat(UNSENT_BYTES)?;
    let routes = TowerToHyperService::new(
        routes.layer(Extension(Addresses { own: connection.local_addr()?, other: connection.peer_addr()? })),
    );
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HANDSHAKE_TIMEOUT).max_buf_size(16 << 10);
    Ok(http.serve_connection(TokioIo::new(connection), routes).with_upgrades().await?)
}
