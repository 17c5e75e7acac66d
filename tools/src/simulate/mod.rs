//! `tabletide simulate` records a scene in the simulator.

mod actors;
mod cameras;
mod land;
mod position;
mod scene;
mod sensor;
mod tracker;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tabletide_engine::{Entry, Keyframe, OnBadInput, Playback, Settings};
use tabletide_input::Input;
use tabletide_protocol::SourceState;
use tabletide_recording::{Destination, RecordingWriter};

use crate::progress::progress;
use crate::recording_args::{OutArgs, seconds};
use scene::Scene;

/// Write a recording of the simulator, from a scene file
#[derive(Debug, clap::Args)]
pub struct SimulateArgs {
    /// What the hands and the objects do, and which sensors watch them
    #[arg(value_name = "SCENE.toml")]
    scene: PathBuf,
    #[command(flatten)]
    out: OutArgs,
}

impl SimulateArgs {
    pub fn run(self) -> Result<()> {
        let destination = self.out.destination(Some(&self.scene))?;
        let (count, seconds) = record(&self.scene, destination.clone())?;
        Ok(writeln!(std::io::stdout(), "wrote {count} frame(s), {seconds:.2} s, to {}", destination.path.display())?)
    }
}

/// Returns the number of frames, and the length in seconds.
pub fn record(scene: &Path, destination: Destination) -> Result<(u64, f32)> {
    let scene = Scene::load(scene)?;
    let depth = scene.depth.map(|camera| cameras::depth(&scene, camera)).transpose()?;
    let infrared = scene.infrared.map(|camera| cameras::infrared(&scene, camera)).transpose()?;
    let touch = scene.touch.as_ref().map(|tracker| tracker::touch(&scene, tracker));
    let mut sensors: Vec<_> = [depth, infrared, touch].into_iter().flatten().collect();

    let settings = Settings { table: scene.table, sensors: sensors.iter().map(|each| each.settings.clone()).collect() };
    let keyframe = Keyframe::initial(settings, SourceState::Live);
    let playback = Playback::new(&keyframe, OnBadInput::CarryOn);
    let mut writer = RecordingWriter::new(destination, keyframe, playback, 0)?;
    let end_us = (f64::from(scene.seconds) * 1e3).round() as u64 * 1000;
    let bar = progress("simulating", Some(end_us));
    let mut captures = vec![0_u32; sensors.len()];
    let mut count = 0;
    loop {
        let due_us =
            |sensor: usize| (f64::from(captures[sensor]) * 1e6 / f64::from(sensors[sensor].fps)).round() as u64;
        let next = (0..sensors.len()).map(|sensor| (due_us(sensor), sensor)).min();
        let Some((time_us, sensor)) = next.filter(|&(time_us, _)| time_us < end_us) else { break };
        crate::interrupt::check()?;
        let reading = (sensors[sensor].capture)(seconds(time_us) as f32);
        captures[sensor] += 1;
        count += u64::from(reading.is_frame());
        writer.write(&Entry::Input { sensor, input: Input { time_us, reading } })?;
        bar.set_position(time_us);
    }
    writer.finish()?;
    bar.finish_and_clear();
    Ok((count, scene.seconds))
}
