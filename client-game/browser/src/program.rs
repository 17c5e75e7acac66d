//! Finds Chromium.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
/// On Windows and macOS a browser is not on the PATH. These are its places in the folders for programs.
const INSTALLED: [&str; 3] = if cfg!(windows) {
    [
        r"Microsoft\Edge\Application\msedge.exe",
        r"Google\Chrome\Application\chrome.exe",
        r"Chromium\Application\chrome.exe",
    ]
} else {
    [
        "Google Chrome.app/Contents/MacOS/Google Chrome",
        "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        "Chromium.app/Contents/MacOS/Chromium",
    ]
};
const MAX_SCRIPT_BYTES: u64 = 16 << 10;

/// The program that the operator has named, or else any Chromium on the PATH, or else an installed Edge or Chrome.
pub fn find(named: Option<&Path>) -> Option<PathBuf> {
    match named {
        Some(named) => which::which(named).ok(),
        None => best(NAMES.iter().flat_map(which::which_all).flatten()).or_else(installed),
    }
}

fn installed() -> Option<PathBuf> {
    let folders: Vec<PathBuf> = match std::env::consts::OS {
        "windows" => ["ProgramFiles(x86)", "ProgramFiles", "LOCALAPPDATA"]
            .iter()
            .filter_map(std::env::var_os)
            .map(Into::into)
            .collect(),
        "macos" => vec!["/Applications".into()],
        _ => return None,
    };
    INSTALLED
        .iter()
        .flat_map(|place| folders.iter().map(move |folder| folder.join(place)))
        .find(|program| program.is_file())
}

/// A snap comes last, because it does not start in a service, or for a user whose home is not in /home.
fn best(programs: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    programs.min_by_key(|program| is_snap(program))
}

/// A snap's command is a link to `snap`, and Ubuntu's `chromium-browser` is a script that runs that link.
pub(crate) fn is_snap(program: &Path) -> bool {
    let mut script = String::new();
    program.canonicalize().is_ok_and(|target| target.ends_with("snap"))
        || File::open(program)
            .and_then(|file| file.take(MAX_SCRIPT_BYTES).read_to_string(&mut script))
            .is_ok_and(|_| script.contains("/snap/bin/"))
}

#[test]
#[cfg(unix)]
fn a_snap_is_taken_only_if_there_is_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let [snap, link, script, chrome] =
        ["snap", "chromium", "chromium-browser", "google-chrome"].map(|name| folder.path().join(name));
    for (path, text) in [(&snap, ""), (&script, "#!/bin/sh\nexec /snap/bin/chromium \"$@\""), (&chrome, "#!/bin/sh")] {
        std::fs::write(path, text).unwrap();
    }
    std::os::unix::fs::symlink(snap, &link).unwrap();
    let programs = [link, script, chrome];
    assert_eq!(best(programs.iter().cloned()).as_ref(), Some(&programs[2]));
    assert_eq!(best(programs[..2].iter().cloned()).as_ref(), Some(&programs[0]));
}
