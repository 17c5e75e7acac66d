//! Keeps secrets out of a report: the token, what follows the program in `exec:`, a URL's password and query, and comments.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use tabletide_config::Config;
use toml::Value;

const HIDDEN: &str = "[hidden]";
/// A shorter word is no password, and would be found all over the log.
const MIN_SECRET_CHARS: usize = 6;

#[derive(Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    /// Those of the config that is in effect, which may be older than its file.
    pub fn of(config: Option<&Config>) -> Self {
        let mut secrets = Self::default();
        if let Some(config) = config {
            secrets.0.extend(config.server.read_token().ok().flatten());
            for source in config.sensors.iter().filter_map(|sensor| sensor.source.as_deref()) {
                secrets.take_from(source);
            }
        }
        secrets
    }

    /// Returns the config without comments and secrets, and notes those.
    pub fn tidy_config(&mut self, text: &str) -> Result<String> {
        // The parser's error would quote the line.
        let mut config = Value::Table(text.parse().ok().context("it is not TOML just now")?);
        self.tidy(&mut config);
        Ok(toml::to_string(&config)?)
    }

    pub fn hide(&self, text: &str) -> String {
        let mut secrets = Vec::from_iter(&self.0);
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        secrets.into_iter().fold(text.into(), |text, secret| text.replace(secret, HIDDEN))
    }

    fn tidy(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.take_from(text),
            Value::Array(values) => values.iter_mut().for_each(|value| self.tidy(value)),
            Value::Table(table) => table.iter_mut().for_each(|(_, value)| self.tidy(value)),
            _ => {}
        }
    }

    /// Returns a value without its secret parts.
    fn take_from(&mut self, text: &str) -> String {
        let parts = match (text.strip_prefix("exec:"), text.split_once("://")) {
            (Some(command), _) => {
                let command = command.trim();
                let is_program = |(word, _): &(&str, &str)| !word.contains('=');
                [
                    command
                        .split_once(' ')
                        .filter(is_program)
                        .map(|(_, rest)| rest)
                        .or(command.contains('=').then_some(command)),
                    None,
                ]
            }
            (None, Some((_, rest))) => {
                [rest.rsplit_once('@').map(|(user, _)| user), rest.split_once('?').map(|(_, query)| query)]
            }
            (None, None) => [None; 2],
        };
        let mut tidied = text.to_owned();
        for part in parts.into_iter().flatten().filter(|part| !part.is_empty()) {
            let words = part.split(|each: char| each.is_whitespace() || "=&:@'\"".contains(each));
            self.0.extend(words.chain([part]).filter(|word| word.len() >= MIN_SECRET_CHARS).map(String::from));
            tidied = tidied.replace(part, HIDDEN);
        }
        tidied
    }
}

#[test]
fn no_secret_is_left_in_the_config_or_in_a_log_that_quotes_it() {
    let config = "# the wifi is hunter2\n[[depth]]\nsource = 'exec:camera --key=s3cr3t-a'\n[[depth]]\nsource = 'exec:KEY=s3cr3t-b camera'\n\
        [touch]\nsources = [{ url = 'ws://me:s3cr3t-c@tracker:80/?key=s3cr3t-d' }, 'udp://127.0.0.1:3333']";
    let mut secrets = Secrets::default();
    let tidied = secrets.tidy_config(config).unwrap();
    assert!(!tidied.contains("s3cr3t") && !tidied.contains("hunter2"), "{tidied}");
    assert!(["exec:camera [hidden]", "@tracker:80/", "udp://127.0.0.1:3333"].iter().all(|kept| tidied.contains(kept)));
    assert_eq!(
        secrets.hide("failed: s3cr3t-a, s3cr3t-b s3cr3t-c s3cr3t-d"),
        "failed: [hidden], [hidden] [hidden] [hidden]"
    );
    assert!(!format!("{:#}", secrets.tidy_config("s3cr3t").unwrap_err()).contains("s3cr3t"));
}
