//! The sending half of a client's WebSocket, which both its task and the sensors' threads write to.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::Arc;

use axum::extract::ws::{Message as Frame, WebSocket};
use futures_util::stream::SplitSink;
use futures_util::{FutureExt, SinkExt};
use tabletide_protocol::Format;

use super::packet::Packet;

/// Whoever takes packets out of the client's outbox holds this lock until they are queued, which keeps them in order.
pub(crate) type SharedSocket = Arc<tokio::sync::Mutex<ClientSocket>>;

pub(crate) struct ClientSocket {
    pub format: Format,
    sink: SplitSink<WebSocket, Frame>,
    unsent: VecDeque<Frame>,
    is_flushed: bool,
}

impl ClientSocket {
    pub fn shared(sink: SplitSink<WebSocket, Frame>, format: Format) -> SharedSocket {
        Arc::new(Self { format, sink, unsent: VecDeque::new(), is_flushed: true }.into())
    }

    pub fn is_flushed(&self) -> bool {
        self.is_flushed
    }

    pub fn queue(&mut self, packets: &[Arc<Packet>]) {
        for packet in packets {
            for frame in packet.frames(self.format) {
                self.queue_frame(frame.clone());
            }
        }
    }

    pub fn queue_frame(&mut self, frame: Frame) {
        self.unsent.push_back(frame);
        self.is_flushed = false;
    }

    /// Passes on the next frame, or flushes after the last. Nothing is lost if this is cancelled.
    pub async fn advance(&mut self) -> Result<(), axum::Error> {
        poll_fn(|context| self.sink.poll_ready_unpin(context)).await?;
        match self.unsent.pop_front() {
            Some(frame) => self.sink.start_send_unpin(frame)?,
            None => {
                self.sink.flush().await?;
                self.is_flushed = true;
            }
        }
        Ok(())
    }

    /// Sends as much as the system takes without waiting. An error shows again when the client's task goes on.
    pub fn send_without_waiting(&mut self) {
        while !self.is_flushed && matches!(self.advance().now_or_never(), Some(Ok(()))) {}
    }

    /// For closing the connection. The frames that are still queued are never sent.
    pub fn sink(&mut self) -> &mut SplitSink<WebSocket, Frame> {
        &mut self.sink
    }
}
