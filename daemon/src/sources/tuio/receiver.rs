//! What the transports share: delivering packets, ticking, and staying connected.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use memchr::memmem::Finder;
use socket2::{SockRef, TcpKeepalive};
use tabletide_input::Reading;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::sources::feed::{Feed, POLL_INTERVAL, RETRY_DELAY};
use crate::sources::source::Source;

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// TCP keepalive: a pulled cable closes no connection, so a quiet tracker is probed, and given up after so many probes.
const PROBE_EVERY: Duration = Duration::from_secs(1);
const PROBES: u32 = 3;

/// Delivers a transport's packets to the feed.
pub(super) struct Receiver {
    pub feed: Feed,
    /// Finds this daemon's own TUIO source name, so that its packets are ignored if something sends them back.
    own_name: Option<Finder<'static>>,
}

impl Receiver {
    pub fn deliver(&self, sender: SocketAddr, packet: Vec<u8>) {
        if self.own_name.as_ref().is_none_or(|name| name.find(&packet).is_none()) {
            self.feed.deliver_now(Reading::Tuio { sender, packet });
        }
    }

    /// Connects to a tracker, and connects again whenever `receive_from` returns.
    pub async fn stay_connected(&self, host: &str, receive_from: impl AsyncFn(TcpStream) -> Result<()>) {
        loop {
            let reason = match connect(host).await {
                Err(error) => format!("cannot reach the tracker at {host}: {error}"),
                Ok(stream) => match receive_from(stream).await {
                    Ok(()) => format!("the tracker at {host} has disconnected"),
                    Err(error) => format!("the tracker at {host}: {error}"),
                },
            };
            self.feed.lose(&reason);
            sleep(RETRY_DELAY).await;
        }
    }
}

/// Runs `receive` until the daemon stops. Meanwhile it delivers ticks, so that touches of a silent tracker time out.
pub(super) fn with_ticks(receive: impl AsyncFnOnce(&Receiver) -> Result<()> + Send + 'static) -> Result<Source> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(1).build()?;
    Ok(Source::new(move |feed| {
        let receiver = Receiver { own_name: feed.tuio_name.as_ref().map(|name| Finder::new(name).into_owned()), feed };
        let tick = async {
            while receiver.feed.is_running() {
                sleep(POLL_INTERVAL).await;
                receiver.feed.deliver_now(Reading::Tick);
            }
        };
        runtime.block_on(async {
            tokio::select! {
                // Packets that have been waiting come first, or a busy moment would look like silence.
                biased;
                Err(error) = receive(&receiver) => receiver.feed.lose(&format!("{error:#}")),
                () = tick => {}
            }
        });
        // A DNS lookup may still be running, and must not delay the daemon's end.
        runtime.shutdown_background();
    }))
}

/// The `HOST:PORT` in what follows a URL's colon.
pub(super) fn host(rest: &str) -> Result<&str> {
    let host = rest.strip_prefix("//").and_then(|rest| rest.split('/').next()).unwrap_or_default();
    let has_port = host.rsplit_once(':').is_some_and(|(name, port)| !name.is_empty() && port.parse::<u16>().is_ok());
    ensure!(has_port, "{rest:?} is not a host with a port\n  write it as in \"tcp://127.0.0.1:3333\"");
    Ok(host)
}

async fn connect(host: &str) -> Result<TcpStream> {
    let stream = timeout(CONNECT_TIMEOUT, TcpStream::connect(host)).await.ok().context("it does not answer")??;
    // A connection to a free local port can pick that same port as its own end. It would then keep the port from the
    // tracker.
    ensure!(stream.local_addr()? != stream.peer_addr()?, "nothing listens there");
    enable_keepalive(&stream)?;
    Ok(stream)
}

pub(super) fn enable_keepalive(stream: &TcpStream) -> std::io::Result<()> {
    let probes = TcpKeepalive::new().with_time(PROBE_EVERY).with_interval(PROBE_EVERY);
    // Not every Windows lets the number be set, and there it is ten.
    let probes = if cfg!(windows) { probes } else { probes.with_retries(PROBES) };
    SockRef::from(stream).set_tcp_keepalive(&probes)
}

pub(super) fn cannot_listen(scheme: &str, address: SocketAddr, error: std::io::Error) -> anyhow::Error {
    anyhow!(
        "cannot listen on {scheme}://{address}: {error}\n  stop what is using it, or choose another in touch.sources"
    )
}
