//! `tabletide bench` times the engine on a recording.

use std::hint::black_box;
use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::json;
use tabletide_engine::Entry;

use crate::playthrough::ends_frame;
use crate::progress::entries;
use crate::recording_args::RecordingArgs;

/// Frames are decoded a batch at a time. Decoding between all of them would empty the processor's caches, and
/// decoding all of them first would need more memory the longer the recording is.
const BATCH_BYTES: usize = 128 << 20;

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
        let (keyframe, mut entries) = entries(&recording, "timing")?;
        let mut playback = recording.playback(&keyframe);
        let mut times_ms = Vec::new();
        let mut passes_ms = Vec::new();
        let mut frame_ms = 0.0;
        while let batch @ [_, ..] = &load_batch(&mut entries)?[..] {
            for entry in batch {
                let start = Instant::now();
                playback.play(entry)?;
                let messages = black_box(playback.take_messages());
                if let Some(source) = entry.frame_sensor() {
                    frame_ms += start.elapsed().as_nanos() as f64 / 1e6;
                    if ends_frame(&keyframe.settings, source, &messages) {
                        times_ms.push(std::mem::take(&mut frame_ms));
                    }
                }
            }
            passes_ms.extend(batch.iter().filter_map(plain_pass_ms));
        }
        let frames = times_ms.len();
        let first_ms = *times_ms.first().context("the recording has no frames")?;
        let [median_ms, p99_ms] = [0.5, 0.99].map(|share| quantile(&mut times_ms, share));
        let pass_ms = quantile(&mut passes_ms, 0.5);
        let report = if self.json {
            json!({ "frames": frames, "median_ms": median_ms, "p99_ms": p99_ms, "first_ms": first_ms, "pass_ms": pass_ms })
                .to_string()
        } else {
            format!(
                "{frames} frame(s): median {median_ms:.3} ms, 99th percentile {p99_ms:.3} ms, first frame {first_ms:.1} ms; \
                 a plain pass over one input takes {pass_ms:.3} ms"
            )
        };
        Ok(writeln!(std::io::stdout(), "{report}")?)
    }
}

/// The least time in which all of a frame can be read. Comparing it with itself does that with the widest vectors.
fn plain_pass_ms(entry: &Entry) -> Option<f64> {
    let Entry::Input { input, .. } = entry else { return None };
    let start = Instant::now();
    black_box(*black_box(&input.reading) == input.reading);
    input.reading.is_frame().then_some(start.elapsed().as_secs_f64() * 1e3)
}

fn quantile(times_ms: &mut [f64], share: f64) -> f64 {
    times_ms.sort_by(f64::total_cmp);
    times_ms[(times_ms.len() as f64 * share).ceil() as usize - 1]
}

/// Returns an empty batch at the end of the recording.
fn load_batch(entries: &mut impl Iterator<Item = Result<Entry>>) -> Result<Vec<Entry>> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    while bytes < BATCH_BYTES
        && let Some(entry) = entries.next().transpose()?
    {
        bytes += size_of::<Entry>() + entry.bytes();
        batch.push(entry);
    }
    Ok(batch)
}
