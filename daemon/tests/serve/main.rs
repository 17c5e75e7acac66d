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
mod transports;
mod tuio_out;
