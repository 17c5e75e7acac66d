//! Serves a recording as if it were live.

mod pacer;
mod player;

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use tabletide_protocol::Message;

use crate::clock::Clock;
use crate::hub::{ClientProgress, Hub};
use crate::network::Network;
use crate::runtime::Counters;
use crate::server::{Access, Listener, ServerState};
use crate::sources::Steering;
use pacer::Pacer;
use player::Player;
use tabletide_config::Config;
use tabletide_recording::Recording;

/// How long clients have at the end, to take what they are owed and again to leave.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, Clone)]
pub struct ReplayOptions {
    pub range_us: Range<u64>,
    /// `None` for as fast as it can.
    pub speed: Option<f64>,
    pub loops: bool,
    pub waits_for_client: bool,
    pub is_paused: bool,
    /// Whether the replay advances only when there is a client and every client has been sent everything.
    pub is_lockstep: bool,
    /// Whether the replay waits for commands at its end, instead of returning.
    pub stays_at_end: bool,
}

/// What a replay can be told while it runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReplayCommand {
    PauseOrResume,
    Step,
    StepBack,
    /// Seeks by this many seconds.
    Skip(f64),
    Rewind,
    MultiplySpeed(f64),
    Quit,
    /// A client has been served, or has left.
    Wake,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress {
    pub position_us: u64,
    pub speed: Option<f64>,
    pub activity: &'static str,
}

pub struct Replay<'a> {
    player: Player<'a>,
    options: ReplayOptions,
    pacer: Pacer,
    /// Messages that are yet to be published.
    batches: VecDeque<Vec<Message>>,
    /// Frames to play even though the replay is paused.
    steps: usize,
    has_ended: bool,
    sender: Sender<ReplayCommand>,
    commands: Receiver<ReplayCommand>,
    counters: Arc<Counters>,
    network: Network,
}

impl<'a> Replay<'a> {
    pub const SPEEDS: RangeInclusive<f64> = 0.01..=1000.0;

    /// Only the server and the TUIO targets of `config` are used.
    pub fn start(recording: &'a Recording, config: &Config, options: ReplayOptions) -> Result<Self> {
        let access = Access::new(&config.server)?;
        let listener = Listener::bind(config.server.listen)?;
        let (player, messages) = Player::new(recording, options.range_us.clone())?;
        let clock = Clock::start();
        let counters = Arc::new(Counters::new(player.sources.len()));
        let started_unix_us = clock.started_unix_us.saturating_sub(player.now_us());
        let hub = Arc::new(Hub::new(player.table.clone(), player.sources.clone(), started_unix_us));
        let (sender, commands) = mpsc::channel();
        let wake = sender.clone();
        hub.observe(move || _ = wake.send(ReplayCommand::Wake));
        let waits_for_slow_clients = options.is_lockstep;
        let server = ServerState {
            hub,
            access,
            counters: counters.clone(),
            steering: Steering::default(),
            runtime: None,
            recorder: None,
            calibrator: None,
            config_view: Default::default(),
            usage: Default::default(),
            screenshots: Default::default(),
            game_logs: Default::default(),
            waits_for_slow_clients,
        };
        let network = Network::start(listener, server, &config.tuio_out)?;
        let pacer = Pacer::new(options.speed, player.now_us());
        let batches = VecDeque::from([messages]);
        Ok(Self { player, options, pacer, batches, steps: 0, has_ended: false, sender, commands, counters, network })
    }

    pub fn url(&self) -> String {
        self.network.url()
    }

    pub fn command_sender(&self) -> Sender<ReplayCommand> {
        self.sender.clone()
    }

    /// Returns at the end, or when it is told to quit.
    pub fn run(mut self, mut show: impl FnMut(Progress)) -> Result<()> {
        while self.options.stays_at_end || !self.has_ended || !self.batches.is_empty() {
            let idle_time = self.idle_time();
            show(self.progress());
            let awaited = self.commands.recv_timeout(idle_time).ok();
            for command in awaited.into_iter().chain(self.commands.try_iter()).collect::<Vec<_>>() {
                if command == ReplayCommand::Quit {
                    return Ok(());
                }
                self.handle(command)?;
            }
            if self.idle_time().is_zero() {
                self.advance()?;
            }
        }
        self.wait_for_clients();
        Ok(())
    }

