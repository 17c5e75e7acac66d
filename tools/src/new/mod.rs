//! `tabletide new` makes a small game to start from.

mod picture;
mod templates;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tabletide_files::{TempFolder, existing_folder_of};
use tabletide_recording::Destination;

use templates::{COMMON, Language, Template};

const MAX_NAME_CHARS: usize = 40;

/// Make a small game, with its manifest and a test, in a new folder
#[derive(Debug, clap::Args)]
pub struct NewArgs {
    /// The new folder, whose name is the game's
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// What the game is written in
    #[arg(long, ignore_case = true)]
    language: Language,
    /// For Rust: the git URL or the folder of Tabletide's source [default: where this program was built]
    #[arg(long, value_name = "URL|FOLDER")]
    source: Option<String>,
}

impl NewArgs {
    pub fn run(self) -> Result<()> {
        let name = name_of(&self.folder)?;
        ensure!(!self.folder.exists(), "{} exists already\n  choose another name", self.folder.display());
        let kit = if self.language == Language::Rust { kit_dependency(self.source.as_deref())? } else { String::new() };
        let template = self.language.template();
        let steps = steps(&template);
        let title = format!("{}{}", name[..1].to_uppercase(), name[1..].replace(['-', '_'], " "));
        let fill = |text: &str| {
            let text = text.replace("{{steps}}", &steps).replace("My Game", &title).replace("my-game", name);
            text.replace("{{source}}", &kit)
        };

        let draft = TempFolder::new_in(existing_folder_of(&self.folder)?)?;
        let ignores = (".gitignore", template.git_ignores);
        for &(path, text) in COMMON.iter().chain(template.files).chain(template.client).chain([&ignores]) {
            let start = if path == "game.toml" { format!("{}\n", template.start) } else { String::new() };
            let path = draft.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
            std::fs::write(path, fill(&[text, &start].concat()))?;
        }
        std::fs::write(draft.path().join("picture.png"), picture::tile()?)?;
        let recording = Destination { path: draft.path().join("scene.mcap"), may_replace: false };
        crate::simulate::record(&draft.path().join("scene.toml"), recording)?;
        std::fs::rename(draft.path(), &self.folder)
            .with_context(|| format!("cannot make {}", self.folder.display()))?;
        Ok(writeln!(std::io::stdout(), "Made {}. {}", self.folder.display(), fill(&steps))?)
    }
}

/// The name goes into code, commands and a crate's name, so it must be plain.
fn name_of(folder: &Path) -> Result<&str> {
    let is_plain = |name: &&str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|each| each.is_ascii_alphanumeric() || "-_".contains(each))
            && name.len() <= MAX_NAME_CHARS
    };
    let name = folder.file_name().and_then(|name| name.to_str()).filter(is_plain).with_context(|| {
        format!(
            "a name begins with a letter, and has up to {MAX_NAME_CHARS} letters from a to z, digits, - and _\n  \
             try one such as sand-race; the title that players see can be changed in game.toml"
        )
    })?;
    ensure!(
        !tabletide_game::game_names().any(|own| own == name),
        "a built-in game is called {name}\n  choose another name"
    );
    Ok(name)
}

/// The keys with which Cargo finds the kit.
fn kit_dependency(source: Option<&str>) -> Result<String> {
    if let Some(url) = source.filter(|source| source.contains("://")) {
        return Ok(format!("git = {}", toml::Value::from(url)));
    }
    let root = source.map_or(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), PathBuf::from);
    let Ok(kit) = root.join("client-game/kit").canonicalize() else {
        bail!(
            "a game in Rust is built from Tabletide's source, which is not there\n  give its git URL or its folder with --source"
        )
    };
    Ok(format!("path = {}", toml::Value::from(kit.to_string_lossy().as_ref())))
}

fn steps(Template { build, test, needs, .. }: &Template) -> String {
    format!(
        "It needs {needs}. In its folder, build it and test it:\n\n    {build}\n    {test}\n\n\
         To play it, start a table, such as `tabletide serve simulator`, and run:\n\n    tabletide play my-game --games .."
    )
}
