//! Makes and draws QR codes.

use glam::{Vec2, vec2};
use qrcode::types::QrError;
use qrcode::{Color, EcLevel, QrCode};
use tabletide_kit::{Canvas, Colour, Primitive};

/// The white margin around a QR code, in squares. The pale sheet on which the code lies is the rest of its quiet zone.
const CODE_MARGIN: f32 = 2.0;

/// Whether each square is dark, row by row.
pub(crate) fn squares(text: &str) -> Result<Vec<bool>, QrError> {
    let code = QrCode::with_error_correction_level(text, EcLevel::L)?;
    Ok(code.into_colors().into_iter().map(|colour| colour == Color::Dark).collect())
}

/// Draws it around the origin.
pub(crate) fn draw(canvas: &mut Canvas, squares: &[bool], size: f32) {
    let columns = squares.len().isqrt();
    let pitch = size / (columns as f32 + 2.0 * CODE_MARGIN);
    canvas.draw(Primitive::rect(Vec2::ZERO, Vec2::splat(size), 2.0 * pitch), Colour::WHITE);
    for (row, squares) in squares.chunks(columns).enumerate() {
        let mut corner = pitch * (vec2(0.0, row as f32) + CODE_MARGIN) - size / 2.0;
        for run in squares.chunk_by(PartialEq::eq) {
            let run_size = pitch * vec2(run.len() as f32, 1.0);
            if run[0] {
                canvas.block(corner, run_size, Colour::BLACK);
            }
            corner.x += run_size.x;
        }
    }
}
