//! Reads a TOML file that a person typed, and points at the line when something in it is wrong.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use anyhow::{Error, Result, anyhow};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::DeTable;

use crate::suggestions::{TomlReader, UNKNOWN_FIELD, misplaced_key_hint, quoted_names, unknown_name_error};
use crate::{number, read_small_text};

/// The value of a key that may be left out, with its position in the file.
pub type Given<T> = Option<Spanned<T>>;

/// A file that a person has typed. Its errors name the line.
pub struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of_text(path.display().to_string(), read_small_text(path)?))
    }

    /// Wraps text that is already in memory. Errors give `name` as its file name.
    pub fn of_text(name: String, text: String) -> Self {
        Self { name, text }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_part(&[TomlReader::of::<T>()])
    }

    /// Parses what `T` knows of a file that several types read. `readers` are all of those, with `T` among them.
    pub fn parse_part<T: DeserializeOwned>(&self, readers: &[TomlReader]) -> Result<T> {
        let own = TomlReader::of::<T>().keys_under("");
        let all = Vec::from_iter(readers.iter().flat_map(|reader| reader.keys_under("")));
        let parse = || {
            let mut table = DeTable::parse(&self.text)?;
            for key in all.iter().filter(|key| !own.contains(key)) {
                table.get_mut().remove(key.as_str());
            }
            T::deserialize(toml::Deserializer::from(table))
        };
        parse().map_err(|error| {
            let span = error.span().unwrap_or_default();
            let message = error.message().trim();
            let problem = match quoted_names(message).split_first() {
                Some((typed, known)) if message.starts_with(UNKNOWN_FIELD) => {
                    let known = if own == known { all.iter().map(String::as_str).collect() } else { known.to_vec() };
                    let hint = misplaced_key_hint(typed, &known, readers).unwrap_or_default();
                    unknown_name_error("key", typed, &known) + &hint
                }
                _ => self.explain(message, &span),
            };
            self.error(&span, problem)
        })
    }

    /// An error that names the file, and the line on which `span` starts.
    pub fn error(&self, span: &Range<usize>, problem: impl Display) -> Error {
        anyhow!("{}:{}: {problem}", self.name, self.line(span))
    }

    /// Looks a typed name up, whatever its case. `what` is the kind of name, such as "key".
    pub fn one_of<'a, T>(
        &self,
        what: &str,
        typed: &Spanned<String>,
        known: impl IntoIterator<Item = (&'a str, T)>,
    ) -> Result<T> {
        let mut names = Vec::new();
        for (name, meaning) in known {
            if name.eq_ignore_ascii_case(typed.get_ref().trim()) {
                return Ok(meaning);
            }
            names.push(name);
        }
        Err(self.error(&typed.span(), unknown_name_error(what, typed.get_ref(), &names)))
    }

    /// Runs a check on a value. If it fails, the error names the value's line and key.
    pub fn check<T, U>(&self, key: &str, value: &Spanned<T>, check: impl FnOnce(&T) -> Result<U>) -> Result<U> {
        check(value.get_ref()).map_err(|problem| self.error(&value.span(), format!("{key}: {problem}")))
    }

    pub fn check_if_given<T, U>(
        &self,
        key: &str,
        value: &Given<T>,
        check: impl FnOnce(&T) -> Result<U>,
    ) -> Result<Option<U>> {
        value.as_ref().map(|value| self.check(key, value, check)).transpose()
    }

    pub fn number_if_given(&self, key: &str, value: &Given<f32>, range: RangeInclusive<f32>) -> Result<Option<f32>> {
        self.check_if_given(key, value, |&value| number(value, range))
    }

    /// Rewords a message from serde or the TOML parser for a person, and adds advice.
    fn explain(&self, message: &str, span: &Range<usize>) -> String {
        let line = self.text.lines().nth(self.line(span) - 1).unwrap_or_default().trim();
        match quoted_names(message).split_first() {
            Some((key, _)) if message.starts_with("missing field") => format!("the key `{key}` is missing\n  add it"),
            _ if message.starts_with("duplicate key") && line.starts_with('[') => {
                "this section is in the file twice\n  remove one; or, for several cameras, put each one's name in double brackets".into()
            }
            _ if message.starts_with("invalid type: map") && line.starts_with("[[") => {
                "there can be only one of this section\n  put its name in single brackets: [ ]".into()
            }
            _ if message == "invalid type: map, expected a sequence" && self.text[span.clone()].starts_with('[') => {
                "there can be several of this section\n  put its name in double brackets: [[ ]]".into()
            }
            _ => {
                let shown: String = line.chars().take(100).map(visible).collect();
                let hint = if line.contains(['“', '”', '‘', '’']) && message.contains("quoted") {
                    ", with straight quotes"
                } else if line.contains(":\\") && line.contains('"') {
                    "; put a Windows path in single quotes"
                } else {
                    ""
                };
                format!("{}{hint}\n  in: {shown}", message.replace("f32", "a number").replace("a sequence", "a list"))
            }
        }
    }

    fn line(&self, span: &Range<usize>) -> usize {
        1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }
}

/// Spells out an invisible character. A no-break space, pasted from a web page, looks like the space that TOML wants.
fn visible(character: char) -> String {
    match character {
        ' ' | '\t' => " ".into(),
        _ if character.is_control() || character.is_whitespace() => format!("<U+{:04X}>", u32::from(character)),
        _ => character.into(),
    }
}
