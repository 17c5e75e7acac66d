//! `tabletide record` downloads a recording from a running daemon.

use std::io::{ErrorKind, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tabletide_config::Config;
use tabletide_protocol::default_url;
use tabletide_recording::{Destination, Recording};
use tungstenite::handshake::HandshakeError;
use tungstenite::http::StatusCode;
use tungstenite::{ClientRequestBuilder, Error, Message as Frame, WebSocket};

use crate::recording_args::seconds;

const TIMEOUT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Record a running daemon's raw inputs and settings, until Ctrl-C
#[derive(Debug, clap::Args)]
pub struct RecordArgs {
    /// The new recording
    #[arg(value_name = "FILE.mcap", required_unless_present = "out")]
    file: Option<PathBuf>,
    /// Names the new recording as the other commands do
    #[arg(long, value_name = "FILE.mcap", conflicts_with = "file")]
    out: Option<PathBuf>,
    /// Save the last 30 seconds instead, from a daemon that was started with --keep-last
    #[arg(long, conflicts_with = "seconds")]
    last: bool,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = tabletide_kit::seconds)]
    seconds: Option<Duration>,
    /// The daemon's stream. A token is taken from TABLETIDE_TOKEN
    #[arg(long, value_name = "URL", value_parser = tabletide_kit::stream_url, default_value_t = default_url())]
    connect: String,
    /// Replace the file if it is a recording already
    #[arg(long)]
    force: bool,
}

impl RecordArgs {
    pub fn run(self) -> Result<()> {
        let file = self.file.as_ref().or(self.out.as_ref()).context("no file is named")?;
        let destination = Destination { path: file.clone(), may_replace: self.force };
        let name = file.display();
        destination.check()?;
        let socket = self.open_socket()?;
        let kept = || format!("what {name} holds by now can be replayed");
        let (bytes, left_out) =
            self.download(socket, &mut destination.create()?).map_err(|error| match error.downcast() {
                Ok::<std::io::Error, _>(error) => anyhow!("{}: {error}\n  {}", destination.cannot_write(), kept()),
                Err(error) => anyhow!("the recording broke off: {error}\n  {}", kept()),
            })?;
        if left_out > 0 {
            tracing::warn!("{left_out} inputs were left out, because the disk, the network or the daemon was too slow");
        }
        // The file may be a pipe, or standard output itself.
        let written = file.is_file().then(|| Recording::open(file, Config::default()).ok()?.duration_us()).flatten();
        let length = written.map(|time_us| format!(", {:.1} s,", seconds(time_us))).unwrap_or_default();
        Ok(writeln!(std::io::stderr(), "wrote {:.1} MB{length} to {name}", bytes as f64 / 1e6)?)
    }

    fn open_socket(&self) -> Result<WebSocket<TcpStream>> {
        let daemon = crate::remote::authority(&self.connect)?;
        let stream = TcpStream::connect(format!("{}:{}", daemon.host(), daemon.port_u16().unwrap_or(80))).map_err(|error| {
            anyhow!("cannot connect to {daemon}: {error}\n  check that `tabletide serve` is running, and the URL after --connect")
        })?;
        stream.set_read_timeout(Some(TIMEOUT))?;

        let route = if self.last { "recording/last" } else { "recording" };
        let mut request = ClientRequestBuilder::new(format!("ws://{daemon}/{route}").parse()?);
        if let Ok(token) = std::env::var("TABLETIDE_TOKEN") {
            request = request.with_header("Authorization", format!("Bearer {}", token.trim()));
        }
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(Error::Http(answer))) if answer.status() == StatusCode::NOT_FOUND => {
                bail!("{daemon} cannot be recorded\n  check that it is a Tabletide daemon of this version")
            }
            Err(HandshakeError::Failure(Error::Http(answer))) => {
                let reason = String::from_utf8_lossy(answer.body().as_deref().unwrap_or_default());
                bail!("the daemon at {daemon} refuses: {}", reason.trim().replace(char::is_control, " "))
            }
            Err(HandshakeError::Failure(error)) => bail!("cannot connect to {daemon}: {error}"),
            Err(HandshakeError::Interrupted(_)) => bail!("cannot connect to {daemon}: it does not answer"),
        }
    }

    /// Returns the number of bytes, and of inputs that were left out. An `io::Error` always comes from the file.
    fn download(&self, mut socket: WebSocket<TcpStream>, file: &mut impl Write) -> Result<(u64, u64)> {
        let (interrupt, interrupted) = mpsc::channel();
        ctrlc::set_handler(move || _ = interrupt.send(()))?;
        socket.get_ref().set_read_timeout(Some(POLL_INTERVAL)).map_err(Error::Io)?;
        let style = ProgressStyle::with_template("{msg} {elapsed_precise}, {decimal_bytes}")?;
        let activity = if self.last { "saving" } else { "recording until Ctrl-C:" };
        let bar =
            ProgressBar::no_length().with_style(style).with_message(activity).with_finish(ProgressFinish::AndClear);
        let start = Instant::now();
        let mut has_asked_to_stop = false;
        // A quiet table may send nothing for a long time, so silence counts as an error only once the end is due.
        let mut silent_polls = 0;
        loop {
            let is_interrupted = interrupted.try_recv().is_ok();
            if is_interrupted && (has_asked_to_stop || self.last) {
                bail!("it was interrupted");
            }
            if !has_asked_to_stop && (is_interrupted || self.seconds.is_some_and(|seconds| start.elapsed() >= seconds))
            {
                socket.send(Frame::text("stop"))?;
                bar.set_message("finishing");
                has_asked_to_stop = true;
            }
            match socket.read() {
                Ok(Frame::Binary(part)) => {
                    file.write_all(&part)?;
                    bar.inc(part.len() as u64);
                    silent_polls = 0;
                }
                Ok(Frame::Close(close)) => {
                    // The answer is only a courtesy.
                    let _ = socket.flush();
                    let left_out = close.and_then(|close| close.reason.parse().ok());
                    return Ok((bar.position(), left_out.context("the daemon closed the connection")?));
                }
                Ok(_) => {}
                Err(Error::Io(error))
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) =>
                {
                    bar.tick();
                    silent_polls += u32::from(has_asked_to_stop || self.last);
                    ensure!(POLL_INTERVAL * silent_polls < TIMEOUT, "the daemon does not answer");
                }
                Err(_) => bail!("the daemon has gone"),
            }
        }
    }
}
