//! Keeps the statistics of the table's use, in a file beside the config.

mod statistics;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use chrono::{Local, NaiveDate};
use serde::{Deserialize, Serialize};
use tabletide_files::write_atomically;
use tabletide_protocol::Usage;

use crate::lock::lock;
pub(crate) use statistics::{GameTotals, Statistics, Totals};

const FORMAT: u32 = 1;
/// This spares a memory card. A power cut loses at most so much play.
const SAVE_EVERY: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    days: Statistics,
}

/// Without a file, the statistics last as long as the daemon.
#[derive(Default)]
pub(crate) struct UsageStore {
    statistics: Mutex<Statistics>,
    file: Option<Mutex<UsageFile>>,
}

struct UsageFile {
    path: PathBuf,
    saved: Statistics,
    saved_at: Option<Instant>,
}

pub(crate) fn today() -> NaiveDate {
    Local::now().date_naive()
}

impl UsageStore {
    /// A file that cannot be read is left alone, and the next name is used.
    pub fn beside(config: &Path) -> Self {
        for number in 1..=9 {
            let path =
                config.with_extension(if number == 1 { "usage.json".into() } else { format!("usage-{number}.json") });
            match read(&path).with_context(|| format!("cannot use {}", path.display())) {
                Ok(saved) => {
                    let statistics = Mutex::new(saved.clone());
                    return Self { statistics, file: Some(Mutex::new(UsageFile { path, saved, saved_at: None })) };
                }
                Err(error) => tracing::warn!("{error:#}; it is left as it is"),
            }
        }
        Self::default()
    }

    /// This may wait for the disk.
    pub fn add(&self, usage: &Usage) -> Result<()> {
        lock(&self.statistics).add(today(), usage)?;
        self.save_if_older(SAVE_EVERY);
        Ok(())
    }

    pub fn statistics(&self) -> Statistics {
        lock(&self.statistics).clone()
    }

    pub fn save(&self) {
        self.save_if_older(Duration::ZERO);
    }

    fn save_if_older(&self, age: Duration) {
        let Some(mut file) = self.file.as_ref().map(lock) else { return };
        if file.saved_at.is_some_and(|then| then.elapsed() < age) || file.saved == *lock(&self.statistics) {
            return;
        }
        file.saved_at = Some(Instant::now());
        let stored = Stored { format: FORMAT, days: self.statistics() };
        let write = || anyhow::Ok(write_atomically(&file.path, &serde_json::to_vec(&stored)?, &file.path)?);
        match write() {
            Ok(()) => file.saved = stored.days,
            Err(error) => tracing::warn!("cannot save the statistics as {}: {error}", file.path.display()),
        }
    }
}

fn read(path: &Path) -> Result<Statistics> {
    if !path.exists() {
        return Ok(Statistics::default());
    }
    let stored: Stored = serde_json::from_slice(&std::fs::read(path)?)?;
    ensure!(stored.format == FORMAT, "it has the format {}, and this Tabletide reads {FORMAT}", stored.format);
    Ok(stored.days)
}

#[test]
fn counting_goes_on_from_the_sample_of_version_1_and_a_damaged_file_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("table.usage.json"), "{").unwrap();
    std::fs::write(path("table.usage-2.json"), include_str!("../../tests/samples/usage-1.json")).unwrap();
    let store = UsageStore::beside(&path("table.toml"));
    for _ in 0..2 {
        store.add(&Usage { game: Some("tanks".into()), visits: 1, chosen: 1, played_s: 10.0 }).unwrap();
    }
    store.save();
    let total = UsageStore::beside(&path("table.toml")).statistics().total();
    assert_eq!((total.visits, total.games["tanks"]), (14, GameTotals { chosen: 5, played_s: 620.5 }));
    assert_eq!(std::fs::read_to_string(path("table.usage.json")).unwrap(), "{");
}
