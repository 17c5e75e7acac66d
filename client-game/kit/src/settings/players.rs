//! The sections `[players.N]`, which set each player's seat and bindings.

use anyhow::Result;
use serde::Deserialize;
use tabletide_files::TomlFile;
use tabletide_kit_core::Seat;
use toml::Spanned;

use crate::input::{Bindings, Control};

const SEAT_NAMES: [&str; 4] = ["bottom", "left", "top", "right"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a section such as [players.1]")]
pub(super) struct PlayerSection {
    seat: Option<Spanned<String>>,
    up: Option<Vec<Spanned<String>>>,
    left: Option<Vec<Spanned<String>>>,
    down: Option<Vec<Spanned<String>>>,
    right: Option<Vec<Spanned<String>>>,
    action: Option<Vec<Spanned<String>>>,
    second: Option<Vec<Spanned<String>>>,
    menu: Option<Vec<Spanned<String>>>,
}

impl PlayerSection {
    /// A control that the file binds loses its default role. `claims` are the controls bound so far, with their
    /// players.
    pub fn apply(
        self,
        player: usize,
        players: &mut [Bindings],
        claims: &mut Vec<(usize, Control)>,
        file: &TomlFile,
    ) -> Result<()> {
        if let Some(seat) = &self.seat {
            players[player].seat = file.one_of("seat", seat, SEAT_NAMES.into_iter().zip(Seat::ALL))?;
        }
        let given = [self.up, self.left, self.down, self.right, self.action, self.second, self.menu];
        for (role, names) in given.into_iter().enumerate().filter_map(|(role, names)| Some((role, names?))) {
            players[player].controls[role].clear();
            for name in names {
                let control = file.one_of("control", &name, Control::all())?;
                // There is one keyboard, but each player has a pad.
                let shares_it = |other: usize| other == player || matches!(control, Control::Key(_));
                if claims.iter().any(|&(other, claimed)| claimed == control && shares_it(other)) {
                    return Err(file.error(
                        &name.span(),
                        format!("`{}` is bound twice\n  give it one role", name.get_ref().trim()),
                    ));
                }
                for (_, other) in players.iter_mut().enumerate().filter(|&(other, _)| shares_it(other)) {
                    for controls in &mut other.controls {
                        controls.retain(|&default| default != control);
                    }
                }
                claims.push((player, control));
                players[player].controls[role].push(control);
            }
        }
        Ok(())
    }
}
