//! Reads one run of a capture process, and delivers its frames until it dies, hangs or writes something invalid.

use std::io::{self, ErrorKind, Read};
use std::time::Duration;

use tabletide_input::Reading;
use tabletide_input::pipe::{PipeError, Reader, Record};
use tabletide_protocol::Sense;
use tabletide_sensing::CameraFault;

use super::process::Process;
use super::program::{Cause, Program, RunReport};
use crate::clock::RunningTime;
use crate::sources::feed::{Feed, POLL_INTERVAL};

/// The process has this long to load its libraries and start the camera.
const START_TIMEOUT: Duration = Duration::from_secs(10);
/// After this long without a frame, clients are told that the camera is lost. A slow camera is allowed three times its
/// recent gap between frames.
const LATE_AFTER: Duration = Duration::from_millis(400);
/// After this much longer, the process is killed.
const HUNG_AFTER: Duration = Duration::from_millis(1500);
const STREAMS: [(Sense, &str); 2] = [(Sense::Depth, "depth"), (Sense::Infrared, "infrared")];

/// Returns `None` when the daemon stops.
pub(super) fn run<P: Program>(program: &mut P, feed: &Feed) -> Option<RunReport> {
    let mut command = program.command();
    let wants_flag = || P::HAS_VISIBLE_FLAG && feed.wants_picture();
    let has_flag = wants_flag();
    command.args(has_flag.then_some("--visible"));
    let process = match Process::start(&mut command) {
        Ok(process) => process,
        Err(error) => {
            let reason = format!("cannot start {}: {error}", command.get_program().display());
            let cause = if error.kind() == ErrorKind::NotFound { Cause::NoProgram } else { Cause::CannotStart };
            return Some(RunReport { frames: 0, reason, cause, errors: Vec::new() });
        }
    };
    feed.note("");
    let running = RunningProcess {
        process,
        feed,
        since: RunningTime::now(),
        timings: [None; 2],
        frames: 0,
        first_frame: None,
        waiting_reason: None,
        has_sent_wrong_kind: false,
    };
    let mut reader = Reader::new(running);
    let error = loop {
        if let Err(error) = reader.read().and_then(|record| Ok(reader.input().handle(record, program)?)) {
            break error;
        }
        if wants_flag() != has_flag {
            return Some(RunReport {
                frames: 0,
                reason: String::new(),
                cause: Cause::OtherStreams,
                errors: Vec::new(),
            });
        }
    };
    feed.is_running().then(|| reader.input().report(error))
}

struct RunningProcess<'a> {
    process: Process,
    feed: &'a Feed,
    /// When the process started, or last said that it is waiting for a camera.
    since: RunningTime,
    /// One for depth and one for infrared, since either stream may fail alone.
    timings: [Option<FrameTiming>; 2],
    frames: u64,
    first_frame: Option<RunningTime>,
    waiting_reason: Option<String>,
    /// Whether it has sent a kind of image that no sensor takes.
    has_sent_wrong_kind: bool,
}

#[derive(Clone, Copy)]
struct FrameTiming {
    last: RunningTime,
    /// The longest recent gap between two frames.
    gap: Duration,
}

impl RunningProcess<'_> {
    fn handle(&mut self, record: Record, program: &mut impl Program) -> io::Result<()> {
        match record {
            Record::Depth(image) => self.deliver(0, Reading::Depth(image)),
            Record::Infrared(image) => self.deliver(1, Reading::Infrared(image)),
            Record::Note(text) => self.feed.note(&text),
            Record::Wait(text) => {
                self.feed.lose(&text);
                self.since = RunningTime::now();
                self.timings = [None; 2];
                self.waiting_reason = Some(text);
            }
            Record::Serial(serial) => program.identify(&serial, self.feed),
            Record::Visible(picture) => self.feed.deliver_picture(picture),
            Record::Unknown => {}
        }
        if self.first_frame.is_some_and(|first| self.feed.is_frozen(first.elapsed())) {
            return Err(io::Error::other(CameraFault::Frozen));
        }
        self.check_timings()
    }

    fn deliver(&mut self, stream: usize, reading: Reading) {
        if !self.feed.deliver_now(reading) {
            self.has_sent_wrong_kind = true;
            return;
        }
        let gap = self.timings[stream]
            .map_or(Duration::ZERO, |FrameTiming { last, gap }| last.elapsed().max(gap.mul_f32(0.9)));
        self.timings[stream] = Some(FrameTiming { last: RunningTime::now(), gap });
        self.waiting_reason = None;
        self.frames += 1;
        self.first_frame.get_or_insert_with(RunningTime::now);
    }

    /// Tells clients of each stream that is late. It is an error if one is so late that the process has hung.
    fn check_timings(&self) -> io::Result<()> {
        let is_starting = self.since.elapsed() < START_TIMEOUT;
        if self.timings.iter().all(Option::is_none) && !is_starting {
            return Err(io::Error::other(if self.has_sent_wrong_kind {
                "sends the other kind of image: depth is for [depth], and infrared for [infrared]".into()
            } else {
                format!("gave no frame within {} s", START_TIMEOUT.as_secs())
            }));
        }
        for (timing, (sense, name)) in self.timings.iter().zip(STREAMS) {
            match timing.map(|FrameTiming { last, gap }| last.elapsed().saturating_sub(LATE_AFTER.max(3 * gap))) {
                Some(late) if late >= HUNG_AFTER => return Err(io::Error::other("has hung")),
                Some(late) if !late.is_zero() => self.feed.lose_only(sense, "the camera has stopped sending frames"),
                // This does not restart the process, because that would interrupt the other stream again and again.
                None if !is_starting => self.feed.lose_only(sense, &format!("the capture process sends no {name}")),
                _ => {}
            }
        }
        Ok(())
    }

    fn report(&mut self, error: PipeError) -> RunReport {
        let (fault, has_ended) = match error {
            PipeError::Io(error) if error.get_ref().is_some_and(|cause| cause.is::<CameraFault>()) => {
                let errors = self.process.errors();
                return RunReport { frames: self.frames, reason: error.to_string(), cause: Cause::Frozen, errors };
            }
            PipeError::Io(error) if error.kind() == ErrorKind::UnexpectedEof => {
                (self.process.wait_for_exit(POLL_INTERVAL).unwrap_or("closed its output".into()), true)
            }
            PipeError::Io(error) => (error.to_string(), false),
            error => (format!("is not understood: {error}"), false),
        };
        let errors = self.process.errors();
        let waiting_reason = self.waiting_reason.take().filter(|_| has_ended);
        let last_error = errors.last().filter(|_| has_ended).map(|line| format!(": {line}")).unwrap_or_default();
        let cause = match fault.as_str() {
            _ if waiting_reason.is_some() => Cause::NoCamera,
            // A shell and the dynamic loader use these codes for a program that cannot be run.
            "exited with 126" | "exited with 127" => Cause::CannotStart,
            _ => Cause::Fault,
        };
        let reason = waiting_reason.unwrap_or(format!("the capture process {fault}{last_error}"));
        RunReport { frames: self.frames, reason, cause, errors }
    }
}

impl Read for RunningProcess<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.feed.is_running() {
            // This is asked before reading, so that nothing is missed that the process wrote just before it ended.
            let exit_description = self.process.exit_description();
            if self.process.has_output(if exit_description.is_some() { Duration::ZERO } else { POLL_INTERVAL }) {
                return self.process.output.read(buffer);
            }
            if exit_description.is_some() {
                break;
            }
            self.check_timings()?;
        }
        Ok(0)
    }
}
