//! The clients, which follow a daemon's stream and reconnect by themselves.

#[cfg(feature = "async")]
mod async_client;
mod connection;
mod connector;
mod launcher;
mod polling;

#[cfg(feature = "async")]
pub use async_client::AsyncClient;
pub use connector::BadUrl;
pub use launcher::{announce_own_menu, default_url};
pub use polling::{Client, Event};
