//! Carries out what taps, phones and the computer ask for.

use rhai::Dynamic;
use rhai::serde::from_dynamic;
use tabletide_rules::turns::Refusal;

use super::state::{Host, ShownRefusal};
use crate::tabletop::BoardGame;
use crate::tabletop::controller::Change;
use crate::tabletop::event::Event;
use crate::tabletop::phone_seats::PhoneMove;
use crate::tabletop::script::Command;
use crate::tabletop::taps::Tap;

const REFUSAL_S: f32 = 3.0;

impl<M: BoardGame> Host<M> {
    /// The reason for refusing a phone's move can give away its cards, so only that phone is told.
    pub(super) fn apply_phone_moves(&mut self, events: &mut Vec<Event>) {
        while !self.pause_state.is_stopped()
            && let Some(PhoneMove { seat, revision, change }) =
                self.phone_seats.as_mut().and_then(|it| it.next_move(&self.controller.game))
        {
            match change.and_then(|change| self.try_change(revision, seat, change)) {
                Ok(event) => {
                    if let Some(phone_seats) = &mut self.phone_seats {
                        phone_seats.note_answer(seat, revision);
                    }
                    events.push(event);
                }
                Err(Refusal(reason)) => {
                    if let Some(phone_seats) = &self.phone_seats {
                        phone_seats.phones.refuse(seat, reason);
                    }
                }
            }
        }
    }

    pub(super) fn carry_out(&mut self, tap: &Tap, events: &mut Vec<Event>) {
        let mut revision = tap.revision;
        for command in self.scene.commands(&tap.action) {
            let is_fresh = revision == self.controller.game.revision();
            self.scene.is_stale = true;
            match command {
                Command::Change { seat, change, line } => {
                    let event = match read_change::<M>(change) {
                        Err(problem) => return self.scene.report_bad_command(line, &problem),
                        Ok(change @ Change::StandIn(_)) => self.change(revision, seat, change),
                        Ok(_) if self.controller.game.is_computer(seat) => {
                            self.refuse(seat, Refusal("The computer is playing"))
                        }
                        Ok(_) if self.has_phone(seat) && !self.controller.game.moves().is_empty() => {
                            self.refuse(seat, Refusal("This seat plays on its phone"))
                        }
                        Ok(change) => self.change(revision, seat, change),
                    };
                    if let Event::Refused(_) = events.push_mut(event) {
                        return;
                    }
                    revision = self.controller.game.revision();
                    continue;
                }
                Command::Remember(key, value) => _ = self.scene.memory.insert(key.into(), value),
                Command::Select(value) if is_fresh => self.scene.selected = value,
                Command::Dialog(seat, value) => {
                    if let Some(dialog) = self.scene.dialogs.get_mut(seat) {
                        *dialog = value;
                    }
                }
                Command::NewGame if is_fresh => self.restart_match(),
                Command::FreeSeat(seat) => {
                    if let Some(phone_seats) = &self.phone_seats {
                        phone_seats.phones.free(seat);
                    }
                }
                Command::StopWaiting => self.pause_state.awaited.clear(),
                Command::Select(_) | Command::NewGame => {}
            }
            events.push(Event::Tapped);
        }
    }

    pub(super) fn change(&mut self, revision: u64, seat: usize, change: Change<M::Move>) -> Event {
        self.try_change(revision, seat, change).unwrap_or_else(|refusal| self.refuse(seat, refusal))
    }

    fn try_change(&mut self, revision: u64, seat: usize, change: Change<M::Move>) -> Result<Event, Refusal> {
        self.controller.make(revision, seat, change.clone())?;
        self.scene.selected = Dynamic::UNIT;
        self.scene.is_stale = true;
        self.refusal = None;
        let moves = self.controller.game.moves().len();
        Ok(match change {
            Change::Undo => Event::Undone { moves },
            Change::StandIn(has_stand_in) => Event::StandIn { seat, has_stand_in },
            Change::Play(_) | Change::Redo => {
                // The first move sets the match up.
                if moves == 1 {
                    self.scene.dialogs.fill(Dynamic::UNIT);
                }
                Event::Moved { moves, sound: self.scene.sound(self.view()) }
            }
        })
    }

    fn refuse(&mut self, seat: usize, refusal: Refusal) -> Event {
        self.refusal = Some(ShownRefusal { seat, refusal, left_s: REFUSAL_S });
        self.scene.is_stale = true;
        Event::Refused(refusal)
    }
}

fn read_change<M: BoardGame>(change: Change<Dynamic>) -> Result<Change<M::Move>, String> {
    Ok(match change {
        Change::Play(play) => Change::Play(from_dynamic(&play).map_err(|_| format!("{play} is not a move"))?),
        Change::Undo => Change::Undo,
        Change::Redo => Change::Redo,
        Change::StandIn(has_stand_in) => Change::StandIn(has_stand_in),
    })
}
