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
            canvas.fitted_text(
                tr(tools[tool].label),
                -11.0 * Vec2::Y,
                button.size.x - 12.0,
                TextStyle::heavy(19.0),
                Colour::WHITE,
            );
            canvas.fitted_text(
                tr(runner.tool_state(tool)),
                15.0 * Vec2::Y,
                button.size.x - 12.0,
                TextStyle::medium(14.0),
                ACCENT,
            );
            draw_feedback(canvas, button, face, shell.menu.focused() == Some(*choice), ACCENT);
        });
    }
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
