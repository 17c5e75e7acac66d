//! Writes on a thread of its own, because an SD card can take many frames to sync a file.

use std::sync::mpsc::{self, Receiver, Sender};

enum Job<T> {
    Write(T),
    /// The sender is dropped once all earlier jobs are done.
    Flush(Sender<()>),
}

/// Of the values that queue up behind a slow disk, only the newest is written. Dropping the writer flushes it.
pub struct BackgroundWriter<T> {
    jobs: Sender<Job<T>>,
}

impl<T> BackgroundWriter<T> {
    pub fn start(write: impl FnMut(T) + Send + 'static) -> Self
    where
        T: Send + 'static,
    {
        let (jobs, queue) = mpsc::channel();
        std::thread::spawn(move || write_newest(&queue, write));
        Self { jobs }
    }

    pub fn write(&self, value: T) {
        // The thread ends only when the writer is dropped.
        let _ = self.jobs.send(Job::Write(value));
    }

    /// Waits until the last value has been written.
    pub fn flush(&self) {
        let (done, waiting) = mpsc::channel();
        let _ = self.jobs.send(Job::Flush(done));
        let _ = waiting.recv();
    }
}

impl<T> Drop for BackgroundWriter<T> {
    fn drop(&mut self) {
        self.flush();
    }
}

fn write_newest<T>(jobs: &Receiver<Job<T>>, mut write: impl FnMut(T)) {
    for first in jobs {
        let mut newest = None;
        let mut flushes = Vec::new();
        for job in std::iter::once(first).chain(jobs.try_iter()) {
            match job {
                Job::Write(value) => newest = Some(value),
                Job::Flush(done) => flushes.push(done),
            }
        }
        if let Some(value) = newest {
            write(value);
        }
        drop(flushes);
    }
}
