//! The line that says what has just been done.

use std::fmt::Display;

use tabletide_kit::{Canvas, tr};

use super::cards;

const SHOWN_S: f32 = 3.0;
const FAILURE_SHOWN_S: f32 = 15.0;
const FADES_S: f32 = 0.3;

#[derive(Default)]
pub(super) struct Notice {
    words: String,
    /// It may name files, so it is for the teacher and the log, and not for the table.
    cause: String,
    left_s: f32,
}

impl Notice {
    pub fn show(&mut self, words: impl Display) {
        *self = Self { words: words.to_string(), cause: String::new(), left_s: SHOWN_S };
    }

    pub fn fail(&mut self, error: &anyhow::Error) {
        let cause = format!("{error:#}").replace("\n ", ";").replace(char::is_control, " ");
        tabletide_kit::log!("warning: {cause}");
        *self = Self { words: tr("That did not work. The log says why").into(), cause, left_s: SHOWN_S };
    }

    pub fn for_teacher(&self) -> &str {
        match (self.cause.is_empty(), self.left_s) {
            (false, left_s) if left_s > SHOWN_S - FAILURE_SHOWN_S => &self.cause,
            (true, 0.0..) => &self.words,
            _ => "",
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, elapsed_s: f32) {
        self.left_s -= elapsed_s;
        canvas.faded(self.left_s / FADES_S, |canvas| cards::draw_notice(canvas, &self.words));
    }
}
