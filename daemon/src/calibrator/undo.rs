//! The config as it was before the last step of a calibration, and how that step is taken back.
//!
//! Only the keys that the step wrote are restored. Everything else in the config may have been edited since, and stays.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tabletide_files::read_small_text;

use crate::config_file::{Draft, KeyLocation};

/// The keys that are part of a calibration, by their sections.
const SECTION_KEYS: [(&str, &[&str]); 5] = [
    ("table", &["size_mm", "grid", "height_range_mm", "floor_mm"]),
    ("depth", &["serial", "corners_mm", "walls_mm"]),
    ("infrared", &["serial", "corners_px", "image_px", "lens", "background"]),
    ("projector", &["corners", "clip_from_table", "calibrated_size_mm", "calibrated_corners_mm"]),
    ("simulator", &["size_mm"]),
];
const TRACKER_KEYS: &[&str] = &["corners", "lens", "flip", "rotation"];
/// The `.previous` file's first line is this, and then its [`Step`] in JSON.
const HEADER: &str = "# The config before its last change: ";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Step {
    pub name: String,
    /// Whether the last change was to undo it.
    pub is_undone: bool,
    /// The full names of the keys that it wrote. If they are not known, it may have written any calibration key.
    keys: Option<Vec<String>>,
}

impl Step {
    /// The step whose edits `draft` holds.
    pub fn of(name: &str, draft: &Draft) -> Self {
        Self { name: name.into(), is_undone: false, keys: Some(draft.written().map(String::from).collect()) }
    }

    pub fn header(&self) -> Result<String> {
        Ok(format!("{HEADER}{}\n", serde_json::to_string(self)?))
    }

    fn has_written(&self, full_name: &str) -> bool {
        self.keys.as_ref().is_none_or(|keys| keys.iter().any(|key| key == full_name))
    }
}

#[derive(Clone)]
pub(super) struct Backup {
    pub step: Step,
    pub draft: Draft,
}

impl Backup {
    /// Reads the backup beside a config file, if there is one.
    pub fn read(config: &Path) -> Result<Option<Self>> {
        let path = Draft::backup_path(config);
        if !path.exists() {
            return Ok(None);
        }
        let text = read_small_text(&path)?;
        let step = text.lines().next().and_then(|line| serde_json::from_str(line.strip_prefix(HEADER)?).ok());
        let step = step.unwrap_or(Step { name: "the last change".into(), is_undone: false, keys: None });
        let draft = Draft::of_text(&text, Some(config)).ok();
        let draft = draft.with_context(|| format!("{} is damaged, so nothing can be undone", path.display()))?;
        Ok(Some(Self { step, draft }))
    }

    /// Gives the step's keys their old values in `current`. Returns the step that would reverse this.
    pub fn restore(&self, current: &mut Draft) -> Result<Step> {
        let size_mm = current.get(KeyLocation::Section("table"), "size_mm");
        let mut restored = Vec::new();
        for (old_place, place, keys) in self.shared_places(current) {
            for key in keys {
                let full_name = current.full_name(place, key);
                if self.step.has_written(&full_name) {
                    current.copy(place, key, (&self.draft, old_place))?;
                    restored.push(full_name);
                }
            }
        }
        for (section, _) in SECTION_KEYS.into_iter().filter(|(section, _)| !self.draft.has_section(section)) {
            current.remove_section_if_empty(section);
        }
        // Keys that were typed since may need a size where there was none.
        if let Some(size_mm) = size_mm.filter(|_| !current.has("table", "size_mm") && current.config().is_err()) {
            current.set(KeyLocation::Section("table"), "size_mm", size_mm)?;
        }
        Ok(Step { name: self.step.name.clone(), is_undone: !self.step.is_undone, keys: Some(restored) })
    }

    /// For each section and tracker: its place in the backup, its place in `current`, and its calibration keys. A
    /// sensor that only one of the two files has was added or removed by the user, and is left alone.
    fn shared_places(&self, current: &Draft) -> Vec<(KeyLocation, KeyLocation, &'static [&'static str])> {
        let mut places = Vec::new();
        for (section, keys) in SECTION_KEYS {
            let was_removed = self.draft.has(section, "source") && !current.has_section(section);
            let was_added = current.has(section, "source") && !self.draft.has_section(section);
            let is_left_alone = was_removed || (was_added && self.step.keys.is_none());
            if !is_left_alone {
                let count = current.cameras(section).min(self.draft.cameras(section)).max(1);
                places.extend(
                    (0..count).map(|number| KeyLocation::Camera(section, number)).map(|place| (place, place, keys)),
                );
            }
        }
        let old_urls = self.draft.tracker_urls();
        for (index, url) in current.tracker_urls().into_iter().enumerate() {
            if let Some(old_index) = old_urls.iter().position(|old| *old == url) {
                places.push((KeyLocation::Tracker(old_index), KeyLocation::Tracker(index), TRACKER_KEYS));
            }
        }
        places
    }
}
