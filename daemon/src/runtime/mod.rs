//! Runs the engine live: one worker for each sensor, under the config that is in effect.

mod counters;
mod heartbeat;
mod latest_frame;
mod monitor;
mod noise;
mod worker;

use std::ops::Range;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use tabletide_config::Config;
use tabletide_engine::{Engine, Entry, Settings};
use tabletide_protocol::Sense;
use tabletide_sensing::Memory;

use crate::clock::Clock;
use crate::lock::lock;
use crate::sources::{Feed, SensorInput, SimulatorCommand, Steering};
use crate::threads::{Shutdown, Threads};
pub(crate) use counters::{Counters, SensorCounters};
pub(crate) use heartbeat::Heartbeat;
pub use noise::NoiseEstimator;
pub(crate) use worker::{Output, SensorWorker};

pub(crate) struct Runtime {
    pub engine: Arc<Engine>,
    /// One for each sensor.
    pub workers: Vec<Arc<SensorWorker>>,
    pub counters: Arc<Counters>,
    pub steering: Steering,
    pub clock: Clock,
    pub shutdown: Arc<Shutdown>,
    output: Arc<dyn Output>,
    /// The config at the start, with what its sources have added. A reload keeps those additions unless the file
    /// overrides them.
    initial_config: Config,
    config: Mutex<Config>,
}

impl Runtime {
    pub fn new(
        config: &Config,
        engine: Arc<Engine>,
        output: Arc<dyn Output>,
        steering: Steering,
        clock: Clock,
    ) -> Self {
        let counters = Arc::new(Counters::new(config.sensors.len()));
        let worker = |index| Arc::new(SensorWorker::new(index, engine.clone(), output.clone(), counters.clone()));
        Self {
            workers: (0..config.sensors.len()).map(worker).collect(),
            engine,
            counters,
            steering,
            clock,
            shutdown: Arc::default(),
            output,
            initial_config: config.clone(),
            config: Mutex::new(config.clone()),
        }
    }

    /// Starts a worker thread and a monitor thread for each sensor.
    pub fn spawn(self: &Arc<Self>, threads: &mut Threads) -> Result<()> {
        for (index, worker) in self.workers.iter().cloned().enumerate() {
            threads.spawn(&format!("worker-{index}"), move || worker.run())?;
            let runtime = self.clone();
            threads.spawn(&format!("monitor-{index}"), move || {
                monitor::run(&runtime.workers[index], index, &runtime.shutdown, || runtime.config());
            })?;
        }
        Ok(())
    }

    /// The feed for a source that serves the sensors with these indices.
    pub fn feed(&self, sensors: Range<usize>, tuio_name: Option<String>) -> Feed {
        let sensors = self.workers[sensors].iter().map(|worker| worker.clone() as Arc<dyn SensorInput>).collect();
        Feed { sensors, clock: self.clock, shutdown: self.shutdown.clone(), tuio_name }
    }

    /// Tells the workers, the monitors, the sources and the calibrator to end.
    pub fn stop(&self) {
        self.shutdown.request();
        for worker in &self.workers {
            worker.stop();
        }
    }

    /// The config that is in effect. Only its settings and its references are kept up to date.
    pub fn config(&self) -> Config {
        lock(&self.config).clone()
    }

    /// Whether [`apply_config`](Self::apply_config) would change anything.
    pub fn differs_from(&self, file: &Config) -> bool {
        let old = self.config();
        let new = self.initial_config.reloaded_from(file);
        new.settings() != old.settings() || new.references != old.references
    }

    /// Puts the settings and the references of a config file into effect. Returns whether the engine changed.
    pub fn apply_config(&self, file: &Config) -> bool {
        let new = self.initial_config.reloaded_from(file);
        let old = std::mem::replace(&mut *lock(&self.config), new.clone());
        let mut has_changed = self.reconfigure_engine(&new.settings());
        self.steering.send(SimulatorCommand::TableSize(new.initial_table().size_mm));
        for camera in new.indices_of(Sense::Infrared) {
            if let Some(background) =
                new.background(camera).filter(|&background| old.background(camera) != Some(background))
            {
                self.relearn(camera, Memory::Background(background.clone()));
                has_changed = true;
            }
        }
        has_changed
    }

    /// Changes the engine's settings but not the config, as a calibration does while it shows targets. Returns whether
    /// they differed.
    pub fn reconfigure_engine(&self, settings: &Settings) -> bool {
        let time_us = self.clock.now_us();
        let mut engine = self.engine.lock_all();
        let mut updates = Vec::new();
        let has_changed = engine.reconfigure(settings, &mut updates);
        if has_changed {
            self.output.publish(updates, Some(Entry::Keyframe(Box::new(engine.keyframe(time_us)))));
        }
        has_changed
    }

    fn relearn(&self, sensor: usize, memory: Memory) {
        let time_us = self.clock.now_us();
        let mut engine = self.engine.lock_all();
        let mut updates = Vec::new();
        engine.relearn(sensor, memory, &mut updates);
        self.output.publish(updates, Some(Entry::Keyframe(Box::new(engine.keyframe(time_us)))));
    }
}
