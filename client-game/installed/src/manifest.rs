//! The file `game.toml`, which says what a game is called and how it is started.

use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use tabletide_browser::Site;
use tabletide_files::{Given, TomlFile, read_small_text};
use toml::{Spanned, Value};

pub(crate) const FILE_NAME: &str = "game.toml";
const MAX_TEXT_CHARS: usize = 60;
const MAX_PICTURE_SIDE: u32 = 4096;
const NEEDS: [(&str, Need); 3] = [("sand", Need::Sand), ("outlines", Need::Outlines), ("touches", Need::Touches)];

#[derive(Debug, Clone, PartialEq)]
pub struct Manifest {
    pub title: String,
    pub blurb: String,
    pub needs: Option<Need>,
    pub(crate) folder: PathBuf,
    /// The picture's file, and when that was last changed.
    pub(crate) picture: Option<(PathBuf, SystemTime)>,
    pub(crate) launch: Launch,
}

/// What the table must sense.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Sand,
    Outlines,
    Touches,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Launch {
    Command {
        program: PathBuf,
        arguments: Vec<String>,
    },
    /// The folder `root` is served, and the browser opens `file` in it.
    Page {
        browser: PathBuf,
        root: PathBuf,
        file: String,
        sites: Vec<Site>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: Spanned<String>,
    blurb: Given<String>,
    picture: Given<String>,
    needs: Given<String>,
    command: Given<Value>,
    page: Given<String>,
    #[serde(default)]
    sites: Vec<Spanned<String>>,
}

impl Manifest {
    /// An error names the file without its folder, so that it fits on a tile.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let folder = &std::path::absolute(folder)?;
        let file = TomlFile::of_text(FILE_NAME.into(), read_small_text(&folder.join(FILE_NAME))?);
        let keys: Keys = file.parse()?;
        let launch = match (&keys.command, &keys.page) {
            (Some(command), None) => file.check("command", command, |command| Launch::command(command, folder))?,
            (None, Some(page)) => {
                let sites = keys.sites.iter().map(|site| file.check("sites", site, |url| url.parse()));
                let sites = sites.collect::<Result<_>>()?;
                file.check("page", page, |page| Launch::page(page, folder, sites))?
            }
            (Some(_), Some(page)) => {
                return Err(file.error(&page.span(), "there is a `command` too\n  remove one of the two"));
            }
            (None, None) => {
                return Err(file.error(&keys.name.span(), "nothing starts this game\n  add a `command` or a `page`"));
            }
        };
        Ok(Self {
            title: file.check("name", &keys.name, |name| {
                ensure!(!name.trim().is_empty(), "it is empty");
                one_line(name)
            })?,
            blurb: file.check_if_given("blurb", &keys.blurb, |blurb| one_line(blurb))?.unwrap_or_default(),
            needs: keys.needs.as_ref().map(|typed| file.one_of("need", typed, NEEDS)).transpose()?,
            picture: file.check_if_given("picture", &keys.picture, |name| picture(name.trim(), folder))?,
            folder: folder.clone(),
            launch,
        })
    }
}

impl Launch {
    fn command(typed: &Value, folder: &Path) -> Result<Self> {
        const UNCLOSED: &str = "a quotation mark is not closed";
        let words = match typed {
            // On Windows a backslash belongs to a path.
            Value::String(line) if cfg!(windows) => shlex::split(&line.replace('\\', r"\\")).context(UNCLOSED)?,
            Value::String(line) => shlex::split(line).context(UNCLOSED)?,
            list => list.clone().try_into().ok().context("it must be text, or a list of texts")?,
        };
        let (name, arguments) = words.split_first().context("it is empty")?;
        // A bare name may be that of a program in the game's own folder.
        let search = std::env::var_os("PATH").unwrap_or_default();
        let search = std::env::join_paths(std::iter::once(folder.into()).chain(std::env::split_paths(&search)))?;
        match which::which_in(name, Some(search), folder) {
            Ok(program) => Ok(Self::Command { program, arguments: arguments.into() }),
            Err(_) if folder.join(name).is_file() => bail!("{name:?} may not be run\n  allow it with chmod +x"),
            Err(_) => bail!("there is no program {name:?}\n  build it, or install it"),
        }
    }

