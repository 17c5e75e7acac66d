//! Real processes on any system. This program starts copies of itself, and `ROLE` says what each copy does.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use tabletide_process::{Ending, MachineLock, ProcessGroup, shell_command, take_stdout};

const TIMEOUT: Duration = Duration::from_secs(30);

fn copy(role: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "a_child_cannot_print_into_the_output_that_it_has_taken", "--nocapture"]);
    command.env("ROLE", role);
    command
}

fn act(role: &str) -> ! {
    let (mut _group, mut _child, mut _lock) = (None, None, None);
    match role {
        "owner" => _group = Some(ProcessGroup::start(copy("parent"), Ending::Immediate).unwrap()),
        "parent" => _child = Some(copy("grandchild").spawn().unwrap()),
        "grandchild" => println!("ready"),
        "printer" => {
            let mut output = take_stdout().unwrap();
            println!("chatter");
            write!(output, "frame").unwrap();
            std::process::exit(0);
        }
        name => {
            _lock = Some(MachineLock::try_take(name).unwrap());
            println!("ready");
        }
    }
    std::thread::sleep(2 * TIMEOUT);
    std::process::exit(1)
}

fn when_ready<R: Read>(output: R) -> BufReader<R> {
    let mut output = BufReader::new(output);
    assert!((&mut output).lines().any(|line| line.unwrap().ends_with("ready")));
    output
}

/// A pipe closes only when every process that has inherited it has ended.
fn closes(mut output: impl Read + Send + 'static) -> bool {
    let (sender, closed) = mpsc::channel();
    std::thread::spawn(move || sender.send(output.read_to_end(&mut Vec::new())));
    closed.recv_timeout(TIMEOUT).is_ok()
}

#[test]
fn a_child_cannot_print_into_the_output_that_it_has_taken() {
    if let Ok(role) = std::env::var("ROLE") {
        act(&role);
    }
    let output = copy("printer").output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(out.ends_with("frame") && !out.contains("chatter") && errors.contains("chatter"), "{out}{errors}");
}

#[test]
fn a_grandchild_ends_with_the_group_even_if_it_is_frozen() {
    for ending in [Ending::Immediate, Ending::Graceful] {
        let mut parent = copy("parent");
        parent.stdout(Stdio::piped());
        let mut group = ProcessGroup::start(parent, ending).unwrap();
        let output = when_ready(group.take_stdout().unwrap());
        assert_eq!(group.exit_description(), None);
        group.set_frozen(true);
        drop(group);
        assert!(closes(output));
    }
}

#[test]
fn a_group_ends_when_its_owner_is_killed() {
    let mut owner = copy("owner").stdout(Stdio::piped()).spawn().unwrap();
    let output = when_ready(owner.stdout.take().unwrap());
    owner.kill().and_then(|()| owner.wait()).unwrap();
    assert!(closes(output));
}

#[test]
fn a_lock_is_free_again_when_its_holder_is_killed() {
    let name = format!("tabletide-test/{}:1@é", std::process::id());
    let mut holder = copy(&name).stdout(Stdio::piped()).spawn().unwrap();
    let _output = when_ready(holder.stdout.take().unwrap());
    assert!(MachineLock::try_take(&name).is_none());
    holder.kill().and_then(|()| holder.wait()).unwrap();
    assert!(MachineLock::try_take(&name).is_some());
}

#[test]
fn a_typed_line_keeps_its_quotation_marks_and_gives_its_exit_code() {
    let line = format!(r#""{}" --list "a typed line" && exit 3"#, std::env::current_exe().unwrap().display());
    let mut shell = shell_command(&line);
    shell.stdout(Stdio::piped());
    let mut group = ProcessGroup::start(shell, Ending::Immediate).unwrap();
    // Without the quotation marks, each of the three words would match some test.
    assert!(std::io::read_to_string(group.take_stdout().unwrap()).unwrap().contains("0 tests"));
    group.wait_for_exit(TIMEOUT);
    assert_eq!(group.exit_description().as_deref(), Some("exited with 3"));
}
