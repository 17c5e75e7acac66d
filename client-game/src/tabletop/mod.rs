//! Board games: any turn-based model, played through a picture that a script draws.

mod animations;
mod blinds;
mod board_game;
mod computer;
mod controller;
mod event;
mod figure;
mod host;
mod options;
mod paint;
mod panels;
mod phone_seats;
mod picture;
mod saver;
mod saves;
mod scene;
mod script;
mod sounds;
mod taps;
#[cfg(test)]
mod tests;
mod voice;

use std::marker::PhantomData;

use anyhow::Result;
use tabletide_protocol::State;
use tabletide_rules::turns::{Tuning, play_out};
use tabletide_words::phrase;

pub(crate) use board_game::{BoardGame, PARTY, PhoneUse, game_info};
use event::Event;
use host::Host;
pub(crate) use options::TabletopOptions;
use paint::PicturePainter;
use panels::PanelPainter;
use tabletide_kit::{
    Activity, Canvas, Connection, GameInfo, KeyCode, MouseMode, Session, View, ViewContext, is_key_pressed,
};
use voice::Voice;

/// The view of any board game.
pub(crate) struct Tabletop<M> {
    picture: PicturePainter,
    panels: PanelPainter,
    voice: Voice,
    model: PhantomData<M>,
}

impl<M: BoardGame> View for Tabletop<M> {
    type Game = Host<M>;
    type Options = TabletopOptions;

    const INFO: GameInfo = M::INFO;
    const IS_TURN_BASED: bool = true;

    fn new(_: &TabletopOptions) -> Result<Self> {
        Ok(Self {
            picture: PicturePainter::new()?,
            panels: PanelPainter::new()?,
            voice: Voice::default(),
            model: PhantomData,
        })
    }

    fn mouse(_: &Host<M>) -> MouseMode {
        MouseMode::Pointer
    }

    fn has_remote_input(host: &Host<M>) -> bool {
        host.phone_seats.as_ref().is_some_and(phone_seats::PhoneSeats::is_in_use)
    }

    fn has_prompt(host: &Host<M>) -> bool {
        host.controller.game.is_over()
    }

    fn configure(host: &mut Host<M>, options: &TabletopOptions) {
        host.configure(options);
    }

    fn restart_match(host: &mut Host<M>) -> bool {
        host.restart_match();
        true
    }

    fn saved_match(options: &TabletopOptions) -> Option<String> {
        let game = saves::find::<M>(&options.saves).game.filter(|game| !game.is_over())?;
        Some(phrase("Resume: {}", &[&game.model().summary()]).to_string())
    }

    fn practise(seed: u64, _: Tuning) -> String {
        controller::status_line(&play_out::<M>(seed, M::exhibition(), M::SEARCH_BUDGET))
    }

    fn use_tool(&mut self, _: usize, host: &mut Host<M>, _: &State) {
        host.has_voice ^= true;
    }

    fn tool_state<'a>(&'a self, _: usize, host: &'a Host<M>) -> &'a str {
        match (self.voice.has_failed, host.has_voice) {
            (true, _) => "Not installed",
            (false, true) => "On",
            (false, false) => "Off",
        }
    }

    fn set_activity(&mut self, host: &mut Host<M>, activity: Activity) {
        host.set_paused(activity == Activity::Idle);
        if activity == Activity::Closed {
            host.close();
        } else if is_key_pressed(KeyCode::F5) {
            host.scene.reload();
        }
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas,
        context: &mut ViewContext,
        session: &Session<Host<M>>,
        connection: &Connection,
    ) {
        let host = &session.game;
        for event in &session.events {
            if let Event::Prompted(words) = event {
                self.voice.say(words.clone());
            } else if let Some(effect) = sounds::for_event(event) {
                context.speaker.play(effect);
            }
        }
        self.voice.advance(&mut context.speaker);
        let mouse = canvas.mouse_position(connection.table());
        self.panels.follow_mouse(&host.panels, host.table_from_centre().inverse().transform_point2(mouse));
        canvas.within(host.table_from_centre(), |canvas| {
            self.picture.paint(canvas, &host.scene, host.board.size);
            for target in host.taps.pressed() {
                paint::press(canvas, target);
            }
            self.panels.paint(canvas, &host.panels);
            for (row, notice) in host.notices().enumerate() {
                paint::notice(canvas, row, notice, host.board.size);
            }
        });
    }
}
