//! The engine for turn-based games, with Trade Routes and with a small game of secrets.

mod balance;
mod history;
mod saves;
mod secrets;
mod tournament;
mod trade_routes;
