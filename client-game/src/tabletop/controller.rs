//! Keeps a match: makes the changes that people and the computer ask for, and has each saved.

use std::path::Path;

use fastrand::Rng;
use tabletide_rules::turns::{Match, Model, Occupant, Refusal};

use super::computer::ComputerTurn;
use super::saver::{SaveReport, Saver};
use super::saves;

/// A match among computers shows its result for this long, and then starts again.
const RESULT_SHOWN_S: f32 = 12.0;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change<Move> {
    Play(Move),
    Undo,
    Redo,
    /// Gives the seat to the computer, or back to its person.
    StandIn(bool),
}

pub(super) struct MatchController<M: Model> {
    pub game: Match<M>,
    /// The warnings that have yet to be shown.
    pub warnings: Vec<String>,
    /// The computer has every seat, and nothing is saved.
    pub is_exhibition: bool,
    saver: Option<Saver>,
    seeds: Rng,
    computer_turns: Vec<ComputerTurn<M>>,
    /// The time since the last change.
    still_s: f32,
}

pub(super) fn status_line<M: Model>(game: &Match<M>) -> String {
    format!("{}, moves: {}", game.model().summary(), game.moves().len())
}

impl<M: Model> MatchController<M> {
    pub fn new(seed: u64, is_exhibition: bool) -> Self {
        let game = Match::new(seed);
        let seeds = Rng::with_seed(seed);
        Self { game, warnings: Vec::new(), is_exhibition, saver: None, seeds, computer_turns: Vec::new(), still_s: 0.0 }
    }

    pub fn resume(&mut self, folder: &Path) {
        if !self.is_exhibition {
            let found = saves::find(folder);
            self.saver = Some(Saver::start(found.file));
            self.warnings = found.warnings;
            if let Some(game) = found.game {
                self.game = game;
            }
        }
    }

    /// The saved game is kept until the new match has been set up.
    pub fn restart_match(&mut self) {
        self.game = self.game.successor(self.seeds.u64(..));
    }

    /// Whoever is to move gets all their time again.
    pub fn restart_clock(&mut self) {
        self.computer_turns.clear();
    }

    pub fn is_exhibition_finished(&self) -> bool {
        self.is_exhibition && self.game.is_over() && self.still_s > RESULT_SHOWN_S
    }

    /// Returns a seat of the computer and its move, once that is due.
    pub fn poll_computer(&mut self, seconds: f32, pace_s: f32) -> Option<(usize, M::Move)> {
        self.still_s += seconds;
        if self.is_exhibition && self.game.moves().is_empty() {
            return Some((0, M::exhibition()));
        }
        let game = &self.game;
        let model = self.game.model();
        self.computer_turns.retain(|turn| turn.since == game.since(turn.seat));
        for seat in model.movers().filter(|&seat| game.is_computer(seat)) {
            if self.computer_turns.iter().all(|turn| turn.seat != seat) {
                self.computer_turns.push(ComputerTurn::begin(game, seat, self.seeds.u64(..)));
            }
        }
        for turn in &mut self.computer_turns {
            turn.advance(seconds);
        }
        self.computer_turns.iter().find_map(|turn| turn.due(model, pace_s))
    }

    pub fn make(&mut self, revision: u64, seat: usize, change: Change<M::Move>) -> Result<(), Refusal> {
        match change {
            Change::Play(play) => self.game.play(revision, seat, play),
            Change::Undo => self.game.undo(revision, seat),
            Change::Redo => self.game.redo(revision, seat),
            Change::StandIn(has_stand_in) => self.game.set_stand_in(seat, has_stand_in),
        }?;
        self.still_s = 0.0;
        self.save();
        Ok(())
    }

    pub fn set_occupants(&mut self, occupants: Vec<Occupant>) {
        if self.game.occupants != occupants {
            self.game.occupants = occupants;
            if !self.game.moves().is_empty() {
                self.save();
            }
        }
    }

    /// Returns how many moves are on the disk, if a save has finished since the last call.
    pub fn poll_saver(&mut self) -> Option<usize> {
        let mut saved = None;
        for report in self.saver.as_ref()?.reports() {
            match report {
                SaveReport::Saved { moves } => saved = Some(moves),
                SaveReport::Warning(words) => self.warnings.push(words),
            }
        }
        saved
    }

    /// Waits for the disk, so that whoever reads the saved game next finds this one.
    pub fn flush(&self) {
        if let Some(saver) = &self.saver {
            saver.flush();
        }
    }

    fn save(&mut self) {
        let Some(saver) = &self.saver else { return };
        match self.game.save() {
            Ok(text) => saver.save(text, self.game.moves().len()),
            Err(error) => self.warnings.push(format!("cannot save the game: {error}")),
        }
    }
}
