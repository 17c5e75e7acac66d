//! The sandbox: a coloured map of the sand, with rain, landscapes to copy, and marbles.

mod landscapes;
mod legend;
mod map_mode;
mod marbles;
mod options;
mod palette;
mod rain;
mod terrain;
mod thumbnail;
mod toolbox;
mod water;

use anyhow::Result;
use glam::FloatExt;
use tabletide_protocol::{Point, Sense, State};
use tabletide_rules::sandbox::{Event, Sandbox};

pub(crate) use landscapes::read_landscape;
use marbles::Marbles;
pub(crate) use options::SandboxOptions;
pub(crate) use palette::Palette;
use rain::Rain;
use tabletide_kit::{
    Canvas, Colour, Connection, GameInfo, Hint, MouseMode, Primitive, Requirement, Session, SoundEffect, SynthParams,
    View, ViewContext, Wave, hands,
};
use terrain::Terrain;
use toolbox::{TOOLS, Toolbox};

/// With less water than this on the table, the drain is not offered.
const PUDDLE_LITRES: f32 = 0.3;
const FADES_S: f32 = 0.3;
const RIPPLE_S: f32 = 0.45;
const RIPPLE_MM: [f32; 2] = [8.0, 34.0];
const MAX_RIPPLES: usize = 64;
const CLICK: SynthParams =
    SynthParams { wave: Wave::Sine, hz: 1500.0, sustain_s: 0.005, decay_s: 0.06, ..SynthParams::DEFAULT };

pub(super) struct SandboxView {
    terrain: Terrain,
    toolbox: Toolbox,
    rain: Rain,
    marbles: Marbles,
    /// Where a marble landed or bounced, and how long ago.
    ripples: Vec<(Point, f32)>,
}

impl View for SandboxView {
    type Game = Sandbox;
    type Options = SandboxOptions;

    const INFO: GameInfo = GameInfo {
        name: "sandbox",
        title: "Sandbox",
        blurb: "Shape the land, make it rain",
        colour: Colour::hex(0x6fdc8c),
        thumbnail: thumbnail::draw,
        requirement: Requirement::Sand,
        rim: None,
        hints,
        stick: &[],
        tools: &TOOLS,
        has_bots: true,
    };

    fn new(options: &SandboxOptions) -> Result<Self> {
        let toolbox = Toolbox::new(options.clone());
        let ripples = Vec::with_capacity(MAX_RIPPLES);
        Ok(Self { terrain: Terrain::new()?, toolbox, rain: Rain::default(), marbles: Marbles::new()?, ripples })
    }

    fn mouse(_: &Sandbox) -> MouseMode {
        MouseMode::Sculpt
    }

    fn configure(game: &mut Sandbox, options: &SandboxOptions) {
        game.land.pinned_sea_mm = options.pinned_sea_mm;
        game.land.copy(options.copy.clone());
    }

    fn reset(&mut self) {
        self.toolbox.reset();
    }

    fn use_tool(&mut self, tool: usize, game: &mut Sandbox, table: &State) {
        self.toolbox.apply(tool, &mut game.land, table);
    }

    fn tool_state<'a>(&'a self, tool: usize, game: &'a Sandbox) -> &'a str {
        self.toolbox.state(tool, &game.land)
    }

    fn tool_question(tool: usize, game: &Sandbox) -> Option<&'static str> {
        toolbox::question(tool, &game.land)
    }

    fn offers_tool(game: &Sandbox) -> bool {
        game.land.litres > PUDDLE_LITRES && !game.land.is_draining
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas,
        context: &mut ViewContext,
        session: &Session<Sandbox>,
        connection: &Connection,
    ) {
        for &(Event::Dropped { position, marble } | Event::Bounced { position, marble, .. }) in &session.events {
            context.speaker.play(SoundEffect { pitch: 1.0 + (marble % 7) as f32 / 14.0, ..CLICK.effect() });
            if self.ripples.len() < MAX_RIPPLES {
                self.ripples.push((position, 0.0));
            }
        }
        let land = &session.game.land;
        self.terrain.draw(canvas, &session.game, self.toolbox.map_mode, self.toolbox.palette());
        self.rain.draw_currents(canvas, context, land);
        hands::draw(canvas, connection.table());
        Rain::draw_clouds(canvas, context, land.clouds());
        self.ripples.retain_mut(|(position, age_s)| {
            let left = 1.0 - *age_s / RIPPLE_S;
            let ring = Primitive::disc((*position).into(), RIPPLE_MM[1].lerp(RIPPLE_MM[0], left * left));
            canvas.draw(ring.outlined(0.5 + 2.0 * left), Colour::WHITE.faded(0.7 * left));
            *age_s += context.elapsed_s;
            *age_s < RIPPLE_S
        });
        self.marbles.draw(canvas, &session.game, session.between_steps(), context.elapsed_s);
        legend::draw(canvas, &self.terrain, self.toolbox.map_mode, land.goal.as_ref());
        let (words, left_s) = &mut self.toolbox.notice;
        *left_s -= context.elapsed_s;
        canvas.faded(*left_s / FADES_S, |canvas| legend::draw_notice(canvas, words));
    }
}

fn hints(connection: &Connection) -> &'static [Hint] {
    match connection.simulated() {
        Some(Sense::Depth) => {
            &[("Left button", "dig"), ("Right button", "pile"), ("Hold R", "rain"), ("Hold Space", "drop marbles")]
        }
        Some(_) => &[("Mouse", "move a hand"), ("Left button", "touch, to drop marbles")],
        None if connection.table().heights().is_some() => {
            &[("Hold a hand high", "rain"), ("Touch with a fingertip", "drop marbles")]
        }
        None => &[("Touch or click", "drop marbles")],
    }
}
