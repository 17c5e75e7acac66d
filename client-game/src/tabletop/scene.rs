//! What is on the table: the newest script that works, and the picture that it has drawn.

use std::path::Path;
use std::rc::Rc;

use rhai::{Array, Dynamic, Map};

use super::BoardGame;
use super::animations::Animations;
use super::picture::Picture;
use super::script::{Command, Enums, Folder, Script, Sources};

const POLL_EVERY_S: f32 = 0.5;

pub(super) struct Scene {
    pub scenery: Rc<Picture>,
    pub picture: Picture,
    pub animations: Animations,
    /// What the script has stored with `remember`. It lasts from match to match.
    pub memory: Map,
    /// What the script has stored with `select`. It lasts until the match changes.
    pub selected: Dynamic,
    /// Each seat's open dialog. It lasts until somebody takes the seat or a match begins.
    pub dialogs: Array,
    /// What is wrong with the newest script.
    pub error: Option<String>,
    pub is_stale: bool,
    /// The built-in script, the last good one and the newest, as far as they exist.
    scripts: Vec<Script>,
    /// The size of table for which the newest script has drawn the scenery.
    scenery_size: Option<glam::Vec2>,
    built_in: Sources,
    enums: Enums,
    folder: Option<Folder>,
    since_poll_s: f32,
}

impl Scene {
    pub fn new<M: BoardGame>() -> Self {
        Self {
            scenery: Rc::default(),
            picture: Picture::default(),
            animations: Animations::default(),
            memory: Map::new(),
            selected: Dynamic::UNIT,
            dialogs: vec![Dynamic::UNIT; M::SEATS],
            error: None,
            is_stale: true,
            scripts: Vec::new(),
            scenery_size: None,
            built_in: Sources::built_in(M::SCRIPT),
            enums: M::ENUMS,
            folder: None,
            since_poll_s: POLL_EVERY_S,
        }
    }

    pub fn watch(&mut self, folder: &Path) {
        self.folder = Some(Folder::new(folder));
    }

    pub fn seat_name(&self, seat: usize) -> String {
        self.scripts.last().and_then(|script| script.seat_names.get(seat).cloned()).unwrap_or_default()
    }

    pub fn reload(&mut self) {
        if let Some(folder) = &mut self.folder {
            folder.forget();
        }
        self.since_poll_s = POLL_EVERY_S;
    }

    /// Advances the animations and polls the folder. Returns whether a script has been loaded from it.
    pub fn advance(&mut self, seconds: f32) -> bool {
        self.animations.advance(seconds);
        if self.scripts.is_empty() && self.error.is_none() {
            self.add_script(Script::load(&self.built_in, self.enums, false));
        }
        self.since_poll_s += seconds;
        let Some(folder) = self.folder.as_mut().filter(|_| self.since_poll_s >= POLL_EVERY_S) else { return false };
        self.since_poll_s = 0.0;
        let Some(sources) = folder.poll(&self.built_in) else { return false };
        self.add_script(sources.and_then(|sources| Script::load(&sources, self.enums, true)));
        self.error.is_none()
    }

    /// Calls the script to draw again. The script's memory, selection and dialogs are added to `table` here.
    pub fn redraw(&mut self, game: &Dynamic, mut table: Map, size: glam::Vec2) {
        while let Some(script) = self.scripts.last() {
            table.extend([("memory".into(), self.memory.clone().into()), ("selected".into(), self.selected.clone())]);
            table.insert("dialogs".into(), self.dialogs.clone().into());
            let scenery = (self.scenery_size != Some(size)).then(|| script.scenery(game.clone(), size)).transpose();
            match scenery.and_then(|scenery| Ok((scenery, script.draw(game.clone(), table.clone())?))) {
                Ok((None, picture)) => {
                    self.animations.start(&self.picture, &picture);
                    self.picture = picture;
                }
                Ok((Some(scenery), picture)) => {
                    self.scenery = scenery.into();
                    self.picture = picture;
                    self.scenery_size = Some(size);
                    self.animations = Animations::default();
                    // The one before the newest is the last good one now.
                    self.scripts.drain(1..self.scripts.len().saturating_sub(2).max(1));
                }
                Err(error) => {
                    if self.fall_back(error) {
                        continue;
                    }
                }
            }
            break;
        }
        self.is_stale = false;
    }

    pub fn commands(&mut self, action: &Dynamic) -> Vec<Command> {
        self.ask(|script| script.commands(action))
    }

    pub fn sound(&mut self, game: Dynamic) -> Option<&'static tabletide_kit::SynthParams> {
        self.ask(|script| script.sound(game))
    }

    /// Reports a wrong command from this line of the newest script, and falls back to the script before it.
    pub fn report_bad_command(&mut self, line: usize, problem: &str) {
        let place = self.scripts.last().map(|script| script.place(line)).unwrap_or_default();
        self.fall_back(format!("{place}: {problem}"));
    }

    /// Drops the newest script and its memory after an error. Returns whether another try could go differently.
    fn fall_back(&mut self, error: String) -> bool {
        let has_memory = !self.memory.is_empty() || self.dialogs.iter().chain([&self.selected]).any(|it| !it.is_unit());
        let has_other = self.scripts.len() > 1 || has_memory;
        self.scripts.truncate(self.scripts.len().saturating_sub(1).max(1));
        // What one script has stored may mean nothing to another.
        self.memory = Map::new();
        self.selected = Dynamic::UNIT;
        self.scenery_size = None;
        self.is_stale = true;
        self.dialogs.fill(Dynamic::UNIT);
        self.error.get_or_insert(error);
        has_other
    }

    fn ask<T: Default>(&mut self, question: impl FnOnce(&Script) -> Result<T, String>) -> T {
        let answer = self.scripts.last().map(question).transpose();
        answer.map_err(|error| self.fall_back(error)).ok().flatten().unwrap_or_default()
    }

    fn add_script(&mut self, script: Result<Script, String>) {
        match script {
            Ok(script) => {
                self.scripts.push(script);
                self.error = None;
                self.scenery_size = None;
                self.is_stale = true;
            }
            Err(error) => self.error = Some(error),
        }
    }
}
