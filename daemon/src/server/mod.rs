//! The HTTP server: the stream, the console, and downloads of recordings.

mod access;
mod console;
mod download;
mod session;
mod stream;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use anyhow::{Result, anyhow};
use axum::routing::get;
use axum::{Extension, Router, middleware};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tabletide_protocol::Steer;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;

use crate::counters::Counters;
use crate::hub::Hub;
use crate::recorder::Recorder;
pub(crate) use access::Access;

const STREAM_PATH: &str = "/v1/stream";
/// Connections that have not become clients are limited in number and in time, so they cannot use up descriptors.
const MAX_HANDSHAKES: usize = 512;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// What the system holds for a slow client is a backlog that cannot be skipped, so it is kept small.
const SEND_BUFFER_BYTES: usize = 128 << 10;
/// Linux can also limit the part of it that is not yet on its way.
#[cfg(target_os = "linux")]
const UNSENT_BYTES: u32 = 1 << 10;
const LOOK_FOR_LEAVERS_EVERY: Duration = Duration::from_millis(10);

pub(crate) struct Service {
    pub hub: Arc<Hub>,
    pub access: Access,
    pub counters: Arc<Counters>,
    /// One for each source that can be steered.
    pub steering: Vec<SyncSender<Steer>>,
    /// A replay has none.
    pub recorder: Option<Arc<Recorder>>,
    /// Whether a client may take nothing for any length of time.
    pub is_patient: bool,
}

/// The address that a connection came in on.
#[derive(Clone, Copy)]
struct OwnAddress(SocketAddr);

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
    pub fn prepare(self, service: Service) -> Result<impl FnOnce() + Send> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(1).build()?;
        let socket = runtime.block_on(async { TcpListener::from_std(self.socket) })?;
        let service = Arc::new(service);
        Ok(move || {
            runtime.block_on(async {
                tokio::select! {
                    () = accept(socket, service.clone()) => {}
                    _ = service.hub.closed() => {}
                }
                let _ = tokio::time::timeout(service.hub.closed().await, async {
                    while service.hub.overview().1 > 0 {
                        tokio::time::sleep(LOOK_FOR_LEAVERS_EVERY).await;
                    }
                })
                .await;
            });
        })
    }
}

async fn accept(socket: TcpListener, service: Arc<Service>) {
    let routes = Router::new()
        .route("/", get(console::page))
        .route(STREAM_PATH, get(stream::upgrade))
        .route("/recording", get(download::from_now))
        .route("/recording/last", get(download::last));
    let routes = routes.layer(middleware::from_fn_with_state(service.clone(), access::guard)).with_state(service);
    let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
    while let Ok(permit) = handshakes.clone().acquire_owned().await {
        match socket.accept().await {
            Ok((connection, _)) => {
                let routes = routes.clone();
                // A connection that fails concerns nobody else.
                tokio::spawn(async move {
                    let _ = converse(connection, routes).await;
                    drop(permit);
                });
            }
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

async fn converse(connection: TcpStream, routes: Router) -> Result<()> {
    connection.set_nodelay(true)?;
    socket2::SockRef::from(&connection).set_send_buffer_size(SEND_BUFFER_BYTES)?;
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&connection).set_tcp_notsent_lowat(UNSENT_BYTES)?;
    let routes = TowerToHyperService::new(routes.layer(Extension(OwnAddress(connection.local_addr()?))));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HANDSHAKE_TIMEOUT).max_buf_size(16 << 10);
    Ok(http.serve_connection(TokioIo::new(connection), routes).with_upgrades().await?)
}