    /// How long there is nothing to do, unless a command comes.
    fn idle_time(&mut self) -> Duration {
        let ClientProgress { served, owed } = self.network.hub.client_progress();
        if self.options.waits_for_client && served > 0 {
            self.options.waits_for_client = false;
            self.pacer = Pacer::new(self.pacer.speed, self.player.now_us());
        }
        let lacks_client =
            self.options.waits_for_client || (self.options.is_lockstep && served == 0 && !self.has_ended);
        if lacks_client || (self.options.is_lockstep && owed > 0) {
            Duration::MAX
        } else if !self.batches.is_empty() || self.steps > 0 {
            Duration::ZERO
        } else if self.options.is_paused || self.has_ended {
            Duration::MAX
        } else {
            self.player.next_us().map_or(Duration::ZERO, |time_us| self.pacer.until(time_us))
        }
    }

    fn advance(&mut self) -> Result<()> {
        if self.batches.is_empty() {
            self.play()?;
        }
        if let Some(batch) = self.batches.pop_front() {
            self.network.hub.publish(batch);
        }
        Ok(())
    }

    fn play(&mut self) -> Result<()> {
        if self.player.next_us().is_some() {
            let (messages, frame_sensor) = self.player.play()?;
            if let Some(sensor) = frame_sensor {
                self.counters.sensors[sensor].processed.increment();
                self.steps = self.steps.saturating_sub(1);
            }
            // One entry's messages are published together, as they were live.
            self.batches.push_back(messages);
        } else {
            let messages = if self.options.loops { self.player.seek(0)? } else { self.player.end() };
            self.steps = 0;
            self.has_ended = !self.options.loops;
            self.queue(messages);
        }
        Ok(())
    }

    fn handle(&mut self, command: ReplayCommand) -> Result<()> {
        let mut speed = self.pacer.speed;
        let moved = match command {
            ReplayCommand::Wake | ReplayCommand::Quit => return Ok(()),
            ReplayCommand::PauseOrResume if !self.has_ended => {
                self.options.is_paused ^= true;
                None
            }
            ReplayCommand::Step => {
                self.options.is_paused = true;
                self.steps += usize::from(!self.has_ended);
                None
            }
            ReplayCommand::MultiplySpeed(factor) => {
                speed = Some((speed.unwrap_or(1.0) * factor).clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end()));
                None
            }
            ReplayCommand::StepBack => {
                self.options.is_paused = true;
                Some(self.player.step_back()?)
            }
            ReplayCommand::Skip(seconds) => {
                Some(self.player.seek((self.player.position_us as f64 + seconds * 1e6) as u64)?)
            }
            ReplayCommand::Rewind | ReplayCommand::PauseOrResume => Some(self.player.seek(0)?),
        };
        if let Some(messages) = moved {
            self.has_ended = false;
            self.queue(messages);
        }
        self.pacer = Pacer::new(speed, self.player.now_us());
        Ok(())
    }

    /// Splits messages into batches, so that the hub neither merges them nor changes their order.
    fn queue(&mut self, messages: Vec<Message>) {
        for message in messages {
            let follows = |last: &Message| rank(last) < rank(&message);
            match self.batches.back_mut() {
                Some(batch) if batch.last().is_none_or(follows) => batch.push(message),
                _ => self.batches.push_back(vec![message]),
            }
        }
    }

    fn progress(&self) -> Progress {
        let activity = match self.options {
            ReplayOptions { waits_for_client: true, .. } => "waiting for a client",
            _ if self.has_ended => "ended",
            ReplayOptions { is_paused: true, .. } => "paused",
            _ => "playing",
        };
        Progress { position_us: self.player.position_us, speed: self.pacer.speed, activity }
    }

    fn wait_for_clients(&self) {
        let start = Instant::now();
        let timeout = if self.options.is_lockstep { Duration::MAX } else { CLOSE_TIMEOUT };
        while self.network.hub.client_progress().owed > 0 {
            if let Ok(ReplayCommand::Quit) | Err(_) =
                self.commands.recv_timeout(timeout.saturating_sub(start.elapsed()))
            {
                return;
            }
        }
        self.network.hub.close(CLOSE_TIMEOUT);
    }
}

/// The order in which the hub sends what is published together.
fn rank(message: &Message) -> u8 {
    match message {
        Message::Heights(_) => 1,
        Message::Kinds(_) => 2,
        Message::Shapes(_) => 3,
        Message::Touches(_) => 4,
        _ => 0,
    }
}
