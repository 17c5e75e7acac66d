//! The engine for turn-based games, with Trade Routes and with a small game of secrets.

mod balance;
mod blitz;
mod hearts;
mod history;
mod privacy;
mod random;
mod saves;
mod secrets;
mod temple_raid;
mod tournament;
mod trade_routes;
