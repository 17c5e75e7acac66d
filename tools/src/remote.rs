//! An HTTP client for a running daemon's console routes.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use tabletide_daemon::{CalibrationRequest, ConfigView, Overview};
use tabletide_protocol::DEFAULT_URL;
use ureq::http::uri::Authority;
use ureq::http::{Response, Uri};
use ureq::{Agent, Body};

const TIMEOUT: Duration = Duration::from_secs(35);

pub struct Remote {
    pub address: String,
    authorization: String,
    agent: Agent,
}

pub fn authority(url: &str) -> Result<Authority> {
    let parsed = url.parse::<Uri>().ok().filter(|url| url.scheme_str() == Some("ws"));
    parsed
        .and_then(|url| url.into_parts().authority)
        .filter(|authority| authority.port().is_some() || authority.as_str() == authority.host())
        .with_context(|| format!("{url:?} is not a stream's URL, such as {DEFAULT_URL}"))
}

impl Remote {
    pub fn at_url(url: &str) -> Result<Self> {
        Ok(Self::at(authority(url)?.to_string(), std::env::var("TABLETIDE_TOKEN").ok()))
    }

    pub fn at(address: String, token: Option<String>) -> Self {
        // The token is for the daemon alone, so no proxy and no redirect may get it.
        let settings = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = settings.timeout_global(Some(TIMEOUT)).build().into();
        Self { address, authorization: format!("Bearer {}", token.unwrap_or_default().trim()), agent }
    }

    pub fn overview(&self) -> Result<Overview> {
        self.get("overview")
    }

    pub fn config(&self) -> Result<ConfigView> {
        self.get("config")
    }

    fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        let request = self.agent.get(self.url(route)).config().timeout_global(Some(TIMEOUT / 7)).build();
        let text = self.read(request.header("Authorization", &self.authorization).call())?;
        serde_json::from_str(&text).map_err(|_| self.not_a_daemon())
    }

    /// Returns a summary of what was done.
    pub fn calibrate(&self, request: &CalibrationRequest) -> Result<String> {
        let post = self.agent.post(self.url("calibrate")).header("Authorization", &self.authorization);
        self.read(post.content_type("application/json").send(serde_json::to_string(request)?))
    }

    pub fn download(&self, route: &str, file: &mut impl std::io::Write) -> Result<()> {
        match self.agent.get(self.url(route)).header("Authorization", &self.authorization).call() {
            Ok(answer) if answer.status() == 200 => {
                Ok(std::io::copy(&mut answer.into_body().into_reader(), file).map(drop)?)
            }
            refusal => self.read(refusal).map(drop),
        }
    }

    fn url(&self, route: &str) -> String {
        format!("http://{}/console/{route}", self.address)
    }

    fn not_a_daemon(&self) -> anyhow::Error {
        anyhow!(
            "what answers at {} is not a Tabletide daemon of this version\n  restart the daemon, or check the address",
            self.address
        )
    }

    fn read(&self, answer: Result<Response<Body>, ureq::Error>) -> Result<String> {
        let unreached = |error| {
            anyhow!(
                "cannot reach a daemon at {}: {error}\n  start `tabletide serve`, or check the URL after --connect",
                self.address
            )
        };
        let mut answer = answer.map_err(unreached)?;
        let text = answer.body_mut().read_to_string().map_err(unreached)?;
        let text = text.trim().replace(|each: char| each.is_control() && each != '\n', " ");
        match answer.status().as_u16() {
            200 => Ok(text),
            401 | 403 | 409 | 413 => bail!(text),
            _ => Err(self.not_a_daemon()),
        }
    }
}
