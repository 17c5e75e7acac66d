//! Setting puzzles, and judging the answers.

use super::{Answer, Blitz, LIMIT_MS, MINI_GAMES, Phase, Racer, SEATS, Verdict};
use crate::turns::{Dice, Player, Refusal, leading_seats};

const RIGHT_POINTS: u32 = 2;
/// The bonus for the quickest right answer. Each later one gets a point less.
const SPEED_POINTS: u32 = 3;
/// A phone's delay is not measured exactly, and the error must not cause a false start.
const EARLY_SLACK_MS: u32 = 30;

impl Blitz {
    pub(super) fn set_up(
        &mut self,
        players: [Option<Player>; SEATS],
        rounds: u32,
        minis: usize,
        dice: &mut Dice,
    ) -> Result<(), Refusal> {
        Refusal::unless(players.iter().flatten().count() >= 2, "It takes two or more")?;
        Refusal::unless((1..=40).contains(&rounds), "There can be 1 to 40 rounds")?;
        Refusal::unless((1..=MINI_GAMES.len()).contains(&minis), "This Tabletide lacks some of those mini-games")?;
        let racer = |player| Racer { player, points: 0, has_answered: false, verdict: None, ms: 0, gain: 0 };
        self.table.racers = players.map(|player| player.map(racer));
        self.table.rounds = rounds;
        self.table.minis = minis;
        self.begin_round(dice);
        Ok(())
    }

    pub(super) fn begin_round(&mut self, dice: &mut Dice) {
        let table = &mut self.table;
        if table.round == table.rounds {
            table.winners = leading_seats(SEATS, |seat| table.racers[seat].map(|racer| racer.points));
            table.phase = Phase::Over;
            return;
        }
        if self.upcoming.is_empty() {
            self.upcoming.extend(0..table.minis);
            dice.shuffle(&mut self.upcoming);
        }
        let mini = &MINI_GAMES[self.upcoming.pop().unwrap_or(0)];
        table.phase = Phase::Ready;
        table.round += 1;
        table.mini = mini.name;
        table.title = mini.title;
        table.hint = mini.hint;
        for racer in table.racers.iter_mut().flatten() {
            *racer = Racer { has_answered: false, verdict: None, ms: 0, gain: 0, ..*racer };
        }
        self.puzzle = (mini.generate)(dice);
        self.answers = [None; SEATS];
        let puzzle = &self.puzzle;
        // A person may leave their seat to the computer. Its plan has dice of its own, so as not to change the puzzles.
        let mut stand_in_dice = Dice::new(dice.clone().roll(usize::MAX) as u64);
        self.planned_answers = table.racers.map(|racer| {
            let dice = if racer?.player == Player::Computer { &mut *dice } else { &mut stand_in_dice };
            let choice = if dice.roll(3) > 0 { puzzle.solution } else { dice.roll(puzzle.choices as usize) as u32 };
            let thinking_ms = if puzzle.choices == 1 { 280 + dice.roll(300) } else { 1400 + dice.roll(2600) };
            Some(Answer { choice, ms: puzzle.opens_ms + thinking_ms as u32 })
        });
    }

    pub(super) fn judge(&mut self) {
        let puzzle = &self.puzzle;
        let verdicts = self.answers.map(|answer| {
            let Some(Answer { choice, ms }) = answer else { return (Verdict::Late, 0) };
            let taken_ms = ms.saturating_sub(puzzle.opens_ms);
            let verdict = if ms.saturating_add(EARLY_SLACK_MS) < puzzle.opens_ms {
                Verdict::Early
            } else if taken_ms > LIMIT_MS {
                Verdict::Late
            } else if choice == puzzle.solution {
                Verdict::Right
            } else {
                Verdict::Wrong
            };
            (verdict, taken_ms)
        });
        for (racer, (verdict, ms)) in self.table.racers.iter_mut().zip(verdicts) {
            let quicker = verdicts.iter().filter(|&&other| other.0 == Verdict::Right && other.1 < ms).count() as u32;
            let gain = if verdict == Verdict::Right { RIGHT_POINTS + SPEED_POINTS.saturating_sub(quicker) } else { 0 };
            if let Some(racer) = racer {
                *racer = Racer { points: racer.points + gain, verdict: Some(verdict), ms, gain, ..*racer };
            }
        }
        self.table.phase = Phase::Judged;
    }
}
