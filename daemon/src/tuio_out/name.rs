//! The source name in the daemon's packets.
//!
//! A receiver keeps a source's touches until that source says otherwise. So a daemon that is started again after a
//! crash must have the same name, and one that runs beside it must have another.

use std::net::Ipv4Addr;

use tabletide_config::TuioTarget;
use tabletide_process::MachineLock;

pub(crate) struct SourceName {
    pub text: String,
    _claim: Option<MachineLock>,
}

impl SourceName {
    /// Claims the first free name in a series that depends on this machine and these targets.
    pub fn claim(targets: &[TuioTarget]) -> Self {
        let machine =
            [std::fs::read("/etc/machine-id").unwrap_or_default(), gethostname::gethostname().into_encoded_bytes()];
        let addresses = String::from_iter(targets.iter().map(|target| target.address.to_string()));
        let first = crc32fast::hash(&[&machine.concat(), addresses.as_bytes()].concat()) % 1_000_000_000;
        // Receivers tell sources apart by the whole name, and some cannot read one without an IPv4 address.
        let text = |number: u32| format!("tabletide:{number}@{}", Ipv4Addr::LOCALHOST);
        let claimed =
            (first..first + MAX_DAEMONS).map(text).find_map(|text| Some((MachineLock::try_take(&text)?, text)));
        let (claim, claimed) = claimed.unzip();
        Self { text: claimed.unwrap_or_else(|| text(first)), _claim: claim }
    }
}

const MAX_DAEMONS: u32 = 64;
