//! What can be banned.

use anyhow::{Result, bail, ensure};

const MAX_WORDS: usize = 6;
const MAX_CHARS: usize = 100;

pub fn check_phrase(typed: &str) -> Result<()> {
    let is_gap = |each: char| each.is_whitespace() || each == '-';
    if let Some(other) =
        typed.chars().find(|&each| !(each.is_ascii_alphanumeric() || is_gap(each) || "'’.".contains(each)))
    {
        bail!("{other:?} is in no English word\n  spell the word out, as it is said");
    }
    let words = typed.split(is_gap).filter(|word| word.contains(char::is_alphanumeric)).count();
    ensure!((1..=MAX_WORDS).contains(&words), "an entry has {words} words\n  give it 1 to {MAX_WORDS}");
    ensure!(typed.chars().count() <= MAX_CHARS, "an entry has more than {MAX_CHARS} characters");
    Ok(())
}

#[test]
fn an_entry_that_cannot_be_said_is_refused() {
    assert!([" Darn\u{a0} IT", "darn-it", "Ain’t"].iter().all(|typed| check_phrase(typed).is_ok()));
    for (typed, reason) in [("d*rn", "'*' is in no"), (" ' ", "has 0 words"), ("it it it it it it it", "7 words")] {
        assert!(check_phrase(typed).unwrap_err().to_string().contains(reason));
    }
}
