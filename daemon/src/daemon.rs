//! Wires the parts of a live daemon together, and takes them apart again.
//!
//! ```text
//! sources ─> runtime (the engine's workers) ─> hub ─> server, TUIO out
//!                                           └> recorder
//! ```

use std::net::SocketAddr;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use tabletide_config::{Config, SensorConfig};
use tabletide_engine::{Engine, Entry, Update};
use tabletide_protocol::SourceState;
use tabletide_recording::Destination;

use crate::calibrator::Calibrator;
use crate::clock::Clock;
use crate::hub::Hub;
use crate::network::Network;
use crate::overview::{ConfigView, Overview};
use crate::recorder::{Intake, Recorder};
use crate::runtime::{Output, Runtime};
use crate::server::{Access, Listener, ServerState};
use crate::sources::{self, Source, Steering};
use crate::threads::Threads;
use crate::usage::UsageStore;

/// A running daemon. Dropping it stops the sensing, then finishes the recordings, and then closes the clients.
pub struct Daemon {
    pub(crate) runtime: Arc<Runtime>,
    pub(crate) calibrator: Arc<Calibrator>,
    threads: Threads,
    recorder: Arc<Recorder>,
    network: Network,
}

/// Everything that can keep a daemon from starting. Nothing runs yet, and no camera has been touched.
struct Opened {
    access: Access,
    listener: Listener,
    /// Each source, with the indices of the sensors that it feeds.
    sources: Vec<(Range<usize>, Source)>,
}

/// Sends the engine's updates to the clients, and their causes to the recorder.
struct HubAndRecorder {
    hub: Arc<Hub>,
    intake: Arc<Intake>,
}

impl Output for HubAndRecorder {
    fn publish(&self, updates: Vec<Update>, cause: Option<Entry>) {
        self.hub.publish_updates(updates, || {
            if let Some(cause) = cause {
                self.intake.push(cause);
            }
        });
    }
}

impl Daemon {
    pub fn start(config: Config) -> Result<Self> {
        Self::start_recording(config, None)
    }

    /// Also records everything from the start, if there is a destination.
    pub fn start_recording(config: Config, record_to: Option<&Destination>) -> Result<Self> {
        Self::start_with(config, record_to, sources::open)
    }

    /// Starts a daemon with sources of the caller's own. `open` gets the sensors that one source feeds, and may fill in
    /// their calibration.
    pub fn start_with(
        mut config: Config,
        record_to: Option<&Destination>,
        open: impl FnMut(&mut [SensorConfig], &mut Config) -> Result<Source>,
    ) -> Result<Self> {
        let Opened { access, listener, sources } = Opened::new(&mut config, record_to, open)?;

        let engine = Arc::new(Engine::new(&config.initial_keyframe(SourceState::Waiting)));
        let mut steering = Steering::default();
        for (sensors, source) in &sources {
            steering.0.extend(source.steering.clone());
            for index in sensors.clone() {
                engine.source(index).set_steerable(source.steering.is_some());
            }
        }

        let clock = Clock::start();
        let hub = Arc::new(Hub::new(config.initial_table(), engine.statuses(), clock.started_unix_us));
        let intake = Arc::new(Intake::default());
        let recorder = Recorder::start(&config, record_to, engine.clone(), intake.clone(), clock)?;
        let output = Arc::new(HubAndRecorder { hub: hub.clone(), intake });
        let runtime = Arc::new(Runtime::new(&config, engine, output, steering.clone(), clock));
        let calibrator = Arc::new(Calibrator::new(&config, runtime.clone(), hub.clone()));
        let server = ServerState {
            hub,
            access,
            counters: runtime.counters.clone(),
            steering,
            runtime: Some(runtime.clone()),
            recorder: Some(recorder.clone()),
            calibrator: Some(calibrator.clone()),
            config_view: OnceLock::new(),
            usage: config.path.as_deref().map(UsageStore::beside).unwrap_or_default(),
            screenshots: Default::default(),
            game_logs: Default::default(),
            waits_for_slow_clients: false,
        };
        let network = Network::start(listener, server, &config.tuio_out).inspect_err(|_| recorder.finish())?;

        // From here on, an error drops the daemon, which stops the threads that have been started.
        let mut daemon =
            Self { runtime, calibrator: calibrator.clone(), threads: Threads::default(), recorder, network };
        daemon.runtime.spawn(&mut daemon.threads)?;
        daemon.threads.spawn("calibrator", move || calibrator.run())?;
        for (sensors, source) in sources {
            let name = format!("source-{}", sensors.start);
            let tuio_name = daemon.network.tuio_name.as_ref().map(|name| name.text.clone());
            let feed = daemon.runtime.feed(sensors, tuio_name);
            daemon.threads.spawn(&name, move || (source.run)(feed))?;
        }
        Ok(daemon)
    }

