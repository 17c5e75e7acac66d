//! Checks the calibration, and mends it after a knock. Each step gives a summary, unless nothing has moved.

use anyhow::{Context, Result, ensure};
use tabletide_calibration::GlassCalibration;
use tabletide_calibration::patterns::Marks;
use tabletide_config::Config;
use tabletide_input::one_line;
use tabletide_protocol::Sense;
use tabletide_sensing::Sensor;

use super::Calibrator;
use super::editor::{ConfigEditor, NO_IMAGE, full_projection};
use super::knock::{CameraMove, Knock};
use super::scan_fit;
use super::scanner::Scanner;
use super::schedule::Purpose;
use super::self_calibration::AFTER_KNOCK;
use super::state::Job;
use crate::config_file::Draft;
use crate::images;
use crate::lock::lock;

const BY_WALLS: &str = "The table has calibrated itself again from the box's walls, so check the picture.";

/// The marks that would show whether a camera's calibration still fits the projector.
fn marks_for(config: &Config, camera: usize) -> Option<Marks> {
    match &config.sensors[camera].sensor {
        Sensor::Depth(depth) => Some(Marks::OnSand {
            projection: full_projection(config)?,
            corners: depth.corners?,
            size_mm: config.initial_table().size_mm,
        }),
        Sensor::Infrared(infrared) if config.references.sees_projector => Some(Marks::OnGlass {
            glass: GlassCalibration { corners: infrared.corners?, lens: infrared.lens },
            image_px: infrared.image_px?.map(|side| side as usize),
        }),
        _ => None,
    }
}

impl Calibrator {
    pub(super) fn heal(&self, job: &Job) -> Result<Option<String>> {
        let config = &self.runtime.config();
        if config.sensors[job.cameras.start].sensor.sense() == Sense::Depth {
            self.heal_sandbox(job, config)
        } else {
            self.heal_glass(job, config)
        }
    }

    fn heal_glass(&self, job: &Job, config: &Config) -> Result<Option<String>> {
        if job.purpose == Purpose::Check && self.scanner_if_off(job, config)?.is_none() {
            return Ok(None);
        }
        let (seen, _) = self.scan_all(job)?;
        let summary = self.save(job, AFTER_KNOCK, |draft, config| {
            let (error_mm, advice) = scan_fit::calibrate_glass(&seen, draft, config)?;
            Ok(format!(
                "After a knock, the table has calibrated itself again, with an error of {error_mm:.1} mm.{advice}"
            ))
        });
        summary.map(Some)
    }

    fn heal_sandbox(&self, job: &Job, config: &Config) -> Result<Option<String>> {
        // The monitor watches the walls for a single camera. Several can slide sideways, and still agree on the heights.
        let is_alone = config.indices_of(Sense::Depth).len() == 1;
        let has_moved = job.purpose == Purpose::MovedCamera
            || (!is_alone && self.find_camera_move(job, config).is_ok_and(|cameras| cameras.is_some()));
        let scanner = if has_moved { None } else { self.scanner_if_off(job, config)? };
        if !has_moved && scanner.is_none() {
            return Ok(None);
        }
        let cameras = self.find_camera_move(job, config)?;
        ensure!(
            cameras.is_some() || !has_moved,
            "the box's walls do not show which camera has moved\n  find the table again, or place that camera"
        );
        match (self.heal_by_patterns(job, config, scanner, cameras.as_ref()), cameras) {
            (Err(error), Some(cameras)) => {
                tracing::info!("no patterns were read: {}", one_line(&format!("{error:#}")));
                let follow = |draft: &mut Draft, config: &Config| {
                    cameras.write(&mut ConfigEditor { draft, config })?;
                    Ok(format!("{} {BY_WALLS}", cameras.cause))
                };
                self.save(job, AFTER_KNOCK, follow).map(Some)
            }
            (summary, _) => summary,
        }
    }

    fn find_camera_move(&self, job: &Job, config: &Config) -> Result<Option<CameraMove>> {
        let walls = config.references.walls.or(*lock(&self.runtime.workers[job.cameras.start].counters().walls));
        let image = |camera: usize| images::median_depth(&self.sample(camera)?).context(NO_IMAGE);
        walls.map_or(Ok(None), |walls| CameraMove::find(config, &walls, &image))
    }

    fn heal_by_patterns(
        &self,
        job: &Job,
        config: &Config,
        scanner: Option<Scanner>,
        cameras: Option<&CameraMove>,
    ) -> Result<Option<String>> {
        ensure!(full_projection(config).is_some(), "the projector is not calibrated");
        let scanner = scanner.map_or_else(|| Scanner::start(&self.runtime, &self.hub, job.cameras.start), Ok)?;
        let (scan, _) = self.scan_stripes(job, scanner)?;
        let save = |knock: Knock| {
            self.save(job, AFTER_KNOCK, |draft, config| knock.write(&mut ConfigEditor { draft, config }))
        };
        Knock::of_scan(&scan, config, cameras)?.map(save).transpose()
    }

    /// Shows the marks. If they are out of place, the camera stays on for the stripes, since turning it on restarts it.
    fn scanner_if_off(&self, job: &Job, config: &Config) -> Result<Option<Scanner<'_>>> {
        let can_look = !lock(&self.state).lacks_picture && self.hub.has_client(|client| client.patterns);
        let Some(marks) = marks_for(config, job.cameras.start).filter(|_| can_look) else { return Ok(None) };
        let scanner = match Scanner::start(&self.runtime, &self.hub, job.cameras.start) {
            Ok(scanner) => scanner,
            Err(error) => {
                tracing::info!("the projector is not watched for knocks: {}", one_line(&format!("{error:#}")));
                lock(&self.state).lacks_picture = true;
                return Ok(None);
            }
        };
        let (scan, _) = scanner.scan(marks.patterns(), |_| lock(&self.state).check_wanted(job))?;
        Ok((marks.are_in_place(&scan) == Some(false)).then_some(scanner))
    }
}
