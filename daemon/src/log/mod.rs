//! The daemon's log: text or JSON, in which what repeats is held back and counted.

mod queue;
mod recent;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

use crate::lock::lock;
use queue::Queue;
use recent::RecentLines;
pub(crate) use recent::recent;

/// In one period, at most `MAX_SIMILAR` lines that differ only in their numbers are logged, of at most `MAX_KINDS`
/// kinds.
const PERIOD: Duration = Duration::from_secs(60);
const MAX_SIMILAR: u64 = 5;
const MAX_KINDS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

pub(crate) struct Log {
    repeats: Repeats,
    queue: Queue,
}

#[derive(Clone, Default)]
struct Repeats(Arc<Mutex<RepeatCounts>>);

#[derive(Default)]
struct RepeatCounts {
    since: Option<Instant>,
    /// For each line without its digits: how often it came, and its last text.
    kinds: BTreeMap<String, (u64, String)>,
    others: u64,
}

pub(crate) fn start(format: LogFormat, level: Level) -> std::io::Result<Log> {
    let queue = Queue::start()?;
    let writer = queue.clone();
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .log_internal_errors(false)
        .with_writer(move || writer.clone());
    let lines = match format {
        LogFormat::Text => lines.with_ansi(std::io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    let kept = tracing_subscriber::fmt::layer().with_target(false).with_ansi(false).with_writer(|| RecentLines);
    let repeats = Repeats::default();
    tracing_subscriber::registry()
        .with(lines)
        .with(kept)
        .with(LevelFilter::from_level(level))
        .with(repeats.clone())
        .init();
    Ok(Log { repeats, queue })
}

impl Log {
    /// Call this every few seconds. When a period is over, it logs what was held back.
    pub fn tick(&self) {
        self.report_held_back(false);
    }

    /// Writes what is left. False if standard error is not being read.
    pub fn finish(self) -> bool {
        self.report_held_back(true);
        self.queue.drain()
    }

    fn report_held_back(&self, is_ending: bool) {
        let mut counts = lock(&self.repeats.0);
        if !is_ending && counts.since.is_none_or(|since| since.elapsed() < PERIOD) {
            return;
        }
        let RepeatCounts { kinds, others, .. } = std::mem::take(&mut *counts);
        drop(counts);
        for (count, last) in kinds.into_values().filter(|(count, _)| *count > MAX_SIMILAR) {
            tracing::warn!(target: "repeats", "{} more times: {last}", count - MAX_SIMILAR);
        }
        let others = others + self.queue.take_dropped();
        if others > 0 {
            tracing::warn!(target: "repeats", "{others} more lines were left out");
        }
    }
}

impl<S: Subscriber> Layer<S> for Repeats {
    fn event_enabled(&self, event: &Event, _: Context<S>) -> bool {
        if event.metadata().target() == "repeats" {
            return true;
        }
        let mut line = String::new();
        event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| line += &format!("{value:?}"));
        let kind = line.replace(|each: char| each.is_ascii_digit(), "");
        let counts = &mut *lock(&self.0);
        counts.since.get_or_insert_with(Instant::now);
        if counts.kinds.len() >= MAX_KINDS && !counts.kinds.contains_key(&kind) {
            counts.others += 1;
            return false;
        }
        let (count, last) = counts.kinds.entry(kind).or_default();
        *count += 1;
        *last = line;
        *count <= MAX_SIMILAR
    }
}
