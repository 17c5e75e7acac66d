//! `tabletide serve`, which is also the program `tabletide-daemon`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::sync::mpsc;

use crate::config_file::load_config;
use crate::log::{self, LogFormat};
use crate::reload::Reloadable;
use crate::sources;
use tabletide_config::{Config, MAX_KEPT_MB};
use tabletide_recording::Destination;

/// How often systemd's watchdog is fed.
const WATCHDOG_INTERVAL: Duration = Duration::from_secs(1);

/// Read the sensors, and stream what they see over WebSocket
#[derive(Debug, Clone, clap::Parser)]
#[command(name = "tabletide-daemon", version)]
pub struct ServeArgs {
    /// What to serve instead of the config's cameras: a recording (.mcap, folder, .bag, .db3, .oni or video), `simulator`, `simulator:glass`, `simulator:long` or `simulator:uncalibrated`
    input: Option<String>,
    /// The table's settings [default: the one depth camera that is attached, not calibrated]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where to listen, instead of the config's `server.listen` [default: 127.0.0.1:7878]
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = listen_address)]
    listen: Option<SocketAddr>,
    /// Record everything from the start to this MCAP file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let --record replace a recording
    #[arg(long, requires = "record")]
    force: bool,
    /// Keep the last 30 seconds for `tabletide record --last`, in at most this many megabytes [default: 300]
    #[arg(long, value_name = "MB", num_args = 0..=1, default_missing_value = "300", value_parser = megabytes)]
    keep_last: Option<f32>,
    /// How to write the log on standard error
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// Log only warnings, and end when standard input closes: for a daemon that another program starts
    #[arg(long, hide = true)]
    as_child: bool,
}

impl ServeArgs {
    pub fn run(self) -> Result<()> {
        let level = if self.as_child { tracing::Level::WARN } else { tracing::Level::INFO };
        let log = log::start(self.log_format, level)?;
        let outcome = self.serve(|| log.tick());
        // If nobody reads standard error, printing the error would block for ever.
        if !log.finish() && outcome.is_err() {
            std::process::exit(1);
        }
        outcome
    }

    fn config(&self) -> Result<Config> {
        let mut config = load_config(self.config.as_deref())?;
        config.listen_on(self.listen);
        config.keep_last_mb = self.keep_last.unwrap_or(config.keep_last_mb);
        if let Some(destination) = self.record_to()
            && let Some(path) = &self.config
        {
            destination.check_is_not(path)?;
        }
        if let Some(input) = &self.input {
            sources::use_input(&mut config, input)?;
        }
        if self.config.is_none() && self.input.is_none() {
            sources::use_only_camera(&mut config)?;
        }
        Ok(config)
    }

    fn record_to(&self) -> Option<Destination> {
        self.record.clone().map(|path| Destination { path, may_replace: self.force })
    }

    fn serve(&self, on_tick: impl Fn()) -> Result<()> {
        let config = self.config()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut signals =
            runtime.block_on(async { listen_for_signals(self.as_child) }).context("cannot listen for signals")?;
        let arguments = self.clone();
        // A camera that was found is in use by now, and is not looked for again.
        let found = (self.config.is_none() && self.input.is_none()).then(|| config.clone());
        let load = move || found.clone().map_or_else(|| arguments.config(), Ok);
        let mut running = Reloadable::start(config, self.record_to().as_ref(), Arc::new(load), None)?;
        // A script that asked for port 0 reads the address here. The daemon serves on even if nobody does.
        let _ = std::io::Write::write_all(&mut std::io::stdout(), format!("{}\n", running.daemon.url()).as_bytes());
        notify_systemd("READY=1");
        loop {
            match runtime.block_on(async { tokio::time::timeout(WATCHDOG_INTERVAL, signals.recv()).await }) {
                Err(_) => {}
                Ok(Some(Signal::Reload)) if self.config.is_some() => running = running.reload()?,
                Ok(_) => break,
            }
            if running.daemon.is_stuck() {
                tracing::error!("a sensor's worker or the server has stopped working, so the daemon must be restarted");
            } else {
                notify_systemd("WATCHDOG=1");
            }
            on_tick();
        }
        notify_systemd("STOPPING=1");
        running.daemon.stop()
    }
}

/// Does nothing unless systemd started the daemon.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn notify_systemd(state: &str) {
    #[cfg(target_os = "linux")]
    if let Err(error) = sd_notify::notify(&[sd_notify::NotifyState::Custom(state)]) {
        tracing::warn!("cannot tell systemd {state}: {error}");
    }
}

fn megabytes(typed: &str) -> Result<f32> {
    tabletide_files::number(
        typed.parse().context("it is not a number of megabytes. Put the input before --keep-last")?,
        0.0..=MAX_KEPT_MB,
    )
}

enum Signal {
    Reload,
    Stop,
}

/// Starts listening at once, so that a signal during start-up is not fatal. With `with_stdin`, the end of standard
/// input also stops the daemon.
fn listen_for_signals(with_stdin: bool) -> std::io::Result<mpsc::UnboundedReceiver<Signal>> {
    let (sender, signals) = mpsc::unbounded_channel();
    if with_stdin {
        let sender = sender.clone();
        std::thread::spawn(move || {
            let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
            sender.send(Signal::Stop).is_ok()
        });
    }
    #[cfg(unix)]
    let (mut interrupt, mut terminate, mut hangup) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(SignalKind::hangup())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate, mut hangup) = {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        (ctrl_c()?, ctrl_close()?, ctrl_break()?)
    };
    tokio::spawn(async move {
        loop {
            let _ = sender.send(tokio::select! {
                _ = interrupt.recv() => Signal::Stop,
                _ = terminate.recv() => Signal::Stop,
                _ = hangup.recv() => Signal::Reload,
            });
        }
    });
    Ok(signals)
}

/// Reads the value of a `--listen` flag.
pub fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.replace("localhost:", "127.0.0.1:")
        .parse()
        .map_err(|_| "expected an IP address and a port, such as 127.0.0.1:7878")
}
