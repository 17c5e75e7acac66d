//! Secrets that fit into a link.

use anyhow::{Result, anyhow};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

pub(crate) fn new_key<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("the system has no random numbers: {error}"))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

/// A name that nobody can guess, and that suits any file system.
pub fn random_name() -> Result<String> {
    let number = getrandom::u64().map_err(|error| anyhow!("the system has no random numbers: {error}"))?;
    Ok(format!("{:012x}", number >> 16))
}
