//! How phones reach the table: the section `[phones]`, which the board games and the sandbox share.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tabletide_kit::TomlFile;
use toml::Spanned;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PhoneOptions {
    pub listen: SocketAddr,
    /// Where phones find this machine, if it is not to be guessed.
    pub address: Option<String>,
    pub wifi: Option<Wifi>,
}

impl Default for PhoneOptions {
    fn default() -> Self {
        Self { listen: (Ipv4Addr::UNSPECIFIED, 7879).into(), address: None, wifi: None }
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
pub(crate) struct PhonesSection {
    listen: Option<Spanned<String>>,
    address: Option<Spanned<String>>,
    wifi_name: Option<Spanned<String>>,
    wifi_password: Option<Spanned<String>>,
}

impl PhonesSection {
    pub fn read(self, file: &TomlFile) -> Result<PhoneOptions> {
        let mut options = PhoneOptions::default();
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
        Ok(options)
    }
}
