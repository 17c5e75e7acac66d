//! The sandbox's pages: the teacher's remote, a second screen, and the landscapes that visitors take home.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use constant_time_eq::constant_time_eq;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use tokio::time::{sleep, timeout};

use crate::address;
use crate::keys::new_key;
use crate::server::Server;

const MAX_WAITING: usize = 16;
const MAX_BODY_BYTES: usize = 1024;
/// Each wrong key holds up the next try for this long, whoever makes it.
const GUESS_DELAY: Duration = Duration::from_millis(250);
const FRAME_TIMEOUT: Duration = Duration::from_secs(2);

type Landscapes = Box<dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync>;

struct Shared {
    /// The key in the remote's QR code, which lasts as long as the server, and the operator's password.
    keys: Vec<String>,
    guessing: Mutex<()>,
    commands: SyncSender<Value>,
    /// A request that waits for the game's next frame subscribes to one of these.
    state: watch::Sender<Value>,
    scene: watch::Sender<Vec<u8>>,
    landscapes: Landscapes,
    /// One file is made at a time, so that phones cannot take the game's processor.
    exporting: Mutex<()>,
}

/// Its listener closes when this is dropped.
pub struct SandboxServer {
    shared: Arc<Shared>,
    commands: Receiver<Value>,
    public: String,
    _server: Server,
}

#[derive(Deserialize)]
struct RemoteRequest {
    key: String,
    command: Option<Value>,
}

impl SandboxServer {
    /// `landscapes` gives a saved landscape's file by its name, which a phone has sent. It may block.
    pub fn serve(
        listen: SocketAddr,
        address: Option<&str>,
        password: Option<&str>,
        landscapes: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<Self> {
        let (sender, commands) = mpsc::sync_channel(MAX_WAITING);
        let shared = Arc::new(Shared {
            keys: [new_key::<12>()?].into_iter().chain(password.map(String::from)).collect(),
            guessing: Mutex::default(),
            commands: sender,
            state: Default::default(),
            scene: Default::default(),
            landscapes: Box::new(landscapes),
            exporting: Mutex::default(),
        });
        let routes = Router::new()
            .route("/control", post(control))
            .route("/scene", get(scene))
            .route("/landscapes/{name}", get(landscape))
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES));
        let (server, bound) = Server::start(listen, routes.with_state(shared.clone()))?;
        Ok(Self { shared, commands, public: address::public(bound, address), _server: server })
    }

    pub fn remote_link(&self) -> String {
        format!("http://{}/remote#{}", self.public, self.shared.keys[0])
    }

    pub fn landscape_link(&self, name: &str) -> String {
        format!("http://{}/l#{name}", self.public)
    }

    pub fn next_command(&self) -> Option<Value> {
        self.commands.try_recv().ok()
    }

    /// Call this after the commands have been carried out. `state` is called only if a remote waits for it.
    pub fn show_state(&self, state: impl FnOnce() -> Value) {
        if !self.shared.state.is_closed() {
            self.shared.state.send_replace(state());
        }
    }

    /// `scene` is called only if a second screen waits for it.
    pub fn show_scene(&self, scene: impl FnOnce() -> Vec<u8>) {
        if !self.shared.scene.is_closed() {
            self.shared.scene.send_replace(scene());
        }
    }
}

async fn next<T: Clone>(values: &watch::Sender<T>) -> Result<T, StatusCode> {
    let mut values = values.subscribe();
    timeout(FRAME_TIMEOUT, values.changed()).await.ok().and_then(Result::ok).ok_or(StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(values.borrow().clone())
}

async fn control(
    State(shared): State<Arc<Shared>>,
    Json(request): Json<RemoteRequest>,
) -> Result<Json<Value>, StatusCode> {
    let guessing = shared.guessing.lock().await;
    if !shared.keys.iter().any(|key| constant_time_eq(key.as_bytes(), request.key.as_bytes())) {
        sleep(GUESS_DELAY).await;
        return Err(StatusCode::FORBIDDEN);
    }
    drop(guessing);
    if let Some(command) = request.command {
        shared.commands.try_send(command).map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
        // The frame that is under way may have missed the command.
        next(&shared.state).await?;
    }
    next(&shared.state).await.map(Json)
}

async fn scene(State(shared): State<Arc<Shared>>) -> Result<impl IntoResponse, StatusCode> {
    Ok(([(CACHE_CONTROL, "no-store")], next(&shared.scene).await?))
}

async fn landscape(
    State(shared): State<Arc<Shared>>,
    Path(name): Path<String>,
) -> Result<impl IntoResponse, StatusCode> {
    let kind = if name.ends_with(".jpg") { "image/jpeg" } else { "application/octet-stream" };
    let _exporting = shared.exporting.lock().await;
    let for_thread = shared.clone();
    let file = tokio::task::spawn_blocking(move || (for_thread.landscapes)(&name)).await;
    Ok(([(CONTENT_TYPE, kind)], file.ok().flatten().ok_or(StatusCode::NOT_FOUND)?))
}