    fn page(typed: &str, folder: &Path, sites: Vec<Site>) -> Result<Self> {
        let path = Path::new(typed.trim());
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(is_inside && folder.join(path).is_file(), "the game's folder has no file {typed:?}");
        Ok(Self::Page {
            browser: tabletide_browser::find(None).context("a page needs Chromium or Chrome\n  install one")?,
            root: folder.join(path.parent().unwrap_or(path)),
            file: path.file_name().unwrap_or_default().to_string_lossy().into(),
            sites,
        })
    }
}

fn one_line(text: &str) -> Result<String> {
    let line = text.trim().replace(char::is_control, " ");
    ensure!(line.chars().count() <= MAX_TEXT_CHARS, "it has more than {MAX_TEXT_CHARS} characters, which is the limit");
    Ok(line)
}

fn picture(name: &str, folder: &Path) -> Result<(PathBuf, SystemTime)> {
    let path = folder.join(name);
    ensure!(path.is_file(), "the game's folder has no file {name:?}");
    let header = image::io::Reader::open(&path)?.with_guessed_format()?.into_dimensions();
    let (width, height) = header.map_err(|_| anyhow!("{name:?} is neither a PNG nor a JPEG"))?;
    ensure!(
        width.max(height) <= MAX_PICTURE_SIDE,
        "it is larger than {MAX_PICTURE_SIDE} pixels a side, which is the limit"
    );
    let changed = path.metadata()?.modified()?;
    Ok((path, changed))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Manifest> {
        let folder = tempfile::tempdir().unwrap();
        image::RgbImage::new(4, 2).save(folder.path().join("tile.png")).unwrap();
        std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
        Manifest::read(folder.path())
    }

    #[test]
    fn the_sample_of_version_1_keeps_its_meaning_however_its_command_is_typed() {
        let sample = include_str!("../tests/game-1.toml");
        let as_line = format!("\u{feff}{}", sample.replace(r#"["sh", "my game.sh"]"#, r#""sh 'my game.sh'""#));
        for text in [sample, &as_line.replace('\n', "\r\n")] {
            let Manifest { title, blurb, needs, picture, launch, .. } = read(text).unwrap();
            assert_eq!((&*title, &*blurb, needs), ("Käfer", "Lead them home", Some(Need::Sand)));
            let Launch::Command { program, arguments } = launch else { panic!() };
            assert!(program.ends_with("sh") && arguments == ["my game.sh"] && picture.unwrap().0.ends_with("tile.png"));
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, words) in [
            ("comand = 'sh'", "the nearest known key is `command`"),
            ("command = 'no-such-program-here'", "there is no program"),
            ("command = './tile.png'", "chmod +x"),
            ("command = []", "it is empty"),
            ("command = 5", "must be text"),
            ("command = 'sh \"a'", "not closed"),
            ("page = '../tile.png'", "has no file"),
            ("page = 'index.html'\ncommand = 'sh'", "remove one"),
            ("picture = 'game.toml'\ncommand = 'sh'", "neither a PNG nor a JPEG"),
            ("picture = 'tile.jpg'\ncommand = 'sh'", "has no file"),
            ("needs = 'snad'\ncommand = 'sh'", "the nearest known need is `sand`"),
            ("sites = ['example.org']\npage = 'tile.png'", "not a web address"),
            (&format!("blurb = '{}'\ncommand = 'sh'", "x".repeat(61)), "the limit"),
        ] {
            let message = read(&format!("name = 'It'\n{text}")).unwrap_err().to_string();
            assert!(message.starts_with("game.toml:2: ") && message.contains(words), "{message}");
        }
    }
}
