//! The colours and the button feedback that all of the shell's screens share.

use glam::vec2;

use crate::canvas::{Canvas, Colour, Primitive};
use crate::menu::Button;

pub(super) const PANEL: Colour = Colour::hex(0x0a1222);
pub(super) const MUTED: Colour = Colour::hex(0xb4c4d8);
pub(super) const ACCENT: Colour = Colour::hex(0x4fe3e0);
pub(super) const ALERT: Colour = Colour::hex(0xffbd4d);
pub(super) const FADE_IN_S: f32 = 0.2;

/// Draws a button's rim, and the bar along its foot that fills while it is held.
pub(super) fn draw_feedback(canvas: &mut Canvas, button: &Button, face: Primitive, is_focused: bool, colour: Colour) {
    let lit = button.glow.max(f32::from(is_focused));
    canvas.draw(face.outlined(1.2 + 1.8 * lit), Colour::WHITE.faded(0.16).mix(colour, lit));
    if button.progress > 0.0 {
        let start = vec2(face.corner_radius - face.size.x / 2.0, face.size.y / 2.0 - 7.0);
        canvas.draw(face, colour.additive(0.25 * button.progress));
        canvas
            .draw(Primitive::capsule(start, start.lerp(vec2(-start.x, start.y), button.progress), 6.0), Colour::WHITE);
    }
}
