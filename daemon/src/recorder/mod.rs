//! Records the engine's inputs, without ever making the engine wait.
//!
//! Workers put each input into the intake. One thread compresses it once, for the ring buffer and for all the sinks.
//! Each sink is one recording, and has a thread that writes it.

mod excerpt;
mod intake;
mod queue;
mod ring_buffer;
mod sink;

use std::io::{BufWriter, Write};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tabletide_config::Config;
use tabletide_engine::{Engine, Entry, Settings};
use tabletide_recording::{Content, Destination, EncodedEntry, KEYFRAME_EVERY_US, McapWriter};

use crate::clock::Clock;
use crate::lock::lock;
use crate::overview::RecorderView;
use excerpt::Excerpt;
pub(crate) use intake::Intake;
use queue::Next;
use ring_buffer::{RingBuffer, SEGMENT_US};
pub(crate) use sink::RecordingSink;
use sink::SinkTarget;

const MAX_SINKS: usize = 4;
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// A daemon that is told to stop must be gone within 2 s, even if the disk hangs.
const FINISH_TIMEOUT: Duration = Duration::from_millis(1300);

/// A daemon that keeps nothing records this much for an excerpt.
const FRESH_EXCERPT: Duration = Duration::from_secs(4);
const FRESH_EXCERPT_MB: f32 = 200.0;

pub(crate) enum Span {
    FromNow,
    Last,
}

pub(crate) struct Recorder {
    /// Only the sensors' names and kinds are used, which never change.
    settings: Settings,
    engine: Arc<Engine>,
    intake: Arc<Intake>,
    clock: Clock,
    consumers: Mutex<Consumers>,
    /// Only one excerpt is made at a time.
    excerpting: Mutex<()>,
    /// Why the daemon's own recording broke off.
    pub failure: OnceLock<String>,
}

struct Consumers {
    ring: Option<RingBuffer>,
    /// A sink lives until its last byte has left the process.
    sinks: Vec<Weak<RecordingSink>>,
}

impl Recorder {
    /// Call this before the first input, and call [`finish`](Self::finish) after the last.
    pub fn start(
        config: &Config,
        record_to: Option<&Destination>,
        engine: Arc<Engine>,
        intake: Arc<Intake>,
        clock: Clock,
    ) -> Result<Arc<Self>> {
        let ring = (config.keep_last_mb > 0.0).then(|| RingBuffer::new(config.keep_last_mb));
        intake.is_open.store(ring.is_some(), Ordering::SeqCst);
        let consumers = Mutex::new(Consumers { ring, sinks: Vec::new() });
        let recorder = Arc::new(Self {
            settings: config.settings(),
            engine,
            intake,
            clock,
            consumers,
            excerpting: Mutex::default(),
            failure: OnceLock::new(),
        });
        if let Some(destination) = record_to {
            let sink = RecordingSink::new(SinkTarget::File(destination.path.clone()), clock, 0);
            recorder.add(sink, BufWriter::new(destination.create()?))?;
        }
        recorder.take_keyframe(0);
        let encoder = recorder.clone();
        thread::Builder::new().name("recorder".into()).spawn(move || encoder.encode_entries())?;
        Ok(recorder)
    }

    pub fn download(self: &Arc<Self>, span: Span, out: impl Write + Send + 'static) -> Result<Arc<RecordingSink>> {
        let sink = match span {
            Span::FromNow => RecordingSink::new(SinkTarget::Download, self.clock, self.clock.now_us()),
            Span::Last => {
                let items = lock(&self.consumers).ring.as_ref().map(RingBuffer::items).context(
                    "it does not keep the last 30 seconds; start it with --keep-last, or set recording.keep_last_mb",
                )?;
                ensure!(!items.is_empty(), "not even a frame fits in what it may keep; give it more megabytes");
                RecordingSink::of(SinkTarget::Download, self.clock, items)
            }
        };
        self.add(sink, out)
    }

    /// The last seconds as a file, or the next ones if none are kept. It waits for those.
    pub fn excerpt(&self, max_bytes: usize) -> Result<Excerpt> {
        let _excerpting = lock(&self.excerpting);
        let kept = lock(&self.consumers).ring.as_ref().map(RingBuffer::items);
        let when =
            if kept.is_some() { "before the report" } else { "after the report, since recording.keep_last_mb is 0" };
        let items = kept.unwrap_or_else(|| self.record_next(FRESH_EXCERPT));
        let (items, every) = excerpt::select(&items, max_bytes).context("not even one frame fits")?;
        let mut file = Vec::new();
        let mut writer = McapWriter::new(&mut file, &self.settings, self.clock.started_unix_us)?;
        items.iter().try_for_each(|item| writer.write(item))?;
        writer.finish()?;
        let seconds = items[items.len() - 1].time_us.saturating_sub(items[0].time_us) as f64 / 1e6;
        let images = if every == 1 { "every image".into() } else { format!("one image in {every}") };
        Ok(Excerpt { file, description: format!("{seconds:.0} s {when}, with {images}") })
    }

