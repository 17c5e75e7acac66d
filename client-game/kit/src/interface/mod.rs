//! What a game implements besides its rules, so that it can be listed, shown and played. It knows no particular game.

mod info;
mod options;
mod view;

pub use info::{GameInfo, Hint, Requirement, THUMBNAIL_SIZE, Tool};
pub use options::Options;
pub(crate) use view::GameStatus;
pub use view::{Activity, View, ViewContext};
