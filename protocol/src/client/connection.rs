//! One open WebSocket, which is read without blocking.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Error, Message as Frame, WebSocket};

use crate::{Format, Message, Request};

/// A still table is as silent as a pulled cable, so after this long a ping tells them apart.
const PING_AFTER: Duration = Duration::from_secs(1);
const PING_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Debug)]
pub(super) struct Connection {
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    /// The connection under the socket.
    stream: TcpStream,
    /// The parts so far of a message that has more.
    unfinished: Option<Message>,
    last_received: Instant,
    ping_sent: Option<Instant>,
}

impl Connection {
    pub(super) fn new(socket: WebSocket<MaybeTlsStream<TcpStream>>, stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        Ok(Self { socket, stream, unfinished: None, last_received: Instant::now(), ping_sent: None })
    }

    /// The next whole message, if it has arrived.
    pub(super) fn receive(&mut self) -> Result<Option<Message>, String> {
        loop {
            let frame = match self.socket.read() {
                Ok(frame) => frame,
                Err(error) if would_block(&error) => return self.check_liveness().map(|()| None),
                Err(error) => return Err(format!("the daemon went away: {error}")),
            };
            self.last_received = Instant::now();
            self.ping_sent = None;
            let part = match frame {
                Frame::Binary(bytes) => Message::decode(&bytes, Format::Bincode),
                Frame::Text(text) => Message::decode(text.as_bytes(), Format::Json),
                Frame::Close(Some(close)) => return Err(format!("the daemon closed the stream: {}", close.reason)),
                _ => continue,
            };
            let message = match self.unfinished.take() {
                Some(first) => part.and_then(|next| first.join(next)),
                None => part,
            };
            match message.map_err(|error| format!("the daemon sent a bad message: {error}"))? {
                message if message.has_more() => self.unfinished = Some(message),
                message => return Ok(Some(message)),
            }
        }
    }

    pub(super) fn send(&mut self, request: &Request) -> bool {
        self.socket.send(Frame::binary(request.encode(Format::Bincode))).err().is_none_or(|error| would_block(&error))
    }

    /// Sleeps until there is something to read, the time is up, or a ping is due.
    pub(super) fn await_bytes(&mut self, timeout: Duration) -> io::Result<()> {
        let stream = &self.stream;
        stream.set_read_timeout(Some(timeout.min(PING_AFTER)))?;
        stream.set_nonblocking(false)?;
        // If the socket has failed, the next read says how.
        let _ = stream.peek(&mut [0]);
        stream.set_nonblocking(true)
    }

    /// Pings a silent daemon, and fails if it has not answered in time.
    fn check_liveness(&mut self) -> Result<(), String> {
        let sent = match self.ping_sent {
            Some(ping_sent) if ping_sent.elapsed() > PING_TIMEOUT => return Err("the daemon stopped answering".into()),
            None if self.last_received.elapsed() > PING_AFTER => {
                self.ping_sent = Some(Instant::now());
                self.socket.send(Frame::Ping(Default::default()))
            }
            _ => self.socket.flush(),
        };
        sent.or_else(|error| if would_block(&error) { Ok(()) } else { Err(format!("the daemon went away: {error}")) })
    }
}

fn would_block(error: &Error) -> bool {
    matches!(error, Error::Io(error) if error.kind() == ErrorKind::WouldBlock)
}
