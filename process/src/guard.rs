//! A shell that ends a process group when this process dies. Unix has nothing that does so for a whole group.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// It waits until its input closes. The group then gets a second to save its work, even if it is frozen.
const SCRIPT: &str = r#"read _; kill -TERM "-$1" && kill -CONT "-$1" &&
    for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 "-$1" || exit; sleep 0.1; done && kill -KILL "-$1""#;

/// Dropping it leaves the group alone.
pub(crate) struct Guard(Child);

impl Guard {
    pub fn start(group: u32) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "sh", &group.to_string()]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub fn end_group(&mut self) {
        drop(self.0.stdin.take());
    }

    pub fn wait(&mut self) {
        // This fails only if it has already been waited for.
        let _ = self.0.wait();
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let _ = self.0.kill();
        self.wait();
    }
}
