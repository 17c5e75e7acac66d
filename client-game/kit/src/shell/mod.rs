//! What is around every game: the launcher, the pause menu, and the bots that play when nobody does.

mod choices;
mod idle;
mod layout;
mod screen;
mod state;
#[cfg(test)]
mod tests;
mod update;
mod view;

pub(crate) use screen::{Screen, ShellAction};
pub(crate) use state::Shell;
pub(crate) use view::ShellView;
