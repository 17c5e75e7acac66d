//! Saves a match in the background, and reports how each save went.

use std::sync::mpsc::{self, Receiver};

use super::saves::SaveFile;
use tabletide_files::BackgroundWriter;

struct Snapshot {
    text: String,
    moves: usize,
}

pub(super) enum SaveReport {
    Saved { moves: usize },
    Warning(String),
}

pub(super) struct Saver {
    writer: BackgroundWriter<Snapshot>,
    reports: Receiver<SaveReport>,
}

impl Saver {
    pub fn start(mut file: SaveFile) -> Self {
        let (sender, reports) = mpsc::channel();
        let writer = BackgroundWriter::start(move |Snapshot { text, moves }| {
            let mut warnings = Vec::new();
            let is_saved = file.write(text, &mut warnings);
            for warning in warnings {
                let _ = sender.send(SaveReport::Warning(warning));
            }
            if is_saved {
                let _ = sender.send(SaveReport::Saved { moves });
            }
        });
        Self { writer, reports }
    }

    pub fn save(&self, text: String, moves: usize) {
        self.writer.write(Snapshot { text, moves });
    }

    pub fn reports(&self) -> impl Iterator<Item = SaveReport> {
        self.reports.try_iter()
    }

    /// Waits until the file has the last save.
    pub fn flush(&self) {
        self.writer.flush();
    }
}
