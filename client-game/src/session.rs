//! A game, kept in step with the clock and with the daemon.

use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use tabletide_protocol::{Client, Event, Message, SourceState, State, Touch};
use tabletide_rules::{Game, STEP_S};

use crate::PlayArgs;

/// After a longer pause, as when the window is dragged, the game goes on from where it was.
const MOST_CATCH_UP_S: f32 = 0.25;

pub(crate) struct Session<G: Game> {
    pub game: G,
    pub client: Client,
    /// What happened in the last advance.
    pub events: Vec<G::Event>,
    /// Touch events that the game has yet to see.
    pub touches: Vec<Touch>,
    /// How many camera frames have arrived, and how many times the sand has changed.
    pub frames: u64,
    pub sand_changes: u64,
    /// Why there is no daemon.
    pub loss: Option<String>,
    has_connected: bool,
    started: Instant,
    advanced: Instant,
    lasts: Option<Duration>,
    unplayed_s: f32,
}

impl<G: Game> Session<G> {
    pub fn start(arguments: &PlayArgs) -> Result<Self> {
        let any_seed = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as u64);
        Ok(Self {
            game: G::new(arguments.seed.unwrap_or_else(any_seed), arguments.bots),
            client: Client::connect(arguments.url())?,
            events: Vec::new(),
            touches: Vec::new(),
            frames: 0,
            sand_changes: 0,
            loss: None,
            has_connected: false,
            started: Instant::now(),
            advanced: Instant::now(),
            lasts: arguments.seconds,
            unplayed_s: 0.0,
        })
    }

    pub fn table(&self) -> &State {
        self.client.state()
    }

    pub fn is_over(&self) -> bool {
        self.lasts.is_some_and(|lasts| self.started.elapsed() >= lasts)
    }

    /// How far the clock is from the last step to the next, from 0 to 1.
    pub fn between_steps(&self) -> f32 {
        self.unplayed_s / STEP_S
    }

    /// Takes in the daemon's news, waiting up to `patience` for some, and plays up to the present.
    pub fn advance(&mut self, patience: Duration) {
        for event in self.client.wait(patience) {
            self.hear(event);
        }
        let since = std::mem::replace(&mut self.advanced, Instant::now());
        self.unplayed_s = (self.unplayed_s + (self.advanced - since).as_secs_f32()).min(MOST_CATCH_UP_S);
        self.events.clear();
        while self.unplayed_s >= STEP_S {
            self.unplayed_s -= STEP_S;
            self.game.step(self.client.state(), &self.touches, &mut self.events);
            self.touches.clear();
        }
    }

    /// What keeps the table from working, as a heading and a detail.
    pub fn trouble(&self) -> Option<(String, &str)> {
        if let Some(reason) = &self.loss {
            let heading = if self.has_connected { "The daemon has gone away" } else { "Waiting for the daemon" };
            return Some((heading.into(), reason));
        }
        let lost = self.table().sources().iter().find(|source| source.state == SourceState::Lost)?;
        Some((format!("The sensor “{}” is lost", lost.name), &lost.text))
    }

    fn hear(&mut self, event: Event) {
        match event {
            Event::Message(Message::Hello(_)) => {
                self.has_connected = true;
                if self.loss.take().is_some() {
                    eprintln!("connected to the daemon");
                }
            }
            Event::Message(Message::Heights(_)) => self.sand_changes += 1,
            Event::Message(Message::Shapes(_)) => self.frames += 1,
            Event::Message(Message::Touches(touches)) => self.touches.extend(touches.events),
            Event::Lost(reason) => {
                if self.loss.is_none() {
                    eprintln!("warning: {}; trying again", reason.replace(char::is_control, " "));
                }
                self.loss = Some(reason);
            }
            _ => {}
        }
    }
}
