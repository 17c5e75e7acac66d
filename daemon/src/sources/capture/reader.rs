//! Reads one run of a capture process, until it dies, hangs or writes something invalid.
//!
//! A read cannot be given a deadline on every system. So a thread reads and delivers, while the source's thread watches.

use std::io::ErrorKind;
use std::process::ChildStdout;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};

use tabletide_input::pipe::{PipeError, Reader, Record};
use tabletide_sensing::CameraFault;

use super::process::Process;
use super::program::{Cause, Program, RunReport};
use super::streams::Streams;
use crate::lock::lock;
use crate::sources::feed::{Feed, POLL_INTERVAL};

/// It is emptied when the run ends, so that a thread whose pipe stays open delivers nothing more.
type SharedStreams = Arc<Mutex<Option<Streams>>>;

/// What the reading thread wakes the watching thread for.
enum Event {
    Serial(String),
    Failed(PipeError),
}

enum Outcome {
    /// The process, or its output, has ended by itself.
    Ended(String),
    Fault(String),
    Frozen,
    OtherStreams,
}

/// Returns `None` when the daemon stops.
pub(super) fn run<P: Program>(program: &mut P, feed: &Feed) -> Option<RunReport> {
    let mut command = program.command();
    let has_flag = P::HAS_VISIBLE_FLAG && feed.wants_picture();
    command.args(has_flag.then_some("--visible"));
    let (mut process, output) = match Process::start(command) {
        Ok(started) => started,
        Err(error) => {
            let cause = if error.kind() == ErrorKind::NotFound { Cause::NoProgram } else { Cause::CannotStart };
            return Some(RunReport { frames: 0, reason: error.to_string(), cause, errors: Vec::new() });
        }
    };
    feed.note("");
    let shared = Arc::new(Mutex::new(Some(Streams::new(feed.clone()))));
    let events = read_on_thread(output, shared.clone());
    let mut last_exit = None;
    let outcome = loop {
        match events.recv_timeout(POLL_INTERVAL) {
            Ok(Event::Serial(serial)) => program.identify(&serial, feed),
            Ok(Event::Failed(error)) => break Some(explain(error, &mut process)),
            Err(RecvTimeoutError::Disconnected) => break Some(Outcome::Fault("cannot be read".into())),
            // An exit counts only one interval later, so that what the process wrote last is read.
            Err(RecvTimeoutError::Timeout) => {
                let exit = process.group.exit_description();
                if last_exit.is_some() && exit.is_some() {
                    break exit.map(Outcome::Ended);
                }
                last_exit = exit;
            }
        }
        match lock(&shared).as_ref().filter(|_| feed.is_running()) {
            None => break None,
            Some(_) if P::HAS_VISIBLE_FLAG && feed.wants_picture() != has_flag => break Some(Outcome::OtherStreams),
            Some(streams) if streams.is_frozen() => break Some(Outcome::Frozen),
            Some(streams) => {
                if let Err(fault) = streams.check_timings() {
                    break Some(Outcome::Fault(fault));
                }
            }
        }
    };
    let streams = lock(&shared).take()?;
    Some(report(outcome.filter(|_| feed.is_running())?, streams, process.end()))
}

fn read_on_thread(output: ChildStdout, shared: SharedStreams) -> Receiver<Event> {
    let (sender, events) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut reader = Reader::new(output);
        loop {
            match reader.read() {
                Ok(Record::Serial(serial)) => sender.send(Event::Serial(serial)).ok()?,
                Ok(record) => lock(&shared).as_mut()?.handle(record),
                Err(error) => return sender.send(Event::Failed(error)).ok(),
            }
        }
    });
    events
}

fn explain(error: PipeError, process: &mut Process) -> Outcome {
    match error {
        PipeError::Io(error) if error.kind() == ErrorKind::UnexpectedEof => {
            process.group.wait_for_exit(POLL_INTERVAL);
            Outcome::Ended(process.group.exit_description().unwrap_or("closed its output".into()))
        }
        PipeError::Io(error) => Outcome::Fault(error.to_string()),
        error => Outcome::Fault(format!("is not understood: {error}")),
    }
}

fn report(outcome: Outcome, streams: Streams, errors: Vec<String>) -> RunReport {
    let (cause, reason) = match (outcome, streams.waiting_reason) {
        (Outcome::OtherStreams, _) => (Cause::OtherStreams, String::new()),
        (Outcome::Frozen, _) => (Cause::Frozen, CameraFault::Frozen.to_string()),
        (Outcome::Fault(fault), _) => (Cause::Fault, format!("the capture process {fault}")),
        (Outcome::Ended(_), Some(reason)) => (Cause::NoCamera, reason),
        (Outcome::Ended(exit), None) => {
            // A shell and the dynamic loaders use these codes for a program that cannot be run.
            let cannot_start =
                ["exited with 126", "exited with 127", "crashed with 0xC0000135"].contains(&exit.as_str());
            let last_error = errors.last().map(|line| format!(": {line}")).unwrap_or_default();
            (
                if cannot_start { Cause::CannotStart } else { Cause::Fault },
                format!("the capture process {exit}{last_error}"),
            )
        }
    };
    RunReport { frames: streams.frames, reason, cause, errors }
}
