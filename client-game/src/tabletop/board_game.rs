//! What a board game provides besides its rules.

use tabletide_kit::{Canvas, Colour, Connection, GameInfo, Hint, KeyCode, Requirement, Tool};
use tabletide_rules::turns::Model;

/// How far the players' areas reach in from the table's edge.
pub(super) const RIM: f32 = 118.0;

/// The seats, codes and lobby of the games that have phones.
pub(crate) const PARTY: (&str, &str) = ("party.rhai", include_str!("script/party.rhai"));

pub(crate) const fn game_info(
    name: &'static str,
    title: &'static str,
    blurb: &'static str,
    rgb: u32,
    thumbnail: fn(&mut Canvas),
) -> GameInfo {
    let hints: fn(&Connection) -> &'static [Hint] = |_| &[("Tap", "whatever is lit")];
    GameInfo {
        name,
        title,
        blurb,
        colour: Colour::hex(rgb),
        thumbnail,
        requirement: Requirement::Fingers,
        rim: Some(RIM),
        hints,
        stick: &[],
        tools: &[Tool { label: "Voice", key: KeyCode::V }],
        has_bots: true,
    }
}

pub(crate) trait BoardGame: Model {
    const INFO: GameInfo;
    /// The files of its script, each with its name. The kit is added to them.
    const SCRIPT: &[(&str, &str)];
    const PHONE_USE: PhoneUse;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PhoneUse {
    None,
    /// A person without a phone plays behind a blind.
    Optional,
    /// Each person needs a phone or a panel.
    Required,
}
