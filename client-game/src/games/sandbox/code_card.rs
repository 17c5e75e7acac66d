//! A card with a QR code, which lies where the sand is flattest, so that a phone sees it undistorted.

use glam::{Vec2, vec2};
use tabletide_kit::{Board, Canvas, Colour, Primitive, TextStyle, tr};
use tabletide_rules::Ground;

use super::cards::PANEL;
use crate::phone_options::Wifi;
use crate::qr_code;

const SHOWN_S: f32 = 40.0;
const FADES_S: f32 = 0.3;
const CODE_SIDE: f32 = 170.0;
/// One code, with its captions.
const PANE: Vec2 = vec2(210.0, 250.0);
/// It keeps clear of the cards and the pause signs along the long sides.
const MARGIN: Vec2 = vec2(20.0, 165.0);

pub(super) struct CodeCard {
    /// Each code with its caption.
    codes: Vec<(Vec<bool>, &'static str)>,
    /// In board space.
    centre: Vec2,
    left_s: f32,
}

impl CodeCard {
    /// A table with a Wi-Fi of its own also shows the code that joins that.
    pub fn new(link: &str, caption: &'static str, wifi: Option<&Wifi>, ground: Option<&Ground>) -> Self {
        let texts = wifi.map(|wifi| (wifi.code(), "First join the Wi-Fi")).into_iter().chain([(link.into(), caption)]);
        let codes = Vec::from_iter(texts.filter_map(|(text, caption)| Some((qr_code::squares(&text).ok()?, caption))));
        let size = PANE * vec2(codes.len() as f32, 1.0);
        let centre = ground.map_or(Board::default().size / 2.0, |ground| flattest_place(ground, size));
        Self { codes, centre, left_s: SHOWN_S }
    }

    pub fn has_caption(&self, wanted: &str) -> bool {
        self.codes.iter().any(|&(_, caption)| caption == wanted)
    }

    /// Returns whether it still shows.
    pub fn draw(&mut self, canvas: &mut Canvas, elapsed_s: f32) -> bool {
        self.left_s -= elapsed_s;
        let count = self.codes.len() as f32;
        canvas.within(Board::on(canvas.size_mm.into()).table_from_board, |canvas| {
            canvas.faded(self.left_s / FADES_S, |canvas| {
                canvas.draw(Primitive::rect(self.centre, PANE * vec2(count, 1.0), 18.0), Colour::WHITE);
                for (index, (squares, caption)) in self.codes.iter().enumerate() {
                    let middle = self.centre + Vec2::X * PANE.x * (index as f32 - (count - 1.0) / 2.0);
                    canvas.at(middle, Vec2::X, |canvas| qr_code::draw(canvas, squares, CODE_SIDE));
                    for right in [Vec2::X, Vec2::NEG_X] {
                        canvas.at(middle, right, |canvas| {
                            canvas.fitted_text(
                                tr(caption),
                                104.0 * Vec2::Y,
                                PANE.x - 20.0,
                                TextStyle::heavy(16.0),
                                PANEL,
                            );
                        });
                    }
                }
            });
        });
        self.left_s > 0.0
    }
}

/// A plane may be tilted, since a phone allows for that.
fn flattest_place(ground: &Ground, size: Vec2) -> Vec2 {
    let board = Board::on(ground.size.into());
    let height = |at: Vec2| ground.height_at(board.table_from_board.transform_point2(at));
    let grid = |side: u8| {
        (0..side * side)
            .map(move |index| vec2((index % side).into(), (index / side).into()) / f32::from(side - 1) - 0.5)
    };
    let bend = |&centre: &Vec2| -> f32 {
        let bend = |reach: Vec2| (height(centre + reach) + height(centre - reach) - 2.0 * height(centre)).abs();
        grid(5).map(|share| bend(share * (size - (PANE - CODE_SIDE)))).sum()
    };
    let places = grid(13).map(|share| board.size / 2.0 + share * (board.size - size - 2.0 * MARGIN));
    places.min_by(|a, b| bend(a).total_cmp(&bend(b))).unwrap_or(board.size / 2.0)
}
