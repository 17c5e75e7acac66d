//! Opens a connection on a thread of its own, because both the DNS lookup and the handshake block.

use std::net::{TcpStream, ToSocketAddrs};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use tungstenite::client::IntoClientRequest;
use tungstenite::handshake::HandshakeError;
use tungstenite::http::header::AUTHORIZATION;
use tungstenite::http::{HeaderValue, Uri};
use tungstenite::protocol::WebSocketConfig;

use super::connection::Connection;
use crate::MAX_MESSAGE_BYTES;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// Requests that the daemon has not read are buffered up to this size. Further ones are dropped.
const MAX_UNSENT_BYTES: usize = 64 << 10;

/// The error for a malformed URL or token.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadUrl(String);

#[derive(Debug)]
pub(super) struct ConnectError {
    pub reason: String,
    /// Whether a daemon answered, and refused this client.
    pub is_refusal: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(String);

#[derive(Debug, Clone)]
pub(super) struct Target {
    uri: Uri,
    address: String,
    authorization: Option<HeaderValue>,
}

impl Target {
    pub(super) fn new(url: &str, token: Option<String>) -> Result<Self, BadUrl> {
        let bad = || BadUrl(format!("{url:?} is not a stream's URL, such as {}", crate::DEFAULT_URL));
        let given: Uri = url.parse().map_err(|_| bad())?;
        let (Some(scheme @ ("ws" | "wss")), Some(authority)) = (given.scheme_str(), given.authority()) else {
            return Err(bad());
        };
        if scheme == "wss" && !cfg!(feature = "tls") {
            return Err(BadUrl("a wss:// URL needs the feature `tls` of tabletide-protocol".into()));
        }
        if authority.port().is_none() && !authority.as_str().ends_with(authority.host()) {
            return Err(bad());
        }
        let path = if given.path() == "/" { "/v1/stream" } else { given.path() };
        let query = given.query().map(|query| format!("?{query}")).unwrap_or_default();
        let authorization = token.filter(|token| !token.trim().is_empty()).map(|token| bearer(token.trim()));
        Ok(Self {
            uri: format!("{scheme}://{authority}{path}{query}").parse().map_err(|_| bad())?,
            address: format!(
                "{}:{}",
                authority.host(),
                authority.port_u16().unwrap_or(if scheme == "wss" { 443 } else { 80 })
            ),
            authorization: authorization.transpose()?,
        })
    }

    pub(super) fn connect_after(&self, pause: Duration) -> Receiver<Result<Connection, ConnectError>> {
        let target = self.clone();
        let (answer, receiver) = mpsc::channel();
        // If no thread starts, the sender is dropped, and the client reports that.
        let _ = thread::Builder::new().name("tabletide-dial".into()).spawn(move || {
            thread::sleep(pause);
            let outcome = target.connect().map_err(|error| ConnectError {
                reason: format!("cannot connect to {}: {error}", target.address),
                is_refusal: error.is::<Refusal>(),
            });
            answer.send(outcome).ok()
        });
        receiver
    }

    fn connect(&self) -> Result<Connection, Box<dyn std::error::Error>> {
        let stream = self.open_stream()?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(CONNECT_TIMEOUT))?;
        let mut request = (&self.uri).into_client_request()?;
        if let Some(value) = &self.authorization {
            request.headers_mut().insert(AUTHORIZATION, value.clone());
        }
        let config = WebSocketConfig::default()
            .read_buffer_size(16 << 10)
            .write_buffer_size(0)
            .max_write_buffer_size(MAX_UNSENT_BYTES)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        #[cfg(feature = "tls")]
        let handshake = tungstenite::client_tls_with_config(request, stream.try_clone()?, Some(config), None);
        #[cfg(not(feature = "tls"))]
        let handshake = tungstenite::client::client_with_config(
            request,
            tungstenite::stream::MaybeTlsStream::Plain(stream.try_clone()?),
            Some(config),
        );
        match handshake {
            Ok((socket, _)) => Ok(Connection::new(socket, stream)?),
            Err(HandshakeError::Failure(tungstenite::Error::Http(answer))) => {
                let reason = String::from_utf8_lossy(answer.body().as_deref().unwrap_or_default());
                Err(Refusal(format!("{} {}", answer.status(), reason.lines().next().unwrap_or_default())).into())
            }
            // This is how Windows reports that the time is up.
            Err(HandshakeError::Failure(tungstenite::Error::Io(error)))
                if error.kind() == std::io::ErrorKind::TimedOut =>
            {
                Err("it does not answer".into())
            }
            Err(HandshakeError::Failure(error)) => Err(error.into()),
            Err(HandshakeError::Interrupted(_)) => Err("it does not answer".into()),
        }
    }

    fn open_stream(&self) -> std::io::Result<TcpStream> {
        let mut stream = Err(std::io::ErrorKind::AddrNotAvailable.into());
        for address in self.address.to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
        }
        stream
    }
}

fn bearer(token: &str) -> Result<HeaderValue, BadUrl> {
    let mut value = HeaderValue::try_from(format!("Bearer {token}"))
        .map_err(|_| BadUrl("TABLETIDE_TOKEN holds characters that no token has".into()))?;
    value.set_sensitive(true);
    Ok(value)
}
