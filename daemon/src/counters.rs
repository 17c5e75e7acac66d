//! What has been processed, and what has been dropped.

use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Debug, Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    /// Counts one more. Returns the count if it is 1, 10, 100 and so on, which is often enough to log.
    pub fn add(&self) -> Option<u64> {
        let count = self.0.fetch_add(1, Ordering::Relaxed) + 1;
        (10_u64.pow(count.ilog10()) == count).then_some(count)
    }

    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Debug, Default)]
pub(crate) struct SensorCounters {
    pub processed: Counter,
    /// Images that a newer one replaced while the lane was busy.
    pub skipped: Counter,
    pub rejected: Counter,
}

#[derive(Debug, Default)]
pub(crate) struct Counters {
    pub sensors: Vec<SensorCounters>,
    /// Requests that were not let in.
    pub turned_away: Counter,
    /// Clients that were closed for being too slow, or for breaking the protocol.
    pub dropped_clients: Counter,
}

impl Counters {
    pub fn new(sensors: usize) -> Self {
        Self { sensors: (0..sensors).map(|_| SensorCounters::default()).collect(), ..Self::default() }
    }
}
