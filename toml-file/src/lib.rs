//! Reads a TOML file that a person typed, and points at the line when something in it is wrong.

use std::fmt::Display;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use toml::Spanned;

pub const MAX_FILE_BYTES: u64 = 1 << 20;

pub fn read_small_text(path: &Path) -> Result<String> {
    let (cannot_read, mut bytes) = (|| format!("cannot read {}", path.display()), Vec::new());
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(cannot_read)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "{} is larger than 1 MiB, which is the limit", path.display());
    let text = String::from_utf8(bytes)
        .map_err(|_| anyhow!("{} is not UTF-8 text\n  save it again as UTF-8", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

pub struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of_text(path.display().to_string(), read_small_text(path)?))
    }

    /// `name` is what errors call it.
    pub fn of_text(name: String, text: String) -> Self {
        Self { name, text }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let (message, span) = (error.message().trim(), error.span().unwrap_or_default());
            // serde words it as: unknown field `typed`, expected one of `known`, `known`
            let mut quoted = message.split('`').skip(1).step_by(2);
            let typed = quoted.next().unwrap_or_default();
            match nearest(typed, quoted) {
                Some(nearest) if message.starts_with("unknown field") => self.unknown(&span, "key", typed, nearest),
                _ if message.starts_with("missing field") => {
                    self.error(&span, format!("the key `{typed}` is missing\n  add it"))
                }
                _ if message == "invalid type: map, expected a sequence"
                    && self.text[span.clone()].starts_with('[') =>
                {
                    self.error(&span, "there can be several of this section\n  put its name in double brackets: [[ ]]")
                }
                _ => {
                    let line = self.text.lines().nth(self.line(&span) - 1).unwrap_or_default().trim();
                    let shown: String = line.chars().take(100).map(visible).collect();
                    let hint = match line {
                        _ if line.contains(['“', '”', '‘', '’']) && message.contains("quoted") => {
                            ", with straight quotes"
                        }
                        _ if line.contains(":\\") && line.contains('"') => "; put a Windows path in single quotes",
                        _ => "",
                    };
                    self.error(
                        &span,
                        format!(
                            "{}{hint}\n  in: {shown}",
                            message.replace("f32", "a number").replace("a sequence", "a list")
                        ),
                    )
                }
            }
        })
    }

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
        let nearest = nearest(typed.get_ref(), names.into_iter()).unwrap_or_default();
        Err(self.unknown(&typed.span(), what, typed.get_ref(), nearest))
    }

    /// Runs a check on a value, and blames the value's line and key if it fails.
    pub fn check<T, U>(&self, key: &str, value: &Spanned<T>, check: impl FnOnce(&T) -> Result<U>) -> Result<U> {
        check(value.get_ref()).map_err(|problem| self.error(&value.span(), format!("{key}: {problem}")))
    }

    pub fn check_if_given<T, U>(
        &self,
        key: &str,
        value: &Option<Spanned<T>>,
        check: impl FnOnce(&T) -> Result<U>,
    ) -> Result<Option<U>> {
        value.as_ref().map(|value| self.check(key, value, check)).transpose()
    }

    fn unknown(&self, span: &Range<usize>, what: &str, typed: &str, nearest: &str) -> Error {
        self.error(
            span,
            format!("unknown {what} `{}`\n  the nearest known {what} is `{nearest}`", typed.escape_debug()),
        )
    }

    fn line(&self, span: &Range<usize>) -> usize {
        1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }
}

fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    known.min_by_key(|known| strsim::damerau_levenshtein(&typed, &known.to_lowercase()))
}

/// A no-break space, pasted from a web page, looks like the space that TOML wants.
fn visible(character: char) -> String {
    match character {
        ' ' | '\t' => " ".into(),
        _ if character.is_control() || character.is_whitespace() => format!("<U+{:04X}>", u32::from(character)),
        _ => character.into(),
    }
}

pub fn number(value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    ensure!(value.is_finite(), "{value} is not a finite number");
    ensure!(range.contains(&value), "{value} is outside the range from {} to {}", range.start(), range.end());
    Ok(value)
}

pub fn numbers<const N: usize>(values: &[f32], range: RangeInclusive<f32>) -> Result<[f32; N]> {
    let checked: Vec<f32> = values.iter().map(|&value| number(value, range.clone())).collect::<Result<_>>()?;
    checked.try_into().map_err(|_| anyhow!("expected {N} numbers, but found {}", values.len()))
}

pub fn counts(pair: &[f32], range: RangeInclusive<u32>) -> Result<[u32; 2]> {
    let pair: [f32; 2] = numbers(pair, *range.start() as f32..=*range.end() as f32)?;
    ensure!(pair.iter().all(|count| count.fract() == 0.0), "both numbers must be whole");
    Ok(pair.map(|count| count as u32))
}
