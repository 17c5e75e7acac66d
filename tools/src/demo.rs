//! `tabletide demo` runs a simulated daemon and a game as two child processes.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

const DEFAULT_PORT: u16 = 7878;
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Start the daemon on a simulated sandbox, and a game on its stream
#[derive(Debug, Default, clap::Args)]
pub struct DemoArgs {
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = tabletide_kit::seconds)]
    seconds: Option<Duration>,
    /// Where the daemon listens [default: 127.0.0.1:7878, or a free port if that is taken]
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = tabletide_daemon::listen_address)]
    listen: Option<SocketAddr>,
}

/// Another process of this same program. It is killed when this is dropped, and exits by itself if this process is
/// killed.
struct ChildProcess(Child);

impl ChildProcess {
    fn start(arguments: &[&str], output: Stdio) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(arguments).arg("--as-child").stdin(Stdio::piped()).stdout(output);
        Ok(Self(command.spawn().with_context(|| format!("cannot start `tabletide {}`", arguments[0]))?))
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        // Either fails only if the child has already gone.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl DemoArgs {
    pub fn run(self) -> Result<ExitCode> {
        let (interrupt, interrupted) = mpsc::channel();
        ctrlc::set_handler(move || _ = interrupt.send(()))?;
        let listen = self.listen.unwrap_or_else(free_address).to_string();
        let mut daemon = ChildProcess::start(&["serve", "simulator", "--listen", &listen], Stdio::piped())?;
        // A child that fails has said why.
        let Some(Ok(url)) = daemon.0.stdout.take().and_then(|output| BufReader::new(output).lines().next()) else {
            return Ok(ExitCode::FAILURE);
        };
        let console = url.replace("ws://", "http://").replace("v1/stream", "");
        writeln!(std::io::stdout(), "A simulated sandbox is streaming at {url}\nIts console is at {console}")?;

        let seconds = self.seconds.map(|seconds| format!("--seconds={}", seconds.as_secs_f64()));
        let arguments: Vec<&str> =
            ["play", "--bots", "--connect", &url].into_iter().chain(seconds.as_deref()).collect();
        let mut game = ChildProcess::start(&arguments, Stdio::inherit())?;
        loop {
            let ended = game.0.try_wait()?;
            // Ctrl-C ends the children too, and that is no failure.
            if interrupted.recv_timeout(POLL_INTERVAL).is_ok() {
                return Ok(ExitCode::SUCCESS);
            }
            match ended {
                Some(status) if status.success() => return Ok(ExitCode::SUCCESS),
                Some(status) if status.code() == Some(1) => return Ok(ExitCode::FAILURE),
                Some(status) => bail!("the game ended unexpectedly ({status})"),
                None => {}
            }
        }
    }
}

fn free_address() -> SocketAddr {
    let is_free = TcpListener::bind((Ipv4Addr::LOCALHOST, DEFAULT_PORT)).is_ok();
    (Ipv4Addr::LOCALHOST, if is_free { DEFAULT_PORT } else { 0 }).into()
}
