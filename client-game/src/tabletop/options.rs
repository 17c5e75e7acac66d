//! What the settings and the command say about board games.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use tabletide_browser::Site;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Options {
    pub saves: PathBuf,
    /// It has a folder for each game. Without it, the built-in scripts draw.
    pub scripts: Option<PathBuf>,
    pub listen: SocketAddr,
    /// Where phones find this machine, if it is not to be guessed.
    pub address: Option<String>,
    pub wifi: Option<Wifi>,
    pub browser: Option<PathBuf>,
    /// What panels may reach besides the game's own pages.
    pub sites: Vec<Site>,
}

impl Default for Options {
    fn default() -> Self {
        let (scripts, address, wifi, browser, sites) = Default::default();
        let saves = dirs::data_dir().unwrap_or_default().join("tabletide/saves");
        Self { saves, scripts, listen: (Ipv4Addr::UNSPECIFIED, 7879).into(), address, wifi, browser, sites }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Wifi {
    pub name: String,
    /// Empty for an open network.
    pub password: String,
}

impl Wifi {
    /// What a phone's camera takes as an invitation to join.
    pub fn code(&self) -> String {
        let escape = |text: &str| {
            r#"\;,":"#.chars().fold(text.to_owned(), |text, each| text.replace(each, &format!("\\{each}")))
        };
        match &*self.password {
            "" => format!("WIFI:T:nopass;S:{};;", escape(&self.name)),
            password => format!("WIFI:T:WPA;S:{};P:{};;", escape(&self.name), escape(password)),
        }
    }
}