    fn record_next(&self, duration: Duration) -> Vec<Arc<EncodedEntry>> {
        let mut consumers = lock(&self.consumers);
        consumers.ring = Some(RingBuffer::new(FRESH_EXCERPT_MB));
        self.intake.is_open.store(true, Ordering::SeqCst);
        drop(consumers);
        self.take_keyframe(self.clock.now_us());
        thread::sleep(duration);
        lock(&self.consumers).ring.take().as_ref().map(RingBuffer::items).unwrap_or_default()
    }

    pub fn view(&self) -> RecorderView {
        let consumers = lock(&self.consumers);
        let recordings = consumers.sinks().count() as u64;
        let left_out = consumers.sinks().map(|sink| sink.left_out()).sum();
        let (kept_s, kept_mb) = consumers.ring.as_ref().map(RingBuffer::extent).unzip();
        RecorderView { recordings, left_out, kept_s, kept_mb }
    }

    pub fn finish(&self) {
        let start = Instant::now();
        self.intake.queue.close();
        while let Some(name) = { lock(&self.consumers).sinks().next().map(|sink| sink.target.to_string()) } {
            if start.elapsed() > FINISH_TIMEOUT {
                return tracing::warn!("{name} is written too slowly to be closed, so its end is left out");
            }
            thread::sleep(POLL_INTERVAL / 20);
        }
    }

    fn add(self: &Arc<Self>, sink: RecordingSink, out: impl Write + Send + 'static) -> Result<Arc<RecordingSink>> {
        let sink = Arc::new(sink);
        let consumers = &mut *lock(&self.consumers);
        consumers.sinks.retain(|each| each.strong_count() > 0);
        ensure!(consumers.sinks.len() < MAX_SINKS, "{MAX_SINKS} recordings are being made already, which is the limit");
        consumers.sinks.push(Arc::downgrade(&sink));
        self.intake.is_open.store(true, Ordering::SeqCst);
        let recorder = self.clone();
        let own = sink.clone();
        thread::Builder::new().name("recording".into()).spawn(move || recorder.write(&own, out))?;
        Ok(sink)
    }

    fn take_keyframe(&self, time_us: u64) {
        self.engine.with_keyframe(time_us, |keyframe| self.intake.push(Entry::Keyframe(Box::new(keyframe))));
    }

    fn write(&self, sink: &RecordingSink, out: impl Write) {
        if sink.needs_keyframe() {
            self.take_keyframe(self.clock.now_us());
        }
        let written =
            McapWriter::new(out, &self.settings, self.clock.started_unix_us).and_then(|writer| sink.write(writer));
        sink.close();
        match (written, &sink.target, sink.left_out()) {
            (Err(error), target, _) => {
                tracing::warn!("{target} has stopped, and sensing goes on: {error:#}");
                if matches!(target, SinkTarget::File(_)) {
                    self.failure.get_or_init(|| format!("{target} broke off: {error:#}"));
                }
            }
            (Ok(()), target, 0) => tracing::info!("{target} is finished"),
            (Ok(()), target, count) => tracing::warn!("{target} is finished, but {count} inputs were left out"),
        }
    }

    fn encode_entries(&self) {
        let mut keyframe_us = 0;
        let mut has_asked = false;
        loop {
            let is_open = self.intake.is_open.load(Ordering::SeqCst);
            let (next, left_out) = self.intake.pop(if is_open { POLL_INTERVAL } else { Duration::MAX });
            let now_us = self.clock.now_us();
            let time_us = if let Next::Item(entry) = &next { entry.time_us() } else { now_us };
            if left_out > 0 {
                lock(&self.consumers).push(EncodedEntry { time_us, content: Content::LeftOut(left_out) });
            }
            match next {
                Next::Item(entry) => {
                    if matches!(entry, Entry::Keyframe(_)) {
                        keyframe_us = keyframe_us.max(time_us);
                        has_asked = false;
                    }
                    let encoded = EncodedEntry::of(&entry);
                    lock(&self.consumers).push(encoded);
                }
                Next::Nothing => {
                    for sink in lock(&self.consumers).sinks() {
                        sink.advance_to(now_us);
                    }
                }
                Next::Closed => {
                    for sink in lock(&self.consumers).sinks() {
                        sink.close();
                    }
                    return;
                }
            }

            let consumers = lock(&self.consumers);
            self.intake
                .is_open
                .store(consumers.ring.is_some() || consumers.sinks().any(|each| each.is_open()), Ordering::SeqCst);
            let (every_us, is_wanted) =
                consumers.ring.as_ref().map_or((KEYFRAME_EVERY_US, false), |ring| (SEGMENT_US, ring.wants_keyframe()));
            drop(consumers);
            if now_us >= keyframe_us + every_us || (is_wanted && !has_asked) {
                keyframe_us = now_us;
                has_asked = true;
                self.take_keyframe(now_us);
            }
        }
    }
}

impl Consumers {
    fn sinks(&self) -> impl Iterator<Item = Arc<RecordingSink>> {
        self.sinks.iter().filter_map(Weak::upgrade)
    }

    fn push(&mut self, encoded: EncodedEntry) {
        let encoded = Arc::new(encoded);
        if let Some(ring) = &mut self.ring {
            ring.push(&encoded);
        }
        for sink in self.sinks() {
            sink.push(&encoded);
        }
    }
}
