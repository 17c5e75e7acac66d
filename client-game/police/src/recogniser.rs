//! The recogniser's process. It ends when its input closes, and so cannot outlive this one.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result, ensure};

use crate::{BLOCK_SAMPLES, SAMPLE_RATE};

const PROGRAM: &str = include_str!("../whisper/listen.py");
const PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

pub struct Recogniser {
    process: Child,
    detections: Receiver<f32>,
}

impl Recogniser {
    /// `folder` is the one that whisper/install.py has filled.
    pub fn start(folder: &Path, banned: &[String]) -> Result<Self> {
        let model = folder.join("model");
        ensure!(
            model.join("model.bin").is_file(),
            "there is no speech recogniser in {}\n  install it as orbit.md says, or set `recogniser`",
            folder.display()
        );
        let python = folder.join(PYTHON);
        let mut command = Command::new(&python);
        command.args(["-I", "-c", PROGRAM]).arg(model).args(banned).env("OPENBLAS_NUM_THREADS", "1");
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.with_context(|| format!("{} cannot be started", python.display()))?;
        let output = process.stdout.take().context("it has no output")?;
        let (sender, detections) = mpsc::channel();
        let counts = BufReader::new(output).lines().map_while(|line| line.ok()?.parse::<f32>().ok());
        std::thread::spawn(move || {
            counts.map(|count| count / SAMPLE_RATE as f32).try_for_each(|at_s| sender.send(at_s))
        });
        Ok(Self { process, detections })
    }

    /// Passes a block of sound on. This waits if the recogniser has fallen behind.
    pub fn hear(&mut self, block: &[i16; BLOCK_SAMPLES]) -> Result<()> {
        let input = self.process.stdin.as_mut().context("it has finished")?;
        input.write_all(block.map(i16::to_le_bytes).as_flattened()).context("the speech recogniser has ended")
    }

    /// The new detections. Each is the length in seconds of the sound that had been heard by then.
    pub fn detections(&self) -> impl Iterator<Item = f32> {
        self.detections.try_iter()
    }

    /// Ends the input, and waits for the remaining detections.
    pub fn finish(mut self) -> Vec<f32> {
        self.process.stdin = None;
        self.detections.iter().collect()
    }
}

impl Drop for Recogniser {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
