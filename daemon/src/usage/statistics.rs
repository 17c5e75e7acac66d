//! Visits, and each game's choices and time of play, by day. It holds no time of day, and nothing of any person.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, ensure};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use tabletide_protocol::Usage;

/// Further games of one day are counted as this one, so that a client cannot fill the disk.
const OTHER_GAMES: &str = "other";
const MAX_GAMES: usize = 64;
const MAX_NAME_CHARS: usize = 40;
/// One report holds no more than these.
const MAX_COUNT: u32 = 100;
const MAX_PLAYED_S: f32 = 3600.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Statistics(pub BTreeMap<NaiveDate, Totals>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub visits: u64,
    pub games: BTreeMap<String, GameTotals>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameTotals {
    pub chosen: u64,
    pub played_s: f64,
}

impl Totals {
    fn add_game(&mut self, name: String, more: GameTotals) {
        let game = self.games.entry(name).or_default();
        game.chosen += more.chosen;
        game.played_s += more.played_s;
    }
}

impl Statistics {
    pub fn add(&mut self, date: NaiveDate, usage: &Usage) -> Result<()> {
        ensure!(
            usage.visits.max(usage.chosen) <= MAX_COUNT && (0.0..=MAX_PLAYED_S).contains(&usage.played_s),
            "count takes up to {MAX_COUNT} visits and choices, and up to {MAX_PLAYED_S} s"
        );
        let day = self.0.entry(date).or_default();
        day.visits += u64::from(usage.visits);
        if let Some(name) = usage.game.as_deref().map(plain_name) {
            let has_room = !name.is_empty() && (day.games.len() < MAX_GAMES || day.games.contains_key(&name));
            let more = GameTotals { chosen: usage.chosen.into(), played_s: usage.played_s.into() };
            day.add_game(if has_room { name } else { OTHER_GAMES.into() }, more);
        }
        Ok(())
    }

    pub fn total(&self) -> Totals {
        let mut total = Totals::default();
        for day in self.0.values() {
            total.visits += day.visits;
            for (name, &game) in &day.games {
                total.add_game(name.clone(), game);
            }
        }
        total
    }

    /// A row for each day of use, and two columns for each game.
    pub fn csv(&self) -> Result<String, std::fmt::Error> {
        let names = Vec::from_iter(self.total().games.into_keys());
        let mut text = String::from("date,visits,minutes");
        for name in names.iter().map(|name| plain_name(name)) {
            write!(text, ",{name} chosen,{name} minutes")?;
        }
        for (date, day) in &self.0 {
            let minutes = day.games.values().fold(0.0, |sum, game| sum + game.played_s / 60.0);
            write!(text, "\r\n{date},{},{minutes:.0}", day.visits)?;
            for game in names.iter().map(|name| day.games.get(name).copied().unwrap_or_default()) {
                write!(text, ",{},{:.0}", game.chosen, game.played_s / 60.0)?;
            }
        }
        Ok(text + "\r\n")
    }
}

/// A name that needs no quotes in a CSV file, and that no spreadsheet takes for a formula.
fn plain_name(name: &str) -> String {
    let plain = name.chars().map(|each| if each.is_alphanumeric() || each == '_' { each } else { '-' });
    plain.skip_while(|&each| each == '-').take(MAX_NAME_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(game: &str, played_s: f32) -> Usage {
        Usage { game: Some(game.into()), visits: 1, chosen: 1, played_s }
    }

    #[test]
    fn days_and_games_add_up_in_a_table_that_holds_no_formula() {
        let mut statistics = Statistics::default();
        for (day, usage) in [(2, played("tanks", 90.0)), (2, played("tanks", 90.0)), (1, played("=A1,\"x\"\n", 60.0))] {
            statistics.add(NaiveDate::from_ymd_opt(2027, 1, day).unwrap(), &usage).unwrap();
        }
        let heading = "date,visits,minutes,A1--x-- chosen,A1--x-- minutes,tanks chosen,tanks minutes";
        let rows = [heading, "2027-01-01,1,1,1,1,0,0", "2027-01-02,2,3,0,0,2,3"];
        assert_eq!(Vec::from_iter(statistics.csv().unwrap().lines()), rows);
    }

    #[test]
    fn a_client_cannot_spoil_the_numbers_or_add_names_without_end() {
        let mut statistics = Statistics::default();
        for played_s in [f32::NAN, -1.0, 1e9] {
            assert!(statistics.add(NaiveDate::MIN, &played("tanks", played_s)).is_err());
        }
        for number in 0..500 {
            statistics.add(NaiveDate::MIN, &played(&number.to_string(), 1.0)).unwrap();
        }
        let games = statistics.total().games;
        assert_eq!((games.len(), games[OTHER_GAMES].chosen), (MAX_GAMES + 1, 500 - MAX_GAMES as u64));
    }
}
