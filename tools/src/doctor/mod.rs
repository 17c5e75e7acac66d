//! `tabletide doctor` checks a table's setup, and says what to do about each problem.

mod finding;
mod sensors;

use std::io::{Write, stdout};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use tabletide_config::Config;
use tabletide_daemon::{ConfigView, Daemon, Overview};
use tabletide_protocol::{Sense, SourceState};

use crate::owner::become_owner_of;
use crate::remote::Remote;
use finding::Finding;

const SERVICE_CONFIG: &str = "/var/lib/tabletide/table.toml";
const EXHIBIT_SETTINGS: &str = "/etc/tabletide/games.toml";
const START: &str =
    if cfg!(target_os = "linux") { "`systemctl start tabletide`, or `tabletide serve`" } else { "`tabletide serve`" };
const RELOAD: &str = if cfg!(target_os = "linux") {
    "`systemctl reload tabletide` or SIGHUP"
} else if cfg!(windows) {
    "Ctrl-Break in its window"
} else {
    "SIGHUP"
};

/// The monitor needs this long to be sure that a camera has moved.
const MIN_TRIAL: Duration = Duration::from_millis(4500);
const CAMERA_START_TIMEOUT: Duration = Duration::from_secs(8);

/// Check the config, the games' settings, the devices, the permissions, the ports and the picture, and say what to do
#[derive(Debug, clap::Args)]
pub struct DoctorArgs {
    /// The table's settings [default: /var/lib/tabletide/table.toml, if the service is installed]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The games' settings, with the files that they name [default: /etc/tabletide/games.toml, with the service's config]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Ask this daemon, instead of the one at the config's address. A token is taken from TABLETIDE_TOKEN
    #[arg(long, value_name = "URL", value_parser = tabletide_kit::stream_url)]
    connect: Option<String>,
}

impl DoctorArgs {
    pub fn run(self) -> Result<ExitCode> {
        let service = Some(PathBuf::from(SERVICE_CONFIG))
            .filter(|path| self.connect.is_none() && path.parent().is_some_and(Path::exists));
        let config = self.config.or(service);
        let exhibit = Some(PathBuf::from(EXHIBIT_SETTINGS))
            .filter(|path| path.exists() && config.as_deref() == Some(Path::new(SERVICE_CONFIG)));
        let mut findings = Vec::from_iter(self.settings.or(exhibit).map(|path| check_games(&path)));
        let has_table_to_check = config.is_some() || self.connect.is_some() || findings.is_empty();
        if has_table_to_check && let Err(error) = examine(config.as_deref(), self.connect.as_deref(), &mut findings) {
            findings.push(Finding::Fault(format!("{error:#}")));
        }
        for finding in &findings {
            let (mark, text) = match finding {
                Finding::Pass(text) => ("ok", text),
                Finding::Warning(text) => ("warning", text),
                Finding::Fault(text) => ("FAULT", text),
            };
            writeln!(stdout(), "{mark:8} {}", text.replace("\n  ", "\n         -> "))?;
        }
        Ok(ExitCode::from(u8::from(findings.iter().any(|finding| matches!(finding, Finding::Fault(_))))))
    }
}

