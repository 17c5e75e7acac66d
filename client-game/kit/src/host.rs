//! What changes for a game that the launcher has started as a program of its own.

use std::path::Path;

use tabletide_protocol::announce_own_menu;
use tabletide_words::Language;

use crate::flags::{Flags, pixels};
use crate::settings::Settings;

/// Returns whether a launcher has started this game. That launcher shows the calibration, and lets bots play.
pub(crate) fn join_launcher(flags: &mut Flags, settings: &mut Settings) -> bool {
    if !announce_own_menu() {
        return false;
    }
    let given = |name: &str| std::env::var(name).unwrap_or_default();
    flags.size = pixels(&given("TABLETIDE_SIZE")).unwrap_or(flags.size);
    settings.top_volume = given("TABLETIDE_VOLUME").parse().unwrap_or(settings.top_volume);
    settings.language =
        Language::find(&given("TABLETIDE_LANGUAGE"), Path::new("")).unwrap_or(settings.language.clone());
    settings.volume = 1.0;
    settings.idle_s = f32::INFINITY;
    true
}
