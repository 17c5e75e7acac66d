//! A game's controls, along the table's edge.

use glam::{Vec2, vec2};

use super::{PANEL, QUIET};
use crate::canvas::{Canvas, Ink, Patch, Type};
use crate::games::{GAMES, Hint};
use crate::input::{Bindings, Role};
use crate::link::Link;

const STYLE: Type = Type::medium(14.0).flush_left();
const PADDING: f32 = 7.0;
const GAP: f32 = 16.0;
const ROW_HEIGHT: f32 = 25.0;
const SHELL_HINTS: &[Hint] = &[("Esc", "pause"), ("F11", "full screen"), ("H", "show or hide this")];
const PAUSE: [(&[Role], &str); 1] = [(&[Role::Menu], "pause")];

/// The names of some keys, and what they do. Without keys, it is a heading.
type Row = Vec<(String, String)>;

pub(super) struct Help {
    /// For each game: a row for each player who has keys, and one for its tools.
    keys: Vec<Vec<Row>>,
}

impl Help {
    pub fn new(players: &[Bindings]) -> Self {
        let rows = GAMES.iter().map(|game| {
            let row = |(index, player): (usize, &Bindings)| {
                let keys = game.about.stick.iter().chain(&PAUSE).map(|&(roles, action)| {
                    (
                        roles.iter().filter_map(|&role| player.key_name(role)).collect::<Vec<_>>().join(" "),
                        action.into(),
                    )
                });
                let heading = (String::new(), format!("Player {}", index + 1));
                Some(std::iter::once(heading).chain(keys.filter(|(keys, _)| !keys.is_empty())).collect::<Row>())
                    .filter(|row| row.len() > 1 && !game.about.stick.is_empty())
            };
            let tools = Row::from_iter(
                game.about.tools.iter().map(|tool| (format!("{:?}", tool.key), tool.label.to_lowercase())),
            );
            players.iter().enumerate().filter_map(row).chain((!tools.is_empty()).then_some(tools)).collect()
        });
        Self { keys: rows.collect() }
    }

    /// In a seat's space. Without `has_keys` it is one row, for people at a table.
    pub fn draw(&self, canvas: &mut Canvas, game: usize, link: &Link, has_keys: bool) {
        let rows = || {
            let keys = self.keys[game].iter().map(|row| entries(&[], row)).chain([entries(SHELL_HINTS, &[])]);
            [entries((GAMES[game].about.hints)(link), &[])].into_iter().chain(keys.filter(|_| has_keys))
        };
        let widest = rows().map(|row| width(canvas, row)).fold(0.0, f32::max);
        let size = vec2(widest + 2.0 * GAP, rows().count() as f32 * ROW_HEIGHT + PADDING);
        let centre = vec2(0.0, -size.y / 2.0 - 6.0);
        canvas.patch(Patch::panel(centre, size, 14.0), PANEL.faded(0.88));
        for (index, row) in rows().enumerate() {
            let mut pen = centre
                + vec2(-width(canvas, row.clone()), PADDING - size.y) / 2.0
                + Vec2::Y * (index as f32 + 0.5) * ROW_HEIGHT;
            for (keys, action) in row {
                let cap = cap_width(canvas, keys);
                if !keys.is_empty() {
                    let face = Patch::panel(pen + Vec2::X * (cap - PADDING) / 2.0, vec2(cap - PADDING, 21.0), 6.0);
                    canvas.patch(face, Ink::WHITE.faded(0.16));
                    canvas.text(keys, pen + Vec2::X * PADDING, STYLE, Ink::WHITE);
                }
                canvas.text(action, pen + Vec2::X * cap, STYLE, if keys.is_empty() { Ink::WHITE } else { QUIET });
                pen.x += cap + canvas.width(action, STYLE) + GAP;
            }
        }
    }
}

fn entries<'a>(fixed: &'a [Hint], bound: &'a [(String, String)]) -> impl Iterator<Item = (&'a str, &'a str)> + Clone {
    fixed.iter().copied().chain(bound.iter().map(|(keys, action)| (keys.as_str(), action.as_str())))
}

fn width<'a>(canvas: &mut Canvas, row: impl Iterator<Item = (&'a str, &'a str)>) -> f32 {
    row.map(|(keys, action)| cap_width(canvas, keys) + canvas.width(action, STYLE) + GAP).sum::<f32>() - GAP
}

/// With the space after it.
fn cap_width(canvas: &mut Canvas, keys: &str) -> f32 {
    if keys.is_empty() { 0.0 } else { canvas.width(keys, STYLE) + 3.0 * PADDING }
}
