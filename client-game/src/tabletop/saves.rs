//! Where a game is kept. A file that cannot be read is left alone, and the next name is used.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tabletide_files::{read_small_text, write_whole};
use tabletide_rules::turns::{Match, Model};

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
            Ok(game) => return Found { game: Some(game), path: Some(path), complaints: Vec::new() },
            Err(error) => found.complaints.push(format!("{error:#}")),
        }
    }
    let outcome = match found.path.as_deref().and_then(Path::file_name) {
        Some(name) => format!("the new game is saved as {}", name.display()),
        None => "the new game is not saved. Move some of those files away".into(),
    };
    found.complaints.truncate(3);
    found.complaints.iter_mut().for_each(|words| *words += &format!("\n  it is left as it is, and {outcome}"));
    found
}

fn read<M: Model>(path: &Path) -> Result<Match<M>> {
    Match::load(&read_small_text(path)?).with_context(|| format!("cannot resume {}", path.display()))
}

pub(super) fn write<M: Model>(path: &Path, game: &Match<M>) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        write_whole(path, game.save()?.as_bytes(), path)
    };
    write().with_context(|| format!("cannot save the game as {}", path.display()))
}
