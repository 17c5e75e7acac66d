//! Keeps a game running with nobody there: it is a child process, which is started again when it ends or hangs.

use std::io::{BufRead, BufReader, Write, stdout};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};

/// The game prints this line once a second while it is drawing.
pub(crate) const HEARTBEAT: &str = "drawing";
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(10);
/// The start takes longer, because shaders are compiled on a machine that may still be booting.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(60);
const RESTART_DELAY: Duration = Duration::from_secs(2);

/// Restarts the game for ever, unless it fails before its first frame, or `is_timed` and its time is up.
pub(crate) fn keep_running(is_timed: bool) -> Result<()> {
    let program = std::env::current_exe()?;
    let mut is_first = true;
    loop {
        let mut command = Command::new(&program);
        // The game ends when its standard input closes, and so does not outlive this process.
        command.args(std::env::args_os().skip(1)).arg("--watched").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut game = command.spawn().context("cannot start the game")?;
        let output = BufReader::new(game.stdout.take().context("the game has no output")?);
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut has_drawn = false;
        let ending = loop {
            match lines.recv_timeout(if has_drawn { HEARTBEAT_TIMEOUT } else { STARTUP_TIMEOUT }) {
                Ok(line) if line == HEARTBEAT => has_drawn = true,
                Ok(line) => _ = writeln!(stdout(), "{line}"),
                Err(ending) => break ending,
            }
        };
        if ending == RecvTimeoutError::Timeout {
            game.kill()?;
        }
        let status = game.wait()?;
        if status.success() && is_timed {
            return Ok(());
        }
        if status.code() == Some(1) && is_first && !has_drawn {
            // The game has already printed its error.
            std::process::exit(1);
        }
        if ending == RecvTimeoutError::Timeout {
            eprintln!("warning: the game has hung, and is started again");
        } else {
            eprintln!("warning: the game has ended ({status}), and is started again");
        }
        is_first = false;
        std::thread::sleep(RESTART_DELAY);
    }
}
