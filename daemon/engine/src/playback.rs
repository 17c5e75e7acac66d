//! Feeds a recording's entries to an engine, on one thread, and collects the messages.

use tabletide_input::{Input, Reading};
use tabletide_protocol::{Message, Source, Status};
use tabletide_sensing::{SensingError, TableSettings};

use crate::engine::Engine;
use crate::entry::{Entry, Keyframe};
use crate::status::Update;

/// What a playback does with an input that the engine cannot use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnBadInput {
    Fail,
    /// Does as the live daemon does.
    CarryOn,
}

pub struct Playback {
    engine: Engine,
    table: TableSettings,
    on_bad_input: OnBadInput,
    /// The sensors' statuses, as of the last message that was taken.
    statuses: Vec<Source>,
    updates: Vec<Update>,
}

impl Playback {
    /// Its first messages are the table, the status, and the touches that are down.
    pub fn new(keyframe: &Keyframe, on_bad_input: OnBadInput) -> Self {
        let mut playback = Self {
            engine: Engine::new(keyframe),
            table: keyframe.settings.table,
            on_bad_input,
            statuses: Vec::new(),
            updates: vec![Update::Messages(vec![Message::Table(keyframe.settings.initial_table())])],
        };
        playback.jump(keyframe);
        playback
    }

    pub fn play(&mut self, entry: &Entry) -> Result<(), SensingError> {
        let updates = &mut self.updates;
        match entry {
            &Entry::Input { sensor, input: Input { time_us, reading: Reading::Lost } } => {
                self.engine.source(sensor).lose_as_recorded(time_us, updates);
            }
            Entry::Input { sensor, input } => {
                let mut sensor = self.engine.source(*sensor);
                match sensor.process(input, updates) {
                    Err(error) if self.on_bad_input == OnBadInput::Fail => return Err(error),
                    Err(error) => sensor.reject(&error, updates),
                    Ok(()) => {}
                }
            }
            Entry::Live { sensor, .. } => {
                self.engine.source(*sensor).go_live(updates);
            }
            Entry::Keyframe(keyframe) => {
                let mut engine = self.engine.lock_all();
                engine.reconfigure(&keyframe.settings, updates);
                for sensor in &mut engine.sensors {
                    sensor.relearn_as_recorded(keyframe, updates);
                }
                self.table = keyframe.settings.table;
            }
            Entry::LeftOut { .. } => {}
        }
        Ok(())
    }

    /// The messages that the engine has made since the last call.
    pub fn take_messages(&mut self) -> Vec<Message> {
        let mut messages = Vec::new();
        for update in self.updates.drain(..) {
            match update {
                Update::Messages(more) => messages.extend(more),
                Update::Status(sensor, status) => {
                    self.statuses[sensor] = status;
                    messages.push(Message::Status(Status { sources: self.statuses.clone() }));
                }
            }
        }
        messages
    }

    pub fn keyframe(&self, time_us: u64) -> Keyframe {
        self.engine.lock_all().keyframe(time_us)
    }

    /// Cancels all touches, and clears all shapes.
    pub fn interrupt(&mut self) {
        for sensor in &mut self.engine.lock_all().sensors {
            sensor.interrupt(&mut self.updates);
        }
    }

    /// Continues from another keyframe. Call [`interrupt`](Self::interrupt) first. Frame numbers and ids keep counting.
    pub fn jump(&mut self, keyframe: &Keyframe) {
        let mut messages = self.take_messages();
        let mut restored = Vec::new();
        for sensor in &mut self.engine.lock_all().sensors {
            sensor.jump(keyframe, &mut restored);
        }
        if self.table != keyframe.settings.table {
            self.table = keyframe.settings.table;
            messages.push(Message::Table(keyframe.settings.initial_table()));
        }
        // One status for all the sensors replaces those that each has just given.
        restored.retain(|update| matches!(update, Update::Messages(_)));
        self.statuses = self.engine.statuses();
        messages.push(Message::Status(Status { sources: self.statuses.clone() }));
        self.updates.push(Update::Messages(messages));
        self.updates.extend(restored);
    }
}
