//! Asks the capture processes which depth cameras are attached.

use std::io::{BufRead, BufReader, ErrorKind};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use tabletide_capture::Vendor;
use tabletide_input::one_line;

use super::process::Process;
use super::{realsense, vendor};

const TIMEOUT: Duration = Duration::from_secs(15);

/// For each kind of camera: its name, and lines about each camera or each problem. A camera's name is followed by
/// indented lines, of which the first are for the config.
pub(crate) fn list() -> Vec<(&'static str, Vec<String>)> {
    let vendors = Vendor::ALL.map(|each| (each.name(), vendor::command(each)));
    let commands = [("RealSense", Command::new(realsense::program()))].into_iter().chain(vendors);
    std::thread::scope(|scope| {
        let asking: Vec<_> = commands.map(|(name, command)| (name, scope.spawn(|| ask(command)))).collect();
        asking.into_iter().map(|(name, thread)| (name, thread.join().unwrap_or_default())).collect()
    })
}

fn ask(mut command: Command) -> Vec<String> {
    command.arg("--list");
    let (mut process, output) = match Process::start(command) {
        Err(error) if error.kind() == ErrorKind::NotFound => return vec![realsense::not_installed()],
        Err(error) => return vec![error.to_string()],
        Ok(started) => started,
    };
    let Some(status) = process.group.wait_for_exit(TIMEOUT) else {
        return vec!["its library hangs; unplug the camera and plug it in again".into()];
    };
    let errors = process.end();
    let listed: Vec<String> = BufReader::new(output).lines().map_while(Result::ok).collect();
    // Libraries chatter even when all is well.
    if status.success() { listed } else { [listed, errors].concat() }
}

/// The source of the one depth camera that is attached, or of the one with a serial number.
pub(crate) fn only_source(wanted: Option<&str>) -> Result<String> {
    let lines = list().into_iter().flat_map(|(_, lines)| lines);
    // Whether a RealSense is attached is unknown without its program, and most owners have none.
    only_source_in(&Vec::from_iter(lines.filter(|line| *line != realsense::not_installed())), wanted)
}

fn only_source_in(lines: &[String], wanted: Option<&str>) -> Result<String> {
    let mut cameras = Vec::new();
    let mut problems = Vec::new();
    for entry in lines.chunk_by(|_, next| next.starts_with(' ')) {
        let value = |key: &str| entry.iter().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(" = "));
        match (value("source"), value("serial")) {
            (Some(_), Some(serial)) if wanted.is_some_and(|wanted| wanted != serial.trim_matches('"')) => {}
            // Two libraries may know one camera.
            (Some(_), serial @ Some(_)) if cameras.iter().any(|&(_, _, other)| other == serial) => {}
            (Some(source), serial) => cameras.push((&entry[0], source, serial)),
            (None, _) => problems.push(one_line(&entry.join("\n"))),
        }
    }
    let describe = |&(name, source, serial): &(&String, &str, Option<&str>)| {
        format!(
            "\n    {name}: source = {source}{}",
            serial.map(|serial| format!(", serial = {serial}")).unwrap_or_default()
        )
    };
    match &cameras[..] {
        [(name, source, _)] => {
            tracing::info!("the depth camera that was found is used: {name}");
            Ok(source.trim_matches('"').into())
        }
        [] => bail!(
            "no depth camera{} was found{}\n  plug one in, and see `tabletide devices`; or serve a --config, a recording, or `simulator`",
            wanted.map(|serial| format!(" with the serial number {serial}")).unwrap_or_default(),
            problems.iter().map(|problem| format!("; {problem}")).collect::<String>()
        ),
        several => bail!(
            "{} depth cameras are attached\n  name one under [depth] in a --config, or each under [[depth]]:{}",
            several.len(),
            several.iter().map(describe).collect::<String>()
        ),
    }
}

#[test]
fn one_camera_is_chosen_even_if_two_libraries_know_it_and_several_are_listed() {
    let choose = |text: &str| {
        only_source_in(&Vec::from_iter(text.lines().map(String::from)), None).map_err(|error| error.to_string())
    };
    let astra = "Astra\n  source = \"openni2\"\n  serial = \"A1\"\nAstra\n  source = \"orbbec\"\n  serial = \"A1\"\n";
    assert_eq!(choose(&format!("something is not installed\n{astra}")), Ok("openni2".into()));
    let error = choose(&format!("Kinect\n  source = \"kinect\"\n{astra}")).unwrap_err();
    assert!(
        error.ends_with("Kinect: source = \"kinect\"\n    Astra: source = \"openni2\", serial = \"A1\""),
        "{error}"
    );
    assert!(choose("a Kinect is attached, but\n  install it").unwrap_err().contains("a Kinect is attached"));
}
