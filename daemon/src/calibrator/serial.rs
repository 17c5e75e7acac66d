//! Writes into the config which camera a calibration is for, so that no other camera takes its place after a restart.

use std::path::Path;

use anyhow::Result;
use tabletide_config::{Config, SensorConfig};
use tabletide_input::one_line;
use tabletide_protocol::Sense;

use crate::config_file::{Draft, KeyLocation};
use crate::runtime::Runtime;
use crate::sources::is_shared;

pub(super) struct SerialWriter {
    /// The sensors as they were at the start, with the serial numbers that have been written since.
    pub sensors: Vec<SensorConfig>,
    /// The indices of the cameras that have been dealt with.
    done: Vec<usize>,
}

impl SerialWriter {
    pub fn new(config: &Config) -> Self {
        Self { sensors: config.sensors.clone(), done: Vec::new() }
    }

    /// Deals once with each camera that is calibrated and has reported its serial number.
    pub fn write_new(&mut self, path: &Path, runtime: &Runtime) {
        for (index, camera) in self.sensors.iter_mut().enumerate() {
            let Some(serial) = runtime.workers[index].serial() else { continue };
            if self.done.contains(&index) || !runtime.config().sensors[index].sensor.is_calibrated() {
                continue;
            }
            self.done.push(index);
            match save(path, camera, serial) {
                Ok(true) => {
                    tracing::info!("{}: its calibration is saved as that of the camera {serial}", camera.name);
                    camera.camera.serial = Some(serial.clone());
                }
                Ok(false) => {}
                Err(error) => {
                    let reason = one_line(&format!("{error:#}"));
                    tracing::warn!("{}: add serial = {serial:?} to it: {reason}", camera.name);
                }
            }
        }
    }
}

/// Returns false if the file has a serial number already, or has been given another source since the start.
fn save(path: &Path, camera: &SensorConfig, serial: &str) -> Result<bool> {
    let mut draft = Draft::of_file(path)?;
    let config = draft.config()?;
    let sense = camera.sensor.sense();
    let of_kind = &config.sensors[config.indices_of(sense)];
    let is_it = |each: &SensorConfig| each.source == camera.source && (of_kind.len() == 1 || each.name == camera.name);
    let Some(number) = of_kind.iter().position(is_it) else { return Ok(false) };
    let has_serial = |each: &SensorConfig| each.camera.serial.is_some();
    if has_serial(&of_kind[number])
        || config.sensors.iter().any(|other| is_shared(other, &of_kind[number]) && has_serial(other))
    {
        return Ok(false);
    }
    draft.set(
        KeyLocation::Camera(if sense == Sense::Depth { "depth" } else { "infrared" }, number),
        "serial",
        serial.into(),
    )?;
    draft.save(None).map(|_| true)
}
