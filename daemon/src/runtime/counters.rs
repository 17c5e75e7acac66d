//! What has been processed and dropped, and whether the threads are still working.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use tabletide_sensing::DepthCorners;

use super::heartbeat::Heartbeat;
use crate::counter::Counter;
use crate::overview::SensorMetrics;

#[derive(Debug, Default)]
pub(crate) struct SensorCounters {
    pub processed: Counter,
    /// Images that a newer one replaced while the worker was busy.
    pub skipped: Counter,
    pub rejected: Counter,
    pub heartbeat: Heartbeat,
    pub metrics: Mutex<SensorMetrics>,
    /// The box's walls as they were at the calibration, or else at the start.
    pub walls: Mutex<Option<DepthCorners>>,
    /// Whether the camera has moved, and still sees the table.
    pub has_moved: AtomicBool,
    /// What the status says about a recent calibration that nobody asked for.
    pub notice: Mutex<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Counters {
    pub sensors: Vec<SensorCounters>,
    /// HTTP requests that were refused.
    pub refused_requests: Counter,
    /// Clients that were closed for being too slow, or for breaking the protocol.
    pub dropped_clients: Counter,
    pub server_heartbeat: Heartbeat,
}

impl Counters {
    pub fn new(sensors: usize) -> Self {
        Self { sensors: (0..sensors).map(|_| SensorCounters::default()).collect(), ..Self::default() }
    }

    /// Whether a worker or the server has hung or died.
    pub fn is_stuck(&self) -> bool {
        self.sensors.iter().any(|sensor| sensor.heartbeat.has_stopped()) || self.server_heartbeat.has_stopped()
    }
}
