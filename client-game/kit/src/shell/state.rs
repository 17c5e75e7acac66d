//! The state of the shell, and how it changes screen.

use glam::{Affine2, Vec2};
use tabletide_kit_core::{Board, PLAYERS, Seat, Stick};
use tabletide_protocol::State;

use super::layout::{self, Choice};
use super::screen::{Screen, ShellAction};
use crate::interface::{GameInfo, GameStatus};
use crate::menu::{Button, DoubleTapFilter, Menu, PauseGesture, RecentMoves};
use crate::settings::Settings;
use crate::usage::Observation;

/// Bots play more quietly, since they may do so all day.
const ATTRACT_LOUDNESS: f32 = 0.6;
pub(super) const HELP_S: f32 = 10.0;
pub(super) const VOLUME_STEPS: f32 = 10.0;
pub(super) const OFFER_SEATS: [Seat; 2] = [Seat::Bottom, Seat::Top];
/// The place of the button for an offered tool, in a seat's space.
const OFFER_PLACE: Vec2 = Vec2::new(-130.0, -135.0);
const OFFER_SIZE: Vec2 = Vec2::new(104.0, 46.0);
const OFFER_HOLD_S: f32 = 2.0;

/// What people had on the table when it went idle.
#[derive(Debug, Clone, Copy)]
pub(super) struct Suspended {
    pub(super) game: usize,
    pub(super) has_bots: bool,
    pub(super) screen: Screen,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Confirmation {
    pub(super) words: &'static str,
    pub(super) choice: Choice,
    /// The screen to go back to.
    pub(super) asked_on: Screen,
}

pub(crate) struct Shell {
    pub screen: Screen,
    /// The current game, by its index in the catalog.
    pub game: usize,
    pub has_bots: bool,
    pub game_status: GameStatus,
    /// The volume that people have chosen, from 0 to 1.
    pub volume: f32,
    /// Whether another launcher has started this program, and comes back when the game is left.
    pub is_hosted: bool,
    /// One for each game in the catalog.
    pub(super) infos: Vec<GameInfo>,
    /// The position of a game on the launcher's page, among those on offer.
    pub(super) page: usize,
    pub(super) board: Board,
    pub(super) menu: Menu<Choice>,
    pub(super) pause_gestures: Vec<PauseGesture>,
    /// The buttons for the tool that a game offers, one beside each pause gesture.
    pub(super) offers: [Button; 2],
    /// What was chosen in this frame.
    pub(super) chosen: Option<Choice>,
    pub(super) confirmation: Option<Confirmation>,
    pub(super) suspended: Option<Suspended>,
    pub(super) double_taps: DoubleTapFilter,
    pub(super) recent_moves: RecentMoves,
    /// Esc has put the menus in front of a calibration's guide.
    pub(super) is_guide_hidden: bool,
    pub(super) top_volume: f32,
    /// The games on offer, by their indices in the catalog.
    pub(super) games: Vec<usize>,
    /// How long this screen has been up.
    pub(super) screen_s: f32,
    /// How much longer the game's controls are shown.
    pub(super) help_s: f32,
    /// The game that the command line names, and whether bots play it.
    pub(super) named_game: Option<(usize, bool)>,
    pub(super) is_in_use: bool,
    pub(super) idle_s: f32,
    pub(super) idle_timeout_s: f32,
    pub(super) seats: [Seat; PLAYERS],
    pub(super) sticks: [Stick; PLAYERS],
    /// For each player: a button that has worked a menu is hidden from the game until it has been let go.
    pub(super) is_consumed: [bool; PLAYERS],
}

impl Shell {
    pub fn new(
        infos: Vec<GameInfo>,
        offered: Vec<usize>,
        game: Option<usize>,
        has_bots: bool,
        settings: &Settings,
    ) -> Self {
        let for_bots = offered.iter().copied().find(|&game| has_bots && infos[game].has_bots);
        let mut shell = Self {
            screen: Screen::Launcher,
            game: game.or(for_bots).or(offered.first().copied()).unwrap_or(0),
            is_hosted: false,
            infos,
            page: 0,
            has_bots,
            game_status: GameStatus::default(),
            board: Board::default(),
            menu: Menu::empty(),
            pause_gestures: Vec::new(),
            offers: offers(&Board::default()),
            chosen: None,
            confirmation: None,
            suspended: None,
            double_taps: DoubleTapFilter::default(),
            recent_moves: RecentMoves::default(),
            is_guide_hidden: false,
            volume: settings.volume,
            top_volume: settings.top_volume,
            games: offered,
            screen_s: 0.0,
            help_s: HELP_S,
            named_game: game.map(|game| (game, has_bots)),
            is_in_use: false,
            idle_s: 0.0,
            idle_timeout_s: settings.idle_s,
            seats: settings.players.each_ref().map(|player| player.seat),
            sticks: Default::default(),
            is_consumed: [false; PLAYERS],
        };
        shell.show(match game {
            Some(_) => Screen::Playing,
            None if for_bots.is_some() => Screen::Attract,
            None => Screen::Launcher,
        });
        shell
    }

