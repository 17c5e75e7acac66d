//! The sandbox: a coloured map of the sand, with rain, life, lessons, landscapes to copy, and marbles.

mod cards;
mod code_card;
mod contour_labels;
mod cover;
mod landscapes;
mod legend;
mod lesson_view;
mod lessons;
mod life;
mod map_mode;
mod marbles;
mod notice;
mod options;
mod palette;
mod phones;
mod rain;
mod remote;
mod second_screen;
mod section;
mod take_home;
mod terrain;
mod thumbnail;
mod toolbox;
mod water;
mod watersheds;

use anyhow::Result;
use tabletide_kit::{
    Activity, Canvas, Colour, Connection, GameInfo, Hint, KeyCode, MouseMode, Requirement, Session, View, ViewContext,
    hands, is_key_pressed,
};
use tabletide_protocol::{Sense, State};
use tabletide_rules::sandbox::Sandbox;

pub(crate) use landscapes::read_landscape;
pub(crate) use lessons::LessonFile;
use map_mode::MapMode;
use marbles::Marbles;
pub(crate) use options::SandboxOptions;
pub(crate) use palette::Palette;
use phones::SandboxPhones;
use rain::Rain;
use terrain::Terrain;
use toolbox::{SavePurpose, TOOLS, Toolbox};

/// With less water than this on the table, the drain is not offered.
const PUDDLE_LITRES: f32 = 0.3;
/// It is no tool, because only somebody with the keyboard may get the remote.
const REMOTE_KEY: KeyCode = KeyCode::T;

pub(super) struct SandboxView {
    terrain: Terrain,
    toolbox: Toolbox,
    rain: Rain,
    marbles: Marbles,
    phones: SandboxPhones,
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
        let phones = SandboxPhones::new(options);
        Ok(Self { terrain: Terrain::new()?, toolbox, rain: Rain::default(), marbles: Marbles::new()?, phones })
    }

    fn mouse(game: &Sandbox) -> MouseMode {
        if game.section.is_some() { MouseMode::Pointer } else { MouseMode::Sculpt }
    }

    fn configure(game: &mut Sandbox, options: &SandboxOptions) {
        if let Some(file) = &options.lesson {
            game.set_lesson(Some(file.lesson.clone()));
        }
        game.land.pinned_sea_mm = options.pinned_sea_mm;
        game.land.copy(options.copy.clone());
    }

    fn reset(&mut self) {
        self.toolbox.reset();
    }

    fn set_activity(&mut self, game: &mut Sandbox, activity: Activity) {
        game.has_remote_input = self.phones.receive();
        // While bots have the table, a command first wakes it.
        if activity == Activity::Played || game.is_supervised() {
            self.phones.carry_out_commands(&mut self.toolbox, game);
        }
        self.phones.answer_remote(&mut self.toolbox, game);
        let is_code_wanted = activity == Activity::Played && is_key_pressed(REMOTE_KEY);
        let shown = if is_code_wanted { self.phones.toggle_remote_code(game) } else { self.phones.finish_saving(game) };
        if let Err(error) = shown {
            self.toolbox.notice.fail(&error);
        }
    }

    fn use_tool(&mut self, tool: usize, game: &mut Sandbox, _: &State) {
        self.toolbox.apply(tool, game);
    }

    fn tool_state<'a>(&'a self, tool: usize, game: &'a Sandbox) -> &'a str {
        self.toolbox.state(tool, game)
    }

    fn tool_question(tool: usize, game: &Sandbox) -> Option<&'static str> {
        toolbox::question(tool, &game.land)
    }

    fn has_remote_input(game: &Sandbox) -> bool {
        game.has_remote_input
    }

    fn has_prompt(game: &Sandbox) -> bool {
        game.lesson().is_some()
    }

    fn has_long_pauses(game: &Sandbox) -> bool {
        game.lesson().is_some()
    }

    fn is_supervised(game: &Sandbox) -> bool {
        game.is_supervised()
    }

    fn is_locked(game: &Sandbox) -> bool {
        game.is_locked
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
        let game = &session.game;
        self.draw_map(canvas, context, game);
        match self.toolbox.wanted_save.take().zip(connection.table().heights()) {
            Some((SavePurpose::TakeHome, sand)) => self.phones.take_home(sand, canvas.photograph()),
            Some((SavePurpose::Copying, sand)) => self.toolbox.keep(sand),
            None => {}
        }
        if let Some(server) = &self.phones.server {
            server.show_scene(|| second_screen::scene(game, self.terrain.texels()));
        }
        if !game.is_frozen {
            self.rain.draw_currents(canvas, context, &game.land);
            hands::draw(canvas, connection.table());
            Rain::draw_clouds(canvas, context, game.land.clouds());
            if game.land.is_raining_everywhere {
                Rain::draw_downpour(canvas, context);
            }
        }
        self.marbles.react(&session.events, &mut context.speaker);
        self.marbles.draw(canvas, game, if game.is_frozen { 1.0 } else { session.between_steps() }, context.elapsed_s);
        if let Some(line) = &game.section {
            section::draw(canvas, game, line);
        }
        legend::draw(canvas, &self.terrain, game, self.toolbox.map_mode, self.toolbox.palette().1);
        lesson_view::draw_cards(canvas, game);
        self.toolbox.notice.draw(canvas, context.elapsed_s);
        self.phones.draw(canvas, context.elapsed_s);
    }
}

impl SandboxView {
    /// Draws what a visitor takes home: the land and all that is on it, with no hands and no cards.
    fn draw_map(&mut self, canvas: &mut Canvas, context: &mut ViewContext, game: &Sandbox) {
        let map_mode = self.toolbox.map_mode;
        self.terrain.draw(canvas, game, map_mode, self.toolbox.palette(), context.elapsed_s);
        match (map_mode, &game.land.goal, &game.nature.life) {
            (MapMode::Height, Some(_), _) => legend::draw_signs(canvas, game),
            (MapMode::Height, None, Some(life)) => life::draw(canvas, life, game.nature.snow.as_ref()),
            _ => {}
        }
        self.terrain.draw_labels(canvas, game);
        lesson_view::draw_on_map(canvas, context, game);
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