/// An error is a fault after which nothing more can be checked.
fn examine(path: Option<&Path>, url: Option<&str>, findings: &mut Vec<Finding>) -> Result<()> {
    let owner = path.map(become_owner_of).transpose()?.flatten();
    if let Some(user) = owner {
        findings.push(Finding::Pass(format!("checking as {user}, whose config it is")));
    }
    let config = tabletide_daemon::load_config(path)?;
    let token = config.server.read_token()?.or(std::env::var("TABLETIDE_TOKEN").ok());
    if let Some(path) = path {
        findings.extend([Finding::Pass(format!("{} is a valid config", path.display())), can_save(path)]);
    }
    let address = config.server.listen;
    let overview = match (url, TcpListener::bind(address).map(drop)) {
        (Some(url), _) => query_daemon(&Remote::at_url(url)?, path, findings)?,
        (None, Err(error)) if error.kind() == std::io::ErrorKind::AddrInUse => {
            let reachable = if address.ip().is_unspecified() {
                SocketAddr::from((Ipv4Addr::LOCALHOST, address.port()))
            } else {
                address
            };
            query_daemon(&Remote::at(reachable.to_string(), token), path, findings).map_err(|error| {
                let why = error.to_string().lines().next().unwrap_or_default().to_owned();
                anyhow!("{address} is in use, and {why}\n  stop what is using it, or change server.listen")
            })?
        }
        (None, _) if path.is_none() => {
            return Err(anyhow!("no daemon is running at {address}\n  give a --config to check, or --connect"));
        }
        (None, bound) => {
            findings.push(match bound {
                Ok(()) => Finding::Warning(format!(
                    "no daemon is running, though {address} is free\n  \
                     start it with {START}"
                )),
                Err(error) => Finding::Fault(format!("cannot listen on {address}: {error}\n  change server.listen")),
            });
            try_sensors(&config)?
        }
    };
    findings.extend(sensors::examine(&overview));
    Ok(())
}

fn check_games(settings: &Path) -> Finding {
    match tabletide_game::check_settings(settings) {
        Ok(()) => Finding::Pass(format!("the games can start with {}", settings.display())),
        Err(error) => Finding::Fault(format!("the games cannot start: {error:#}")),
    }
}

fn can_save(path: &Path) -> Finding {
    let real = path.canonicalize().unwrap_or(path.into());
    let folder = real.parent().unwrap_or(&real);
    match tempfile::tempfile_in(folder) {
        Ok(_) => Finding::Pass("a calibration can be saved in its folder".into()),
        Err(_) => Finding::Warning(format!(
            "this user cannot save a calibration in {}\n  \
             the daemon's user must be able to; for the service, check with `sudo tabletide doctor`",
            folder.display()
        )),
    }
}

fn query_daemon(daemon: &Remote, path: Option<&Path>, findings: &mut Vec<Finding>) -> Result<Overview> {
    let overview = wait_for_metrics(|| daemon.overview(), Duration::ZERO)?;
    findings.push(Finding::Pass(format!("the daemon is running; its console is at http://{}/", daemon.address)));
    findings.extend(compare(daemon.config()?, path));
    Ok(overview)
}

/// Compares the running daemon's config with the one that is being checked.
fn compare(ConfigView { file, difference }: ConfigView, path: Option<&Path>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let theirs = file.as_deref().unwrap_or("no config file");
    if let Some(path) = path.filter(|path| path.canonicalize().ok() != file.as_ref().map(PathBuf::from)) {
        findings.push(Finding::Warning(format!(
            "the daemon runs with {theirs}, so what follows says nothing of {0}\n  start it with --config {0}",
            path.display()
        )));
    }
    findings.extend(difference.map(|difference| {
        Finding::Fault(format!(
            "the running daemon and {theirs} differ: {difference}\n  \
             reload it with {RELOAD}; if that is refused, its log says why"
        ))
    }));
    findings
}

/// Opens the sensors itself, as the daemon would.
fn try_sensors(config: &Config) -> Result<Overview> {
    let daemon = Daemon::start(config.for_trial())?;
    wait_for_metrics(|| Ok(daemon.overview()), MIN_TRIAL)
}

/// Polls the overview until every camera has been measured, or has had time to start.
fn wait_for_metrics(overview: impl Fn() -> Result<Overview>, at_least: Duration) -> Result<Overview> {
    let start = Instant::now();
    loop {
        let overview = overview()?;
        let mut cameras = overview.sensors.iter().filter(|each| each.status.senses != Sense::Touch);
        let is_measured = overview.calibration.is_none()
            || cameras.all(|each| each.status.state == SourceState::Lost || each.metrics.noise.is_some());
        if start.elapsed() >= if is_measured { at_least } else { CAMERA_START_TIMEOUT } {
            return Ok(overview);
        }
        std::thread::sleep(Duration::from_millis(200));
    }
}
