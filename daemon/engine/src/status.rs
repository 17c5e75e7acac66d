//! The state that `status` shows for one source.

use tabletide_input::one_line;
use tabletide_protocol::{Message, Source, SourceState};

use crate::settings::NamedSensor;

/// Something that the engine has to tell its clients.
pub enum Update<T = Message> {
    /// The messages of one input, which clients should get together.
    Messages(Vec<T>),
    /// The new status of the source with this index.
    Status(usize, Source),
}

impl<T> Update<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Update<U> {
        match self {
            Self::Messages(all) => Update::Messages(all.into_iter().map(convert).collect()),
            Self::Status(sensor, status) => Update::Status(sensor, status),
        }
    }
}

/// Where the remarks come from that `status` shows for a live source, in the order in which it shows them.
#[derive(Clone, Copy)]
pub(crate) enum Remark {
    Monitor,
    Pipeline,
    Source,
}

/// Each method adds what clients must be told to `updates`.
pub(crate) struct SourceStatus {
    /// Its index in the settings.
    pub index: usize,
    pub settings: NamedSensor,
    pub is_steerable: bool,
    pub is_left_out: bool,
    /// The time of its latest input.
    pub time_us: u64,
    pub state: SourceState,
    /// Why it is not live.
    pub error: String,
    /// Indexed by [`Remark`].
    remarks: [String; 3],
}

impl SourceStatus {
    pub fn new(index: usize, settings: NamedSensor) -> Self {
        Self {
            index,
            settings,
            is_steerable: false,
            is_left_out: false,
            time_us: 0,
            state: SourceState::Waiting,
            error: String::new(),
            remarks: Default::default(),
        }
    }

    pub fn message(&self) -> Source {
        let mut status = Source { steerable: self.is_steerable, ..self.settings.status(self.state) };
        if self.state == SourceState::Live {
            if self.is_left_out {
                status.text = "live, but not calibrated: it is left out until it has been placed on the table".into();
            }
            for remark in self.remarks.iter().filter(|remark| !remark.is_empty()) {
                status.text = format!("{}; {remark}", status.text);
            }
        } else if !self.error.is_empty() {
            status.text.clone_from(&self.error);
        }
        status
    }

    /// Returns whether the status changed.
    pub fn go_live(&mut self, updates: &mut Vec<Update>) -> bool {
        if self.state == SourceState::Live {
            return false;
        }
        self.state = SourceState::Live;
        if !self.error.is_empty() {
            self.error.clear();
            tracing::info!("{} is live", self.settings.name);
        }
        self.push(updates);
        true
    }

    pub fn set_remark(&mut self, remark: Remark, text: &str, updates: &mut Vec<Update>) {
        let text = one_line(text);
        if text == self.remarks[remark as usize] {
            return;
        }
        if !text.is_empty() {
            tracing::warn!("{}: {text}", self.settings.name);
        }
        self.remarks[remark as usize] = text;
        if self.state == SourceState::Live {
            self.push(updates);
        }
    }

    /// Returns whether the status changed.
    pub fn show_error(&mut self, state: SourceState, reason: &str, updates: &mut Vec<Update>) -> bool {
        let reason = one_line(reason);
        if self.state == state && self.error == reason {
            return false;
        }
        let word = if state == SourceState::Lost { "lost" } else { "waiting" };
        tracing::warn!("{} is {word}: {reason}", self.settings.name);
        self.state = state;
        self.error = reason;
        self.push(updates);
        true
    }

    pub fn push(&self, updates: &mut Vec<Update>) {
        updates.push(Update::Status(self.index, self.message()));
    }
}
