//! `tr(english, …)` gives a script a phrase in the table's language.

use rhai::{Dynamic, Engine};
use tabletide_words::{phrase, tr};

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("tr", |english: &str| tr(english).to_string());
    engine.register_fn("tr", |english: &str, value: Dynamic| phrase(english, &[&value]).to_string());
    engine.register_fn("tr", |english: &str, first: Dynamic, second: Dynamic| {
        phrase(english, &[&first, &second]).to_string()
    });
}
