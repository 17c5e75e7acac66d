//! Lists a game's controls along the table's edge.

use glam::{Vec2, vec2};
use macroquad::input::KeyCode;
use tabletide_words::{phrase, tr};

use super::theme::{MUTED, PANEL};
use crate::canvas::{Canvas, Colour, Primitive, TextStyle};
use crate::connection::Connection;
use crate::input::{Bindings, Role, is_free};
use crate::interface::{GameInfo, Hint};

const STYLE: TextStyle = TextStyle::medium(14.0).align_left();
const PADDING: f32 = 7.0;
const GAP: f32 = 16.0;
const MAX_WIDTH: f32 = 980.0;
const ROW_HEIGHT: f32 = 25.0;

/// Each entry has the names of some keys, and what they do. An entry without keys is a heading.
type Row = Vec<(String, String)>;

pub(super) struct Help {
    players: Vec<Bindings>,
    game: Option<usize>,
    /// That game's rows in play, and while it awaits a start.
    keys: [Vec<Row>; 2],
}

impl Help {
    pub fn new(players: &[Bindings]) -> Self {
        Self { players: players.into(), game: None, keys: Default::default() }
    }

    pub fn prepare(&mut self, game: usize, info: &GameInfo) {
        if self.game.replace(game) != Some(game) {
            self.keys = [false, true].map(|awaits_start| key_rows(info, &self.players, awaits_start));
        }
    }

    /// Draws in a seat's space. Without `has_keys` there is only one row, for people at a table.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        info: &GameInfo,
        connection: &Connection,
        has_keys: bool,
        awaits_start: bool,
    ) {
        let rows = || {
            let keys = self.keys[usize::from(awaits_start)].iter().map(|row| entries(&[], row));
            let hints = Some((info.hints)(connection)).filter(|hints| !hints.is_empty());
            hints.map(|hints| entries(hints, &[])).into_iter().chain(keys.filter(|_| has_keys))
        };
        if rows().next().is_none() {
            return;
        }
        let widest = rows().map(|row| width(canvas, row)).fold(0.0, f32::max);
        let size = vec2(widest + 2.0 * GAP, rows().count() as f32 * ROW_HEIGHT + PADDING);
        let centre = vec2(0.0, -size.y / 2.0 - 6.0);
        canvas.at(Vec2::ZERO, Vec2::X * (MAX_WIDTH / size.x).min(1.0), |canvas| {
            canvas.draw(Primitive::rect(centre, size, 14.0), PANEL.faded(0.88));
            for (index, row) in rows().enumerate() {
                let mut pen = centre
                    + vec2(-width(canvas, row.clone()), PADDING - size.y) / 2.0
                    + Vec2::Y * (index as f32 + 0.5) * ROW_HEIGHT;
                for (keys, action) in row {
                    let cap = cap_width(canvas, keys);
                    if !keys.is_empty() {
                        let face =
                            Primitive::rect(pen + Vec2::X * (cap - PADDING) / 2.0, vec2(cap - PADDING, 21.0), 6.0);
                        canvas.draw(face, Colour::WHITE.faded(0.16));
                        canvas.text(keys, pen + Vec2::X * PADDING, STYLE, Colour::WHITE);
                    }
                    canvas.text(
                        action,
                        pen + Vec2::X * cap,
                        STYLE,
                        if keys.is_empty() { Colour::WHITE } else { MUTED },
                    );
                    pen.x += cap + canvas.width(action, STYLE) + GAP;
                }
            }
        });
    }
}

/// German keeps its capitals.
fn lower_case(words: &str) -> String {
    if tabletide_words::Language::current().code == "de" { words.into() } else { words.to_lowercase() }
}

/// A row for each player who has keys, one for the game's tools, and one for the shell.
fn key_rows(info: &GameInfo, players: &[Bindings], awaits_start: bool) -> Vec<Row> {
    let menu: (&[Role], _) = (&[Role::Menu], if awaits_start { "start" } else { "pause" });
    let player_row = |(index, player): (usize, &Bindings)| {
        let keys = info.stick.iter().chain([&menu]).map(|&(roles, action)| {
            (roles.iter().filter_map(|&role| player.key_name(role)).collect::<Vec<_>>().join(" "), tr(action).into())
        });
        let heading = (String::new(), phrase("Player {}", &[&(index + 1)]).to_string());
        Some(std::iter::once(heading).chain(keys.filter(|(keys, _)| !keys.is_empty())).collect::<Row>())
            .filter(|row| row.len() > 1 && !info.stick.is_empty())
    };
    let if_free = |key, action: &str| is_free(key, players).then(|| (format!("{key:?}"), lower_case(tr(action))));
    let tools = Row::from_iter(info.tools.iter().filter_map(|tool| if_free(tool.key, tool.label)));
    let shell = [("Esc".into(), tr("pause").into()), ("F11".into(), tr("full screen").into())];
    let shell = shell.into_iter().chain(if_free(KeyCode::H, "show or hide this")).collect();
    players.iter().enumerate().filter_map(player_row).chain([tools, shell]).filter(|row| !row.is_empty()).collect()
}

fn entries<'a>(fixed: &'a [Hint], bound: &'a [(String, String)]) -> impl Iterator<Item = (&'a str, &'a str)> + Clone {
    fixed
        .iter()
        .map(|&(keys, action)| (tr(keys), tr(action)))
        .chain(bound.iter().map(|(keys, action)| (keys.as_str(), action.as_str())))
}

fn width<'a>(canvas: &mut Canvas, row: impl Iterator<Item = (&'a str, &'a str)>) -> f32 {
    row.map(|(keys, action)| cap_width(canvas, keys) + canvas.width(action, STYLE) + GAP).sum::<f32>() - GAP
}

/// The width of a key's cap, with the space after it.
fn cap_width(canvas: &mut Canvas, keys: &str) -> f32 {
    if keys.is_empty() { 0.0 } else { canvas.width(keys, STYLE) + 3.0 * PADDING }
}

#[test]
fn a_key_is_listed_with_what_it_does_just_now() {
    let mut players = [Bindings::default_for(0)];
    let info = GameInfo {
        stick: &[(&[Role::Action], "fire")],
        tools: &[crate::Tool { label: "Drain", key: KeyCode::X }],
        ..GameInfo::new("it", "It")
    };
    let action = |key: &str, players: &[Bindings], awaits_start| {
        key_rows(&info, players, awaits_start).concat().into_iter().find(|(keys, _)| keys == key).map(|(_, it)| it)
    };
    assert_eq!([true, false].map(|awaits| action("P", &players, awaits).unwrap()), ["start", "pause"]);
    assert_eq!(action("X", &players, false).unwrap(), "drain");
    players[0].controls[Role::Action as usize].push(crate::input::Control::Key(KeyCode::X));
    assert_eq!(action("X", &players, false), None);
}
