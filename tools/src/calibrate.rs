//! `tabletide calibrate` sends calibration requests to a running daemon, or edits a config file.

use std::io::{Read, Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ArgGroup;
use tabletide_daemon::{CalibrationRequest, Change, calibrate_file, calibrate_file_from_scan, undo_in_file};
use tabletide_files::read_small_text;
use tabletide_protocol::default_url;

use crate::remote::Remote;

const POLL_INTERVAL: Duration = Duration::from_millis(150);

/// Find the table, and calibrate the projector and the glass: on the running daemon, or with --out in a config file
#[derive(Debug, clap::Args)]
#[command(group(ArgGroup::new("task").required(true).multiple(true)))]
#[command(group(ArgGroup::new("live").conflicts_with("out")))]
pub struct CalibrateArgs {
    /// What to look through: a recording, `simulator`, or a camera such as `realsense` or `kinect` [default: the source in the --out file]
    #[arg(requires = "out", conflicts_with_all = ["connect", "live"])]
    input: Option<String>,
    /// Write this config instead of asking the daemon. If it exists, it is changed, and keeps its comments
    #[arg(long, visible_alias = "config", value_name = "FILE")]
    out: Option<PathBuf>,
    /// The daemon. A token is taken from TABLETIDE_TOKEN
    #[arg(long, value_name = "URL", value_parser = tabletide_kit::stream_url, default_value_t = default_url(), conflicts_with = "out")]
    connect: String,
    /// The sensor for --patterns, --place, --mirror, --rotate and --touch [default: the first that suits]
    #[arg(long, value_name = "NAME")]
    sensor: Option<String>,

    /// Calibrate the table and the projector with no hands, from patterns that `tabletide play` draws
    #[arg(long, group = "task", conflicts_with_all = ["auto", "place", "sarndbox", "mirror", "rotate", "projector", "touch", "undo"], help_heading = "Tasks")]
    patterns: bool,
    /// Save the camera's images of the patterns, which may show people. `calibrate FILE --patterns --out` replays them
    #[arg(long, value_name = "FILE", requires = "patterns", conflicts_with = "out", help_heading = "Tasks")]
    record: Option<PathBuf>,
    /// Find the sandbox: its plane and its inner corners
    #[arg(long, group = "task", help_heading = "Tasks")]
    auto: bool,
    /// Give a further depth camera its corners, from the sand that another sees too
    #[arg(long, group = "task", help_heading = "Tasks")]
    place: bool,
    /// Import SARndbox's BoxLayout.txt, and the ProjectorMatrix.dat beside it
    #[arg(long, value_name = "FOLDER|FILE", group = "task", conflicts_with = "auto", help_heading = "Tasks")]
    sarndbox: Option<PathBuf>,
    /// Swap the table's left and right
    #[arg(long, group = "task", help_heading = "Tasks")]
    mirror: bool,
    /// Give the table a quarter turn
    #[arg(long, group = "task", help_heading = "Tasks")]
    rotate: bool,
    /// Set a glass table's size in millimetres, as 1000 750 or 1000x750
    #[arg(long, num_args = 1..=2, value_delimiter = 'x', value_names = ["WIDTH", "HEIGHT"], value_parser = millimetres, group = "task", help_heading = "Tasks")]
    size: Option<Vec<f32>>,
    /// Set the range of heights, in millimetres
    #[arg(long, num_args = 2, value_names = ["LOWEST", "HIGHEST"], value_parser = millimetres, allow_negative_numbers = true, group = "task", help_heading = "Tasks")]
    heights: Option<Vec<f32>>,
    /// Set the height of the box's floor, in millimetres, such as -120
    #[arg(long, value_name = "MM", value_parser = millimetres, allow_negative_numbers = true, group = "task", help_heading = "Tasks")]
    floor: Option<f32>,
    /// Capture the empty glass. It is refused if something lies there
    #[arg(long, group = "task", help_heading = "Tasks")]
    background: bool,
    /// Capture the glass even if something seems to lie on it
    #[arg(long, requires = "background", help_heading = "Tasks")]
    force: bool,
    /// Calibrate the projector with a disc, on targets that `tabletide play` draws. Enter skips one
    #[arg(long, groups = ["task", "live"], help_heading = "Tasks")]
    projector: bool,
    /// Calibrate the glass or a touch source with a finger, on targets that `tabletide play` draws. Enter skips one
    #[arg(long, groups = ["task", "live"], help_heading = "Tasks")]
    touch: bool,
    /// Forget the projector's calibration
    #[arg(long, group = "task", help_heading = "Tasks")]
    forget_projector: bool,
    /// Undo the last step of the calibration, and nothing else in the config. A second time redoes that step
    #[arg(long, group = "task", conflicts_with_all = ["forget_projector", "auto", "place", "sarndbox", "mirror", "rotate", "size", "heights", "floor", "background"], help_heading = "Tasks")]
    undo: bool,
}

fn millimetres(typed: &str) -> Result<f32> {
    typed.parse().ok().filter(|mm: &f32| mm.is_finite()).context("it is not a number of millimetres")
}

impl CalibrateArgs {
    pub fn run(self) -> Result<()> {
        let changes = self.changes()?;
        let remark = self.sarndbox.as_deref().and_then(remark_on_colour_map).unwrap_or_default();
        if let Some(path) = &self.out {
            if self.input.is_none() {
                crate::owner::become_owner_of(path)?;
            }
            let advice = if path.exists() { ". A daemon that is running on it must be reloaded" } else { "" };
            let summary = if self.undo {
                undo_in_file(path)?
            } else if self.patterns {
                ensure!(
                    changes.is_empty(),
                    "with --out, --patterns takes no other task\n  run them one after the other"
                );
                let recording = self.input.as_deref().context(
                    "patterns need a running daemon and a game\n  leave out --out, or name a file that --record has saved",
                )?;
                calibrate_file_from_scan(path, Path::new(recording))?
            } else {
                calibrate_file(path, self.input.as_deref(), &changes)?
            };
            return Ok(writeln!(stdout(), "{summary}{remark}\nWrote {}{advice}", path.display())?);
        }
        let daemon = Remote::at_url(&self.connect)?;
        let request = if self.undo {
            let is_undone = daemon.overview()?.calibration.is_some_and(|calibration| calibration.redo.is_some());
            Some(if is_undone { CalibrationRequest::Redo } else { CalibrationRequest::Undo })
        } else {
            (!changes.is_empty()).then_some(CalibrationRequest::Change(changes))
        };
        if let Some(request) = request {
            writeln!(stdout(), "{}{remark}", daemon.calibrate(&request)?)?;
        }
        if self.patterns {
            return run_patterns(&daemon, self.sensor, self.record.as_deref());
        }
        let targets = self
            .projector
            .then_some(CalibrationRequest::DiscTargets)
            .or(self.touch.then_some(CalibrationRequest::TouchTargets { sensor: self.sensor }));
        targets.map_or(Ok(()), |targets| run_targets(&daemon, &targets))
    }

    fn changes(&self) -> Result<Vec<Change>> {
        ensure!(
            self.size.as_ref().is_none_or(|size| size.len() == 2),
            "--size takes a width and a height\n  such as 1000x750"
        );
        let sensor = || self.sensor.clone();
        let pair = |both: &Vec<f32>| [both[0], both[1]];
        let changes = [
            self.forget_projector.then_some(Change::ForgetProjector),
            self.auto.then_some(Change::FindSandbox),
            self.sarndbox.as_deref().map(read_sarndbox).transpose()?,
            self.place.then(|| Change::Place { sensor: sensor() }),
            self.mirror.then(|| Change::Mirror { sensor: sensor() }),
            self.rotate.then(|| Change::Rotate { sensor: sensor() }),
            self.size.as_ref().map(pair).map(Change::Size),
            self.heights.as_ref().map(pair).map(Change::HeightRange),
            self.floor.map(|mm| Change::Floor(Some(mm))),
            self.background.then_some(Change::Background { is_forced: self.force }),
        ];
        Ok(changes.into_iter().flatten().collect())
    }
}

fn layout_of(sarndbox: &Path) -> PathBuf {
    if sarndbox.is_dir() { sarndbox.join("BoxLayout.txt") } else { sarndbox.into() }
}

/// Colours are a setting of the games, so an import cannot take them over.
fn remark_on_colour_map(sarndbox: &Path) -> Option<String> {
    let map = layout_of(sarndbox).with_file_name("HeightColorMap.cpt");
    map.exists().then(|| {
        format!(
            "\nThe colour map {} is not imported. To use it, give it to `tabletide play sandbox --colours`, \
             or name it as `colours` in games.toml.",
            map.display()
        )
    })
}

fn read_sarndbox(path: &Path) -> Result<Change> {
    /// Enough to tell that a file is too long.
    const MAX_MATRIX_BYTES: u64 = 4096;
    let layout = layout_of(path);
    ensure!(
        layout.extension().is_none_or(|ending| ending != "dat"),
        "a matrix needs its box\n  name the BoxLayout.txt beside it"
    );
    let beside = layout.with_file_name("ProjectorMatrix.dat");
    let mut bytes = Vec::new();
    let read = || std::fs::File::open(&beside)?.take(MAX_MATRIX_BYTES).read_to_end(&mut bytes);
    let has_matrix =
        beside.exists().then(read).transpose().with_context(|| format!("cannot read {}", beside.display()))?;
    Ok(Change::Sarndbox { layout: read_small_text(&layout)?, matrix: has_matrix.map(|_| bytes) })
}

/// The images are saved whether the calibration succeeds or fails.
fn run_patterns(daemon: &Remote, sensor: Option<String>, record: Option<&Path>) -> Result<()> {
    let draft = |path: &Path| {
        ensure!(!path.exists(), "{} exists already\n  choose another name", path.display());
        tempfile::NamedTempFile::new_in(tabletide_files::existing_folder_of(path)?)
            .with_context(|| format!("cannot write {}", path.display()))
    };
    let draft = record.map(draft).transpose()?;
    let outcome = run_targets(daemon, &CalibrationRequest::Patterns { sensor, is_kept: record.is_some() });
    let Some((mut draft, path)) = draft.zip(record) else { return outcome };
    let saved = daemon.download("scan", &mut draft).and_then(|()| Ok(draft.persist_noclobber(path)?));
    if outcome.is_err() && saved.is_err() {
        let unsaved = |error| anyhow!("{error:#}; {} was not written", path.display());
        return outcome.map_err(unsaved);
    }
    outcome.and(saved.map(drop))
}

/// Prints each target's instruction until the round is over.
fn run_targets(daemon: &Remote, targets: &CalibrationRequest) -> Result<()> {
    let (sender, requests) = mpsc::channel();
    let interrupt = sender.clone();
    ctrlc::set_handler(move || _ = interrupt.send(CalibrationRequest::Cancel))?;
    if !matches!(targets, CalibrationRequest::Patterns { .. }) {
        std::thread::spawn(move || {
            std::io::stdin().lines().map_while(Result::ok).all(|_| sender.send(CalibrationRequest::SkipTarget).is_ok())
        });
    }
    daemon.calibrate(targets)?;
    if !daemon.overview()?.has_projector() {
        tracing::warn!("nothing draws the targets; start `tabletide play --fullscreen` on the projector");
    }
    let mut shown = String::new();
    loop {
        if let Ok(request) = requests.recv_timeout(POLL_INTERVAL) {
            daemon.calibrate(&request)?;
        }
        let calibration = daemon.overview()?.calibration.unwrap_or_default();
        match (calibration.round, calibration.outcome) {
            (Some(round), _) if round.text == shown => {}
            (Some(round), _) => {
                eprintln!("{}", round.text);
                shown = round.text;
            }
            (None, Some(outcome)) => return Ok(writeln!(stdout(), "{}", outcome.map_err(|reason| anyhow!(reason))?)?),
            (None, None) => bail!("the targets have ended, and another step has been taken since\n  see the console"),
        }
    }
}
