//! The listener, on a thread of its own.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::routing::get;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, oneshot};

use crate::pages;

/// A browser opens up to six connections for one page.
const MAX_CONNECTIONS: usize = 128;

pub(crate) struct Server(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Server {
    /// Serves the pages, and `routes`. Also returns the address that it listens on.
    pub fn start(listen: SocketAddr, routes: Router) -> Result<(Self, SocketAddr)> {
        let listener =
            std::net::TcpListener::bind(listen).with_context(|| format!("cannot listen for phones on {listen}"))?;
        let bound = listener.local_addr()?;
        let routes = routes.route("/language.json", get(pages::language)).fallback(get(pages::serve));
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (stop, stopped) = oneshot::channel();
        runtime.spawn(accept(runtime.block_on(async { TcpListener::from_std(listener) })?, routes));
        Ok((Self(Some((stop, std::thread::spawn(move || _ = runtime.block_on(stopped))))), bound))
    }
}

/// Waits for the thread to end, so that the next game finds the port free.
impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, routes: Router) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(Duration::from_secs(5)).max_buf_size(16 << 10);
        let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone()));
        tokio::spawn(async move {
            let _ = connection.with_upgrades().await;
            drop(permit);
        });
    }
}
