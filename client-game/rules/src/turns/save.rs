//! A saved game is JSON: its format, its game, its seed, its moves and who sat where. Loading plays the moves again.

use serde::{Deserialize, Serialize};

use super::{Match, Model, Occupant, Refusal};

/// The newest format. Format 2 added the occupants, and format 3 the stand-ins.
const FORMAT: u64 = 3;

/// The fields that every format has.
#[derive(Deserialize)]
struct Label {
    format: u64,
    game: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<Moves> {
    format: u64,
    game: String,
    /// The seed is stored as text, because a JSON number of this size does not survive every editor.
    seed: String,
    moves: Moves,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    occupants: Vec<Occupant>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stand_ins: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("it is damaged (move {0} is refused: {1})")]
    Illegal(usize, Refusal),
    #[error("it is from a newer Tabletide (format {0}, and this one reads up to {FORMAT})")]
    Newer(u64),
    #[error("it is of another game, {0:?}")]
    OtherGame(String),
}

fn damaged(error: impl ToString) -> LoadError {
    LoadError::Damaged(error.to_string().replace(char::is_control, " ").chars().take(120).collect())
}

impl<M: Model> Match<M> {
    /// Writes the match in the oldest format that can hold it.
    pub fn save(&self) -> serde_json::Result<String> {
        let saved = Saved {
            format: match (self.occupants.len(), self.stand_ins.len()) {
                (0, 0) => 1,
                (_, 0) => 2,
                _ => FORMAT,
            },
            game: M::NAME.into(),
            seed: self.seed.to_string(),
            moves: &self.moves,
            occupants: self.occupants.clone(),
            stand_ins: self.stand_ins.iter().copied().collect(),
        };
        Ok(serde_json::to_string(&saved)? + "\n")
    }

    pub fn load(text: &str) -> Result<Self, LoadError> {
        let label: Label = serde_json::from_str(text)
            .map_err(|error| if error.is_eof() { damaged("it is cut short") } else { damaged(error) })?;
        if label.format == 0 {
            return Err(damaged("there is no format 0"));
        }
        if label.format > FORMAT {
            return Err(LoadError::Newer(label.format));
        }
        if label.game != M::NAME {
            return Err(LoadError::OtherGame(label.game.chars().take(40).collect()));
        }
        let saved: Saved<Vec<(usize, M::Move)>> = serde_json::from_str(text).map_err(damaged)?;
        let mut game = Self::new(saved.seed.parse().map_err(|_| damaged("the seed is not a number"))?);
        for (index, (seat, play)) in saved.moves.into_iter().enumerate() {
            game.play(game.revision(), seat, play).map_err(|refusal| LoadError::Illegal(index + 1, refusal))?;
        }
        for seat in saved.stand_ins {
            game.set_stand_in(seat, true).map_err(damaged)?;
        }
        game.occupants = saved.occupants;
        Ok(game)
    }
}
