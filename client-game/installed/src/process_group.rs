//! A game's process, and all that it starts. None outlives this, even if the launcher is killed.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};

pub(crate) struct ProcessGroup {
    leader: Child,
    #[cfg(unix)]
    guard: Child,
}

impl ProcessGroup {
    pub fn id(&self) -> u32 {
        self.leader.id()
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten()
    }
}

#[cfg(unix)]
impl ProcessGroup {
    /// Waits until its input closes. The group then gets a moment to save its work, even if it is frozen.
    const GUARD: &str = r#"read _; kill -TERM "-$1" && kill -CONT "-$1" &&
        for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 "-$1" || exit; sleep 0.1; done && kill -KILL "-$1""#;

    pub fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut leader = command.process_group(0).stdin(Stdio::null()).spawn()?;
        let mut guard = Command::new("sh");
        guard.args(["-c", Self::GUARD, "sh", &leader.id().to_string()]).process_group(0);
        let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let guard = guard.inspect_err(|_| _ = leader.kill().and_then(|()| leader.wait()))?;
        Ok(Self { leader, guard })
    }

    pub fn set_frozen(&self, is_frozen: bool) {
        use nix::sys::signal::{SIGCONT, SIGSTOP, killpg};

        // This fails only if the game has ended.
        let _ = killpg(nix::unistd::Pid::from_raw(self.id() as i32), if is_frozen { SIGSTOP } else { SIGCONT });
    }
}

#[cfg(unix)]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        drop(self.guard.stdin.take());
        let _ = self.leader.wait().and_then(|_| self.guard.wait());
    }
}

#[cfg(not(unix))]
impl ProcessGroup {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self { leader: command.stdin(Stdio::null()).spawn()? })
    }

    pub fn set_frozen(&self, _is_frozen: bool) {}
}

#[cfg(not(unix))]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.leader.kill().and_then(|()| self.leader.wait());
    }
}
