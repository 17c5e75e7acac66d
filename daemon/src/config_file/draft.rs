//! A config file that is being edited. Its comments stay, it is checked like any other config, and it is saved
//! atomically.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tabletide_config::Config;
use tabletide_files::{MAX_FILE_BYTES, TomlFile, existing_folder_of, read_small_text, write_atomically};
use tabletide_input::{InfraredImage, Lens, png};
use toml_edit::{DocumentMut, InlineTable, Item, RawString, TableLike, Value};
use tracing::subscriber::NoSubscriber;

use super::load::load_config;

const BACKGROUND: &str = "background";

/// The table of the file that a key is in.
#[derive(Debug, Clone, Copy)]
pub(crate) enum KeyLocation {
    /// Of several sections with this name, it is the first.
    Section(&'static str),
    /// The section of a kind of camera that has this number, from 0.
    Camera(&'static str, usize),
    /// The tracker with this index in `touch.sources`.
    Tracker(usize),
}

#[derive(Clone)]
pub(crate) struct Draft {
    document: DocumentMut,
    /// A daemon without a config has nowhere to save.
    path: Option<PathBuf>,
    /// The new background images, which have not been saved yet, by the numbers of their cameras.
    backgrounds: BTreeMap<usize, InfraredImage>,
    /// The full names of the keys that have been set or removed.
    written: BTreeSet<String>,
}

/// Rust prints numbers and lists of them as TOML reads them, and prints an `f32` without spurious digits.
pub(crate) fn toml_of(value: impl Debug) -> Result<Value> {
    let text = format!("{value:?}").replace(".0,", ",").replace(".0]", "]");
    let text = text.trim_end_matches(".0").to_owned();
    let lines = if text.len() > 60 {
        text.replace("[[", "[\n  [").replace("], [", "],\n  [").replace("]]", "],\n]")
    } else {
        text
    };
    lines.parse().map_err(|_| anyhow!("the calibration holds a number that is not finite"))
}

impl Draft {
    pub fn of_file(path: &Path) -> Result<Self> {
        // The file must load first, so that its own errors are not blamed on the calibration.
        load_config(Some(path))?;
        Self::of_text(&read_small_text(path)?, Some(path))
    }

    pub fn of_text(text: &str, path: Option<&Path>) -> Result<Self> {
        Ok(Self {
            document: text.parse()?,
            path: path.map(Into::into),
            backgrounds: BTreeMap::new(),
            written: BTreeSet::new(),
        })
    }

    /// A copy in which no key counts as written yet.
    pub fn reopened(&self) -> Self {
        Self { written: BTreeSet::new(), ..self.clone() }
    }

    /// The path of the backup, which holds the file as it was before its last change.
    pub fn backup_path(path: &Path) -> PathBuf {
        path.with_added_extension("previous")
    }

    pub fn has(&self, section: &'static str, key: &str) -> bool {
        self.item(KeyLocation::Section(section)).and_then(|section| section.get(key)).is_some()
    }

    /// How many cameras a kind's sections describe.
    pub fn cameras(&self, section: &'static str) -> usize {
        (0..).take_while(|&number| self.item(KeyLocation::Camera(section, number)).is_some()).count()
    }

    pub fn has_section(&self, name: &str) -> bool {
        self.document.contains_key(name)
    }

    pub fn get(&self, place: KeyLocation, key: &str) -> Option<Value> {
        self.item(place)?.get(key)?.clone().into_value().ok()
    }

    pub fn tracker_urls(&self) -> Vec<&str> {
        let entries = (0..).map_while(|index| self.item(KeyLocation::Tracker(index)));
        entries.map(|entry| entry.get("url").unwrap_or(entry).as_str().unwrap_or_default()).collect()
    }

    /// A tracker's keys are named by its URL, which stays the same when the list is reordered.
    pub fn full_name(&self, place: KeyLocation, key: &str) -> String {
        match place {
            KeyLocation::Section(section) | KeyLocation::Camera(section, 0) => format!("{section}.{key}"),
            KeyLocation::Camera(section, number) => format!("{section}[{number}].{key}"),
            KeyLocation::Tracker(index) => format!("{}.{key}", self.tracker_urls().get(index).unwrap_or(&"")),
        }
    }

    pub fn written(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(String::as_str)
    }

    pub fn add_section(&mut self, name: &'static str) -> Result<()> {
        self.keys(KeyLocation::Section(name)).map(drop)
    }

    pub fn set(&mut self, place: KeyLocation, key: &str, value: Value) -> Result<()> {
        self.written.insert(self.full_name(place, key));
        let keys = self.keys(place)?;
        match keys.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => overwrite(old, value),
            None => _ = keys.insert(key, Item::Value(value)),
        }
        Ok(())
    }

    pub fn set_lens(&mut self, place: KeyLocation, lens: Option<Lens>) -> Result<()> {
        let Some(Lens { fx, fy, cx, cy, distortion }) = lens else { return self.remove(place, "lens") };
        let pinhole = [("fx", fx), ("fy", fy), ("cx", cx), ("cy", cy)].map(|(key, value)| Ok((key, toml_of(value)?)));
        let keys = pinhole.into_iter().chain([toml_of(distortion).map(|value| ("distortion", value))]);
        self.set(place, "lens", keys.collect::<Result<InlineTable>>()?.into())
    }

    /// Gives a key the value that it has in another draft, or none.
    pub fn copy(&mut self, place: KeyLocation, key: &str, (other, other_place): (&Self, KeyLocation)) -> Result<()> {
        if let (BACKGROUND, KeyLocation::Camera(_, number)) = (key, place) {
            self.backgrounds.remove(&number);
            self.backgrounds.extend(other.backgrounds.get(&number).map(|image| (number, image.clone())));
        }
        match other.get(other_place, key) {
            Some(mut value) => {
                value.decor_mut().clear();
                self.set(place, key, value)
            }
            None => self.remove(place, key),
        }
    }

    /// The key's comments move to the end of the file.
    pub fn remove(&mut self, place: KeyLocation, key: &str) -> Result<()> {
        self.written.insert(self.full_name(place, key));
        if self.get(place, key).is_none() {
            return Ok(());
        }
        let keys = self.keys(place)?;
        let above = text_of(keys.key(key).and_then(|key| key.leaf_decor().prefix()));
        let lines = above + &keys.remove(key).map(|item| item.to_string()).unwrap_or_default();
        self.append_comments(&lines);
        Ok(())
    }

    /// The section's comments move to the end of the file.
    pub fn remove_section_if_empty(&mut self, name: &str) {
        let Some(section) = self.document.get(name).and_then(Item::as_table).filter(|keys| keys.is_empty()) else {
            return;
        };
        let lines = text_of(section.decor().prefix()) + &text_of(section.decor().suffix());
        self.document.remove(name);
        self.append_comments(&lines);
    }

    /// Without an image, the background of the infrared camera with this number is forgotten.
    pub fn set_background(&mut self, number: usize, image: Option<InfraredImage>) -> Result<()> {
        let place = KeyLocation::Camera("infrared", number);
        self.written.insert(self.full_name(place, BACKGROUND));
        self.backgrounds.remove(&number);
        let Some(image) = image else { return self.remove(place, BACKGROUND) };
        self.backgrounds.insert(number, image);
        Ok(())
    }

    pub fn config(&self) -> Result<Config> {
        let path = self.path.clone().unwrap_or_default();
        let file = TomlFile::of_text(String::new(), self.document.to_string());
        // The file's warnings were logged when it was loaded, and a draft's line numbers would mean nothing to the
        // user.
        let loaded = tracing::subscriber::with_default(NoSubscriber::new(), || tabletide_config::parse(&file, &path));
        let mut config = loaded.map_err(|error| {
            anyhow!(
                "it is not saved: {}",
                error.to_string().trim_start_matches(|each: char| ": ".contains(each) || each.is_ascii_digit())
            )
        })?;
        for (number, saved) in config.references.backgrounds.iter_mut().enumerate() {
            *saved = self.backgrounds.get(&number).cloned().map(Into::into).or(saved.take());
        }
        Ok(config)
    }

    /// Returns the saved config. With a `previous_header`, the old file is kept as the backup, under that line.
    pub fn save(&mut self, previous_header: Option<&str>) -> Result<Config> {
        let config = self.config()?;
        let Some(path) = self.path.clone() else { return Ok(config) };
        ensure!(
            !path.metadata().is_ok_and(|file| file.permissions().readonly()),
            "{} is read-only\n  allow writing with chmod",
            path.display()
        );
        existing_folder_of(&path)?;
        let write = |file: &Path, bytes: &[u8]| {
            write_atomically(file, bytes, &path).map_err(|error| cannot_write(file, &error))
        };
        for (number, image) in std::mem::take(&mut self.backgrounds) {
            let place = KeyLocation::Camera("infrared", number);
            let camera = if number == 0 { String::new() } else { format!("camera{}-", number + 1) };
            // Two file names alternate, so that the backup keeps its own image.
            let name =
                |turn: u8| format!("{}.{camera}background-{turn}.png", path.file_stem().unwrap_or_default().display());
            let used = self.get(place, BACKGROUND);
            let name = if used.is_some_and(|used| used.as_str() == Some(&name(1))) { name(2) } else { name(1) };
            write(&path.with_file_name(&name), &png::encode_infrared(&image))?;
            self.set(place, BACKGROUND, name.into())?;
        }
        let mut text = self.document.to_string();
        let old = path.exists().then(|| read_small_text(&path)).transpose()?;
        if old.as_ref().is_some_and(|old| old.contains('\r')) {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if old.as_ref() == Some(&text) {
            return Ok(config);
        }
        let previous = previous_header.zip(old).map(|(header, old)| format!("{header}{old}"));
        ensure!(
            previous.iter().chain([&text]).all(|text| text.len() as u64 <= MAX_FILE_BYTES),
            "{} would be larger than 1 MiB, which is the limit",
            path.display()
        );
        if let Some(previous) = previous {
            write(&Self::backup_path(&path), previous.as_bytes())?;
        }
        write(&path, text.as_bytes())?;
        Ok(config)
    }

    fn append_comments(&mut self, lines: &str) {
        let mut trailing = text_of(Some(self.document.trailing()));
        for (_, comment) in lines.lines().filter_map(|line| line.split_once('#')) {
            trailing += &format!("#{comment}\n");
        }
        self.document.set_trailing(trailing);
    }

    fn item(&self, place: KeyLocation) -> Option<&Item> {
        match place {
            KeyLocation::Section(name) => self.item(KeyLocation::Camera(name, 0)),
            KeyLocation::Camera(name, number) => {
                let sections = self.document.get(name)?;
                if sections.is_table_like() { Some(sections).filter(|_| number == 0) } else { sections.get(number) }
            }
            KeyLocation::Tracker(index) => self.document.get("touch")?.get("sources")?.get(index),
        }
    }

    fn keys(&mut self, place: KeyLocation) -> Result<&mut dyn TableLike> {
        let keys = match place {
            KeyLocation::Section(name) => return self.keys(KeyLocation::Camera(name, 0)),
            KeyLocation::Camera(name, number) => {
                let sections = self.document.entry(name).or_insert(toml_edit::table());
                let section = if sections.is_table_like() {
                    Some(sections).filter(|_| number == 0)
                } else {
                    sections.get_mut(number)
                };
                section.and_then(Item::as_table_like_mut)
            }
            KeyLocation::Tracker(index) => {
                let entry = self.document.get_mut("touch").and_then(|touch| touch.get_mut("sources")?.get_mut(index));
                entry.and_then(|entry| {
                    if let Some(url) = entry.as_value_mut().filter(|value| value.is_str()) {
                        overwrite(url, InlineTable::from_iter([("url", url.clone().decorated(" ", ""))]).into());
                    }
                    entry.as_table_like_mut()
                })
            }
        };
        keys.context("the config file no longer has that sensor\n  restart the daemon")
    }
}

fn text_of(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
}

fn cannot_write(file: &Path, error: &io::Error) -> anyhow::Error {
    let advice = match error.kind() {
        ErrorKind::FileTooLarge => "raise the limit on a file's size, which `ulimit -f` shows",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "make room on its disk",
        _ => "this user must be allowed to write in its folder",
    };
    anyhow!("cannot write {}: {error}\n  {advice}", file.display())
}

/// Overwrites a list number by number, so that comments inside the list stay too.
fn overwrite(old: &mut Value, mut new: Value) {
    match (&mut *old, &new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (old, new) in old.iter_mut().zip(new) {
                overwrite(old, new.clone());
            }
        }
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}
