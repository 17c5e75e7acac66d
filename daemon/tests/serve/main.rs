//! The daemon, through real sockets.

mod access;
mod client;
mod config;
mod harness;
mod health;
mod mcap;
mod recorder;
mod recordings;
mod stream;
mod touch;
#[path = "../../../tools/tests/rigs/tracker.rs"]
mod tracker;
mod transports;
mod tuio_out;
