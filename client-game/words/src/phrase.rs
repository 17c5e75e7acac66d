//! Phrases with gaps. `{}` takes the next value, and `{2}` the second, for a language with another order.

use std::fmt::{self, Display};

use crate::tr;

/// Translates a phrase, and fills its gaps with values. The values stay as they are.
pub fn phrase<'a>(english: &'a str, values: &'a [&'a dyn Display]) -> impl Display + 'a {
    fill(tr(english), values)
}

fn fill<'a>(words: &'a str, values: &'a [&'a dyn Display]) -> impl Display + 'a {
    fmt::from_fn(move |out| {
        parts(words).try_for_each(|(text, gap)| {
            out.write_str(text)?;
            gap.and_then(|index| values.get(index)).map_or(Ok(()), |value| value.fmt(out))
        })
    })
}

pub(crate) fn values_needed(words: &str) -> usize {
    parts(words).filter_map(|(_, gap)| gap).max().map_or(0, |last| last + 1)
}

/// Each run of text, with the index of the value that follows it.
fn parts(words: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    let mut unnumbered = 0..;
    words.split_inclusive('}').map(move |part| match part.as_bytes() {
        [.., b'{', b'}'] => (&part[..part.len() - 2], unnumbered.next()),
        [.., b'{', digit @ b'1'..=b'9', b'}'] => (&part[..part.len() - 3], Some(usize::from(digit - b'1'))),
        _ => (part, None),
    })
}

#[test]
fn gaps_take_values_in_turn_or_by_number_and_a_value_is_never_read_as_a_gap() {
    let filled = |words| fill(words, &[&"{}", &2]).to_string();
    assert_eq!(["{} of {}", "{2}é{1}", "{x} { } {0}"].map(filled), ["{} of 2", "2é{}", "{x} { } {0}"]);
    assert_eq!(["none", "{} {}", "{3}"].map(values_needed), [0, 2, 3]);
}
