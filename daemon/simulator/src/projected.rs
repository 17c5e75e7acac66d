//! The light of a picture that a projector shows.

use glam::Vec2;
use tabletide_input::Image;

/// What a projector's black still gives, as a share of its white.
const BLACK: f32 = 0.02;

/// The light at a place, in shares of the picture's width and height. Outside the picture there is none.
pub(crate) fn light_at(picture: &Image<u8>, place: Vec2) -> Option<f32> {
    let [width, height] = picture.size();
    let is_inside = place.min_element() >= 0.0 && place.max_element() < 1.0;
    let index = is_inside.then(|| (place.y * height as f32) as usize * width + (place.x * width as f32) as usize)?;
    let level = f32::from(*picture.pixels().get(index)?) / 255.0;
    Some(BLACK + (1.0 - BLACK) * level * level)
}