    /// The current game's.
    pub fn info(&self) -> &GameInfo {
        &self.infos[self.game]
    }

    /// Takes in games that have been installed or removed. The launcher stays on its page.
    pub fn set_games(&mut self, infos: Vec<GameInfo>, offered: Vec<usize>) {
        self.infos = infos;
        self.games = offered;
        if self.screen == Screen::Launcher {
            self.turn_page(self.page.min(self.games.len().saturating_sub(1)));
        }
    }

    pub fn suspended_game(&self) -> Option<usize> {
        self.suspended.map(|suspended| suspended.game)
    }

    /// The game has ended by itself.
    pub fn end_game(&mut self) {
        self.suspended = None;
        self.idle_s = 0.0;
        self.show(Screen::Launcher);
    }

    /// Ends the match. When the table opens again, it is idle at once.
    pub fn close_for_the_day(&mut self) {
        self.close_confirmation();
        self.end_game();
        self.idle_s = self.idle_timeout_s;
    }

    /// `name` is the current game's.
    pub fn observation<'a>(&self, name: &'a str, elapsed_s: f32) -> Observation<'a> {
        Observation {
            is_in_use: self.is_in_use,
            game: (!matches!(self.screen, Screen::Attract | Screen::Launcher)).then_some(name),
            is_chosen: matches!(self.chosen, Some(Choice::Play(_))),
            patience: self.idle_factor(),
            elapsed_s,
        }
    }

    pub(super) fn turn_page(&mut self, page: usize) {
        self.page = page;
        self.menu.turn_page(layout::launcher(&self.board, &self.games, page));
    }

    pub fn loudness(&self) -> f32 {
        self.top_volume * self.volume * if self.screen == Screen::Attract { ATTRACT_LOUDNESS } else { 1.0 }
    }

    /// A seat's space, moved inward past the game's own controls.
    pub(super) fn board_from_edge(&self, seat: Seat) -> Affine2 {
        let rim = self.info().rim.unwrap_or(0.0);
        self.board.board_from_seat(seat) * Affine2::from_translation(-rim * Vec2::Y)
    }

    pub fn toggle_help(&mut self) {
        self.help_s = if self.help_s > 0.0 { 0.0 } else { f32::INFINITY };
    }

    pub fn is_pause_gesture_open(&self) -> bool {
        self.pause_gestures.iter().any(|pause_gesture| pause_gesture.open_s > 0.0)
    }

    pub fn shows_guide(&self, table: &State) -> bool {
        table.guide().is_some() && !self.is_guide_hidden
    }

    pub(super) fn seat_of(&self, player: usize) -> Seat {
        self.board.seat(self.seats[player])
    }

    pub(super) fn start(&mut self, game: usize, has_bots: bool) -> ShellAction {
        self.game = game;
        self.has_bots = has_bots;
        self.help_s = HELP_S;
        self.show(Screen::Playing);
        ShellAction::Start
    }

    /// The position of the current game among those on offer.
    pub(super) fn position_of_game(&self) -> usize {
        self.games.iter().position(|&game| game == self.game).unwrap_or(0)
    }

    pub(super) fn show(&mut self, screen: Screen) {
        self.screen = screen;
        self.screen_s = 0.0;
        self.is_guide_hidden &= !matches!(screen, Screen::Attract | Screen::Playing);
        self.double_taps.note_new_screen();
        self.pause_gestures = PauseGesture::all(&self.board, self.info().rim);
        self.offers = offers(&self.board);
        self.page = self.position_of_game();
        self.menu = match screen {
            Screen::Launcher => layout::launcher(&self.board, &self.games, self.page),
            Screen::Paused(seat) => layout::pause(&self.board, seat, self.info().tools.len()),
            Screen::Confirming(seat) => layout::answers(&self.board, seat),
            Screen::Attract | Screen::Playing => Menu::empty(),
        };
    }
}

fn offers(board: &Board) -> [Button; 2] {
    OFFER_SEATS.map(|seat| Button::new(board.board_from_seat(seat), OFFER_PLACE, OFFER_SIZE, OFFER_HOLD_S))
}
