//! `tabletide serve`, which is also the program `tabletide-daemon`.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{Config, Daemon};

/// Read the sensors, and stream what they see over WebSocket
#[derive(Debug, clap::Parser)]
#[command(name = "tabletide-daemon", version)]
pub struct ServeArgs {
    /// What to serve instead of the config's cameras: a recording (folder, .bag, .db3 or video), `simulator` or `simulator:glass`
    input: Option<String>,
    /// The table's settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where to listen, instead of the config's `server.listen` [default: 127.0.0.1:7878]
    #[arg(long, value_name = "ADDRESS:PORT")]
    listen: Option<SocketAddr>,
    /// Log only warnings, and end when standard input closes: for a daemon that another program starts
    #[arg(long, hide = true)]
    as_child: bool,
}

impl ServeArgs {
    pub fn run(self) -> Result<()> {
        let level = if self.as_child { tracing::Level::WARN } else { tracing::Level::INFO };
        let log = tracing_subscriber::fmt().with_max_level(level).with_target(false).log_internal_errors(false);
        log.with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal()).init();

        let mut config = Config::load(self.config.as_deref())?;
        config.server.listen = self.listen.unwrap_or(config.server.listen);
        if let Some(input) = &self.input {
            config.use_input(input)?;
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let stop = runtime.block_on(async { stop_signal(self.as_child) }).context("cannot listen for signals")?;
        let daemon = Daemon::start(config)?;
        // A script that asked for port 0 reads the address here. The daemon serves on even if nobody does.
        let _ = std::io::Write::write_all(&mut std::io::stdout(), format!("{}\n", daemon.url()).as_bytes());
        runtime.block_on(stop);
        Ok(())
    }
}

/// Starts to listen at once, so that a signal during start-up is not fatal.
fn stop_signal(with_stdin: bool) -> std::io::Result<impl Future<Output = ()>> {
    let (closed, stdin_closed) = tokio::sync::oneshot::channel();
    if with_stdin {
        std::thread::spawn(|| closed.send(std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).is_ok()));
    }
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
            Ok(_) = stdin_closed => {}
        }
    })
}
