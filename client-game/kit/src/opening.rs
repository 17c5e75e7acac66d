//! The opening hours, outside which the table is black and silent.

use anyhow::{Result, anyhow, ensure};
use chrono::{NaiveDateTime, TimeDelta};
use opening_hours::OpeningHours;

/// A key opens a closed table for this long, so that it can be looked after.
const KEY_OPENS_FOR: TimeDelta = TimeDelta::minutes(30);

#[derive(Debug, Clone, Default)]
pub(crate) struct Opening {
    /// Without them it is always open.
    hours: Option<OpeningHours>,
    opened_by_key: Option<NaiveDateTime>,
}

impl Opening {
    /// Takes hours as OpenStreetMap writes them.
    pub fn parse(typed: &str) -> Result<Self> {
        ensure!(
            !typed.contains("PH") && !typed.contains("SH"),
            "the table does not know the holidays\n  list them by their dates, as in \"Dec 25 off\""
        );
        let hours = typed.trim().replace('–', "-").parse().map_err(|_| {
            anyhow!("{typed:?} cannot be read\n  write them as in \"Tu-Fr 09:30-17:00; Sa,Su 10:00-18:00; Dec 25 off\"")
        })?;
        Ok(Self { hours: Some(hours), opened_by_key: None })
    }

    /// `now` is the local time.
    pub fn is_open(&mut self, now: NaiveDateTime, has_typed: bool) -> bool {
        if self.hours.as_ref().is_none_or(|hours| !hours.is_closed(now)) {
            return true;
        }
        if has_typed {
            self.opened_by_key = Some(now);
        }
        self.opened_by_key.is_some_and(|then| (then..then + KEY_OPENS_FOR).contains(&now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The 21st is a Monday.
    fn december(day_and_time: &str) -> NaiveDateTime {
        format!("2026-12-{day_and_time}:00").parse().unwrap()
    }

    #[test]
    fn it_follows_the_days_the_holidays_and_an_evening_that_goes_past_midnight() {
        let mut opening = Opening::parse(" Tu-Fr 9:30–17:00; Sa 18:00-02:00; Dec 25 off").unwrap();
        let open = ["22T09:30", "24T16:59", "26T23:00", "27T01:59"];
        let closed = ["21T12:00", "22T09:29", "22T17:00", "25T12:00", "27T02:00"];
        assert_eq!(open.map(|time| opening.is_open(december(time), false)), [true; 4]);
        assert_eq!(closed.map(|time| opening.is_open(december(time), false)), [false; 5]);
        assert!(Opening::parse("10:00-17:00; PH off").unwrap_err().to_string().contains("by their dates"));
        assert!(Opening::parse("nine to five").unwrap_err().to_string().contains("Tu-Fr 09:30-17:00"));
    }

    #[test]
    fn a_key_opens_a_closed_table_for_half_an_hour_but_does_not_keep_an_open_one_from_closing() {
        let mut opening = Opening::parse("10:00-17:00").unwrap();
        let steps =
            [("22T16:59", true), ("22T17:01", false), ("22T20:00", true), ("22T20:29", false), ("22T20:30", false)];
        assert_eq!(steps.map(|(time, key)| opening.is_open(december(time), key)), [true, false, true, true, false]);
    }
}
