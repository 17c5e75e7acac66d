//! How long a script may run, and where it was when it was stopped.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rhai::EvalAltResult;

use super::values::Outcome;

/// For each call.
const MOST_STEPS: u64 = 1_500_000;
const LONGEST: Duration = Duration::from_secs(1);

pub(super) struct Budget {
    /// The built-in scripts are not, or a busy machine would be left with no picture.
    is_timed: bool,
    deadline: Cell<Option<Instant>>,
    readings: Cell<u64>,
    /// The reading of a variable at which to fail, and with what.
    trap: Cell<Option<(u64, &'static str)>>,
}

impl Budget {
    pub fn new(is_timed: bool) -> Self {
        Self { is_timed, deadline: Cell::new(None), readings: Cell::new(0), trap: Cell::new(None) }
    }

    /// Rhai forgets the line when a limit is passed. A script is pure, so it is run again, and made to fail in the usual
    /// way at the last variable that it read.
    pub fn spend<T>(&self, mut run: impl FnMut() -> Outcome<T>) -> Outcome<T> {
        self.readings.set(0);
        self.deadline.set(self.is_timed.then(|| Instant::now() + LONGEST));
        let outcome = run();
        let problem = match outcome.as_ref().map_err(|error| error.unwrap_inner()) {
            Err(EvalAltResult::ErrorTerminated(..)) => "it takes too long. Does a loop never end?",
            Err(EvalAltResult::ErrorStackOverflow(_)) => "its calls go too deep. Does a function call itself?",
            Err(EvalAltResult::ErrorDataTooLarge(..)) => "a text, a list or a map grows too large",
            _ => return outcome,
        };
        self.trap.set(Some((self.readings.take(), problem)).filter(|&(readings, _)| readings > 0));
        self.deadline.set(self.is_timed.then(|| Instant::now() + 2 * LONGEST));
        let located = self.trap.get().and_then(|_| run().err()).filter(|error| error.unwrap_inner().is_catchable());
        self.trap.set(None);
        Err(located.unwrap_or_else(|| {
            let line = outcome.err().map_or(rhai::Position::NONE, |error| error.position());
            EvalAltResult::ErrorRuntime(problem.into(), line).into()
        }))
    }

    pub fn is_spent(&self, steps: u64) -> bool {
        steps > MOST_STEPS || self.deadline.get().is_some_and(|deadline| Instant::now() > deadline)
    }

    pub fn note_reading(&self) -> Outcome<()> {
        self.readings.set(self.readings.get() + 1);
        self.trap.get().filter(|&(at, _)| self.readings.get() >= at).map_or(Ok(()), |(_, problem)| Err(problem.into()))
    }
}
