//! Cannons: a striped field, glowing shots, and fire.

mod bases;
mod effects;
mod field;
mod guns;
mod hud;
mod power_ups;
mod sand;
mod sounds;
mod thumbnail;
mod tutorial;

use anyhow::Result;
use tabletide_rules::cannons::Cannons;

use super::fireworks::Fireworks;
use super::sides;
use field::Field;
use sand::Sand;
use tabletide_kit::{
    Canvas, Colour, Connection, GameInfo, Hint, MouseMode, Primitive, Requirement, Role, Session, View, ViewContext,
    hands,
};

pub(super) struct CannonsView {
    field: Field,
    sand: Sand,
    fireworks: Fireworks,
}

impl View for CannonsView {
    type Game = Cannons;
    type Options = ();

    const INFO: GameInfo = GameInfo {
        name: "cannons",
        title: "Cannons",
        blurb: "Block the shots with your hands",
        colour: Colour::hex(0xff7a59),
        thumbnail: thumbnail::draw,
        requirement: Requirement::Outlines,
        rim: None,
        hints,
        stick: &[
            (&[Role::Up, Role::Left, Role::Down, Role::Right], "aim"),
            (&[Role::Action], "charge and fire"),
            (&[Role::Second], "other cannon"),
        ],
        tools: &[],
        has_bots: true,
    };

    fn new((): &()) -> Result<Self> {
        Ok(Self { field: Field::new()?, sand: Sand::new()?, fireworks: Fireworks::default() })
    }

    fn mouse(_: &Cannons) -> MouseMode {
        MouseMode::Block
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas,
        context: &mut ViewContext,
        session: &Session<Cannons>,
        connection: &Connection,
    ) {
        let game = &session.game;
        for event in &session.events {
            effects::emit(event, &mut context.particles);
            if let Some(effect) = sounds::for_event(event) {
                context.speaker.play(effect);
            }
            self.field.react(event);
        }
        effects::emit_flames(game, context);
        self.fireworks.advance(&game.board, game.winner, game.ended_s, context);

        canvas.within(game.board.table_from_board, |canvas| {
            self.field.draw(canvas, game.board.size, context.elapsed_s);
            self.sand.draw(canvas, game.sand_walls(), game.board.size);
            hud::draw_sides(canvas, game, sees_hands(connection));
        });
        // A paused game predicts nothing, and its hands would stand still.
        if context.elapsed_s > 0.0 {
            hands::draw_predicted(canvas, game.predictor());
        } else {
            hands::draw(canvas, connection.table());
        }
        canvas.within(game.board.table_from_board, |canvas| {
            for power_up in &game.power_ups {
                power_ups::draw(canvas, power_up);
            }
            for base in &game.bases {
                bases::draw(canvas, base, game.teams[base.side as usize].shield_s);
            }
            guns::draw(canvas, game, session.between_steps());
            tutorial::draw(canvas, game);
            let night = Primitive::rect(game.board.size / 2.0, game.board.size, 0.0);
            canvas.draw(night, Colour::hex(0x02030c).faded(0.72 * sides::result_opacity(game.ended_s)));
            context.particles.draw(canvas);
            sides::draw_result(canvas, &game.board, game.winner, game.ended_s, "Touch to play again");
        });
    }
}

fn sees_hands(connection: &Connection) -> bool {
    Requirement::Outlines.unmet_message(connection.table()).is_none()
}

fn hints(connection: &Connection) -> &'static [Hint] {
    const AT_A_TABLE: &[Hint] =
        &[("Hold a cannon", "charge"), ("Point or drag", "aim"), ("Lift", "fire"), ("Flat hand", "block")];
    match connection.simulated() {
        Some(_) => &[("Drag from a cannon", "aim, and let go to fire"), ("Right button", "block with a hand")],
        None => &AT_A_TABLE[..if sees_hands(connection) { 4 } else { 3 }],
    }
}
