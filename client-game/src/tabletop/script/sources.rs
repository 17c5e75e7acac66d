//! A script's files: the built-in ones or a folder's. They run as one text, in the order of their names.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rhai::EvalAltResult;
use tabletide_toml_file::read_small_text;

const KIT: (&str, &str) = ("kit.rhai", include_str!("kit.rhai"));
const MOST_FILES: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sources(BTreeMap<String, String>);

impl Sources {
    pub fn built_in(files: &[(&str, &str)]) -> Self {
        Self(files.iter().chain([&KIT]).map(|&(name, text)| (name.into(), text.into())).collect())
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }

    pub(super) fn joined(&self) -> String {
        self.lines().flat_map(|(.., line)| [line, "\n"]).collect()
    }

    /// From a line of the joined text to `file:line`.
    pub(super) fn place(&self, line: usize) -> String {
        let place = self.lines().take(line).last();
        place.map_or("the script".into(), |(name, number, _)| format!("{name}:{number}"))
    }

    /// An error without a place is put at the first line with `landmark`.
    pub(super) fn explain(&self, error: &EvalAltResult, landmark: &str) -> String {
        let calls = std::iter::successors(Some(error), |error| match error {
            EvalAltResult::ErrorInFunctionCall(.., inner, _) => Some(&**inner),
            _ => None,
        });
        let mut lines = Vec::from_iter(calls.filter_map(|error| error.position().line()));
        let line = lines.pop().or_else(|| Some(1 + self.lines().position(|(.., line)| line.contains(landmark))?));
        let problem = match error.unwrap_inner() {
            EvalAltResult::ErrorRuntime(thrown, _) => thrown.to_string(),
            error => error.to_string().split(" (line ").next().unwrap_or_default().into(),
        };
        let caller = lines.pop().map_or(String::new(), |line| format!("\n  called from {}", self.place(line)));
        format!("{}: {:.200}{caller}", self.place(line.unwrap_or(0)), problem.replace(char::is_control, " "))
    }

    fn lines(&self) -> impl Iterator<Item = (&str, usize, &str)> {
        self.0.iter().flat_map(|(name, text)| text.lines().zip(1..).map(move |(line, number)| (&**name, number, line)))
    }
}

pub(crate) struct Folder {
    path: PathBuf,
    seen: Option<Result<Sources, String>>,
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), seen: None }
    }

    pub fn forget(&mut self) {
        self.seen = None;
    }

    /// What is in it, if that has changed. A folder that is not there at first is made from `built_in`.
    pub fn news(&mut self, built_in: &Sources) -> Option<Result<Sources, String>> {
        let seeded = if self.seen.is_none() && !self.path.exists() { self.seed(built_in) } else { Ok(()) };
        let now = Some(seeded.and_then(|()| self.read()).map_err(|error| format!("{error:#}")));
        (self.seen != now).then(|| self.seen.clone_from(&now)).and(now)
    }

    fn seed(&self, built_in: &Sources) -> Result<()> {
        let write = |(name, text): (&String, &String)| {
            std::fs::File::create_new(self.path.join(name))?.write_all(text.as_bytes())
        };
        let written = std::fs::create_dir_all(&self.path).and_then(|()| built_in.files().try_for_each(write));
        written.with_context(|| format!("cannot write the scripts into {}", self.path.display()))
    }

    fn read(&self) -> Result<Sources> {
        let (folder, mut files) = (self.path.display(), BTreeMap::new());
        for entry in self.path.read_dir().with_context(|| format!("cannot read {folder}"))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            // Editors and file managers leave hidden copies.
            if name.to_lowercase().ends_with(".rhai") && !name.starts_with('.') {
                ensure!(files.len() < MOST_FILES, "{folder} has more than {MOST_FILES} scripts, which is the limit");
                files.insert(name, read_small_text(&entry.path())?);
            }
        }
        ensure!(!files.is_empty(), "{folder} has no .rhai file\n  remove it and press F5, to get the built-in ones");
        Ok(Sources(files))
    }
}
