//! Where a game is kept. A file that cannot be read is left alone, and the next name is used.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tabletide_rules::turns::{Match, Model};
use tabletide_toml_file::read_small_text;

use crate::whole_file::write_whole;

const NAMES: usize = 9;

pub(super) struct Found<M: Model> {
    pub game: Option<Match<M>>,
    /// `None` if every name is taken by a file that cannot be read.
    pub path: Option<PathBuf>,
    pub complaints: Vec<String>,
}

pub(super) fn find<M: Model>(folder: &Path) -> Found<M> {
    let mut found = Found { game: None, path: None, complaints: Vec::new() };
    for number in 1..=NAMES {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let path = folder.join(format!("{}{suffix}.json", M::NAME));
        if !path.exists() {
            found.path.get_or_insert(path);
            continue;
        }
        match read(&path) {
            Ok(game) => return Found { game: Some(game), path: Some(path), ..found },
            Err(error) => found.complaints.push(format!("{error:#}\n  it is left as it is")),
        }
    }
    if found.path.is_none() {
        found.complaints.push(format!("this game will not be saved\n  move those files out of {}", folder.display()));
    }
    found
}

fn read<M: Model>(path: &Path) -> Result<Match<M>> {
    Match::load(&read_small_text(path)?).with_context(|| format!("cannot resume {}", path.display()))
}

pub(super) fn write<M: Model>(path: &Path, game: &Match<M>) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        write_whole(path, game.save()?.as_bytes())
    };
    write().with_context(|| format!("cannot save the game as {}", path.display()))
}
