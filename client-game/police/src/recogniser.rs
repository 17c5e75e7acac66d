//! The recogniser's process. It ends when its input closes, and so cannot outlive this one.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result, ensure};

use crate::{BLOCK_SAMPLES, SAMPLE_RATE};

/// The program is carried here, so that it never needs installing again. Each module imports only earlier ones.
const MODULES: [(&str, &str); 5] = [
    ("model", include_str!("../whisper/model.py")),
    ("echo", include_str!("../whisper/echo.py")),
    ("words", include_str!("../whisper/words.py")),
    ("search", include_str!("../whisper/search.py")),
    ("__main__", include_str!("../whisper/listen.py")),
];
/// Runs the modules that its first argument names, each from the environment variable of that name.
const LOADER: &str = "import os, sys, types
for name in sys.argv.pop(1).split():
    sys.modules[name] = module = types.ModuleType(name)
    exec(compile(os.environ[name], name, 'exec'), vars(module))";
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
            model.join("decoder.onnx").is_file(),
            "there is no speech recogniser in {}\n  install it as orbit.md says, or set `recogniser`",
            folder.display()
        );
        let python = folder.join(PYTHON);
        let mut command = Command::new(&python);
        command.args(["-I", "-c", LOADER, &MODULES.map(|(name, _)| name).join(" ")]).arg(model).args(banned);
        command.envs(MODULES).env("OPENBLAS_NUM_THREADS", "1");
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

    /// Passes on a block from the microphone, and what the game has played since the last one. This waits if the
    /// recogniser has fallen behind.
    pub fn hear(&mut self, block: &[i16; BLOCK_SAMPLES], played: &[i16]) -> Result<()> {
        let input = self.process.stdin.as_mut().context("it has finished")?;
        let samples = block.iter().chain(played).flat_map(|sample| sample.to_le_bytes());
        let message = Vec::from_iter((played.len() as u32).to_le_bytes().into_iter().chain(samples));
        input.write_all(&message).context("the speech recogniser has ended")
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
