//! Plays a recording, and seeks in it. The times, frames and ids of the resulting stream never go back.

use std::iter::Peekable;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use tabletide_engine::{Entry, Playback};
use tabletide_protocol::{Heights, Kinds, Message, Shapes, Source, SourceState, Status, Table, Touches};
use tabletide_recording::{Entries, Recording};

use crate::hub::{Hub, Subscription};

/// A seek or a loop adds this to the stream's time. It is about one frame.
const SPLICE_US: u64 = 33_333;

pub(super) struct Player<'a> {
    recording: &'a Recording,
    range_us: Range<u64>,
    playback: Playback,
    entries: Peekable<Entries<'a>>,
    /// The position in the recording, and the time of the last frame that was played.
    pub position_us: u64,
    frame_us: u64,
    splice: Splice,
    /// What the stream last said.
    pub table: Table,
    pub sources: Vec<Source>,
}

/// The moment of the last seek, on both clocks.
struct Splice {
    recording_us: u64,
    stream_us: u64,
}

impl<'a> Player<'a> {
    /// Also returns the messages that a client needs after the table and the status.
    pub fn new(recording: &'a Recording, range_us: Range<u64>) -> Result<(Self, Vec<Message>)> {
        let start_us = range_us.start;
        let (keyframe, entries) = recording.read_toward(start_us)?;
        let mut player = Self {
            recording,
            range_us,
            playback: recording.playback(&keyframe),
            entries: entries.peekable(),
            position_us: 0,
            frame_us: 0,
            splice: Splice { recording_us: start_us, stream_us: start_us },
            table: keyframe.settings.initial_table(),
            sources: Vec::new(),
        };
        let mut messages = player.fast_forward(start_us)?;
        messages.retain(|message| !matches!(message, Message::Table(_) | Message::Status(_)));
        if player.table == recording.settings.initial_table() {
            player.table = recording.first_table()?;
        }
        let seconds = start_us as f64 / 1e6;
        ensure!(
            player.next_us().is_some(),
            "the recording has nothing to play in that part, from {seconds} s on\n  `tabletide info` shows how long it is"
        );
        Ok((player, messages))
    }

    /// When the next entry is, in the stream's time. `None` at the end.
    pub fn next_us(&mut self) -> Option<u64> {
        let time_us = self.entries.peek()?.as_ref().map_or(self.position_us, Entry::time_us);
        (time_us < self.range_us.end).then(|| self.stream_time_us(time_us))
    }

    pub fn now_us(&self) -> u64 {
        self.stream_time_us(self.position_us)
    }

    /// Plays one entry. Returns its messages, and its sensor if it was a frame.
    pub fn play(&mut self) -> Result<(Vec<Message>, Option<usize>)> {
        let sensor = self.advance()?;
        let messages = self.playback.take_messages();
        Ok((self.send(messages), sensor))
    }

    /// Ends all touches and shapes, and shows the table as it was just before a time.
    pub fn seek(&mut self, time_us: u64) -> Result<Vec<Message>> {
        let time_us = time_us.clamp(self.range_us.start, self.range_us.end);
        let mut messages = self.interrupt();
        let (keyframe, entries) = self.recording.read_toward(time_us)?;
        self.playback.jump(&keyframe);
        self.entries = entries.peekable();
        self.splice = Splice { recording_us: time_us, stream_us: self.now_us() + SPLICE_US };
        messages.extend(self.fast_forward(time_us)?);
        Ok(messages)
    }

    pub fn step_back(&mut self) -> Result<Vec<Message>> {
        self.seek(self.frame_us)
    }

    /// Ends the touches and says that the recording has ended. The last shapes stay, so that they can be looked at.
    pub fn end(&mut self) -> Vec<Message> {
        let mut messages = self.interrupt();
        messages.retain(|message| matches!(message, Message::Touches(_)));
        let sources = self.recording.settings.sensors.iter().map(|each| each.status(SourceState::Ended)).collect();
        messages.extend(self.send(vec![Message::Status(Status { sources })]));
        messages
    }

    fn interrupt(&mut self) -> Vec<Message> {
        self.playback.interrupt();
        let messages = self.playback.take_messages();
        self.send(messages)
    }

    fn advance(&mut self) -> Result<Option<usize>> {
        let Some(entry) = self.entries.next().transpose()? else { return Ok(None) };
        self.playback.play(&entry)?;
        self.position_us = self.position_us.max(entry.time_us());
        if entry.frame_sensor().is_some() {
            self.frame_us = entry.time_us();
        }
        Ok(entry.frame_sensor())
    }

    /// Plays up to a time into a hub without clients, and returns the state that this hub would send to a new client.
    fn fast_forward(&mut self, time_us: u64) -> Result<Vec<Message>> {
        let hidden_hub = Arc::new(Hub::new(self.table.clone(), self.sources.clone(), 0));
        self.position_us = 0;
        self.frame_us = 0;
        hidden_hub.publish(self.playback.take_messages());
        while self.entries.peek().is_some_and(|next| next.as_ref().is_ok_and(|entry| entry.time_us() < time_us)) {
            self.advance()?;
            hidden_hub.publish(self.playback.take_messages());
        }
        if self.entries.peek().is_some() {
            self.position_us = time_us;
        }
        let is_new = |message: &Message| match message {
            Message::Hello(_) => false,
            Message::Table(table) => *table != self.table,
            Message::Status(status) => status.sources != self.sources,
            _ => true,
        };
        let everything = Subscription { kinds: true, ..Subscription::DEFAULT };
        let messages = hidden_hub.subscribe_internally(everything).take_messages().into_iter().filter(is_new).collect();
        Ok(self.send(messages))
    }

    fn send(&mut self, mut messages: Vec<Message>) -> Vec<Message> {
        for message in &mut messages {
            match message {
                Message::Heights(Heights { time_us, .. })
                | Message::Shapes(Shapes { time_us, .. })
                | Message::Kinds(Kinds { time_us, .. })
                | Message::Touches(Touches { time_us, .. }) => *time_us = self.stream_time_us(*time_us),
                Message::Table(table) => self.table.clone_from(table),
                Message::Status(status) => self.sources.clone_from(&status.sources),
                _ => {}
            }
        }
        messages
    }

    fn stream_time_us(&self, time_us: u64) -> u64 {
        self.splice.stream_us + time_us.saturating_sub(self.splice.recording_us)
    }
}
