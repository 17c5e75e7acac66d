//! A game that uses only the kit's public interface, in a real window.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use clap::Parser;
use tabletide_kit::protocol::State;
use tabletide_kit::*;

const SHADERS: usize = 50;

struct Still;

impl Game for Still {
    type Event = u8;
    type Tuning = ();

    fn new(_: u64, _: bool, (): ()) -> Self {
        Self
    }

    fn step(&mut self, _: &State, _: &Input, _: &mut Vec<u8>) {}

    fn status_line(&self) -> String {
        String::new()
    }
}

struct Blue(f32);

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    blue: Given<f32>,
}

impl Options for Blue {
    type Keys = Keys;

    fn read(keys: Keys, file: &TomlFile, _: &Path) -> Result<Self> {
        Ok(Self(file.number_if_given("blue", &keys.blue, 0.0..=1.0)?.unwrap_or(0.0)))
    }
}

struct Stripes<const IS_OPENED: bool>(Vec<Shader>);

impl<const IS_OPENED: bool> View for Stripes<IS_OPENED> {
    type Game = Still;
    type Options = Blue;
    const INFO: GameInfo = GameInfo::new(if IS_OPENED { "stripes" } else { "other" }, "");

    fn new(&Blue(blue): &Blue) -> Result<Self> {
        assert!(IS_OPENED);
        let source =
            |red| format!("#version 100\nvoid main() {{ gl_FragColor = vec4({red}.0 / 255.0, 0.0, {blue:?}, 1.0); }}");
        (0..SHADERS).map(|red| Shader::opaque(&source(red))).collect::<Result<_>>().map(Self)
    }

    fn draw(&mut self, canvas: &mut Canvas, _: &mut ViewContext, _: &Session<Still>, _: &Connection) {
        for (index, shader) in self.0.iter_mut().enumerate() {
            canvas.shader_rect(
                shader,
                vec2(20.0 * index as f32 + 10.0, 0.0),
                vec2(20.0, 40.0),
                Colour::WHITE,
                Default::default(),
            );
        }
    }
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn a_game_has_its_own_settings_and_any_number_of_shaders_and_no_other_game_is_loaded() {
    // A process cannot safely change its own DISPLAY, so the test runs itself again.
    if std::env::var_os("HAS_OWN_DISPLAY").is_none() {
        let mut server = Command::new("Xvfb").args(["-displayfd", "1"]).stdout(Stdio::piped()).spawn().unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut again = Command::new(std::env::current_exe().unwrap());
        let status = again.arg("--ignored").env("DISPLAY", format!(":{number}")).env("HAS_OWN_DISPLAY", "1").status();
        server.kill().and_then(|()| server.wait()).unwrap();
        return assert!(status.unwrap().success());
    }
    let folder = tempfile::tempdir().unwrap();
    let [settings, picture] = ["games.toml", "game.png"].map(|name| folder.path().join(name));
    std::fs::write(&settings, "blue = 1\nvolume = 0").unwrap();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    let flags =
        Flags::parse_from(["game", "--seconds=0.3", "--connect", &address, "--screenshot", picture.to_str().unwrap()]);
    let launcher = Launcher::default().with::<Stripes<false>>().with::<Stripes<true>>();
    launcher.run(Some("stripes"), &flags, launcher.read_settings(Some(&settings), None).unwrap()).unwrap();

    let mut png = png::Decoder::new(BufReader::new(std::fs::File::open(picture).unwrap())).read_info().unwrap();
    let row = png.next_row().unwrap().unwrap();
    assert!(
        row.data()
            .as_chunks::<3>()
            .0
            .iter()
            .skip(10)
            .step_by(20)
            .copied()
            .eq((0..SHADERS).map(|red| [red as u8, 0, 255]))
    );
}
