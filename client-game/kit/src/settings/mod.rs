//! The settings file: what an exhibit offers, the players' bindings, and each game's options and tuning.

mod players;
#[cfg(test)]
mod tests;

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use tabletide_files::{Given, TomlFile, TomlReader, number};
use tabletide_kit_core::{Knob, PLAYERS, Tuning};
use tabletide_words::Language;
use toml::Spanned;

use crate::input::Bindings;
use crate::interface::Options;
use crate::opening::Opening;
use players::PlayerSection;

/// Games for every user of the computer, such as an exhibit's, are here.
const SHARED_GAMES: Option<&str> = if cfg!(unix) { Some("/usr/local/share/tabletide/games") } else { None };
const PLAYER_NAMES: [&str; PLAYERS] = ["1", "2", "3", "4"];

/// The settings file, or its defaults. [`Launcher::read_settings`](crate::Launcher::read_settings) gives it.
#[derive(Debug)]
pub struct Settings {
    /// From 0 to 1.
    pub(crate) volume: f32,
    /// The share of full loudness that the volume goes up to.
    pub(crate) top_volume: f32,
    /// The name of the device that plays the sound.
    pub(crate) speaker: String,
    /// The games that the launcher offers first, by their names. Any other installed games follow them.
    pub(crate) games: Vec<String>,
    #[cfg_attr(not(feature = "installed-games"), allow(dead_code))]
    pub(crate) game_folders: Vec<PathBuf>,
    pub(crate) monitor: Option<String>,
    /// Bots start to play once nobody has played for this long.
    pub(crate) idle_s: f32,
    pub(crate) opening: Opening,
    pub(crate) language: Language,
    pub(crate) players: [Bindings; PLAYERS],
    /// The value of each knob, by the names of its game and of the knob.
    tuning: BTreeMap<(&'static str, &'static str), f32>,
    options: BTreeMap<TypeId, Box<dyn Any>>,
}

type ReadOptions = fn(&TomlFile, &[TomlReader], &Path) -> Result<Box<dyn Any>>;

/// What the settings have to know of a game: the names that the file may use, and how to read its options.
#[derive(Clone, Copy)]
pub(crate) struct KnownGame {
    name: &'static str,
    knobs: &'static [Knob],
    options_type: TypeId,
    reader: TomlReader,
    read_options: ReadOptions,
}

impl KnownGame {
    pub fn new<O: Options>(name: &'static str, knobs: &'static [Knob]) -> Self {
        let read_options: ReadOptions =
            |file, readers, folder| Ok(Box::new(O::read(file.parse_part(readers)?, file, folder)?));
        Self { name, knobs, options_type: TypeId::of::<O>(), reader: TomlReader::of::<O::Keys>(), read_options }
    }
}

/// The kit's own keys as they are written, before their values are checked.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    volume: Given<f32>,
    top_volume: Given<f32>,
    speaker: Option<String>,
    games: Given<Vec<Spanned<String>>>,
    games_folder: Option<String>,
    monitor: Option<String>,
    idle_s: Given<f32>,
    opening_hours: Given<String>,
    language: Given<String>,
    #[serde(default)]
    players: BTreeMap<Spanned<String>, PlayerSection>,
    #[serde(default)]
    tuning: BTreeMap<Spanned<String>, BTreeMap<Spanned<String>, Spanned<f32>>>,
}

