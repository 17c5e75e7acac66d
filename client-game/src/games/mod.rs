//! The list of games. A new game is one folder here, one in the rules, and one line of [`launcher`].

mod blitz;
mod cannons;
mod crown;
mod fireworks;
mod hearts;
mod orbit;
mod sandbox;
mod sides;
mod sunlight;
mod tanks;
mod temple_raid;
mod trade_routes;

use tabletide_kit::Launcher;
use tabletide_rules::blitz::Blitz;
use tabletide_rules::hearts::Hearts;
use tabletide_rules::temple_raid::TempleRaid;
use tabletide_rules::trade_routes::TradeRoutes;

use crate::tabletop::Tabletop;
#[cfg(test)]
pub(crate) use orbit::OrbitOptions;
pub(crate) use sandbox::{LessonFile, Palette, SandboxOptions, read_landscape};

/// The demo opens with the first game.
pub(crate) fn launcher() -> Launcher {
    Launcher::default()
        .with::<cannons::CannonsView>()
        .with::<sandbox::SandboxView>()
        .with::<tanks::TanksView>()
        .with::<orbit::OrbitView>()
        .with::<Tabletop<TradeRoutes>>()
        .with::<Tabletop<Hearts>>()
        .with::<Tabletop<TempleRaid>>()
        .with::<Tabletop<Blitz>>()
        .with_installed_games()
}
