//! A game's own buttons: all of them under the pause menu, and the one that it offers on the table.

use glam::{Vec2, vec2};
use tabletide_kit_core::Seat;
use tabletide_words::tr;

use super::theme::{ACCENT, MUTED, PANEL, draw_feedback};
use crate::canvas::{Canvas, Colour, Primitive, TextStyle};
use crate::runner::GameRunner;
use crate::shell::Shell;
use crate::shell::layout::{Choice, TOOL_PITCH, TOOL_SIZE, TOOLS_Y, facing};

pub(super) fn draw_row(canvas: &mut Canvas, shell: &Shell, seat: Seat, runner: Option<&dyn GameRunner>) {
    let tools = shell.info().tools;
    let Some(runner) = runner.filter(|_| !tools.is_empty()) else { return };
    canvas.within(facing(&shell.board, seat), |canvas| {
        let panel =
            Primitive::rect(TOOLS_Y * Vec2::Y, vec2(tools.len() as f32 * TOOL_PITCH + 14.0, TOOL_SIZE.y + 24.0), 28.0);
        canvas.draw(panel, PANEL.faded(0.96));
        canvas.draw(panel.outlined(1.2), Colour::WHITE.faded(0.16));
    });
    for (choice, button) in &shell.menu.buttons {
        let &Choice::Tool(tool) = choice else { continue };
        canvas.within(button.board_from_button, |canvas| {
            let face = Primitive::rect(Vec2::ZERO, button.size, 18.0);
            canvas.draw_gradient(face, Colour::WHITE.faded(0.08), Colour::WHITE.faded(0.05));
            draw_words(canvas, tr(tools[tool].label), tr(runner.tool_state(tool)), button.size.x - 12.0);
            draw_feedback(canvas, button, face, shell.menu.focused() == Some(*choice), ACCENT);
        });
    }
}

/// A long state takes two lines, and the rest of it is left out.
fn draw_words(canvas: &mut Canvas, label: &str, state: &str, width: f32) {
    const STATE: TextStyle = TextStyle::medium(14.0);
    let (first, rest) = canvas.split_line(state, 1.15 * width, STATE);
    let (second, rest) = canvas.split_line(rest, width, STATE);
    let lift = if second.is_empty() { 0.0 } else { 7.0 };
    canvas.fitted_text(label, vec2(0.0, -11.0 - lift), width, TextStyle::heavy(19.0), Colour::WHITE);
    canvas.fitted_text(first, vec2(0.0, 15.0 - 1.5 * lift), width, STATE, ACCENT);
    let more = if rest.is_empty() { "" } else { "…" };
    canvas.fitted_text(format_args!("{second}{more}"), vec2(0.0, 21.0), width, STATE, ACCENT);
}

pub(super) fn draw_offers(canvas: &mut Canvas, shell: &Shell) {
    let Some(tool) = shell.info().tools.first().filter(|_| shell.game_status.offers_tool) else { return };
    for button in &shell.offers {
        canvas.within(button.board_from_button, |canvas| {
            let face = Primitive::rect(Vec2::ZERO, button.size, 16.0);
            canvas.draw(face, PANEL.faded(0.72 + 0.25 * button.glow));
            canvas.fitted_text(
                tr("HOLD TO"),
                -11.0 * Vec2::Y,
                button.size.x - 12.0,
                TextStyle::medium(10.0).spaced(0.15),
                MUTED,
            );
            canvas.fitted_text(
                tr(tool.label),
                6.0 * Vec2::Y,
                button.size.x - 12.0,
                TextStyle::heavy(18.0),
                Colour::WHITE,
            );
            draw_feedback(canvas, button, face, false, ACCENT);
        });
    }
}
