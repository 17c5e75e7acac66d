//! One client's connection to the stream: sending, reading its requests, and dropping it if it is too slow.
//!
//! A slow client first skips frames and moves, which the hub's outbox does. It is dropped only if it takes nothing for
//! [`SLOW_CLIENT_TIMEOUT`], or if its outbox overflows with touch events that must not be skipped.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message as Frame, WebSocket, close_code};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tabletide_protocol::{Format, Heights, MAX_MESSAGE_BYTES, Message, Request};
use tokio::sync::Mutex;
use tokio::time::error::Elapsed;
use tokio::time::timeout;

use super::requests;
use super::state::ServerState;
use crate::hub::{self, ClientSocket, Hub, Packet, Subscriber};

/// A client that takes nothing for this long is closed. It then has as long again to read why.
const SLOW_CLIENT_TIMEOUT: Duration = Duration::from_secs(30);
/// A reason may quote what the client sent, which could be longer than a message may be.
const MAX_REASON_CHARS: usize = 300;
/// So many whole tiles fit in a message as bincode.
const MAX_TILES_PER_PART: usize = 28;

type Sink = SplitSink<WebSocket, Frame>;

enum Ending {
    Left,
    /// The daemon closes the connection, with this code and reason.
    Dropped(u16, &'static str),
    Stopping,
}

pub(super) async fn run(socket: WebSocket, subscriber: Subscriber, server: Arc<ServerState>) {
    let (sink, mut stream) = socket.split();
    let socket = ClientSocket::shared(sink, subscriber.subscription.format);
    subscriber.share_socket(socket.clone());
    let write_timeout = if server.waits_for_slow_clients { Duration::MAX } else { SLOW_CLIENT_TIMEOUT };
    let ending = tokio::select! {
        biased;
        () = subscriber.overflowed() => Ending::Dropped(close_code::AGAIN, "too slow: 4,096 touch events were waiting"),
        Err(ending) = write(&socket, write_timeout, &subscriber, &server.hub) => ending,
        ending = read(&mut stream, &subscriber, &server) => ending,
        _ = server.hub.closed() => Ending::Stopping,
    };
    let mut socket = socket.lock().await;
    let sink = socket.sink();
    match ending {
        Ending::Left => _ = timeout(SLOW_CLIENT_TIMEOUT, sink.close()).await,
        Ending::Stopping => close_socket(sink, &mut stream, close_code::AWAY, "it is stopping").await,
        Ending::Dropped(code, reason) => {
            drop(subscriber);
            if let Some(count) = server.counters.dropped_clients.increment() {
                tracing::warn!("dropped a client: {reason} ({count} so far)");
            }
            close_socket(sink, &mut stream, code, reason).await;
        }
    }
}

pub(super) async fn close_socket(sink: &mut Sink, stream: &mut SplitStream<WebSocket>, code: u16, reason: &str) {
    let handshake = async {
        sink.send(Frame::Close(Some(CloseFrame { code, reason: reason.into() }))).await?;
        // Closing a socket with unread data would reset the connection, and the client would not get the close frame.
        while let Some(Ok(_)) = stream.next().await {}
        Ok::<_, axum::Error>(())
    };
    // It does not matter here whether the close frame arrives.
    let _ = timeout(SLOW_CLIENT_TIMEOUT, handshake).await;
}

async fn write(
    socket: &Mutex<ClientSocket>,
    write_timeout: Duration,
    subscriber: &Subscriber,
    hub: &Arc<Hub>,
) -> Result<Infallible, Ending> {
    let mut sent_contours = None::<Arc<Packet>>;
    loop {
        subscriber.changed().await;
        let mut sink = Sender { socket: &mut *socket.lock().await, write_timeout };
        // What the hub could not send at once goes first, while the outbox skips to the newest state.
        sink.flush().await?;
        let delivery = subscriber.take();
        let (earlier, later) = delivery.around_transfer();
        if let Some(heights) = delivery.transfer.clone() {
            sink.send(earlier).await?;
            sink.transfer(heights, subscriber).await?;
        }
        sink.send(later).await?;

        if let Some(level_mm) = delivery.contours_at_mm
            && let hub = hub.clone()
            && let Some(packet) = on_blocking_thread(move || hub.contours(level_mm)).await?
        {
            let has_new_table = delivery.packets.iter().any(|packet| matches!(packet.message, Message::Table(_)));
            let is_same = matches!(
                (sent_contours.as_deref().map(|sent| &sent.message), &packet.message),
                (Some(Message::Contours(sent)), Message::Contours(new)) if sent.polygons == new.polygons
            );
            if has_new_table || !is_same {
                sink.send(std::slice::from_ref(sent_contours.insert(packet))).await?;
            }
        }
        subscriber.confirm();
    }
}

/// Slow work leaves the server's thread, since that thread sends every client's touches.
async fn on_blocking_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Ending> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Ending::Stopping)
}

