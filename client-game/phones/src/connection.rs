//! One phone's WebSocket. Its messages name no seat, because its token decides the seat.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::get;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::{interval, timeout};

use crate::seats::{SeatSession, Seats};

const MAX_MESSAGE_BYTES: usize = 1024;
const MAX_SOCKETS: usize = 64;
const TIMEOUT: Duration = Duration::from_secs(6);
const HEARTBEAT: Duration = Duration::from_millis(500);
const MAX_MESSAGES_PER_HEARTBEAT: u32 = 15;
/// No phone is credited with a longer delay, because otherwise it could gain time by holding its pongs back.
const MAX_DELAY: Duration = Duration::from_millis(500);
const DELAYS_KEPT: usize = 7;

/// A move, from the phone that has this seat.
#[derive(Debug)]
pub struct Request {
    pub seat: usize,
    pub revision: u64,
    pub play: Value,
    /// When the player made the move: its arrival, less the phone's measured delay.
    pub made_at: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum PhoneMessage {
    Hello { code: Option<String>, token: String },
    Name(String),
    Play { revision: u64, play: Value },
}

struct Connection {
    socket: WebSocket,
    /// The latest round-trip times, newest first.
    delays: VecDeque<Duration>,
    pinged_at: Option<Instant>,
    messages_since_heartbeat: u32,
}

pub(crate) fn routes(seats: Seats, requests: SyncSender<Request>) -> Router {
    let permits = Arc::new(Semaphore::new(MAX_SOCKETS));
    let upgrade = async move |upgrade: WebSocketUpgrade| {
        let Ok(permit) = permits.try_acquire_owned() else { return StatusCode::SERVICE_UNAVAILABLE.into_response() };
        upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(async move |socket| {
            handle(socket, seats, requests).await;
            drop(permit);
        })
    };
    Router::new().route("/socket", get(upgrade))
}

async fn handle(socket: WebSocket, seats: Seats, requests: SyncSender<Request>) {
    let mut connection = Connection { socket, delays: VecDeque::new(), pinged_at: None, messages_since_heartbeat: 0 };
    let close_reason = match connection.handshake(&seats).await {
        Some(session) => connection.run(session, &seats, &requests).await,
        None => Some("unknown"),
    };
    if let Some(reason) = close_reason {
        connection.send_text(json!({ "gone": reason }).to_string()).await;
    }
}

impl Connection {
    async fn handshake(&mut self, seats: &Seats) -> Option<SeatSession> {
        let hello = timeout(TIMEOUT, self.socket.recv()).await.ok()??.ok()?;
        let PhoneMessage::Hello { code, token } = serde_json::from_str(hello.to_text().ok()?).ok()? else {
            return None;
        };
        seats.connect(code.as_deref(), &token)
    }

    /// Exchanges messages until the connection ends. Returns the reason to tell the phone, if it can still be told.
    async fn run(
        &mut self,
        mut session: SeatSession,
        seats: &Seats,
        requests: &SyncSender<Request>,
    ) -> Option<&'static str> {
        self.send_text(json!({ "welcome": { "seat": session.seat } }).to_string()).await?;
        session.state.mark_changed();
        let mut heartbeats = interval(HEARTBEAT);
        loop {
            tokio::select! {
                biased;
                notice = session.notices.recv() => match notice {
                    Some(notice) => self.send_text(notice).await?,
                    None => return Some(if seats.has_seat(&session.token) { "replaced" } else { "freed" }),
                },
                Ok(()) = session.state.changed() => {
                    let state = session.state.borrow_and_update().clone();
                    self.send_text(if state.is_empty() { "{}".into() } else { state }).await?;
                }
                _ = heartbeats.tick() => self.heartbeat().await?,
                message = self.socket.recv() => {
                    self.messages_since_heartbeat += 1;
                    if self.messages_since_heartbeat > MAX_MESSAGES_PER_HEARTBEAT {
                        return Some("flooding");
                    }
                    match message?.ok()? {
                        Message::Pong(_) => self.time_pong(),
                        Message::Text(text) => match serde_json::from_str(&text) {
                            Ok(PhoneMessage::Name(name)) => seats.rename(&session.token, &name),
                            Ok(PhoneMessage::Play { revision, play }) => {
                                let made_at = Instant::now() - self.delay();
                                let _ = requests.try_send(Request { seat: session.seat, revision, play, made_at });
                            }
                            _ => self.send_text(json!({ "refused": "The table does not understand that" }).to_string()).await?,
                        },
                        _ => {}
                    }
                }
            }
        }
    }

    /// A page cannot see pings, so it also gets an empty message. When those stop, it knows that the connection is
    /// dead.
    async fn heartbeat(&mut self) -> Option<()> {
        self.messages_since_heartbeat = 0;
        match self.pinged_at {
            Some(since) if since.elapsed() > TIMEOUT => return None,
            Some(_) => {}
            None => {
                self.pinged_at = Some(Instant::now());
                self.send(Message::Ping(Default::default())).await?;
            }
        }
        self.send_text("{}".into()).await
    }

    fn time_pong(&mut self) {
        self.delays.truncate(DELAYS_KEPT - 1);
        if let Some(since) = self.pinged_at.take() {
            self.delays.push_front(since.elapsed());
        }
    }

    /// The median round-trip time.
    fn delay(&self) -> Duration {
        let mut delays = Vec::from_iter(self.delays.iter().copied());
        delays.sort();
        delays.get(delays.len() / 2).map_or(Duration::ZERO, |&delay| delay.min(MAX_DELAY))
    }

    async fn send_text(&mut self, text: String) -> Option<()> {
        self.send(Message::text(text)).await
    }

    async fn send(&mut self, message: Message) -> Option<()> {
        timeout(TIMEOUT, self.socket.send(message)).await.ok()?.ok()
    }
}
