//! The daemon, through real sockets.

mod access;
mod client;
mod config;
mod harness;
mod stream;
mod touch;
