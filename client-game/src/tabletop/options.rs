//! The board games' options, and the sections `[phones]` and `[panels]` that set them.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tabletide_browser::Site;
use tabletide_kit::{Options, TomlFile};
use toml::Spanned;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TabletopOptions {
    pub saves: PathBuf,
    /// A folder with a folder of scripts for each game. Without it, the built-in scripts draw.
    pub scripts: Option<PathBuf>,
    pub listen: SocketAddr,
    /// Where phones find this machine, if it is not to be guessed.
    pub address: Option<String>,
    pub wifi: Option<Wifi>,
    pub browser: Option<PathBuf>,
    /// The sites that panels may reach, besides the game's own pages.
    pub sites: Vec<Site>,
}

impl Default for TabletopOptions {
    fn default() -> Self {
        let saves = dirs::data_dir().unwrap_or_default().join("tabletide/saves");
        Self {
            saves,
            scripts: None,
            listen: (Ipv4Addr::UNSPECIFIED, 7879).into(),
            address: None,
            wifi: None,
            browser: None,
            sites: Vec::new(),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    saves: Option<String>,
    #[serde(default)]
    phones: PhonesSection,
    #[serde(default)]
    panels: PanelsSection,
}

impl Options for TabletopOptions {
    type Keys = Keys;

    fn read(keys: Keys, file: &TomlFile, folder: &Path) -> Result<Self> {
        let mut options = Self::default();
        options.saves = keys.saves.map_or(options.saves, |name| folder.join(name.trim()));
        keys.phones.apply(&mut options, file)?;
        keys.panels.apply(&mut options, folder, file)?;
        Ok(options)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Wifi {
    pub name: String,
    /// The password is empty for an open network.
    pub password: String,
}

impl Wifi {
    /// The text of a QR code that makes a phone join the network.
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

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [phones]")]
struct PhonesSection {
    listen: Option<Spanned<String>>,
    address: Option<Spanned<String>>,
    wifi_name: Option<Spanned<String>>,
    wifi_password: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [panels]")]
struct PanelsSection {
    browser: Option<Spanned<String>>,
    #[serde(default)]
    sites: Vec<Spanned<String>>,
}

impl PhonesSection {
    fn apply(self, options: &mut TabletopOptions, file: &TomlFile) -> Result<()> {
        let listen =
            |given: &String| {
                given.trim().parse().ok().with_context(|| {
                    format!("{given:?} is not an IP address and a port\n  give one such as 0.0.0.0:7879")
                })
            };
        options.listen = file.check_if_given("listen", &self.listen, listen)?.unwrap_or(options.listen);
        options.address =
            file.check_if_given("address", &self.address, |given| tabletide_phones::check_address(given))?;
        let name = file.check_if_given("wifi_name", &self.wifi_name, |name| {
            ensure!((1..=32).contains(&name.len()), "a network's name has 1 to 32 bytes");
            Ok(name.clone())
        })?;
        let password = file.check_if_given("wifi_password", &self.wifi_password, |password| {
            ensure!(name.is_some(), "there is no network for it\n  add wifi_name");
            ensure!(password.len() <= 64, "a network's password has at most 64 bytes");
            Ok(password.clone())
        })?;
        options.wifi = name.map(|name| Wifi { name, password: password.unwrap_or_default() });
        Ok(())
    }
}

impl PanelsSection {
    /// A path starts from `folder`, and a bare name is looked for on the PATH.
    fn apply(self, options: &mut TabletopOptions, folder: &Path, file: &TomlFile) -> Result<()> {
        let named = self.browser.as_ref().map(|name| name.get_ref().trim());
        options.browser = named
            .map(|name| if name.contains('/') { std::path::absolute(folder.join(name)) } else { Ok(name.into()) })
            .transpose()?;
        options.sites =
            self.sites.iter().map(|site| file.check("sites", site, |url| url.parse())).collect::<Result<_>>()?;
        Ok(())
    }
}
