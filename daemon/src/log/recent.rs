//! Keeps the log's last lines in memory, for a glitch report.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Mutex;

use crate::lock::lock;

const MAX_LINES: usize = 1000;

static LINES: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

pub(super) struct RecentLines;

pub(crate) fn recent() -> String {
    lock(&LINES).iter().map(String::as_str).collect()
}

impl Write for RecentLines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut lines = lock(&LINES);
        if lines.len() == MAX_LINES {
            lines.pop_front();
        }
        lines.push_back(String::from_utf8_lossy(line).into());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
