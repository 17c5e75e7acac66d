//! The sections `[phones]` and `[panels]`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tabletide_files::TomlFile;

use super::Name;
use crate::tabletop::{Options, Wifi};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [phones]")]
pub(super) struct TypedPhones {
    listen: Option<Name>,
    address: Option<Name>,
    wifi_name: Option<Name>,
    wifi_password: Option<Name>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [panels]")]
pub(super) struct TypedPanels {
    browser: Option<Name>,
    #[serde(default)]
    sites: Vec<Name>,
}

impl TypedPhones {
    pub fn apply(self, options: &mut Options, file: &TomlFile) -> Result<()> {
        let listen =
            |typed: &String| {
                typed.trim().parse().ok().with_context(|| {
                    format!("{typed:?} is not an IP address and a port\n  give one such as 0.0.0.0:7879")
                })
            };
        options.listen = file.check_if_given("listen", &self.listen, listen)?.unwrap_or(options.listen);
        options.address =
            file.check_if_given("address", &self.address, |typed| tabletide_phones::check_address(typed))?;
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

impl TypedPanels {
    /// A path starts from `folder`, and a bare name is looked for on the PATH.
    pub fn apply(self, options: &mut Options, folder: &Path, file: &TomlFile) -> Result<()> {
        let named = self.browser.as_ref().map(|name| name.get_ref().trim());
        options.browser = named
            .map(|name| if name.contains('/') { std::path::absolute(folder.join(name)) } else { Ok(name.into()) })
            .transpose()?;
        options.sites =
            self.sites.iter().map(|site| file.check("sites", site, |url| url.parse())).collect::<Result<_>>()?;
        Ok(())
    }
}
