//! Cannons: a striped field, glowing shots, and fire.

mod bases;
mod effects;
mod emblem;
mod field;
mod fireworks;
mod guns;
mod power_ups;
mod sand;
mod signs;
mod sounds;

use anyhow::Result;
use tabletide_rules::cannons::{Cannons, Side};

use super::{About, Hint, Need, Stage, View, hands};
use crate::canvas::{Canvas, Ink};
use crate::input::{MouseUse, Role};
use crate::link::Link;
use crate::session::Session;
use field::Field;
use fireworks::Fireworks;
use sand::Sand;

const YELLOW: Ink = Ink::hex(0xffdd3c);
const FLAME: Ink = Ink::hex(0xff8a24);
const STEEL: Ink = Ink::hex(0x151a2b);

fn ink(side: Side) -> Ink {
    Ink::hex([0xff3d55, 0x35a2ff][side as usize])
}

pub(super) struct CannonsView {
    field: Field,
    sand: Sand,
    fireworks: Fireworks,
}

impl View for CannonsView {
    type Game = Cannons;

    const ABOUT: About = About {
        name: "cannons",
        title: "Cannons",
        blurb: "Block the shots with your hands",
        ink: Ink::hex(0xff7a59),
        emblem: emblem::draw,
        need: Need::Outlines,
        mouse: MouseUse::Blocker,
        hints,
        stick: &[
            (&[Role::Up, Role::Left, Role::Down, Role::Right], "aim"),
            (&[Role::Action], "charge and fire"),
            (&[Role::Second], "other cannon"),
        ],
    };

    fn new() -> Result<Self> {
        Ok(Self { field: Field::new()?, sand: Sand::new()?, fireworks: Fireworks::default() })
    }

    fn draw(&mut self, canvas: &mut Canvas, stage: &mut Stage, session: &Session<Cannons>, link: &Link) {
        let game = &session.game;
        for event in &session.events {
            effects::throw(event, &mut stage.particles);
            sounds::cue(event).into_iter().for_each(|cue| stage.speaker.play(cue));
            self.field.react(event);
        }
        effects::smoulder(game, stage);
        self.fireworks.advance(game, stage);

        canvas.within(game.board.table_from_board, |canvas| {
            self.field.draw(canvas, game.board.size, stage.elapsed_s);
            self.sand.draw(canvas, game.sand_walls(), game.board.size);
            signs::draw_sides(canvas, game, sees_hands(link));
        });
        hands::draw(canvas, link.table());
        canvas.within(game.board.table_from_board, |canvas| {
            game.power_ups.iter().for_each(|power_up| power_ups::draw(canvas, power_up));
            game.bases.iter().for_each(|base| bases::draw(canvas, base, game.teams[base.side as usize].shield_s));
            guns::draw(canvas, game, session.between_steps());
            signs::draw_dusk(canvas, game);
            stage.particles.draw(canvas);
            signs::draw_result(canvas, game);
        });
    }
}

fn sees_hands(link: &Link) -> bool {
    Need::Outlines.complaint(link.table()).is_none()
}

fn hints(link: &Link) -> &'static [Hint] {
    const AT_A_TABLE: &[Hint] =
        &[("Hold a cannon", "charge"), ("Point or drag", "aim"), ("Lift", "fire"), ("Flat hand", "block")];
    match link.simulated() {
        Some(_) => &[("Drag from a cannon", "aim, and let go to fire"), ("Right button", "block with a hand")],
        None => &AT_A_TABLE[..if sees_hands(link) { 4 } else { 3 }],
    }
}
