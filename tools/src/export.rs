//! `tabletide export`

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressIterator;
use tabletide_input::Reading;
use tabletide_protocol::{Format, HeightMap, Hello, Message, PROTOCOL, SourceState, State, Status};

use crate::recording::{Recording, RecordingArgs};

const HEIGHTS: &str = "heights";
const MESSAGES: &str = "messages.jsonl";

/// Process every frame of a recording, and write the height maps and the messages to files
#[derive(Debug, clap::Args)]
pub struct ExportArgs {
    #[command(flatten)]
    recording: RecordingArgs,
    /// The folder for heights/*.npy and messages.jsonl. An earlier export in it is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl ExportArgs {
    pub fn run(self) -> Result<()> {
        let (recording, out) = (Recording::open(&self.recording)?, &self.out);
        let cannot_write = || format!("cannot write to {}", out.display());
        check_replaceable(out)?;
        // Everything is written aside first, on the same disk, so that a failure leaves no half of an export.
        let nearest_folder = out.ancestors().find(|each| each.is_dir()).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new()
            .prefix(".tabletide-export-")
            .tempdir_in(nearest_folder)
            .with_context(cannot_write)?;
        let frames = write(&recording, draft.path())
            .map_err(|error| if error.is::<std::io::Error>() { error.context(cannot_write()) } else { error })?;
        publish(draft.path(), out).with_context(cannot_write)?;
        Ok(writeln!(std::io::stdout(), "exported {frames} frame(s) to {}", out.display())?)
    }
}

fn check_replaceable(out: &Path) -> Result<()> {
    ensure!(out.is_dir() || !out.exists(), "{} is a file\n  give --out a folder", out.display());
    let heights = out.join(HEIGHTS);
    let is_ours = |entry: std::io::Result<fs::DirEntry>| {
        entry.is_ok_and(|entry| {
            entry.file_name().to_string_lossy().strip_suffix(".npy").is_some_and(|stem| stem.parse::<u64>().is_ok())
        })
    };
    let is_replaceable = !heights.exists() || fs::read_dir(&heights).is_ok_and(|mut entries| entries.all(is_ours));
    ensure!(
        is_replaceable,
        "{} holds files that no export wrote\n  move them, or choose another --out",
        heights.display()
    );
    Ok(())
}

/// Returns the number of frames.
fn write(recording: &Recording, folder: &Path) -> Result<usize> {
    let (config, mut lanes, mut state) = (recording.config(), recording.lanes(), State::default());
    let mut log = BufWriter::new(File::create(folder.join(MESSAGES))?);
    let mut take = |state: &mut State, message: Message| {
        state.apply(&message);
        if matches!(message, Message::Heights(_)) {
            Ok(())
        } else {
            log.write_all(&message.encode(Format::Json)).and_then(|()| writeln!(log))
        }
    };
    let (table, version) = (config.table_at_start(), env!("CARGO_PKG_VERSION").into());
    let streams = ["shapes", "touches"].map(String::from).into();
    take(
        &mut state,
        Message::Hello(Hello { protocol: PROTOCOL, version, started_unix_us: 0, streams, table: table.clone() }),
    )?;
    take(&mut state, Message::Table(table))?;
    take(
        &mut state,
        Message::Status(Status { sources: config.sensors.iter().map(|each| each.status(SourceState::Live)).collect() }),
    )?;

    let (mut frames, mut height_maps) = (0, 0);
    for input in recording.inputs().progress_with(recording.progress("exporting")) {
        let (lane, input) = input?;
        frames += 1;
        for message in lanes[lane].process(&input)? {
            take(&mut state, message)?;
        }
        if let (Reading::Depth(_), Some(map)) = (&input.reading, state.heights()) {
            fs::create_dir_all(folder.join(HEIGHTS))?;
            fs::write(folder.join(HEIGHTS).join(format!("{height_maps:06}.npy")), npy(map))?;
            height_maps += 1;
        }
    }
    log.flush()?;
    Ok(frames)
}

fn publish(draft: &Path, out: &Path) -> std::io::Result<()> {
    fs::create_dir_all(out)?;
    if out.join(HEIGHTS).exists() {
        fs::rename(out.join(HEIGHTS), draft.join("replaced"))?;
    }
    let mut written = [HEIGHTS, MESSAGES].into_iter().filter(|name| draft.join(name).exists());
    written.try_for_each(|name| fs::rename(draft.join(name), out.join(name)))
}

/// NumPy's format 1.0, as float32 millimetres. The header is padded so that the data starts at byte 128.
fn npy(map: &HeightMap) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", map.rows(), map.columns());
    let mut bytes = [b"\x93NUMPY\x01\x00", &118_u16.to_le_bytes()[..], format!("{header:117}\n").as_bytes()].concat();
    bytes.extend(map.cells().iter().flat_map(|&tenths| (f32::from(tenths) / 10.0).to_le_bytes()));
    bytes
}
