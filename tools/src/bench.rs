//! `tabletide bench`

use std::hint::black_box;
use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Context, Result};

use crate::progress::{entries, progress};
use crate::recording::RecordingArgs;

/// Time the engine on each frame of a recording, from raw image to finished messages
#[derive(Debug, clap::Args)]
pub struct BenchArgs {
    #[command(flatten)]
    recording: RecordingArgs,
    /// The most threads that the engine may use for a frame. It needs only one
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl BenchArgs {
    pub fn run(self) -> Result<()> {
        let recording = self.recording.open()?;
        let (keyframe, entries) = entries(&recording, "loading")?;
        let entries: Vec<_> = entries.collect::<Result<_>>()?;
        let (mut engine, mut times_ms) = (recording.engine(&keyframe), Vec::with_capacity(entries.len()));
        for entry in progress("timing", Some(entries.len() as u64)).wrap_iter(entries.iter()) {
            let start = Instant::now();
            engine.take(entry)?;
            black_box(engine.messages());
            times_ms.extend(entry.frame_of().map(|_| start.elapsed().as_nanos() as f64 / 1e6));
        }
        let (frames, first_ms) = (times_ms.len(), *times_ms.first().context("the recording has no frames")?);
        times_ms.sort_by(f64::total_cmp);
        let [median_ms, p99_ms] = [0.5, 0.99].map(|share| times_ms[(frames as f64 * share).ceil() as usize - 1]);
        let report = if self.json {
            serde_json::json!({ "frames": frames, "median_ms": median_ms, "p99_ms": p99_ms, "first_ms": first_ms })
                .to_string()
        } else {
            format!(
                "{frames} frame(s): median {median_ms:.3} ms, 99th percentile {p99_ms:.3} ms, first frame {first_ms:.1} ms"
            )
        };
        Ok(writeln!(std::io::stdout(), "{report}")?)
    }
}
