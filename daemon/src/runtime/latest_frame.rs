//! The one-image buffer between a camera's thread and its worker. A newer image replaces one that is still waiting.

use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use tabletide_input::{Input, Reading};

use crate::lock::lock;
use crate::sources::POLL_INTERVAL;

/// A camera that gives no image for this long is taken to be down.
const IMAGE_TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct LatestFrame {
    slot: Mutex<Slot>,
    changed: Condvar,
}

#[derive(Default)]
struct Slot {
    frame: Option<Input>,
    /// Each gets a copy of the next image.
    observers: Vec<Weak<SyncSender<Reading>>>,
    is_closed: bool,
}

impl LatestFrame {
    /// Returns whether it replaced an image that had not been taken.
    pub fn put(&self, frame: Input) -> bool {
        self.show_observers(&frame.reading);
        let replaced = lock(&self.slot).frame.replace(frame);
        self.changed.notify_one();
        replaced.is_some()
    }

    /// Gives a copy to those who wait for one, and keeps nothing.
    pub fn show_observers(&self, reading: &Reading) {
        let observers = std::mem::take(&mut lock(&self.slot).observers);
        for observer in observers.iter().filter_map(Weak::upgrade) {
            let _ = observer.try_send(reading.clone());
        }
    }

    /// Returns `None` after the timeout, or at once if the buffer is closed and empty.
    pub fn take(&self, timeout: Duration) -> Option<Input> {
        let is_idle = |slot: &mut Slot| slot.frame.is_none() && !slot.is_closed;
        let woken = self.changed.wait_timeout_while(lock(&self.slot), timeout, is_idle);
        woken.unwrap_or_else(PoisonError::into_inner).0.frame.take()
    }

    pub fn clear(&self) {
        lock(&self.slot).frame = None;
    }

    /// Waits for a copy of the next image that is put.
    pub fn copy_next(&self) -> Option<Reading> {
        let (observer, image) = mpsc::sync_channel(1);
        let observer = Arc::new(observer);
        let mut slot = lock(&self.slot);
        slot.observers.retain(|other| other.strong_count() > 0);
        slot.observers.push(Arc::downgrade(&observer));
        drop(slot);
        let start = Instant::now();
        while start.elapsed() < IMAGE_TIMEOUT && !self.is_closed() {
            if let Ok(reading) = image.recv_timeout(POLL_INTERVAL) {
                return Some(reading);
            }
        }
        None
    }

    pub fn close(&self) {
        lock(&self.slot).is_closed = true;
        self.changed.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.slot).is_closed
    }
}
