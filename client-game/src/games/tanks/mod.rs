//! Tanks: a landscape with woods and lakes, seen from above.

mod colours;
mod controls;
mod decals;
mod detector;
mod effects;
mod hud;
mod patterns;
mod power_ups;
mod scenery;
mod shells;
mod sounds;
mod thumbnail;
mod tutorial;
mod vehicles;
mod walls;

use anyhow::Result;
use tabletide_rules::tanks::{Phase, Tanks};
use tabletide_rules::{PlayedBy, Side};

use super::fireworks::Fireworks;
use super::sides;
use decals::Decals;
use detector::Detector;
use hud::Hud;
use scenery::Scenery;
use sounds::Engines;
use tabletide_kit::{
    BackgroundCache, Canvas, Colour, Connection, GameInfo, Hint, MouseMode, Requirement, Role, Session, View,
    ViewContext, hands,
};

pub(super) struct TanksView {
    background: BackgroundCache,
    scenery: Scenery,
    decals: Decals,
    detector: Detector,
    engines: Engines,
    hud: Hud,
    fireworks: Fireworks,
}

impl View for TanksView {
    type Game = Tanks;
    type Options = ();

    const INFO: GameInfo = GameInfo {
        name: "tanks",
        title: "Tanks",
        blurb: "Build hills, fight, dig for mines",
        colour: Colour::hex(0xffc94d),
        thumbnail: thumbnail::draw,
        requirement: Requirement::Sand,
        rim: None,
        hints,
        stick: &[(&[Role::Up, Role::Left, Role::Down, Role::Right], "drive"), (&[Role::Action], "start, fire, disarm")],
        tools: &[],
        has_bots: true,
    };

    fn new((): &()) -> Result<Self> {
        Ok(Self {
            background: BackgroundCache::new()?,
            scenery: Scenery::new()?,
            decals: Decals::default(),
            detector: Detector::default(),
            engines: Engines::default(),
            hud: Hud::default(),
            fireworks: Fireworks::default(),
        })
    }

    fn mouse(game: &Tanks) -> MouseMode {
        if game.follows_sand() { MouseMode::Dig } else { MouseMode::Pointer }
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas,
        context: &mut ViewContext,
        session: &Session<Tanks>,
        connection: &Connection,
    ) {
        let game = &session.game;
        let between_steps = session.between_steps();
        for event in &session.events {
            effects::emit(event, &mut context.particles);
            if let Some(effect) = sounds::for_event(event) {
                context.speaker.play(effect);
            }
            self.decals.react(event);
            self.hud.react(event);
        }
        effects::trail(game, context);
        self.engines.run(game, context);
        let winner = if let Phase::Over(winner) = game.phase { winner } else { None };
        self.fireworks.advance(&game.board, winner, game.phase_s, context);
        self.decals.advance(game, context.elapsed_s);

        canvas.within(game.board.table_from_board, |canvas| {
            self.background.draw(canvas, detector::daylight(game), |canvas, daylight| {
                self.scenery.draw_ground(canvas, &game.terrain, daylight);
                self.decals.draw(canvas);
                self.scenery.draw_trees(canvas, &game.terrain, daylight);
            });
            detector::draw_border(canvas, game);
        });
        canvas.faded(if game.follows_sand() { 0.8 } else { 0.4 }, |canvas| hands::draw(canvas, connection.table()));
        canvas.within(game.board.table_from_board, |canvas| {
            walls::draw(canvas, &game.terrain.walls);
            for power_up in &game.power_ups {
                power_ups::draw(canvas, power_up);
            }
            for side in Side::BOTH {
                if game.players[side as usize].played_by == PlayedBy::Person {
                    shells::draw_aim(canvas, game, side);
                }
            }
            vehicles::draw(canvas, game, between_steps);
            self.detector.draw(canvas, context, game, connection.table());
            context.particles.draw(canvas);
            shells::draw(canvas, game, between_steps);
            self.hud.draw(canvas, game, context.elapsed_s);
            if let Phase::Over(winner) = game.phase {
                sides::draw_result(canvas, &game.board, winner, game.phase_s, "Press start to play again");
            }
        });
    }
}

fn hints(connection: &Connection) -> &'static [Hint] {
    match connection.simulated() {
        Some(_) => &[("Left button", "dig"), ("Right button", "pile")],
        None => &[("Stick", "drive"), ("Button", "start, fire, disarm")],
    }
}
