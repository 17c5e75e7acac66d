//! A queue that never makes its producer wait. When it is full it leaves things out, images first, and counts them.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::lock::lock;

/// A second of raw depth, or four of compressed. Anything but an image is taken up to twice as much.
const MOST_BYTES: usize = 32 << 20;
/// What an item takes besides its content.
pub(super) const ITEM_BYTES: usize = 200;

pub(super) struct Backlog<T> {
    queue: Mutex<Queue<T>>,
    has_news: Condvar,
}

struct Queue<T> {
    /// Each with its size, and with how many were left out just before it.
    items: VecDeque<(T, usize, u64)>,
    bytes: usize,
    left_out: u64,
    is_closed: bool,
}

pub(super) enum Next<T> {
    Item(T),
    Nothing,
    Closed,
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self::of(Vec::new())
    }
}

impl<T> Backlog<T> {
    /// These do not count toward the limit.
    pub fn of(items: Vec<T>) -> Self {
        let items = items.into_iter().map(|item| (item, 0, 0)).collect();
        Self { queue: Mutex::new(Queue { items, bytes: 0, left_out: 0, is_closed: false }), has_news: Condvar::new() }
    }

    /// Returns false if it was left out.
    pub fn push(&self, item: T, bytes: usize, is_image: bool) -> bool {
        let queue = &mut *lock(&self.queue);
        let has_room = queue.bytes < if is_image { MOST_BYTES } else { 2 * MOST_BYTES };
        if !queue.is_closed && has_room {
            queue.items.push_back((item, bytes + ITEM_BYTES, std::mem::take(&mut queue.left_out)));
            queue.bytes += bytes + ITEM_BYTES;
            self.has_news.notify_one();
        } else if !queue.is_closed {
            queue.left_out += 1;
        }
        has_room
    }

    /// Counts what was left out on the way here.
    pub fn miss(&self, count: u64) {
        let queue = &mut *lock(&self.queue);
        queue.left_out += if queue.is_closed { 0 } else { count };
    }

    /// With how many were left out just before it.
    pub fn pop(&self, patience: Duration) -> (Next<T>, u64) {
        let is_idle = |queue: &mut Queue<T>| queue.items.is_empty() && !queue.is_closed;
        let woken = self.has_news.wait_timeout_while(lock(&self.queue), patience, is_idle);
        let (mut queue, _) = woken.unwrap_or_else(PoisonError::into_inner);
        match queue.items.pop_front() {
            Some((item, bytes, left_out)) => {
                queue.bytes -= bytes;
                (Next::Item(item), left_out)
            }
            None if queue.is_closed => (Next::Closed, std::mem::take(&mut queue.left_out)),
            None => (Next::Nothing, 0),
        }
    }

    /// What it holds can still be taken.
    pub fn close(&self) {
        lock(&self.queue).is_closed = true;
        self.has_news.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.queue).is_closed
    }
}
