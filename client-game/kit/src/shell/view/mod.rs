//! How the shell looks and sounds.

mod help;
mod launcher;
mod notices;
mod pause;
mod theme;
mod tools;

use anyhow::Result;
use tabletide_protocol::State;

use super::layout::Choice;
use super::{Screen, Shell};
use crate::canvas::{CORNERS, Canvas, Shader};
use crate::catalog::Catalog;
use crate::connection::Connection;
use crate::runner::Hole;
use crate::settings::Settings;
use crate::sound::{Speaker, SynthParams, Wave};
use help::Help;
use tabletide_kit_core::Seat;
use theme::FADE_IN_S;

const TICK: SynthParams =
    SynthParams { wave: Wave::Sine, hz: 880.0, decay_s: 0.07, volume: 0.4, ..SynthParams::DEFAULT };
const CHIME: SynthParams = SynthParams {
    hz: 523.0,
    notes: &[0.0, 7.0, 12.0],
    sustain_s: 0.16,
    decay_s: 0.25,
    cutoff_hz: 2200.0,
    ..SynthParams::DEFAULT
};

pub(crate) struct ShellView {
    background: Shader,
    help: Help,
    /// The description of each game's saved match. It is filled only while the launcher is up.
    saved: Vec<Option<String>>,
    /// Where the notice of a problem was last drawn.
    notice: Option<Hole>,
}

impl ShellView {
    pub fn new(settings: &Settings) -> Result<Self> {
        let background = Shader::new(include_str!("backdrop.frag"))?;
        let help = Help::new(&settings.players);
        Ok(Self { background, help, saved: Vec::new(), notice: None })
    }

    pub fn find_saved_matches(&mut self, shell: &Shell, catalog: &Catalog, settings: &Settings) {
        if shell.screen != Screen::Launcher {
            self.saved.clear();
        } else if self.saved.len() < catalog.entries.len() {
            self.saved = catalog.entries.iter().map(|game| (game.saved_match)(settings)).collect();
        }
    }

    pub fn play_sounds(&self, shell: &Shell, speaker: &mut Speaker) {
        match shell.chosen {
            Some(Choice::Play(_) | Choice::Restart) if shell.screen == Screen::Playing => speaker.play(CHIME.effect()),
            Some(_) => speaker.play(TICK.effect()),
            None => {}
        }
    }

    /// Draws the shell over the game. The canvas is in table space.
    pub fn draw(&mut self, canvas: &mut Canvas, shell: &Shell, catalog: &Catalog, connection: &Connection) {
        canvas.within(shell.board.table_from_board, |canvas| {
            canvas.faded(shell.screen_s / FADE_IN_S, |canvas| match shell.screen {
                Screen::Attract => notices::draw_invitation(canvas, shell, connection.simulated().is_some()),
                Screen::Launcher => {
                    launcher::draw(canvas, shell, catalog, connection, &self.saved, &mut self.background)
                }
                Screen::Playing if shell.game_status.is_locked => {}
                Screen::Playing => {
                    for pause_gesture in &shell.pause_gestures {
                        pause::draw_pause_gesture(canvas, pause_gesture);
                    }
                    tools::draw_offers(canvas, shell);
                }
                Screen::Paused(seat) => {
                    pause::draw_menu(canvas, shell, seat);
                    tools::draw_row(canvas, shell, seat, catalog.runner(shell.game));
                }
                Screen::Confirming(seat) => pause::draw_confirmation(canvas, shell, seat),
            });
            self.draw_help(canvas, shell, connection);
        });
        canvas.mask_outside_table();
        self.notice = None;
        if let Some(problem) = &connection.problem {
            let table_from_screen = canvas.screen_from_table.inverse();
            canvas.on_screen(|canvas, size| {
                let card = notices::draw_problem(canvas, size / 2.0, problem);
                let on_table = |corner| (table_from_screen * canvas.screen_from_local).transform_point2(corner);
                let corners = CORNERS.map(|corner| on_table(card.centre + corner * card.size / 2.0));
                self.notice = Some(Hole::around(corners.map(|it| canvas.pixel_of(connection.table(), it)), 0.12));
            });
        }
    }

    /// The parts of the window that must show through another program's: the pause signs, and the notice of a problem.
    pub fn holes(&self, canvas: &Canvas, shell: &Shell, table: &State) -> impl Iterator<Item = Hole> {
        let gestures = shell.pause_gestures.iter().filter(|_| !shell.game_status.has_own_menu);
        let pixel = |point| canvas.pixel_of(table, shell.board.table_from_board.transform_point2(point));
        let signs = gestures.flat_map(pause::areas).map(move |corners| Hole::around(corners.map(pixel), 0.5));
        signs.chain(self.notice)
    }

    /// A real table lists the keys only when it is paused, or H has asked for them.
    fn draw_help(&mut self, canvas: &mut Canvas, shell: &Shell, connection: &Connection) {
        let (opacity, has_keys) = match shell.screen {
            Screen::Playing if shell.game_status.has_prompt && shell.help_s.is_finite() => return,
            Screen::Playing => {
                (shell.help_s / FADE_IN_S, connection.simulated().is_some() || shell.help_s.is_infinite())
            }
            Screen::Paused(_) => (1.0, true),
            Screen::Attract | Screen::Launcher | Screen::Confirming(_) => return,
        };
        let awaits_start = shell.screen == Screen::Playing && shell.game_status.awaits_start;
        self.help.prepare(shell.game, shell.info());
        let seats: &[Seat] = if has_keys { &[Seat::Bottom] } else { &[Seat::Bottom, Seat::Top] };
        for &seat in seats {
            // Inside a game's rim, it would cover the pause menu's tools.
            let is_playing = shell.screen == Screen::Playing;
            let place = if is_playing { shell.board_from_edge(seat) } else { shell.board.board_from_seat(seat) };
            canvas.within(place, |canvas| {
                canvas
                    .faded(opacity, |canvas| self.help.draw(canvas, shell.info(), connection, has_keys, awaits_start));
            });
        }
    }
}
