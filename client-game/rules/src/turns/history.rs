//! A game in progress: its seed, and the moves that have been made.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Dice, Finality, Model, Player, Refusal};

/// Somebody who plays on a phone, or has given a name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Occupant {
    pub seat: usize,
    pub name: String,
    /// The token by which their phone is recognised.
    pub token: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Match<M: Model> {
    /// The occupants are saved with the match, but mean nothing to its rules.
    pub occupants: Vec<Occupant>,
    /// The seats that people have left to the computer.
    pub(super) stand_ins: BTreeSet<usize>,
    pub(super) seed: u64,
    /// Each move, with the seat that made it.
    pub(super) moves: Vec<(usize, M::Move)>,
    model: M,
    dice: Dice,
    /// The model before each of the last moves, as far back as they can be undone.
    earlier: Vec<M>,
    /// The undone moves. The next one to redo is last.
    undone: Vec<(usize, M::Move)>,
    revision: u64,
    /// For each seat and the house, the oldest revision that is not stale.
    since: Vec<u64>,
}

/// A match as it would be without one of its last moves.
struct Rewound<M: Model> {
    /// How many moves come off the end.
    dropped: usize,
    /// Those of them that are made again, each with the model before it.
    kept: Vec<(M, (usize, M::Move))>,
    model: M,
}

fn may_move(model: &impl Model, seat: usize) -> bool {
    model.movers().any(|mover| mover == seat)
}

impl<M: Model> Match<M> {
    pub fn new(seed: u64) -> Self {
        Self {
            occupants: Vec::new(),
            stand_ins: BTreeSet::new(),
            seed,
            moves: Vec::new(),
            model: M::default(),
            dice: Dice::new(seed),
            earlier: Vec::new(),
            undone: Vec::new(),
            revision: 0,
            since: vec![0; M::SEATS + 1],
        }
    }

    /// A new match whose revisions follow this one's, so that requests meant for this one are stale.
    pub fn successor(&self, seed: u64) -> Self {
        Self { revision: self.revision + 1, since: vec![self.revision + 1; M::SEATS + 1], ..Self::new(seed) }
    }

    pub fn model(&self) -> &M {
        &self.model
    }

    pub fn moves(&self) -> &[(usize, M::Move)] {
        &self.moves
    }

    /// The revision grows with every change. A request for a change names the revision that its sender saw.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The oldest revision that is not stale for a seat. Seats that choose at the same time do not make each other's
    /// stale.
    pub fn since(&self, seat: usize) -> u64 {
        self.since.get(seat).copied().unwrap_or(self.revision)
    }

    pub fn is_over(&self) -> bool {
        !self.moves.is_empty() && self.model.movers().next().is_none()
    }

    pub fn play(&mut self, revision: u64, seat: usize, play: M::Move) -> Result<(), Refusal> {
        self.check_revision(revision, seat)?;
        self.apply(seat, play)?;
        self.undone.clear();
        Ok(())
    }

    /// Whether the computer moves for a seat, as its player or as a stand-in.
    pub fn is_computer(&self, seat: usize) -> bool {
        self.model.is_computer(seat) || self.has_stand_in(seat)
    }

    pub fn has_stand_in(&self, seat: usize) -> bool {
        self.stand_ins.contains(&seat)
    }

    /// Gives a person's seat to the computer, or back to them.
    pub fn set_stand_in(&mut self, seat: usize, has_stand_in: bool) -> Result<(), Refusal> {
        Refusal::unless(self.model.player(seat) == Some(Player::Person), "No person has this seat")?;
        let has_changed = if has_stand_in { self.stand_ins.insert(seat) } else { self.stand_ins.remove(&seat) };
        if has_changed {
            self.replace_model(self.model.clone(), seat);
        }
        Ok(())
    }

    pub fn can_undo(&self, seat: usize) -> Result<(), Refusal> {
        self.without_last_move(seat).map(drop)
    }

    /// Takes back a seat's last move, with the computer's replies. Moves that others made at the same time stay.
    pub fn undo(&mut self, revision: u64, seat: usize) -> Result<(), Refusal> {
        self.check_revision(revision, seat)?;
        let Rewound { dropped, kept, model } = self.without_last_move(seat)?;
        self.undone.extend(self.moves.drain(self.moves.len() - dropped..).next());
        self.earlier.truncate(self.earlier.len() - dropped);
        for (before, play) in kept {
            self.earlier.push(before);
            self.moves.push(play);
        }
        self.replace_model(model, seat);
        Ok(())
    }

    pub fn can_redo(&self, seat: usize) -> Result<&M::Move, Refusal> {
        let own = self.undone.last().filter(|(mover, _)| *mover == seat && may_move(&self.model, seat));
        own.map(|(_, play)| play).ok_or(Refusal("There is nothing to redo"))
    }

    pub fn redo(&mut self, revision: u64, seat: usize) -> Result<(), Refusal> {
        self.check_revision(revision, seat)?;
        self.apply(seat, self.can_redo(seat)?.clone())?;
        self.undone.pop();
        Ok(())
    }

    fn without_last_move(&self, seat: usize) -> Result<Rewound<M>, Refusal> {
        let last = self.moves.iter().rposition(|(mover, _)| *mover == seat);
        let last = last.ok_or(Refusal("There is nothing to take back"))?;
        let dropped = self.moves.len() - last;
        let before = &self.earlier[self.earlier.len().checked_sub(dropped).ok_or(Refusal("That move is final"))?];
        let mut rewound = Rewound { dropped, kept: Vec::new(), model: before.clone() };
        for (other, play) in &self.moves[last + 1..] {
            if may_move(before, *other) {
                rewound.kept.push((rewound.model.clone(), (*other, play.clone())));
                rewound.model.apply(*other, play, &mut self.dice.clone())?;
            } else {
                Refusal::unless(self.is_computer(*other), "Another player has moved since")?;
            }
        }
        Ok(rewound)
    }

    fn check_revision(&self, revision: u64, seat: usize) -> Result<(), Refusal> {
        Refusal::unless((self.since(seat)..=self.revision).contains(&revision), "The game has moved on")
    }

    fn replace_model(&mut self, model: M, mover: usize) -> M {
        self.revision += 1;
        for (seat, since) in self.since.iter_mut().enumerate() {
            if seat == mover || !may_move(&self.model, seat) || !may_move(&model, seat) {
                *since = self.revision;
            }
        }
        std::mem::replace(&mut self.model, model)
    }

    fn apply(&mut self, seat: usize, play: M::Move) -> Result<(), Refusal> {
        Refusal::unless(!self.is_over(), "The game is over")?;
        Refusal::unless(self.moves.is_empty() || may_move(&self.model, seat), "It is not your turn")?;
        let mut model = self.model.clone();
        let mut dice = self.dice;
        let is_final = model.apply(seat, &play, &mut dice)? == Finality::Final || dice != self.dice;
        let before = self.replace_model(model, seat);
        if is_final || self.model.movers().next().is_none() {
            self.earlier.clear();
        } else {
            self.earlier.push(before);
        }
        self.moves.push((seat, play));
        self.dice = dice;
        Ok(())
    }
}