impl Settings {
    /// Without a file, every known game is on offer. `games_folder` overrides the file's.
    pub(crate) fn read(path: Option<&Path>, games_folder: Option<&Path>, known: &[KnownGame]) -> Result<Self> {
        let file = &path.map_or(Ok(TomlFile::of_text(String::new(), String::new())), TomlFile::read)?;
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let mut owners = Vec::<KnownGame>::new();
        for game in known {
            if owners.iter().all(|owner| owner.options_type != game.options_type) {
                owners.push(*game);
            }
        }
        let readers = Vec::from_iter([TomlReader::of::<Keys>()].into_iter().chain(owners.iter().map(|it| it.reader)));
        let keys: Keys = file.parse_part(&readers)?;
        let given = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let games_folder = games_folder.map(PathBuf::from).or(given(keys.games_folder).map(|name| folder.join(name)));
        let options = |owner: &KnownGame| Ok((owner.options_type, (owner.read_options)(file, &readers, folder)?));
        let find_language = |name: &String| Language::find(name, folder).map_err(|error| anyhow!("{error:#}"));
        let language = file.check_if_given("language", &keys.language, find_language)?;
        let mut settings = Self {
            volume: file.number_if_given("volume", &keys.volume, 0.0..=1.0)?.unwrap_or(0.7),
            top_volume: file.number_if_given("top_volume", &keys.top_volume, 0.0..=1.0)?.unwrap_or(1.0),
            speaker: given(keys.speaker).unwrap_or("default".into()),
            games: known.iter().map(|game| game.name.into()).collect(),
            game_folders: games_folder.map_or_else(usual_game_folders, |folder| vec![folder]),
            monitor: given(keys.monitor),
            idle_s: file.number_if_given("idle_s", &keys.idle_s, 1.0..=1e6)?.unwrap_or(60.0),
            opening: file
                .check_if_given("opening_hours", &keys.opening_hours, |it| Opening::parse(it))?
                .unwrap_or_default(),
            language: language.unwrap_or_default(),
            players: std::array::from_fn(Bindings::default_for),
            tuning: tuning(keys.tuning, known, file)?,
            options: owners.iter().map(options).collect::<Result<_>>()?,
        };
        if let Some(names) = keys.games {
            settings.games = offered(&names, &[settings.games.clone(), settings.installed_names()].concat(), file)?;
        }
        let mut claims = Vec::new();
        for (name, given) in keys.players {
            let player = file.one_of("player", &name, PLAYER_NAMES.into_iter().zip(0..))?;
            given.apply(player, &mut settings.players, &mut claims, file)?;
        }
        Ok(settings)
    }

    /// The tuning of the game with a name.
    pub fn tuning<T: Tuning>(&self, game: &str) -> T {
        T::with(|knob| self.tuning.iter().find(|(key, _)| **key == (game, knob)).map(|(_, &value)| value))
    }

    /// The options of a type.
    ///
    /// # Panics
    ///
    /// If none of the launcher's games has them.
    pub fn options<O: Options>(&self) -> &O {
        self.options.get(&TypeId::of::<O>()).and_then(|options| options.downcast_ref()).expect(NO_OWNER)
    }

    /// Like [`options`](Self::options), for a flag that overrides the file.
    pub fn options_mut<O: Options>(&mut self) -> &mut O {
        self.options.get_mut(&TypeId::of::<O>()).and_then(|options| options.downcast_mut()).expect(NO_OWNER)
    }

    /// The names of the games that the games folders hold just now.
    pub(crate) fn installed_names(&self) -> Vec<String> {
        cfg_select! {
            feature = "installed-games" => tabletide_installed::find_games(&self.game_folders).into_keys().collect(),
            _ => Vec::new(),
        }
    }
}

const NO_OWNER: &str = "none of the launcher's games has these options";

fn usual_game_folders() -> Vec<PathBuf> {
    dirs::data_dir()
        .map(|data| data.join("tabletide/games"))
        .into_iter()
        .chain(SHARED_GAMES.map(PathBuf::from))
        .collect()
}

fn tuning(
    sections: BTreeMap<Spanned<String>, BTreeMap<Spanned<String>, Spanned<f32>>>,
    known: &[KnownGame],
    file: &TomlFile,
) -> Result<BTreeMap<(&'static str, &'static str), f32>> {
    let defaults = known.iter().flat_map(|game| game.knobs.iter().map(|knob| ((game.name, knob.name), knob.default)));
    let mut values = BTreeMap::from_iter(defaults);
    for (name, knobs) in sections {
        let game = file.one_of("game", &name, known.iter().map(|game| (game.name, game)))?;
        for (name, value) in knobs {
            let knob = file.one_of("key", &name, game.knobs.iter().map(|knob| (knob.name, knob)))?;
            let value = file.check(knob.name, &value, |&value| {
                let value = number(value, knob.range.clone())?;
                ensure!(!knob.is_whole || value.fract() == 0.0, "{value} is not a whole number");
                Ok(value)
            })?;
            values.insert((game.name, knob.name), value);
        }
    }
    Ok(values)
}

fn offered(names: &Spanned<Vec<Spanned<String>>>, known: &[String], file: &TomlFile) -> Result<Vec<String>> {
    let mut games = Vec::new();
    for name in names.get_ref() {
        let game = file.one_of("game", name, known.iter().map(|name| (name.as_str(), name)))?;
        if !games.contains(game) {
            games.push(game.clone());
        }
    }
    ensure!(
        !games.is_empty(),
        file.error(&names.span(), "games: the list is empty\n  name one, or leave the key out for all")
    );
    Ok(games)
}
