//! The games that the launcher knows, and those of them that are open.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::canvas::Texture;
use crate::interface::{GameInfo, View};
use crate::runner::{GameRunner, ViewRunner};
use crate::settings::Settings;

type Open = Box<dyn Fn(&Settings) -> Result<Box<dyn GameRunner>>>;

/// Gives all the installed games: at the first call, and whenever they have changed.
pub(crate) type Installed = Box<dyn FnMut() -> Option<Vec<Entry>>>;

/// An installed game's words are not known when the program is built, so these take the place of those in `info`.
pub(crate) struct Entry {
    pub name: String,
    pub title: String,
    pub blurb: String,
    pub info: GameInfo,
    pub picture: Option<Texture>,
    /// Why it cannot be played, or has ended the last time.
    pub problem: Option<String>,
    /// Describes the saved match, if there is one to resume.
    pub saved_match: fn(&Settings) -> Option<String>,
    /// The window must be open for this.
    pub open: Open,
}

impl Entry {
    pub fn of<V: View>() -> Self {
        Self {
            name: V::INFO.name.into(),
            title: V::INFO.title.into(),
            blurb: V::INFO.blurb.into(),
            info: V::INFO,
            picture: None,
            problem: None,
            saved_match: |settings| V::saved_match(settings.options()),
            open: Box::new(ViewRunner::<V>::open),
        }
    }
}

/// A game is known by its index, which stays even if the game is removed.
pub(crate) struct Catalog {
    pub entries: Vec<Entry>,
    /// The games that the launcher offers, in their order.
    pub offered: Vec<usize>,
    /// So many of the first entries are part of this program.
    built_in: usize,
    installed: Option<Installed>,
    open: BTreeMap<usize, Box<dyn GameRunner>>,
}

impl Catalog {
    pub fn new(entries: Vec<Entry>, installed: Option<Installed>, settings: &Settings) -> Self {
        let mut catalog =
            Self { built_in: entries.len(), entries, offered: Vec::new(), installed, open: BTreeMap::new() };
        catalog.offer(&[], settings);
        catalog.refresh(settings);
        catalog
    }

    /// Takes in any change of the installed games, and returns whether there was one.
    pub fn refresh(&mut self, settings: &Settings) -> bool {
        let Some(found) = self.installed.as_mut().and_then(|installed| installed()) else { return false };
        let mut present = Vec::new();
        for entry in found {
            match self.find(&entry.name) {
                Some(game) if game < self.built_in => {
                    crate::log!(
                        "warning: the games folder's {:?} has the name of a built-in game; rename it",
                        entry.name
                    );
                }
                Some(game) => self.entries[*present.push_mut(game)] = entry,
                None => {
                    present.push(self.entries.len());
                    self.entries.push(entry);
                }
            }
        }
        self.offer(&present, settings);
        true
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name == name)
    }

    pub fn infos(&self) -> Vec<GameInfo> {
        self.entries.iter().map(|entry| entry.info).collect()
    }

    /// Loads a game, unless it is open already.
    pub fn open(&mut self, game: usize, settings: &Settings) -> Result<&mut dyn GameRunner> {
        let runner = self.open.remove(&game).map_or_else(|| (self.entries[game].open)(settings), Ok)?;
        self.entries[game].problem = None;
        Ok(&mut **self.open.entry(game).or_insert(runner))
    }

    pub fn runner(&self, game: usize) -> Option<&dyn GameRunner> {
        Some(&**self.open.get(&game)?)
    }

    pub fn runner_mut(&mut self, game: usize) -> Option<&mut dyn GameRunner> {
        Some(&mut **self.open.get_mut(&game)?)
    }

    /// Visits the open games, and drops those for which `is_needed` is false.
    pub fn retain_open(&mut self, mut is_needed: impl FnMut(usize, &mut dyn GameRunner) -> bool) {
        self.open.retain(|&game, runner| is_needed(game, &mut **runner));
    }

    fn offer(&mut self, installed: &[usize], settings: &Settings) {
        let named = settings.games.iter().filter_map(|name| self.find(name));
        let mut offered = Vec::from_iter(named.filter(|game| *game < self.built_in || installed.contains(game)));
        offered.extend(Vec::from_iter(installed.iter().filter(|game| !offered.contains(game))));
        self.offered = offered;
    }
}
