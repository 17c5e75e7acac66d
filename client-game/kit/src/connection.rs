//! The connection to the daemon: the table's state, its touches, and what is wrong with it.

use std::time::{Duration, Instant};

use anyhow::Result;
use tabletide_protocol::{Client, Event, Message, Pose, Request, Sense, Source, SourceState, State, Steer, Touch};
use tabletide_words::{phrase, tr};

/// A longer message is cut. The table can show about this much, and the daemon's own messages are far shorter.
const MAX_CHARS: usize = 1500;
/// The simulator starts to play by itself 8 s after it was last steered.
const STEER_EVERY: Duration = Duration::from_secs(4);
/// The simulator is steered through this hand, which another client is least likely to use.
const SPARE_HAND: u8 = 3;

/// What keeps the table from working, in words that can be shown or printed.
pub(crate) struct Problem {
    pub heading: String,
    pub detail: String,
    pub is_daemon: bool,
}

/// The connection to the daemon.
pub struct Connection {
    pub(crate) client: Client,
    /// How many camera frames have arrived.
    pub(crate) frames: u64,
    pub(crate) problem: Option<Problem>,
    pub(crate) is_screenshot_wanted: bool,
    has_connected: bool,
    steered_at: Option<Instant>,
}

/// Asks for the shapes' kinds too, and for `more` streams, unless the URL already chooses its streams.
pub(crate) fn with_streams(url: &str, more: &str) -> String {
    if url.contains("streams=") {
        return url.into();
    }
    format!("{url}{}streams=heights,shapes,touches,kinds{more}", if url.contains('?') { '&' } else { '?' })
}

/// What kind of simulated table can be steered, if any.
pub(crate) fn simulated(table: &State) -> Option<Sense> {
    table.sources().iter().find(|source| source.steerable).map(|source| source.senses)
}

impl Problem {
    /// While another camera of its kind carries on, a lost one is a matter for the operator, and not for the players.
    fn of_sources(sources: &[Source]) -> Option<Self> {
        let is_covered = |source: &Source| {
            source.senses != Sense::Touch
                && sources
                    .iter()
                    .any(|other| other.senses == source.senses && other.calibrated && other.state == SourceState::Live)
        };
        sources.iter().filter(|source| !is_covered(source)).find_map(Self::of_source)
    }

    /// A touch sensor that is waiting is no problem, because a tracker may send nothing until it is touched.
    fn of_source(source: &Source) -> Option<Self> {
        let heading = match source.state {
            SourceState::Lost => phrase("The sensor “{}” is lost", &[&source.name]).to_string(),
            SourceState::Waiting if source.senses != Sense::Touch => {
                phrase("Waiting for the sensor “{}”", &[&source.name]).to_string()
            }
            _ => return None,
        };
        Some(Self::new(&heading, &source.text, false))
    }

    fn new(heading: &str, detail: &str, is_daemon: bool) -> Self {
        let [heading, detail] =
            [heading, detail].map(|text| text.replace(char::is_control, " ").chars().take(MAX_CHARS).collect());
        Self { heading, detail, is_daemon }
    }
}

impl Connection {
    pub(crate) fn open(url: &str) -> Result<Self> {
        let client = Client::connect(url)?;
        Ok(Self {
            client,
            frames: 0,
            problem: None,
            is_screenshot_wanted: false,
            has_connected: false,
            steered_at: None,
        })
    }

    /// The table as it is in this frame.
    pub fn table(&self) -> &State {
        self.client.state()
    }

    /// The kind of table, if it is the simulator's.
    pub fn simulated(&self) -> Option<Sense> {
        simulated(self.table())
    }

    /// While this is called, the simulator's hands do not play by themselves, and so press no buttons.
    pub(crate) fn stop_simulator_autoplay(&mut self) {
        if self.simulated().is_some() && self.steered_at.is_none_or(|at| at.elapsed() >= STEER_EVERY) {
            self.steered_at = Some(Instant::now());
            self.client.send(&Request::Steer(Steer {
                hand: SPARE_HAND,
                position: [0.0; 2],
                angle: None,
                pose: Pose::Away,
            }));
        }
    }

    /// Reads the daemon's messages, waiting up to `timeout` for the first, and replaces `touches` with the new events.
    pub(crate) fn receive(&mut self, timeout: Duration, touches: &mut Vec<Touch>) {
        touches.clear();
        for event in self.client.wait(timeout) {
            let was_disconnected = self.problem.as_ref().is_some_and(|problem| problem.is_daemon);
            match event {
                Event::Message(Message::Hello(_)) => {
                    self.has_connected = true;
                    self.problem = None;
                    if was_disconnected {
                        crate::log!("connected to the daemon");
                    }
                }
                Event::Message(Message::Status(status)) => {
                    self.problem = Problem::of_sources(&status.sources);
                }
                Event::Message(Message::ScreenshotWanted(_)) => self.is_screenshot_wanted = true,
                Event::Message(Message::Shapes(_)) => self.frames += 1,
                Event::Message(Message::Touches(new)) => touches.extend(new.events),
                Event::Lost(reason) if self.table().has_ended() && !was_disconnected => {
                    crate::log!("{reason}");
                    self.problem = Some(Problem::new(tr("The recording has ended"), "", true));
                }
                Event::Lost(reason) => {
                    if !was_disconnected {
                        crate::log!("warning: {}; trying again", reason.replace(char::is_control, " "));
                    }
                    let heading =
                        if self.has_connected { "The daemon has gone away" } else { "Waiting for the daemon" };
                    self.problem = Some(Problem::new(tr(heading), &reason, true));
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_long_message_is_kept_whole() {
    let text = "the camera sees no sand near the plane of the table's corners; \
        check the corners, and that they and the camera's unit are in millimetres";
    assert_eq!(Problem::new("Lost", text, false).detail, text);
}
