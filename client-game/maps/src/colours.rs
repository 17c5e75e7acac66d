//! Reads `.cpt` colour maps: GMT's, with a band of colour on each line, and the Augmented Reality Sandbox's, with one
//! colour on each. Also reads Magic-Sand's, which are XML.

use anyhow::{Context, Result, bail, ensure};

use crate::names::named;
use crate::words::{number, quoted};

/// Hue is blended round the wheel, so a band in HSV is cut into this many straight pieces.
const HSV_PIECES: u8 = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stop {
    pub level: f32,
    /// Each from 0 to 1.
    pub rgb: [f32; 3],
}

#[derive(Debug, Clone, PartialEq)]
pub struct ColourMap {
    /// The stops rise in level, and are not all at one level. Two at the same level make a sharp step.
    pub stops: Vec<Stop>,
    /// The levels of a sandbox's file are centimetres. GMT's can be anything.
    pub is_in_centimetres: bool,
}

#[derive(Clone, Copy)]
enum Colour {
    Rgb([f32; 3]),
    Hsv([f32; 3]),
}

impl ColourMap {
    pub fn parse(text: &str) -> Result<Self> {
        let map = if text.trim_start().starts_with('<') { Self::parse_xml(text)? } else { Self::parse_cpt(text)? };
        let levels = map.stops.first().zip(map.stops.last());
        ensure!(levels.is_some_and(|(low, high)| low.level < high.level), "it needs colours for two levels or more");
        Ok(map)
    }

    fn parse_xml(text: &str) -> Result<Self> {
        let document = roxmltree::Document::parse(text.trim_start())?;
        let mut map = Self { stops: Vec::new(), is_in_centimetres: true };
        for (key, count) in document.root_element().children().filter(|node| node.has_tag_name("key")).zip(1..) {
            let value = |name: &str| {
                let text = key.children().find(|node| node.has_tag_name(name)).and_then(|node| node.text());
                text.map(str::trim).with_context(|| format!("it has no <{name}>"))
            };
            let mut add = || {
                let colour = Colour::parse(&[value("color-r")?, value("color-g")?, value("color-b")?], false)?;
                map.push(number(value("height")?)? / 10.0, colour)
            };
            add().with_context(|| format!("key {count}"))?;
        }
        Ok(map)
    }

    fn parse_cpt(text: &str) -> Result<Self> {
        let text = text.to_lowercase();
        let is_hsv = text.lines().any(|line| line.contains("color_model") && line.contains("hsv"));
        let rows = Vec::from_iter(text.lines().map(columns).zip(1..).filter(|(words, _)| !words.is_empty()));
        // Four numbers can also be GMT's two levels and two greys, but then each band begins where the last one ends.
        let is_plain =
            rows.first().is_some_and(|(words, _)| words.len() == 4 && words.iter().all(|word| number(word).is_ok()));
        let joins = |[(below, _), (above, _)]: &[(Vec<&str>, _); 2]| {
            below.get(2).is_some_and(|end| number(end).ok() == number(above[0]).ok())
        };
        let mut map = Self { stops: Vec::new(), is_in_centimetres: is_plain && !rows.array_windows().all(joins) };
        for (words, line_number) in rows {
            map.add(&words, is_hsv).with_context(|| format!("line {line_number}"))?;
        }
        Ok(map)
    }

    fn add(&mut self, words: &[&str], is_hsv: bool) -> Result<()> {
        let end = |words: &[&str]| anyhow::Ok((number(words[0])?, Colour::parse(&words[1..], is_hsv)?));
        let ends = match (self.is_in_centimetres, words.len()) {
            (true, 4) => return end(words).and_then(|(level, colour)| self.push(level, colour)),
            (true, count) => bail!("expected a level, red, green and blue, but found {count} columns"),
            (false, count @ (4 | 8)) => [end(&words[..count / 2])?, end(&words[count / 2..])?],
            (false, 2) => bail!("expected two levels, each with a colour\n  a map of categories cannot show heights"),
            (false, count) => bail!("expected two levels, each with a colour, but found {count} columns"),
        };
        let [(low, Colour::Hsv(from)), (high, Colour::Hsv(to))] = ends else {
            for (level, colour) in ends {
                self.push(level, colour)?;
            }
            return Ok(());
        };
        for piece in 0..=HSV_PIECES {
            let share = f64::from(piece) / f64::from(HSV_PIECES);
            let between = |a: f32, b: f32| (f64::from(a) + (f64::from(b) - f64::from(a)) * share) as f32;
            self.push(between(low, high), Colour::Hsv([0, 1, 2].map(|part| between(from[part], to[part]))))?;
        }
        Ok(())
    }

    fn push(&mut self, level: f32, colour: Colour) -> Result<()> {
        ensure!(level.abs() < 1e30, "{level} cannot be a level");
        ensure!(
            self.stops.last().is_none_or(|last| last.level <= level),
            "{level} is below the level before it\n  levels must rise"
        );
        self.stops.push(Stop { level, rgb: colour.rgb() });
        Ok(())
    }
}

impl Colour {
    fn parse(words: &[&str], is_hsv: bool) -> Result<Self> {
        let opaque = words[0].split('@').next().unwrap_or_default();
        if let Some(bytes) = hex(opaque).or_else(|| named(opaque)) {
            return Ok(Self::Rgb(bytes.map(|byte| f32::from(byte) / 255.0)));
        }
        let unknown = || {
            format!("{} is not a colour\n  write it as red/green/blue, each from 0 to 255", quoted(&words.join(" ")))
        };
        let parts = if words.len() == 1 { opaque.split(['/', '-']).collect() } else { words.to_vec() };
        let parts: Vec<_> = parts.into_iter().map(number).collect::<Result<_>>().ok().with_context(unknown)?;
        let colour = match parts[..] {
            [grey] => Self::Rgb([grey / 255.0; 3]),
            [hue, saturation, value] if is_hsv || opaque.contains('-') => Self::Hsv([hue / 360.0, saturation, value]),
            [red, green, blue] => Self::Rgb([red, green, blue].map(|part| part / 255.0)),
            _ => bail!(unknown()),
        };
        let (Self::Rgb(parts) | Self::Hsv(parts)) = colour;
        parts.iter().all(|part| (0.0..=1.0).contains(part)).then_some(colour).with_context(unknown)
    }

    fn rgb(self) -> [f32; 3] {
        match self {
            Self::Rgb(rgb) => rgb,
            Self::Hsv([hue, saturation, value]) => [5.0, 3.0, 1.0].map(|lead| {
                let sixths = (lead + 6.0 * hue) % 6.0;
                value * (1.0 - saturation * sixths.min(4.0 - sixths).clamp(0.0, 1.0))
            }),
        }
    }
}

/// A line's columns, without comments and labels. The lines for out-of-range and unknown values give no columns.
fn columns(line: &str) -> Vec<&str> {
    let words = line.split(';').next().unwrap_or_default().split_whitespace().enumerate();
    let words = words.take_while(|&(index, word)| !word.starts_with('#') || (index > 0 && hex(word).is_some()));
    let mut words = Vec::from_iter(words.map(|(_, word)| word));
    words.pop_if(|word| ["l", "u", "b"].contains(word));
    if matches!(words[..], ["b" | "f" | "n", ..]) { Vec::new() } else { words }
}

fn hex(word: &str) -> Option<[u8; 3]> {
    let digits = word.strip_prefix('#').filter(|digits| digits.len() == 6)?;
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(rgb)
}
