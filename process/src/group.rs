//! A child process and all that it starts: a process group on Unix, and a job object on Windows.

use std::io;
use std::process::{ChildStderr, ChildStdout, Command, ExitStatus};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

#[cfg(unix)]
use crate::guard::Guard;

/// A process that is stuck in a USB driver does not die until the driver lets go.
const KILL_TIMEOUT: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// How a group ends when it is dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Immediate,
    /// It is asked to end, and has a second to save its work. Windows cannot ask, so there it ends at once.
    Graceful,
}

/// None of its processes outlives it, even if this process is killed.
pub struct ProcessGroup {
    /// It is taken only when the group is dropped.
    leader: Option<Box<dyn ChildWrapper>>,
    #[cfg(unix)]
    guard: Option<Guard>,
    #[cfg_attr(windows, expect(dead_code))]
    ending: Ending,
}

impl ProcessGroup {
    pub fn start(command: Command, ending: Ending) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(windows)]
        {
            let leader = command.wrap(process_wrap::std::KillOnDrop).wrap(process_wrap::std::JobObject).spawn()?;
            Ok(Self { leader: Some(leader), ending })
        }
        #[cfg(unix)]
        {
            let leader = command.wrap(process_wrap::std::ProcessGroup::leader()).spawn()?;
            let mut group = Self { leader: Some(leader), guard: None, ending };
            group.guard = Some(Guard::start(group.id())?);
            Ok(group)
        }
    }

    pub fn id(&self) -> u32 {
        self.leader.as_ref().map_or(0, |leader| leader.id())
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.leader.as_mut()?.stdout().take()
    }

    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.leader.as_mut()?.stderr().take()
    }

    /// How the first process has ended, or `None` while it runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.leader.as_mut()?.try_wait().ok().flatten()
    }

    pub fn wait_for_exit(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        while self.exit_status().is_none() && start.elapsed() < timeout {
            std::thread::sleep(POLL_INTERVAL);
        }
        self.exit_status()
    }

    /// Why the first process does no more work, as in "exited with 1", or `None` while it runs.
    pub fn exit_description(&mut self) -> Option<String> {
        #[cfg(target_os = "linux")]
        {
            use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid};

            let leader = Id::Pid(nix::unistd::Pid::from_raw(self.id() as i32));
            let flags = WaitPidFlag::WSTOPPED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
            if let Ok(WaitStatus::Stopped(_, signal)) = waitid(leader, flags) {
                return Some(format!("was stopped by {signal}"));
            }
        }
        let status = self.exit_status()?;
        #[cfg(unix)]
        if let Some(Ok(signal)) =
            std::os::unix::process::ExitStatusExt::signal(&status).map(nix::sys::signal::Signal::try_from)
        {
            return Some(format!("was killed by {signal}"));
        }
        Some(match status.code() {
            Some(code @ 0..) => format!("exited with {code}"),
            // The codes of Windows for a crash are known in hexadecimal.
            Some(code) => format!("crashed with {code:#X}"),
            None => "has ended".into(),
        })
    }

    /// Makes the processes stand still, or go on. On Windows they keep running.
    pub fn set_frozen(&self, #[cfg_attr(windows, expect(unused_variables))] is_frozen: bool) {
        #[cfg(unix)]
        if let Some(leader) = &self.leader {
            // This fails only if they have ended.
            let _ = leader.signal(if is_frozen { libc::SIGSTOP } else { libc::SIGCONT });
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(mut guard) = self.guard.take_if(|_| self.ending == Ending::Graceful) {
            guard.end_group();
            // The guard waits for the group to vanish, and a leader that is not reaped still counts.
            self.wait_for_exit(2 * KILL_TIMEOUT);
            return guard.wait();
        }
        // This fails only if they have ended.
        let _ = self.leader.as_mut().map(|leader| leader.start_kill());
        if self.wait_for_exit(KILL_TIMEOUT).is_none()
            && let Some(mut leader) = self.leader.take()
        {
            std::thread::spawn(move || leader.wait());
        }
    }
}
