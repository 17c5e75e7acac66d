//! Runs the command to its end, or beside the test.

mod camera_files;
mod folder;
mod projector;
mod running;
mod screen;
mod served;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub use camera_files::*;
pub use folder::*;
pub use projector::*;
pub use running::*;
pub use screen::*;
pub use served::*;

/// Only a failing test waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(90);

pub fn root() -> PathBuf {
    // Under Wine, the folder's name lacks its drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap()
}

/// A copy of the first frames of tools/tests/samples/sandbox.
pub fn sandbox_recording(frames: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let original = root().join("tools/tests/samples/sandbox");
    std::fs::create_dir(folder.path().join("depth")).unwrap();
    let frames = (0..frames).map(|frame| format!("depth/{frame:06}.png"));
    for name in frames.chain(["camera.toml".into(), "table.toml".into()]) {
        std::fs::copy(original.join(&name), folder.path().join(name)).unwrap();
    }
    folder
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < TIMEOUT);
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The command, set to run in the project's root and without a display.
pub fn tabletide(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabletide"));
    command.args(words.split_whitespace()).current_dir(root()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs a command that must fail, and returns its error message.
#[track_caller]
pub fn fail(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{message}");
    assert!(message.starts_with("error: ") && message.lines().count() <= 2, "{message}");
    message
}

#[cfg(target_os = "linux")]
pub fn write_executable(path: &Path, script: &str) {
    std::fs::write(path, script).unwrap();
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}
