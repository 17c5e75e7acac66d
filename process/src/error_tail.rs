//! The end of what a child process writes to its standard error.

use std::io::Read;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const KEPT_BYTES: usize = 2048;
/// A process that has left the group may keep the pipe open.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

pub struct ErrorTail {
    kept: Arc<Mutex<Vec<u8>>>,
    closed: Receiver<()>,
}

impl ErrorTail {
    /// Reads on a thread, so that the child never blocks on a full pipe.
    pub fn follow(mut errors: impl Read + Send + 'static) -> Self {
        let (open, closed) = mpsc::channel();
        let tail = Self { kept: Arc::default(), closed };
        let kept = tail.kept.clone();
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = errors.read(&mut buffer) {
                let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(&buffer[..length]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
            drop(open);
        });
        tail
    }

    /// The last lines, without control characters. End the process first, so that none is missed.
    pub fn lines(self) -> Vec<String> {
        let _ = self.closed.recv_timeout(CLOSE_TIMEOUT);
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let clean = |line: &str| line.replace(char::is_control, " ").trim().to_owned();
        String::from_utf8_lossy(&kept).lines().map(clean).filter(|line| !line.is_empty()).collect()
    }
}

#[test]
fn only_the_end_of_a_flood_is_kept_and_it_cannot_steer_a_terminal() {
    let flood = "noise\n".repeat(100_000) + "\r\n\x1b[2Jthe cause\r\n";
    let lines = ErrorTail::follow(std::io::Cursor::new(flood)).lines();
    assert!(lines.concat().len() <= KEPT_BYTES);
    assert_eq!(lines[lines.len() - 2..], ["noise", "[2Jthe cause"]);
}
