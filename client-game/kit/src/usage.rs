//! Counts visits, time of play and the games that are chosen, for the daemon to keep.

use tabletide_protocol::Usage;

/// Whoever comes after the table has been left for this long makes a new visit.
const BETWEEN_VISITS_S: f32 = 60.0;
const REPORT_EVERY_S: f32 = 10.0;

#[derive(Default)]
pub(crate) struct UsageMeter {
    /// It is `None` until somebody first uses the table.
    unused_s: Option<f32>,
    /// The time of play since the table was last used. It counts only if it is used again.
    waiting_s: f32,
    unreported: Usage,
}

/// One frame, as the meter sees it.
pub(crate) struct Observation<'a> {
    pub is_in_use: bool,
    /// The game that people are playing, if any.
    pub game: Option<&'a str>,
    pub is_chosen: bool,
    /// Players of a board game may think for so many times longer without having left.
    pub patience: f32,
    pub elapsed_s: f32,
}

impl UsageMeter {
    /// Returns a report when one is due.
    pub fn update(&mut self, frame: &Observation) -> Option<Usage> {
        let is_other_game = self.unreported.game.as_deref() != frame.game;
        let is_left = self.unused_s.is_none_or(|unused_s| unused_s >= BETWEEN_VISITS_S * frame.patience);
        let Usage { visits, chosen, played_s, .. } = self.unreported;
        let is_due =
            visits + chosen > 0 || played_s >= REPORT_EVERY_S || (played_s > 0.0 && (is_other_game || is_left));
        let fresh = || Usage { game: frame.game.map(String::from), ..Usage::default() };
        let report = (is_due || is_other_game).then(|| std::mem::replace(&mut self.unreported, fresh()));

        self.waiting_s = if is_left || frame.game.is_none() { 0.0 } else { self.waiting_s + frame.elapsed_s };
        self.unreported.chosen += u32::from(frame.is_chosen);
        if frame.is_in_use {
            self.unreported.visits += u32::from(is_left);
            self.unreported.played_s += std::mem::take(&mut self.waiting_s);
            self.unused_s = Some(0.0);
        } else {
            self.unused_s =
                self.unused_s.map(|unused_s| if is_left { f32::INFINITY } else { unused_s + frame.elapsed_s });
        }
        report.filter(|_| is_due)
    }
}

#[test]
fn a_pause_for_thought_counts_as_play_but_the_time_after_leaving_does_not() {
    let mut meter = UsageMeter::default();
    let mut reports = Vec::new();
    let tanks = Some("tanks");
    let day = [
        (99, false, None),
        (5, true, None),
        (1, true, tanks),
        (40, false, tanks),
        (14, true, tanks),
        (300, false, tanks),
        (5, true, Some("orbit")),
        (99, false, None),
    ];
    for (seconds, is_in_use, game) in day {
        let frame = Observation { is_in_use, game, is_chosen: seconds == 1, patience: 1.0, elapsed_s: 1.0 };
        reports.extend((0..seconds).filter_map(|_| meter.update(&frame)));
    }
    let of = |game: &'static str| reports.iter().filter(move |report| report.game.as_deref() == Some(game));
    assert_eq!(reports.iter().map(|report| report.visits).sum::<u32>(), 2);
    assert_eq!(["tanks", "orbit"].map(|game| of(game).map(|report| report.played_s).sum::<f32>()), [55.0, 4.0]);
    assert_eq!(["tanks", "orbit"].map(|game| of(game).map(|report| report.chosen).sum::<u32>()), [1, 0]);
    assert!(reports.len() < 10);
}