    /// Fails if [`start`](Self::start) would.
    pub(crate) fn check(mut config: Config) -> Result<()> {
        Opened::new(&mut config, None, sources::open).map(drop)
    }

    pub fn url(&self) -> String {
        self.network.url()
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.network.address
    }

    /// Puts the sensing settings of another config into effect. Returns whether they differed.
    pub fn reconfigure(&mut self, other: &Config) -> bool {
        self.calibrator.apply_reloaded(other)
    }

    /// `view` is called whenever somebody asks how the config file compares with what is in effect.
    pub(crate) fn set_config_view(&self, view: impl Fn() -> ConfigView + Send + Sync + 'static) {
        self.network.server.config_view.get_or_init(|| Box::new(view));
    }

    pub fn overview(&self) -> Overview {
        self.network.server.overview()
    }

    /// Whether a worker or the server has hung or died. This takes no lock that they might hold.
    pub(crate) fn is_stuck(&self) -> bool {
        self.runtime.counters.is_stuck()
    }

    /// Like dropping the daemon, but fails if its recording has failed.
    pub(crate) fn stop(self) -> Result<()> {
        let recorder = self.recorder.clone();
        drop(self);
        if let Some(failure) = recorder.failure.get() {
            bail!("{failure}\n  what it holds by now can be replayed");
        }
        Ok(())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.runtime.stop();
        drop(std::mem::take(&mut self.threads));
        self.recorder.finish();
        self.network.server.usage.save();
    }
}

impl Opened {
    fn new(
        config: &mut Config,
        record_to: Option<&Destination>,
        mut open: impl FnMut(&mut [SensorConfig], &mut Config) -> Result<Source>,
    ) -> Result<Self> {
        ensure!(
            !config.sensors.is_empty(),
            "there is no sensor to serve\n  give a --config with [depth], [infrared] or [touch], a recording, or `simulator`"
        );
        if let Some(destination) = record_to {
            destination.check()?;
            for sensor in &config.sensors {
                if let Some(source) = &sensor.source {
                    destination.check_is_not(&sensor.relative_to.join(source))?;
                }
            }
        }
        let access = Access::new(&config.server)?;
        let listener = Listener::bind(config.server.listen)?;
        let mut sensors = std::mem::take(&mut config.sensors);
        let mut sources = Vec::new();
        let mut first = 0;
        for group in sensors.chunk_by_mut(sources::is_shared) {
            sources.push((first..first + group.len(), open(group, config)?));
            first += group.len();
        }
        config.sensors = sensors;
        Ok(Self { access, listener, sources })
    }
}

#[test]
fn a_sensor_that_hangs_stops_its_heartbeat_until_it_goes_on() {
    use std::time::{Duration, Instant};

    let mut config = Config::default();
    sources::use_input(&mut config, "simulator:glass").unwrap();
    let daemon = Daemon::start(config.for_trial()).unwrap();
    let start = Instant::now();
    let wait_until = |holds: &dyn Fn() -> bool| {
        while !holds() {
            assert!(start.elapsed() < Duration::from_secs(60));
            std::thread::sleep(sources::POLL_INTERVAL);
        }
    };
    wait_until(&|| daemon.runtime.counters.sensors[0].processed.get() > 1);
    let hang = daemon.runtime.engine.source(0);
    wait_until(&|| daemon.is_stuck());
    drop(hang);
    wait_until(&|| !daemon.is_stuck());
}
