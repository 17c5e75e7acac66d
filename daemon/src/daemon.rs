//! Puts the parts together, and takes them apart again.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::{Result, ensure};
use tabletide_protocol::SourceState;
use tabletide_sensing::Lane;

use crate::config::{Config, SensorConfig};
use crate::counters::Counters;
use crate::feed::{Clock, Feed};
use crate::hub::Hub;
use crate::server::{Access, Listener, Service};
use crate::sources::{self, Source};
use crate::station::Station;
use crate::tuio_out;

/// A running daemon. Dropping it closes its clients and ends its threads.
pub struct Daemon {
    address: SocketAddr,
    hub: Arc<Hub>,
    stations: Vec<Arc<Station>>,
    threads: Vec<JoinHandle<()>>,
}

impl Daemon {
    pub fn start(config: Config) -> Result<Self> {
        Self::start_with(config, sources::open)
    }

    /// Like [`start`](Self::start), with sources of the caller's own.
    /// `open` gets the sensors that one source feeds, and may fill in their calibration.
    pub fn start_with(
        mut config: Config,
        mut open: impl FnMut(&mut [SensorConfig], &mut Config) -> Result<Source>,
    ) -> Result<Self> {
        ensure!(
            !config.sensors.is_empty(),
            "there is no sensor to serve\n  give a --config with [depth], [infrared] or [touch], a recording, or `simulator`"
        );
        let (access, listener) = (Access::new(&config.server)?, Listener::bind(config.server.listen)?);
        let mut sensors = std::mem::take(&mut config.sensors);
        let mut statuses = Vec::new();
        let mut sources = Vec::new();
        for fed in sensors.chunk_by_mut(sources::is_shared) {
            let source = open(fed, &mut config)?;
            let (first, steerable) = (statuses.len(), source.steering.is_some());
            statuses.extend(
                fed.iter().map(|each| tabletide_protocol::Source { steerable, ..each.status(SourceState::Waiting) }),
            );
            sources.push((first..statuses.len(), source));
        }
        config.sensors = sensors;

        let (clock, counters) = (Clock::start(), Arc::new(Counters::new(config.sensors.len())));
        let hub = Arc::new(Hub::new(config.table_at_start(), statuses, clock.started_unix_us));
        let mut daemon =
            Self { address: listener.address, hub: hub.clone(), stations: Vec::new(), threads: Vec::new() };
        let steering = sources.iter().filter_map(|(_, source)| source.steering.clone()).collect();

        for (index, sensor) in config.sensors.iter().enumerate() {
            if !sensor.sensor.is_calibrated() {
                tracing::warn!(
                    "{} is not calibrated, so its whole view is the table; give its corners in the config",
                    sensor.name
                );
            }
            let lane = Lane::new(index as u8, &sensor.name, &config.table, &sensor.sensor);
            let station = Arc::new(Station::new(index, sensor, lane, hub.clone(), counters.clone()));
            daemon.stations.push(station.clone());
            daemon.spawn(format!("lane-{index}"), move || station.work())?;
        }
        if !config.tuio_out.is_empty() {
            daemon.spawn("tuio-out".into(), tuio_out::prepare(&config.tuio_out, &hub, clock)?)?;
        }
        for (fed, source) in sources {
            let feed = Feed::new(daemon.stations[fed.clone()].to_vec(), clock);
            daemon.spawn(format!("source-{}", fed.start), move || (source.run)(feed))?;
        }
        let serve = listener.prepare(Service { hub, access, counters, steering })?;
        daemon.spawn("server".into(), serve)?;
        tracing::info!("serving {}; the console is at http://{}/", daemon.url(), daemon.address);
        Ok(daemon)
    }

    pub fn url(&self) -> String {
        format!("ws://{}/v1/stream", self.address)
    }

    fn spawn(&mut self, name: String, work: impl FnOnce() + Send + 'static) -> Result<()> {
        self.threads.push(thread::Builder::new().name(name).spawn(work)?);
        Ok(())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.hub.close();
        self.stations.iter().for_each(|station| station.stop());
        for thread in self.threads.drain(..) {
            // A thread that panicked has already said why.
            let _ = thread.join();
        }
    }
}
