//! Orbit: glowing craft over a wire grid, in the light of a sun.

mod bloom;
mod effects;
mod grid;
mod hud;
mod icons;
mod liveries;
mod neon;
mod objects;
mod options;
mod police;
mod quality;
mod sky;
mod sounds;
mod soundtrack;
mod thumbnail;
mod zones;

use std::f32::consts::PI;

use anyhow::Result;
use tabletide_rules::orbit::{Orbit, RIM};

use bloom::Bloom;
use effects::Effects;
use grid::Grid;
use hud::Hud;
pub(crate) use options::{OrbitOptions, Quality};
use police::ProfanityListener;
use quality::AdaptiveQuality;
use sky::Sky;
use sounds::Music;
use tabletide_kit::{
    Activity, Canvas, Colour, Connection, GameInfo, Hint, MouseMode, Requirement, Role, Session, View, ViewContext,
    hands,
};

pub(super) struct OrbitView {
    options: OrbitOptions,
    adaptive_quality: AdaptiveQuality,
    sky: Sky,
    grid: Grid,
    bloom: Bloom,
    hud: Hud,
    music: Music,
    should_listen: bool,
    listener: Option<ProfanityListener>,
    /// The time for animations. It wraps like the canvas's clock, but stops during a pause.
    time_s: f32,
}

impl View for OrbitView {
    type Game = Orbit;
    type Options = OrbitOptions;

    const INFO: GameInfo = GameInfo {
        name: "orbit",
        title: "Orbit",
        blurb: "Nine players, one sun",
        colour: Colour::hex(0xb98cff),
        thumbnail: thumbnail::draw,
        requirement: Requirement::Touches,
        rim: Some(RIM),
        hints,
        stick: &[
            (&[Role::Up, Role::Left, Role::Down, Role::Right], "join, fly"),
            (&[Role::Action], "fire"),
            (&[Role::Second], "second sun"),
        ],
        tools: &[],
        has_bots: true,
    };

    fn new(options: &OrbitOptions) -> Result<Self> {
        Ok(Self {
            options: options.clone(),
            adaptive_quality: AdaptiveQuality::new(options.quality),
            sky: Sky::new()?,
            grid: Grid::new()?,
            bloom: Bloom::new()?,
            hud: Hud::default(),
            music: Music::default(),
            should_listen: false,
            listener: None,
            time_s: 0.0,
        })
    }

    fn mouse(_: &Orbit) -> MouseMode {
        MouseMode::Pointer
    }

    fn reset(&mut self) {
        self.adaptive_quality.restart();
    }

    fn set_activity(&mut self, game: &mut Orbit, activity: Activity) {
        self.should_listen = activity == Activity::Played && self.options.has_police;
        if !self.should_listen {
            self.listener = None;
        } else if self.listener.as_ref().is_some_and(ProfanityListener::has_caught) {
            game.report_swearing();
        }
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas,
        context: &mut ViewContext,
        session: &Session<Orbit>,
        connection: &Connection,
    ) {
        let game = &session.game;
        let between_steps = session.between_steps();
        let quality = self.adaptive_quality.quality;
        self.advance(context, session);
        canvas.within(game.board.table_from_board, |canvas| {
            self.sky.draw_light(canvas, game, quality, self.time_s);
            self.grid.draw(canvas, game, quality);
            context.particles.draw(canvas);
            canvas.within(game.board.table_from_board.inverse(), |canvas| {
                hands::draw_shapes(canvas, connection.table().shapes())
            });
            objects::draw_hazards(canvas, game, between_steps);
            if quality == Quality::High {
                self.bloom.draw(canvas, [game.field.centre, game.board.size], [game.field.centre, game.field.size]);
            }
            // Bloom would bleach a sun's face, and the colour by which a pilot knows their ship.
            self.sky.draw_suns(canvas, game, between_steps, self.time_s);
            zones::draw(canvas, game);
            objects::draw_ships(canvas, game, between_steps);
            self.hud.draw(canvas, game);
            hud::draw_microphone_state(
                canvas,
                game,
                self.listener.as_ref().map(ProfanityListener::microphone_state).unwrap_or_default(),
            );
        });
    }
}

impl OrbitView {
    fn advance(&mut self, context: &mut ViewContext, Session { game, events, .. }: &Session<Orbit>) {
        self.time_s = (self.time_s + context.elapsed_s) % (200.0 * PI);
        self.adaptive_quality.note_frame(context.elapsed_s);
        self.grid.advance(context.elapsed_s);
        self.hud.advance(game, events, context.elapsed_s);
        if self.should_listen && self.listener.is_none() {
            self.listener = Some(ProfanityListener::start(self.options.clone(), &mut context.speaker));
        }
        self.music.update(game, events, context);
        for effect in events.iter().filter_map(sounds::for_event) {
            context.speaker.play(effect);
        }
        let sparks = game.tuning.sparks * self.adaptive_quality.quality.sparks();
        let mut effects = Effects { context, grid: &mut self.grid, sparks };
        for event in events {
            effects.react(event);
        }
        effects.emit_continuous(game);
    }
}

fn hints(connection: &Connection) -> &'static [Hint] {
    match connection.simulated() {
        Some(_) => &[("Click a colour", "join"), ("Drag", "fly and fire")],
        None => &[("Touch a colour", "join"), ("Drag", "fly and fire"), ("Second finger", "aim, and fire faster")],
    }
}
