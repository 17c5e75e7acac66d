//! Reloads the config file of a running daemon, and keeps the old config if the new one is bad.
//!
//! New sensing settings are applied in place. Any other change restarts the daemon's parts, within the same process.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;
use tabletide_config::{Config, SensorConfig, socket_address};
use tabletide_input::one_line;
use tabletide_recording::Destination;

use crate::calibrator::Calibrator;
use crate::daemon::Daemon;
use crate::overview::ConfigView;
use crate::runtime::Runtime;

/// Reads the config file, and applies the command line to it.
pub(crate) type Load = Arc<dyn Fn() -> Result<Config> + Send + Sync>;

pub(crate) struct Reloadable {
    pub daemon: Daemon,
    started: Arc<Startup>,
    /// A restart would end the recording, so a daemon that records is never restarted.
    is_recording: bool,
}

/// What a daemon was started with.
struct Startup {
    config: Config,
    token: Option<String>,
    load: Load,
    runtime: Arc<Runtime>,
    calibrator: Arc<Calibrator>,
}

/// Whether two configs differ in something that a daemon cannot change while it runs.
fn needs_restart(old: &Config, new: &Config) -> bool {
    let is_same_source =
        |(old, new): (&SensorConfig, &SensorConfig)| old.source == new.source && old.camera == new.camera;
    !old.settings().has_same_sensors(&new.settings())
        || !old.sensors.iter().zip(&new.sensors).all(is_same_source)
        || old.server != new.server
        || old.tuio_out != new.tuio_out
        || old.keep_last_mb != new.keep_last_mb
}

/// The scheme and the address of a source that takes a port.
fn listening_at(source: &str) -> Option<(&str, SocketAddr)> {
    let (scheme, rest) = source.split_once("://").filter(|(scheme, _)| ["udp", "tcp-listen"].contains(scheme))?;
    Some((scheme, socket_address(rest.split('/').next()?).ok()?))
}

fn warn_of_bad_config(error: &anyhow::Error) {
    tracing::warn!("the old settings stay: {}", one_line(&format!("{error:#}")));
}

impl Startup {
    /// The config as it is now, and whether it needs a restart.
    fn read_again(&self) -> Result<(Config, bool)> {
        let config = (self.load)()?;
        let must_restart = needs_restart(&self.with_serials(), &config) || config.server.read_token()? != self.token;
        Ok((config, must_restart))
    }

    /// The config at the start, with the serial numbers that the daemon has since written into the file itself.
    fn with_serials(&self) -> Config {
        let mut config = self.config.clone();
        for (sensor, serial) in config.sensors.iter_mut().zip(self.calibrator.serials()) {
            sensor.camera.serial = serial;
        }
        config
    }

    fn view(&self) -> ConfigView {
        let difference = match self.read_again() {
            Err(error) => Some(format!("it cannot load the file: {}", one_line(&format!("{error:#}")))),
            Ok((_, true)) => Some("its sources, its server or its token are not the file's".into()),
            Ok((config, _)) => {
                self.runtime.differs_from(&config).then(|| "its sensing settings are not the file's".into())
            }
        };
        let file = self.config.path.as_ref().map(|path| path.canonicalize().unwrap_or(path.clone()));
        ConfigView {
            difference: difference.filter(|_| file.is_some()),
            file: file.map(|path| path.display().to_string()),
        }
    }
}

impl Reloadable {
    /// If there is a `kept_address`, the daemon listens there instead of where the config says.
    pub fn start(
        config: Config,
        record_to: Option<&Destination>,
        load: Load,
        kept_address: Option<SocketAddr>,
    ) -> Result<Self> {
        let mut placed = config.clone();
        placed.listen_on(kept_address);
        let token = config.server.read_token()?;
        let daemon = Daemon::start_recording(placed, record_to)?;
        let in_effect = daemon.runtime.config().settings();
        for (index, sensor) in in_effect.sensors.iter().enumerate().filter(|(_, each)| !each.sensor.is_calibrated()) {
            let result = if in_effect.fused_with(index).len() == 1 { ", so its whole view is the table" } else { "" };
            tracing::warn!("{} is not calibrated{result}; calibrate it in the console", sensor.name);
        }
        let started = Arc::new(Startup {
            config,
            token,
            load,
            runtime: daemon.runtime.clone(),
            calibrator: daemon.calibrator.clone(),
        });
        let shown = started.clone();
        daemon.set_config_view(move || shown.view());
        Ok(Self { daemon, started, is_recording: record_to.is_some() })
    }

    /// Fails only if neither the new settings nor the old ones work any longer.
    pub fn reload(mut self) -> Result<Self> {
        let Ok((config, must_restart)) = self.started.read_again().inspect_err(warn_of_bad_config) else {
            return Ok(self);
        };
        if must_restart && !self.is_recording {
            let would_start = Daemon::check(self.on_free_ports(config.clone())).inspect_err(warn_of_bad_config).is_ok();
            return if would_start { self.restart(config) } else { Ok(self) };
        }
        if must_restart {
            tracing::warn!("only the sensing settings are taken on, because the others would end the recording");
        }
        let has_changed = self.daemon.reconfigure(&config);
        tracing::info!("the sensing settings {}", if has_changed { "have changed" } else { "are as they were" });
        Ok(self)
    }

    /// Moves a config off the ports that the running daemon holds, so that the config can be tried before the daemon
    /// stops.
    fn on_free_ports(&self, mut config: Config) -> Config {
        if config.server.listen.port() == self.daemon.address().port() {
            config.server.listen.set_port(0);
        }
        let own = self.started.config.sensors.iter().filter_map(|sensor| listening_at(sensor.source.as_ref()?));
        let mut own: Vec<_> = own.map(|(scheme, address)| (scheme.to_owned(), address.port())).collect();
        for source in config.sensors.iter_mut().filter_map(|sensor| sensor.source.as_mut()) {
            if let Some((scheme, address)) = listening_at(source)
                && let Some(index) = own.iter().position(|own| *own == (scheme.into(), address.port()))
            {
                *source = format!("{}://{}", own.remove(index).0, SocketAddr::new(address.ip(), 0));
            }
        }
        config
    }

    fn restart(self, config: Config) -> Result<Self> {
        tracing::info!("the sources or the server have changed, so sensing starts again, and clients must reconnect");
        let old = self.started.with_serials();
        let load = self.started.load.clone();
        let sensing = self.daemon.runtime.config();
        let address = self.daemon.address();
        drop(self);
        let start = |config: &Config| {
            // With port 0 in the config, the daemon keeps the port that its clients know.
            let kept_address = Some(address).filter(|_| config.server.listen == old.server.listen);
            Self::start(config.clone(), None, load.clone(), kept_address)
        };
        start(&config).or_else(|error| {
            tracing::warn!("sensing starts again with the old settings: {}", one_line(&format!("{error:#}")));
            let mut restored = start(&old)?;
            restored.daemon.reconfigure(&sensing);
            Ok(restored)
        })
    }
}
