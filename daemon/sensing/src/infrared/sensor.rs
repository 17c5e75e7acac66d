//! The infrared cameras of one table, which together give one set of shapes and touches.

use tabletide_input::InfraredImage;
use tabletide_protocol::Touch;

use super::blackout::Lighting;
use super::camera::InfraredCamera;
use super::fusion::{self, Sighting};
use super::observation::InfraredObservation;
use super::tracker::InfraredTracker;
use crate::error::SensingError;
use crate::output::SensorOutput;
use crate::settings::{InfraredSettings, TableSettings};
use crate::tracking::{IdGenerator, is_recent};

pub struct InfraredSensor {
    cameras: Vec<TrackedCamera>,
    tracker: InfraredTracker,
    /// The touches that a lost camera has taken with it since the last report.
    cancelled: Vec<Touch>,
}

struct TrackedCamera {
    camera: InfraredCamera,
    /// A camera must know how long its own shapes have been still, so each of several tracks them for itself too.
    own_tracker: InfraredTracker,
    own_ids: IdGenerator,
    /// Its latest observation, and the time of that, unless it is lost.
    latest: Option<(u64, InfraredObservation)>,
}

impl InfraredSensor {
    /// Each camera starts from its image of the empty table, if that is given. Several must all have corners.
    pub fn new(table: TableSettings, cameras: Vec<(InfraredSettings, Option<InfraredImage>)>) -> Self {
        let camera = |(settings, background)| TrackedCamera {
            camera: InfraredCamera::new(table, settings, background),
            own_tracker: InfraredTracker::default(),
            own_ids: IdGenerator::of_sensor(0),
            latest: None,
        };
        Self {
            cameras: cameras.into_iter().map(camera).collect(),
            tracker: InfraredTracker::default(),
            cancelled: Vec::new(),
        }
    }

    pub fn memory(&self, camera: usize) -> Option<InfraredImage> {
        self.cameras[camera].camera.memory()
    }

    /// Whether the limit on touches has been reached.
    pub fn is_full(&self) -> bool {
        self.tracker.is_full()
    }

    /// Takes in one camera's image, for the next [`Self::report`].
    pub fn observe(
        &mut self,
        index: usize,
        time_us: u64,
        image: &InfraredImage,
        ids: &mut IdGenerator,
    ) -> Result<(), SensingError> {
        let is_alone = self.cameras.len() == 1;
        let TrackedCamera { camera, own_tracker, own_ids, latest } = &mut self.cameras[index];
        let mut observation = camera.observe(time_us, image)?;
        match observation.lighting {
            Lighting::Usable => {
                let (tracker, ids) = if is_alone { (&mut self.tracker, ids) } else { (own_tracker, own_ids) };
                tracker.track_shapes(time_us, &mut observation, ids);
                camera.refine(image, &mut observation);
                *latest = Some((time_us, observation));
            }
            _ if is_alone => *latest = Some((time_us, observation)),
            Lighting::Dropout => {}
            Lighting::Blackout => self.lose(index),
        }
        Ok(())
    }

    /// Forgets what one camera showed, and cancels the touches that no other can see.
    pub fn lose(&mut self, camera: usize) {
        self.cameras[camera].latest = None;
        let live = self.cameras.iter().filter(|each| each.latest.is_some());
        self.cancelled.extend(
            self.tracker.cancel_where(|position| !live.clone().any(|each| each.camera.margin_mm(position) > 0.0)),
        );
    }

    /// Forgets all shapes and cancels all touches, because the table can no longer be seen.
    pub fn cancel(&mut self) -> SensorOutput {
        for camera in &mut self.cameras {
            camera.latest = None;
        }
        let mut output = self.tracker.cancel();
        output.touches.append(&mut self.cancelled);
        output
    }

    /// Fuses and tracks what the cameras have observed.
    pub fn report(&mut self, time_us: u64, ids: &mut IdGenerator) -> SensorOutput {
        let observation = match &mut self.cameras[..] {
            [only] => only.latest.take().map(|(_, observation)| observation),
            _ => self.fuse(time_us, ids),
        };
        let mut output = match observation {
            Some(seen) if seen.lighting == Lighting::Usable => self.tracker.track_touches(time_us, seen, ids),
            Some(seen) if seen.lighting == Lighting::Dropout => {
                SensorOutput { table: seen.table, ..SensorOutput::default() }
            }
            _ => self.tracker.cancel(),
        };
        output.touches.append(&mut self.cancelled);
        output
    }

    /// One observation with its shapes tracked, unless no camera sees anything.
    fn fuse(&mut self, now_us: u64, ids: &mut IdGenerator) -> Option<InfraredObservation> {
        let mut sightings = Vec::new();
        for TrackedCamera { camera, latest, .. } in &self.cameras {
            let recent = latest.as_ref().filter(|(seen_us, _)| is_recent(*seen_us, now_us));
            sightings.extend(recent.map(|&(time_us, ref observation)| Sighting { camera, time_us, observation }));
        }
        let mut fused = (!sightings.is_empty()).then(|| fusion::fuse(&sightings))?;
        self.tracker.track_shapes(now_us, &mut fused, ids);
        for tip in &mut fused.fingertips {
            tip.shape = tip.shape.map(|index| fused.shapes[index as usize].id);
        }
        Some(fused)
    }
}
