//! Runs the command to its end, or beside the test.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use tabletide_protocol::{Client, Event, Message, Request, Source, SourceState, Steer};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A copy of the first frames of tools/tests/samples/sandbox.
pub fn sandbox_recording(frames: usize) -> tempfile::TempDir {
    let (folder, original) = (tempfile::tempdir().unwrap(), root().join("tools/tests/samples/sandbox"));
    std::fs::create_dir(folder.path().join("depth")).unwrap();
    let frames = (0..frames).map(|frame| format!("depth/{frame:06}.png"));
    for name in frames.chain(["camera.toml".into(), "table.toml".into()]) {
        std::fs::copy(original.join(&name), folder.path().join(name)).unwrap();
    }
    folder
}

#[track_caller]
pub fn await_that(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// In the project's root, and without a display.
pub fn tabletide(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabletide"));
    command.args(words.split_whitespace()).current_dir(root()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// Its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Its one message.
#[track_caller]
pub fn fail(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{message}");
    assert!(message.starts_with("error: ") && message.lines().count() <= 2, "{message}");
    message
}

/// A folder for a test's files. In a command's words, `@` stands for it.
pub struct Desk(pub tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = tabletide("");
        command.args(
            words.split_whitespace().map(|word| word.strip_prefix('@').map_or(word.into(), |name| self.path(name))),
        );
        command
    }

    #[track_caller]
    pub fn run(&self, words: &str) -> String {
        succeed(&mut self.command(words))
    }

    #[track_caller]
    pub fn info(&self, file: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("info --json {file}"))).unwrap()
    }

    /// All but `hello` and the heights.
    #[track_caller]
    pub fn exported(&self, words: &str) -> Vec<Message> {
        self.run(&format!("export {words} --out @exported --frame last"));
        self.text("exported/messages.jsonl").lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Follows a stream until it closes.
pub fn hear_out(mut client: Client, mut meanwhile: impl FnMut(&Message)) -> Vec<Message> {
    let mut messages = Vec::new();
    loop {
        for event in Some(client.wait(PATIENCE)).filter(|events| !events.is_empty()).expect("a message") {
            let Event::Message(message) = event else { return messages };
            meanwhile(messages.push_mut(message));
        }
    }
}

/// A process that is ended when this is dropped.
pub struct Running {
    pub child: Child,
    pub lines: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let (mut child, (sender, lines)) = (command.stdout(Stdio::piped()).spawn().unwrap(), mpsc::channel());
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// A daemon on a free port, and its URL.
    pub fn daemon(words: &str) -> (Self, String) {
        Self::listening(&mut tabletide(&format!("serve {words}")))
    }

    /// A daemon or a replay on a free port, and its URL.
    pub fn listening(command: &mut Command) -> (Self, String) {
        let server = Self::start(command.args(["--listen", "127.0.0.1:0"]));
        let url = server.line_with("ws://");
        (server, url)
    }

    #[track_caller]
    pub fn line_with(&self, text: &str) -> String {
        let start = Instant::now();
        loop {
            match self.lines.recv_timeout(PATIENCE.saturating_sub(start.elapsed())) {
                Ok(line) if line.contains(text) => return line,
                Ok(_) => {}
                Err(error) => panic!("no line with {text:?}: {error}"),
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn address(url: &str) -> &str {
    url.split('/').nth(2).unwrap()
}

/// Keeps the simulator's hands where they are steered until something has happened.
#[track_caller]
pub fn steer_until(client: &mut Client, hands: &[Steer], mut has_happened: impl FnMut(&Client) -> bool) {
    let start = Instant::now();
    while !has_happened(client) {
        assert!(start.elapsed() < PATIENCE);
        hands.iter().for_each(|&hand| _ = client.send(&Request::Steer(hand)));
        client.wait(Duration::from_millis(30));
    }
}

/// A daemon with a config file in a folder of its own, and a client of it.
pub struct Served {
    pub daemon: Running,
    pub url: String,
    pub client: Client,
    pub folder: tempfile::TempDir,
}

impl Served {
    /// `prepare` gets the daemon's command, and the folder.
    pub fn start(config: &str, prepare: impl FnOnce(&mut Command, &Path)) -> Self {
        let (folder, mut serve) = (tempfile::tempdir().unwrap(), tabletide("serve --listen 127.0.0.1:0 --config"));
        std::fs::write(folder.path().join("table.toml"), format!("[table]\nsize_mm = [1000, 750]\n{config}")).unwrap();
        prepare(serve.arg(folder.path().join("table.toml")), folder.path());
        let daemon = Running::start(&mut serve);
        let url = daemon.line_with("ws://");
        Self { client: Client::connect(&url).unwrap(), daemon, url, folder }
    }

    /// The messages up to the first that passes a test.
    #[track_caller]
    pub fn until(&mut self, mut is_it: impl FnMut(&Message) -> bool) -> Vec<Message> {
        let (start, mut messages) = (Instant::now(), Vec::new());
        loop {
            assert!(start.elapsed() < PATIENCE, "{:?}", self.client.state().sources());
            let known = messages.len();
            let events = self.client.wait(Duration::from_millis(50)).into_iter();
            messages.extend(
                events.filter_map(|event| if let Event::Message(message) = event { Some(message) } else { None }),
            );
            if messages[known..].iter().any(&mut is_it) {
                return messages;
            }
        }
    }

    /// Waits until every source is in this state, with these words in its text.
    #[track_caller]
    pub fn await_status(&mut self, state: SourceState, words: &str) -> Vec<Message> {
        let holds =
            |all: &[Source]| !all.is_empty() && all.iter().all(|each| each.state == state && each.text.contains(words));
        if holds(self.client.state().sources()) {
            return Vec::new();
        }
        self.until(|message| matches!(message, Message::Status(status) if holds(&status.sources)))
    }

    #[track_caller]
    pub fn await_frames(&mut self, sensor: &str, count: usize) {
        let mut frames = 0;
        self.until(|message| {
            frames += usize::from(matches!(message, Message::Shapes(shapes) if shapes.sensor == sensor));
            frames >= count
        });
    }
}

#[cfg(target_os = "linux")]
pub fn signal(process: u32, signal: nix::sys::signal::Signal) {
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(process as i32), signal).unwrap();
}

pub fn virtual_display() -> (Running, String) {
    let server = Running::start(Command::new("Xvfb").args("-displayfd 1 -noreset -screen 0 1280x800x24".split(' ')));
    let display = format!(":{}", server.line_with(""));
    (server, display)
}

pub struct Picture {
    pub size: [f32; 2],
    channels: usize,
    bytes: Vec<u8>,
}

impl Picture {
    pub fn read(path: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        Self { size: [frame.width as f32, frame.height as f32], channels: frame.color_type.samples(), bytes }
    }

    pub fn at(&self, [x, y]: [f32; 2]) -> [f32; 3] {
        let pixel = &self.bytes[(y as usize * self.size[0] as usize + x as usize) * self.channels..];
        [0, 1, 2].map(|channel| pixel[channel].into())
    }
}
