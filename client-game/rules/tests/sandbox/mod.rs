//! The sandbox, on tables that are made up here.

mod cliffs;
mod copying;
mod drainage;
mod lessons;
mod life;
mod marbles;
mod rain;
mod water;

use tabletide_kit_core::Game;
use tabletide_rules::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    Sandbox::new(1, false, Default::default())
}
