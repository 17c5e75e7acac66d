//! A config file that is being changed: its comments stay, it is checked like any other, and it is saved whole or not at all.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tabletide_files::{MAX_FILE_BYTES, TomlFile, existing_folder_of, read_small_text, write_whole};
use tabletide_input::{InfraredImage, Lens};
use toml_edit::{DocumentMut, InlineTable, Item, RawString, TableLike, Value};
use tracing::subscriber::NoSubscriber;

use super::{Config, file};

/// Where a key is.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Place {
    Section(&'static str),
    /// By its index in `touch.sources`.
    Tracker(usize),
}

#[derive(Clone)]
pub(crate) struct Draft {
    document: DocumentMut,
    /// A daemon without a config has nowhere to save.
    path: Option<PathBuf>,
    background: Option<InfraredImage>,
}

/// Rust prints numbers and lists of them as TOML reads them, an `f32` with no more digits than it has.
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
        // It must load, so that its faults are not blamed on the calibration.
        Config::load(Some(path))?;
        Self::of_text(&read_small_text(path)?, Some(path))
    }

    pub fn of_text(text: &str, path: Option<&Path>) -> Result<Self> {
        Ok(Self { document: text.parse()?, path: path.map(Into::into), background: None })
    }

    /// Where the file is kept as it was before its last change.
    pub fn previous(path: &Path) -> PathBuf {
        path.with_added_extension("previous")
    }

    pub fn has(&self, section: &str, key: &str) -> bool {
        self.document.get(section).and_then(|section| section.get(key)).is_some()
    }

    pub fn add_section(&mut self, name: &'static str) -> Result<()> {
        self.keys(Place::Section(name)).map(drop)
    }

    pub fn set(&mut self, place: Place, key: &str, value: Value) -> Result<()> {
        let keys = self.keys(place)?;
        match keys.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => overwrite(old, value),
            None => _ = keys.insert(key, Item::Value(value)),
        }
        Ok(())
    }

    pub fn set_lens(&mut self, place: Place, lens: Option<Lens>) -> Result<()> {
        let Some(Lens { fx, fy, cx, cy, distortion }) = lens else { return self.remove(place, "lens") };
        let pinhole = [("fx", fx), ("fy", fy), ("cx", cx), ("cy", cy)].map(|(key, value)| Ok((key, toml_of(value)?)));
        let keys = pinhole.into_iter().chain([toml_of(distortion).map(|value| ("distortion", value))]);
        self.set(place, "lens", keys.collect::<Result<InlineTable>>()?.into())
    }

    /// The key's comments move to the end of the file.
    pub fn remove(&mut self, place: Place, key: &str) -> Result<()> {
        if matches!(place, Place::Section(section) if !self.has(section, key)) {
            return Ok(());
        }
        let (keys, text) = (self.keys(place)?, |raw: Option<&RawString>| {
            raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
        });
        let above = text(keys.key(key).and_then(|key| key.leaf_decor().prefix()));
        let lines = above + &keys.remove(key).map(|item| item.to_string()).unwrap_or_default();
        let comments = lines.lines().filter_map(|line| Some(format!("#{}\n", line.split_once('#')?.1)));
        let trailing = comments.fold(text(Some(self.document.trailing())), |all, comment| all + &comment);
        self.document.set_trailing(trailing);
        Ok(())
    }

    pub fn set_background(&mut self, image: InfraredImage) {
        self.background = Some(image);
    }

    pub fn config(&self) -> Result<Config> {
        let (path, file) =
            (self.path.clone().unwrap_or_default(), TomlFile::of_text(String::new(), self.document.to_string()));
        // The file has had its warnings, and the lines of a draft mean nothing to anybody.
        let loaded = tracing::subscriber::with_default(NoSubscriber::new(), || file::load(&file, &path));
        let mut config = loaded.map_err(|error| {
            anyhow!(
                "it is not saved: {}",
                error.to_string().trim_start_matches(|each: char| ": ".contains(each) || each.is_ascii_digit())
            )
        })?;
        config.landmarks.background = self.background.clone().map(Into::into).or(config.landmarks.background);
        Ok(config)
    }

    /// Returns what it now says.
    pub fn save(&mut self) -> Result<Config> {
        let config = self.config()?;
        let Some(path) = self.path.clone() else { return Ok(config) };
        ensure!(
            !path.metadata().is_ok_and(|file| file.permissions().readonly()),
            "{} is read-only\n  allow writing with chmod",
            path.display()
        );
        existing_folder_of(&path)?;
        let write = |file: &Path, bytes: &[u8]| {
            write_whole(file, bytes, &path).map_err(|error| {
                anyhow!("cannot write {}: {error}\n  this user must be allowed to write in its folder", file.display())
            })
        };
        if let Some(image) = self.background.take() {
            // Two names take turns, so that the previous file keeps its image.
            let name = |turn: u8| format!("{}.background-{turn}.png", path.file_stem().unwrap_or_default().display());
            let used = self.document.get("infrared").and_then(|section| section.get("background")?.as_str());
            let name = if used == Some(&name(1)) { name(2) } else { name(1) };
            write(&path.with_file_name(&name), &crate::recording::encode_infrared(&image))?;
            self.set(Place::Section("infrared"), "background", name.into())?;
        }
        let (mut text, old) = (self.document.to_string(), path.exists().then(|| fs::read(&path)).transpose()?);
        if old.as_ref().is_some_and(|old| old.contains(&b'\r')) {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        ensure!(
            text.len() as u64 <= MAX_FILE_BYTES,
            "{} would be larger than 1 MiB, which is the limit",
            path.display()
        );
        if old.as_deref() != Some(text.as_bytes()) {
            old.map(|old| write(&Self::previous(&path), &old)).transpose()?;
            write(&path, text.as_bytes())?;
        }
        Ok(config)
    }

    fn keys(&mut self, place: Place) -> Result<&mut dyn TableLike> {
        let keys = match place {
            Place::Section(name) => self.document.entry(name).or_insert(toml_edit::table()).as_table_like_mut(),
            Place::Tracker(index) => {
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

/// Number by number, so that comments within a list stay too.
fn overwrite(old: &mut Value, mut new: Value) {
    match (&mut *old, &new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter_mut().zip(new).for_each(|(old, new)| overwrite(old, new.clone()));
        }
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}
