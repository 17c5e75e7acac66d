//! Delivers the records of one run of a capture process, and notices when its frames are late.

use std::time::Duration;

use tabletide_input::Reading;
use tabletide_input::pipe::Record;
use tabletide_protocol::Sense;

use crate::clock::RunningTime;
use crate::sources::feed::Feed;

/// The process has this long to load its libraries and start the camera.
const START_TIMEOUT: Duration = Duration::from_secs(10);
/// After this long without a frame, clients are told that the camera is lost. A slow camera is allowed three times its
/// recent gap between frames.
const LATE_AFTER: Duration = Duration::from_millis(400);
/// After this much longer, the process is killed.
const HUNG_AFTER: Duration = Duration::from_millis(1500);
const STREAMS: [(Sense, &str); 2] = [(Sense::Depth, "depth"), (Sense::Infrared, "infrared")];

pub(super) struct Streams {
    feed: Feed,
    /// When the process started, or last said that it is waiting for a camera.
    since: RunningTime,
    /// One for depth and one for infrared, since either stream may fail alone.
    timings: [Option<FrameTiming>; 2],
    pub frames: u64,
    first_frame: Option<RunningTime>,
    pub waiting_reason: Option<String>,
    /// Whether it has sent a kind of image that no sensor takes.
    has_sent_wrong_kind: bool,
}

#[derive(Clone, Copy)]
struct FrameTiming {
    last: RunningTime,
    /// The longest recent gap between two frames.
    gap: Duration,
}

impl Streams {
    pub fn new(feed: Feed) -> Self {
        Self {
            feed,
            since: RunningTime::now(),
            timings: [None; 2],
            frames: 0,
            first_frame: None,
            waiting_reason: None,
            has_sent_wrong_kind: false,
        }
    }

    pub fn handle(&mut self, record: Record) {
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
            Record::Visible(picture) => self.feed.deliver_picture(picture),
            Record::Serial(_) | Record::Unknown => {}
        }
    }

    pub fn is_frozen(&self) -> bool {
        self.first_frame.is_some_and(|first| self.feed.is_frozen(first.elapsed()))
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
    pub fn check_timings(&self) -> Result<(), String> {
        let is_starting = self.since.elapsed() < START_TIMEOUT;
        if self.timings.iter().all(Option::is_none) && !is_starting {
            return Err(if self.has_sent_wrong_kind {
                "sends the other kind of image: depth is for [depth], and infrared for [infrared]".into()
            } else {
                format!("gave no frame within {} s", START_TIMEOUT.as_secs())
            });
        }
        for (timing, (sense, name)) in self.timings.iter().zip(STREAMS) {
            match timing.map(|FrameTiming { last, gap }| last.elapsed().saturating_sub(LATE_AFTER.max(3 * gap))) {
                Some(late) if late >= HUNG_AFTER => return Err("has hung".into()),
                Some(late) if !late.is_zero() => self.feed.lose_only(sense, "the camera has stopped sending frames"),
                // This does not restart the process, because that would interrupt the other stream again and again.
                None if !is_starting => self.feed.lose_only(sense, &format!("the capture process sends no {name}")),
                _ => {}
            }
        }
        Ok(())
    }
}
