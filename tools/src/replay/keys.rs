//! Steers a replay from standard input: a terminal, or a script's pipe.

use std::io::{IsTerminal, Read, stdin};
use std::sync::mpsc::Sender;

#[cfg(target_os = "linux")]
use nix::sys::termios::{LocalFlags, SetArg, Termios, tcgetattr, tcsetattr};
use tabletide_daemon::Cue;

pub const KEYS: &str = "space pause   , . step   ← → 1 s   ↓ ↑ 10 s   0 rewind   - + speed   q quit";
const ESCAPE: u8 = 0x1b;

/// While it lives, a terminal gives each key at once, and shows none.
pub struct Keyboard {
    /// A job in the background would be stopped for touching its terminal.
    is_ours: bool,
    #[cfg(target_os = "linux")]
    usual: Option<Termios>,
}

impl Keyboard {
    #[cfg(target_os = "linux")]
    pub fn take() -> Self {
        let is_ours = nix::unistd::tcgetpgrp(stdin()).map_or(true, |group| group == nix::unistd::getpgrp());
        let usual = tcgetattr(stdin()).ok().filter(|usual| {
            let mut direct = usual.clone();
            direct.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO);
            is_ours && tcsetattr(stdin(), SetArg::TCSANOW, &direct).is_ok()
        });
        Self { is_ours, usual }
    }

    /// Here each key needs an Enter.
    #[cfg(not(target_os = "linux"))]
    pub fn take() -> Self {
        Self { is_ours: true }
    }

    pub fn has_person(&self) -> bool {
        self.is_ours && stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    pub fn send_to(&self, remote: Sender<Cue>) {
        if self.is_ours {
            std::thread::spawn(move || {
                cues(stdin().lock().bytes().map_while(Result::ok)).try_for_each(|cue| remote.send(cue))
            });
        }
    }
}

#[cfg(target_os = "linux")]
impl Drop for Keyboard {
    fn drop(&mut self) {
        // It fails only if the terminal has gone.
        let _ = self.usual.as_ref().map(|usual| tcsetattr(stdin(), SetArg::TCSANOW, usual));
    }
}

fn cues(mut typed: impl Iterator<Item = u8>) -> impl Iterator<Item = Cue> {
    let mut is_after_escape = false;
    let keys = std::iter::from_fn(move || {
        let key = typed.next()?;
        Some(match (std::mem::replace(&mut is_after_escape, key == ESCAPE), key) {
            (true, b'[' | b'O') => special(typed.find(|byte| (b'@'..=b'~').contains(byte))?),
            _ => plain(key),
        })
    });
    keys.flatten()
}

fn plain(key: u8) -> Option<Cue> {
    Some(match key {
        b' ' => Cue::PauseOrResume,
        b'.' => Cue::Step,
        b',' => Cue::StepBack,
        b'0' => Cue::Rewind,
        b'+' | b'=' => Cue::Hasten(2.0),
        b'-' => Cue::Hasten(0.5),
        b'q' | b'Q' => Cue::Quit,
        _ => return None,
    })
}

/// By the last byte of its escape sequence.
fn special(key: u8) -> Option<Cue> {
    Some(match key {
        b'A' => Cue::Skip(10.0),
        b'B' => Cue::Skip(-10.0),
        b'C' => Cue::Skip(1.0),
        b'D' => Cue::Skip(-1.0),
        b'H' => Cue::Rewind,
        _ => return None,
    })
}

#[test]
fn the_digits_of_a_function_key_are_no_keys() {
    let typed = b"\x1b[20~\x1b[1;5C\x1bOD\x1b.x";
    assert!(cues(typed.iter().copied()).eq([Cue::Skip(1.0), Cue::Skip(-1.0), Cue::Step]));
}
