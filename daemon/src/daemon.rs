//! Puts the parts together, and takes them apart again.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::{Result, ensure};
use tabletide_protocol::SourceState;
use tabletide_sensing::Lane;

use crate::config::{Config, SensorConfig};
use crate::counters::Counters;
use crate::feed::{Clock, Feed, Station};
use crate::hub::Hub;
use crate::server::{Access, Listener, Service};
use crate::sources::{self, Source};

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

    /// Like [`start`](Self::start), with sources of the caller's own. `open` may fill in a sensor's calibration.
    pub fn start_with(
        mut config: Config,
        mut open: impl FnMut(&mut SensorConfig, &mut Config) -> Result<Source>,
    ) -> Result<Self> {
        ensure!(
            !config.sensors.is_empty(),
            "there is no sensor to serve\n  give a --config with [depth], [infrared] or [touch], a folder recording, or `simulator`"
        );
        let (access, listener) = (Access::new(&config.server)?, Listener::bind(config.server.listen)?);
        let mut sensors = std::mem::take(&mut config.sensors);
        let sources: Vec<Source> = sensors.iter_mut().map(|sensor| open(sensor, &mut config)).collect::<Result<_>>()?;
        config.sensors = sensors;

        let statuses = config.sensors.iter().zip(&sources).map(|(sensor, source)| tabletide_protocol::Source {
            steerable: source.steering.is_some(),
            ..sensor.status(SourceState::Waiting)
        });
        let (clock, counters) = (Clock::start(), Arc::new(Counters::new(config.sensors.len())));
        let hub = Arc::new(Hub::new(config.table_at_start(), statuses.collect(), clock.started_unix_us));
        let mut daemon =
            Self { address: listener.address, hub: hub.clone(), stations: Vec::new(), threads: Vec::new() };
        let steering = sources.iter().filter_map(|source| source.steering.clone()).collect();

        for (index, (sensor, source)) in config.sensors.iter().zip(sources).enumerate() {
            if !sensor.sensor.is_calibrated() {
                tracing::warn!(
                    "{} is not calibrated, so its whole view is the table; give its corners in the config",
                    sensor.name
                );
            }
            let lane = Lane::new(index as u8, &sensor.name, &config.table, &sensor.sensor);
            let station = Arc::new(Station::new(index, sensor, lane, hub.clone(), counters.clone()));
            daemon.stations.push(station.clone());
            let feed = Feed::new(station.clone(), clock);
            daemon.spawn(format!("lane-{index}"), move || station.work())?;
            daemon.spawn(format!("source-{index}"), move || (source.run)(feed))?;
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