struct Sender<'a> {
    socket: &'a mut ClientSocket,
    write_timeout: Duration,
}

impl Sender<'_> {
    async fn send(&mut self, packets: &[Arc<Packet>]) -> Result<(), Ending> {
        self.socket.queue(packets);
        self.flush().await
    }

    async fn flush(&mut self) -> Result<(), Ending> {
        while !self.socket.is_flushed() {
            drop_if_slow(timeout(self.write_timeout, self.socket.advance()).await)?;
        }
        Ok(())
    }

    /// Each part is cut and encoded only when the client has taken the one before.
    async fn transfer(&mut self, mut heights: Heights, subscriber: &Subscriber) -> Result<(), Ending> {
        loop {
            // One more than fits, so that the last part is known to be the last.
            heights.tiles.extend(subscriber.next_tiles(MAX_TILES_PER_PART + 1 - heights.tiles.len()));
            let format = self.socket.format;
            let (part, rest) = on_blocking_thread(move || first_part(heights, format)).await?;
            heights = rest;
            self.socket.queue_frame(part);
            self.flush().await?;
            if heights.tiles.is_empty() {
                return Ok(());
            }
        }
    }
}

/// As many of the tiles as fit in a message, and the rest.
fn first_part(mut heights: Heights, format: Format) -> (Frame, Heights) {
    let mut count = heights.tiles.len().min(MAX_TILES_PER_PART);
    loop {
        let tiles = heights.tiles[..count].to_vec();
        let more = count < heights.tiles.len();
        let encoded = Message::Heights(Heights { tiles, more, ..heights }).encode(format);
        if encoded.len() <= MAX_MESSAGE_BYTES {
            heights.tiles.drain(..count);
            return (hub::frame(encoded, format), heights);
        }
        count = count * MAX_MESSAGE_BYTES / encoded.len();
    }
}

fn drop_if_slow(result: Result<Result<(), axum::Error>, Elapsed>) -> Result<(), Ending> {
    match result {
        Ok(sent) => sent.map_err(|_| Ending::Left),
        Err(_) => Err(Ending::Dropped(close_code::AGAIN, "too slow: it took nothing for 30 s")),
    }
}

async fn read(stream: &mut SplitStream<WebSocket>, subscriber: &Subscriber, server: &Arc<ServerState>) -> Ending {
    loop {
        let request = match stream.next().await {
            Some(Ok(Frame::Binary(bytes))) => Request::decode(&bytes, Format::Bincode),
            Some(Ok(Frame::Text(text))) => Request::decode(text.as_bytes(), Format::Json),
            Some(Ok(Frame::Ping(_) | Frame::Pong(_))) => continue,
            Some(Ok(Frame::Close(_))) | None => return Ending::Left,
            Some(Err(error)) => return ending_after(error),
        };
        let outcome = match request {
            Ok(request) => requests::carry_out(request, server).await,
            Err(error) => Err(format!("not a request: {error}")),
        };
        if let Err(reason) = outcome {
            subscriber.refuse(reason.chars().take(MAX_REASON_CHARS).collect());
        }
        // A client that floods must not keep the others waiting.
        tokio::task::yield_now().await;
    }
}

fn ending_after(error: axum::Error) -> Ending {
    use tungstenite::error::{Error, ProtocolError};
    match error.into_inner().downcast_ref() {
        Some(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => Ending::Left,
        Some(Error::Capacity(_)) => Ending::Dropped(close_code::SIZE, "it sent a message larger than 64 KiB"),
        _ => Ending::Dropped(close_code::PROTOCOL, "it broke the WebSocket protocol"),
    }
}
