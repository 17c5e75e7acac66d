//! The state of a board game that is on the table, and how a match is set up, restarted and closed.

use glam::Affine2;
use rhai::Dynamic;
use tabletide_kit::Board;
use tabletide_rules::turns::{Refusal, Tuning};

use super::prompts::Awaited;
use crate::tabletop::BoardGame;
use crate::tabletop::blinds::Blind;
use crate::tabletop::controller::MatchController;
use crate::tabletop::options::TabletopOptions;
use crate::tabletop::panels::Panels;
use crate::tabletop::phone_seats::{PauseState, PhoneSeats};
use crate::tabletop::scene::Scene;
use crate::tabletop::taps::Taps;

/// The reason why a seat's last move was refused, while it is on the table.
#[derive(Clone, Copy)]
pub(super) struct ShownRefusal {
    pub seat: usize,
    pub refusal: Refusal,
    pub left_s: f32,
}

pub(crate) struct Host<M: BoardGame> {
    pub(in crate::tabletop) board: Board,
    pub(in crate::tabletop) controller: MatchController<M>,
    pub(in crate::tabletop) scene: Scene,
    pub(in crate::tabletop) taps: Taps,
    pub(in crate::tabletop) panels: Panels,
    pub(in crate::tabletop) phone_seats: Option<PhoneSeats>,
    /// Whether the phones' server and the browser have been set up. That waits until the game is played.
    pub(super) is_open: bool,
    pub(super) pause_state: PauseState,
    /// There is one blind for each seat.
    pub(super) blinds: Vec<Blind>,
    pub(super) options: TabletopOptions,
    pub(in crate::tabletop) tuning: Tuning,
    pub(super) refusal: Option<ShownRefusal>,
    pub(super) awaited: Option<Awaited>,
    pub(in crate::tabletop) has_voice: bool,
    /// The warnings on the table, each with the seconds for which it still shows.
    pub(super) warnings: Vec<(String, f32)>,
    /// The script's error that was last printed.
    pub(super) printed_error: Option<String>,
}

impl<M: BoardGame> Host<M> {
    pub(in crate::tabletop) fn configure(&mut self, options: &TabletopOptions) {
        self.controller.resume(&options.saves);
        if let Some(scripts) = &options.scripts {
            self.scene.watch(&scripts.join(M::NAME));
        }
        self.has_voice = options.voice;
        self.options = options.clone();
    }

    pub(in crate::tabletop) fn close(&mut self) {
        if std::mem::take(&mut self.is_open) {
            self.panels = Panels::default();
            self.phone_seats = None;
            self.controller.flush();
        }
    }

    pub(in crate::tabletop) fn restart_match(&mut self) {
        self.controller.restart_match();
        self.pause_state.awaited.clear();
        if let Some(phone_seats) = &self.phone_seats {
            phone_seats.phones.cancel_unclaimed();
        }
        self.scene.dialogs.fill(Dynamic::UNIT);
        self.scene.selected = Dynamic::UNIT;
        self.scene.is_stale = true;
    }

    pub(in crate::tabletop) fn table_from_centre(&self) -> Affine2 {
        self.board.table_from_board * Affine2::from_translation(self.board.size / 2.0)
    }

    pub(in crate::tabletop) fn notices(&self) -> impl Iterator<Item = &str> {
        self.scene.error.iter().chain(self.warnings.iter().map(|(words, _)| words)).map(String::as_str)
    }
}
