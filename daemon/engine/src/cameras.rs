//! The cameras of one sensor: checks each one's images, and reports once they make a frame.

use tabletide_input::{Input, Reading};
use tabletide_sensing::{
    CameraFault, DepthSensor, IdGenerator, ImageCheck, ImageStatus, InfraredSensor, MAX_TOUCHES, Memory, SensingError,
    Sensor, SensorOutput, TableSettings,
};

use crate::frame_sync::FrameSync;

pub(crate) struct Cameras {
    sensor: CameraSensor,
    /// The cameras that the sensor has. One without corners is left out, unless it is the first and none has any.
    used: Vec<usize>,
    sync: FrameSync,
    /// Whether an image has been observed since the last report.
    has_news: bool,
    /// The time of the latest input from any camera.
    pub time_us: u64,
}

enum CameraSensor {
    Depth(Box<DepthSensor>),
    Infrared(Box<InfraredSensor>),
}

/// What is known about one camera's images. It outlasts a change of the settings.
#[derive(Default)]
pub(crate) struct CameraHealth {
    check: ImageCheck,
    pub fault: Option<CameraFault>,
}

impl Cameras {
    /// The cameras must all be of one kind, and each has an entry in `memories`.
    pub fn new(table: &TableSettings, cameras: &[Sensor], mut memories: Vec<Option<Memory>>) -> Self {
        let mut used: Vec<usize> = (0..cameras.len()).filter(|&camera| cameras[camera].is_calibrated()).collect();
        if used.is_empty() {
            used.push(0);
        }
        let mut depth = Vec::new();
        let mut infrared = Vec::new();
        for &camera in &used {
            match (cameras[camera].clone(), memories[camera].take()) {
                (Sensor::Depth(settings), Some(Memory::Sand(sand))) => depth.push((settings, Some(sand))),
                (Sensor::Depth(settings), _) => depth.push((settings, None)),
                (Sensor::Infrared(settings), Some(Memory::Background(image))) => infrared.push((settings, Some(image))),
                (Sensor::Infrared(settings), _) => infrared.push((settings, None)),
                (Sensor::Touch(_), _) => {}
            }
        }
        let sensor = if infrared.is_empty() {
            CameraSensor::Depth(Box::new(DepthSensor::new(*table, depth)))
        } else {
            CameraSensor::Infrared(Box::new(InfraredSensor::new(*table, infrared)))
        };
        Self { sensor, sync: FrameSync::new(used.len()), used, has_news: false, time_us: 0 }
    }

    pub fn is_left_out(&self, camera: usize) -> bool {
        self.slot(camera).is_none()
    }

    pub fn memory(&self, camera: usize) -> Option<Memory> {
        match &self.sensor {
            CameraSensor::Depth(depth) => depth.memory(self.slot(camera)?).map(Memory::Sand),
            CameraSensor::Infrared(infrared) => infrared.memory(self.slot(camera)?).map(Memory::Background),
        }
    }

    pub fn warning(&self, camera: usize) -> Option<String> {
        match &self.sensor {
            CameraSensor::Depth(depth) => depth.misfit(self.slot(camera)?).map(|misfit| misfit.to_string()),
            CameraSensor::Infrared(infrared) => infrared.is_full().then(too_many_touches),
        }
    }

    pub fn is_misplaced(&self, camera: usize) -> bool {
        let CameraSensor::Depth(depth) = &self.sensor else { return false };
        self.slot(camera).and_then(|slot| depth.misfit(slot)).is_some()
    }

    /// `None` if the input ends no frame. A frame in which every image was skipped has no shapes.
    pub fn process(
        &mut self,
        camera: usize,
        Input { time_us, reading }: &Input,
        health: &mut CameraHealth,
        ids: &mut IdGenerator,
    ) -> Result<Option<SensorOutput>, SensingError> {
        let status = if reading.is_image() { health.check.check(*time_us, reading) } else { ImageStatus::Usable };
        health.fault = if let ImageStatus::Fault(fault) = status { Some(fault) } else { None };
        let Some(slot) = self.slot(camera) else { return Ok(None) };
        // One camera's image may be processed after a later one from another.
        self.time_us = if self.used.len() > 1 { self.time_us.max(*time_us) } else { *time_us };
        if health.fault.is_some() || *reading == Reading::Lost {
            return Ok(self.lose(slot));
        }

        // Clients need a height map from the first frame on, and even an image without readings gives its grid.
        let needs_grid = matches!(&self.sensor, CameraSensor::Depth(depth) if !depth.has_seen_sand(slot));
        if status == ImageStatus::Usable || needs_grid {
            match (&mut self.sensor, reading) {
                (CameraSensor::Depth(depth), Reading::Depth(image)) => depth.observe(slot, *time_us, image)?,
                (CameraSensor::Infrared(infrared), Reading::Infrared(image)) => {
                    infrared.observe(slot, *time_us, image, ids)?
                }
                _ => return Err(SensingError::WrongKind),
            }
            self.has_news = true;
        }
        Ok(self.sync.deliver(slot).then(|| match &mut self.sensor {
            _ if !std::mem::take(&mut self.has_news) => SensorOutput::default(),
            CameraSensor::Depth(depth) => depth.report(self.time_us, ids),
            CameraSensor::Infrared(infrared) => infrared.report(self.time_us, ids),
        }))
    }

    /// Clears all shapes, and cancels all touches.
    pub fn cancel(&mut self) -> SensorOutput {
        self.has_news = false;
        match &mut self.sensor {
            CameraSensor::Depth(depth) => depth.cancel(),
            CameraSensor::Infrared(infrared) => infrared.cancel(),
        }
    }

    /// While other cameras carry on, their next frame shows the loss.
    fn lose(&mut self, slot: usize) -> Option<SensorOutput> {
        if !self.sync.lose(slot) {
            return Some(self.cancel());
        }
        match &mut self.sensor {
            CameraSensor::Depth(depth) => depth.lose(slot),
            CameraSensor::Infrared(infrared) => infrared.lose(slot),
        }
        None
    }

    /// A camera's number among those that are used.
    fn slot(&self, camera: usize) -> Option<usize> {
        self.used.iter().position(|&used| used == camera)
    }
}

pub(crate) fn too_many_touches() -> String {
    format!("{MAX_TOUCHES} touches are down, which is the limit, so any others are left out")
}
