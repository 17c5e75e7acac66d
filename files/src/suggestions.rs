//! Suggests what somebody may have meant by an unknown name.

use serde::de::DeserializeOwned;

/// The start of serde's message "unknown field `typed`, expected one of `known`, `known`".
pub(crate) const UNKNOWN_FIELD: &str = "unknown field";

/// Stands for a type that reads some of a file's keys. The type must have `#[serde(deny_unknown_fields)]`.
#[derive(Debug, Clone, Copy)]
pub struct TomlReader(fn(&str) -> Option<toml::de::Error>);

impl TomlReader {
    pub fn of<T: DeserializeOwned>() -> Self {
        Self(|text| toml::from_str::<T>(text).err())
    }

    /// The keys that it knows in a section. serde lists them only in an error, so this parses a key that cannot exist.
    pub(crate) fn keys_under(self, prefix: &str) -> Vec<String> {
        let error = self.0(&format!("{prefix}- = 0"));
        let message = error.as_ref().map(toml::de::Error::message).filter(|message| message.starts_with(UNKNOWN_FIELD));
        let names = quoted_names(message.unwrap_or_default());
        // If it does not know the section, the error is about that.
        names
            .split_first()
            .filter(|(typed, _)| **typed == "-")
            .map_or(&[][..], |(_, known)| known)
            .iter()
            .map(|&key| key.into())
            .collect()
    }
}

/// The names that a message has between backticks.
pub(crate) fn quoted_names(message: &str) -> Vec<&str> {
    message.split('`').skip(1).step_by(2).collect()
}

/// The error for an unknown name, with the nearest known one. `what` is the kind of name, such as "key".
pub(crate) fn unknown_name_error(what: &str, typed: &str, known: &[&str]) -> String {
    let nearest = known.iter().copied().min_by_key(|known| distance(typed, known)).unwrap_or_default();
    format!("unknown {what} `{}`\n  the nearest known {what} is `{nearest}`", typed.escape_debug())
}

/// More advice for a key that belongs in another section, or is too unlike any known key to be a typo.
pub(crate) fn misplaced_key_hint(typed: &str, known: &[&str], readers: &[TomlReader]) -> Option<String> {
    let keys_under = |prefix: &str| Vec::from_iter(readers.iter().flat_map(|reader| reader.keys_under(prefix)));
    let top = keys_under("");
    let is_typed = |key: &String| key == typed;
    let sections = top.iter().filter(|section| keys_under(&format!("{section}.")).iter().any(is_typed));
    let sections = Vec::from_iter(sections.map(|section| format!("[{section}]")));
    if !sections.is_empty() {
        Some(format!(", but `{typed}` belongs under {}", sections.join(" or ")))
    } else if top.iter().any(is_typed) {
        Some(format!(", but `{typed}` belongs at the top, before any section"))
    } else {
        let is_far = known.iter().all(|known| distance(typed, known) > typed.len().div_ceil(3));
        is_far.then(|| {
            format!(", but it may belong in another section or file: here there are only {}", known.join(", "))
        })
    }
}

/// The edit distance between two names. A name that lacks only its last word, such as a unit, is at distance 1.
fn distance(typed: &str, known: &str) -> usize {
    let typed = String::from_iter(typed.to_lowercase().chars().take(100));
    let known = known.to_lowercase();
    let lacks_ending = known.rsplit_once('_').is_some_and(|(stem, _)| stem == typed);
    if lacks_ending { 1 } else { strsim::damerau_levenshtein(&typed, &known) }
}
