//! How each game looks and sounds. A new game is one folder here, one in the rules, and one line of [`GAMES`].

mod about;
mod cannons;
pub(crate) mod hands;
mod sandbox;

use anyhow::Result;
use fastrand::Rng;
use tabletide_protocol::State;
use tabletide_rules::{Game, Input, Knob, Tuning};

use crate::canvas::Canvas;
use crate::link::Link;
use crate::particles::Particles;
use crate::session::Session;
use crate::settings::Settings;
use crate::sound::Speaker;
use crate::{PlayArgs, headless};
pub(crate) use about::{About, EMBLEM_SIZE, Hint, Need};

/// The first is the one that the demo opens with.
pub(crate) static GAMES: [Entry; 2] = [Entry::of::<cannons::CannonsView>(), Entry::of::<sandbox::SandboxView>()];

pub(crate) struct Entry {
    pub about: About,
    pub knobs: &'static [Knob],
    pub play_headless: fn(&PlayArgs, &Settings) -> Result<()>,
    /// Needs the window.
    pub open: fn(&Settings) -> Result<Box<dyn Cabinet>>,
}

impl Entry {
    const fn of<V: View>() -> Self {
        let knobs = <V::Game as Game>::Tuning::KNOBS;
        Self { about: V::ABOUT, knobs, play_headless: headless::play::<V>, open: Pair::<V>::open }
    }
}

/// What a view has besides the canvas.
pub(crate) struct Stage {
    pub particles: Particles,
    pub speaker: Speaker,
    /// For looks only. The rules have their own.
    pub random: Rng,
    /// Since the last frame. It is 0 during a pause.
    pub elapsed_s: f32,
}

/// Shows a game. It reads the rules' state and reacts to their events, and changes neither.
pub(crate) trait View: Sized + 'static {
    type Game: Game;

    const ABOUT: About;

    /// Called once, when the window is open. A view lasts through many matches.
    fn new() -> Result<Self>;

    fn draw(&mut self, canvas: &mut Canvas, stage: &mut Stage, session: &Session<Self::Game>, link: &Link);
}

/// Any game with its view.
pub(crate) trait Cabinet {
    fn start(&mut self, seed: u64, has_bots: bool);
    fn advance(&mut self, seconds: f32, table: &State, input: &Input);
    fn wait(&mut self, input: &Input);
    fn figures(&self) -> String;
    fn draw(&mut self, canvas: &mut Canvas, stage: &mut Stage, link: &Link);
}

struct Pair<V: View> {
    view: V,
    session: Session<V::Game>,
    tuning: <V::Game as Game>::Tuning,
}

impl<V: View> Pair<V> {
    fn open(settings: &Settings) -> Result<Box<dyn Cabinet>> {
        let tuning = settings.tuning(V::ABOUT.name);
        Ok(Box::new(Self { view: V::new()?, session: Session::new(V::Game::new(0, false, tuning)), tuning }))
    }
}

impl<V: View> Cabinet for Pair<V> {
    fn start(&mut self, seed: u64, has_bots: bool) {
        self.session = Session::new(V::Game::new(seed, has_bots, self.tuning));
    }

    fn advance(&mut self, seconds: f32, table: &State, input: &Input) {
        self.session.advance(seconds, table, input);
    }

    fn wait(&mut self, input: &Input) {
        self.session.wait(input);
    }

    fn figures(&self) -> String {
        self.session.game.figures()
    }

    fn draw(&mut self, canvas: &mut Canvas, stage: &mut Stage, link: &Link) {
        self.view.draw(canvas, stage, &self.session, link);
    }
}
