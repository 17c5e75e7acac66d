//! The sandbox: a coloured map of the sand, with marbles on it.

mod emblem;
mod marbles;
mod terrain;

use anyhow::Result;
use glam::FloatExt;
use tabletide_protocol::{Point, Sense};
use tabletide_rules::sandbox::{Event, Sandbox};

use super::{About, Hint, Need, Stage, View, hands};
use crate::canvas::{Canvas, Ink, Patch};
use crate::input::MouseUse;
use crate::link::Link;
use crate::session::Session;
use crate::sound::{Cue, Recipe, Wave};
use marbles::Marbles;
use terrain::Terrain;

const RIPPLE_S: f32 = 0.45;
const RIPPLE_MM: [f32; 2] = [8.0, 34.0];
const MOST_RIPPLES: usize = 64;
const CLICK: Recipe = Recipe { wave: Wave::Sine, hz: 1500.0, sustain_s: 0.005, decay_s: 0.06, ..Recipe::PLAIN };

pub(super) struct SandboxView {
    terrain: Terrain,
    marbles: Marbles,
    /// Where a marble landed or bounced, and how long ago.
    ripples: Vec<(Point, f32)>,
}

impl View for SandboxView {
    type Game = Sandbox;

    const ABOUT: About = About {
        name: "sandbox",
        title: "Sandbox",
        blurb: "Shape the land, and roll marbles",
        ink: Ink::hex(0x6fdc8c),
        emblem: emblem::draw,
        need: Need::Sand,
        mouse: MouseUse::Sculptor,
        hints,
        stick: &[],
    };

    fn new() -> Result<Self> {
        Ok(Self { terrain: Terrain::new()?, marbles: Marbles::new()?, ripples: Vec::with_capacity(MOST_RIPPLES) })
    }

    fn draw(&mut self, canvas: &mut Canvas, stage: &mut Stage, session: &Session<Sandbox>, link: &Link) {
        for &(Event::Dropped { position, marble } | Event::Bounced { position, marble, .. }) in &session.events {
            stage.speaker.play(Cue { pitch: 1.0 + (marble % 7) as f32 / 14.0, ..CLICK.cue() });
            self.ripples.extend((self.ripples.len() < MOST_RIPPLES).then_some((position, 0.0)));
        }
        self.terrain.draw(canvas, link.table().heights(), link.sand_changes);
        hands::draw(canvas, link.table());
        self.ripples.retain_mut(|(position, age_s)| {
            let left = 1.0 - *age_s / RIPPLE_S;
            let ring = Patch::disc((*position).into(), RIPPLE_MM[1].lerp(RIPPLE_MM[0], left * left));
            canvas.patch(ring.outlined(0.5 + 2.0 * left), Ink::WHITE.faded(0.7 * left));
            *age_s += stage.elapsed_s;
            *age_s < RIPPLE_S
        });
        self.marbles.draw(canvas, &session.game, session.between_steps(), stage.elapsed_s);
    }
}

fn hints(link: &Link) -> &'static [Hint] {
    match link.simulated() {
        Some(Sense::Depth) => &[
            ("Mouse", "move a hand"),
            ("Left button", "dig"),
            ("Right button", "pile"),
            ("Hold Space", "drop marbles"),
        ],
        Some(_) => &[("Mouse", "move a hand"), ("Left button", "touch, to drop marbles")],
        None => &[("Touch or click", "drop marbles")],
    }
}
