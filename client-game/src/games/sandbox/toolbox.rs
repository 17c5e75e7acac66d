//! The sandbox's tools, and what visitors have chosen with them.

use tabletide_kit::{KeyCode, Tool};
use tabletide_protocol::State;
use tabletide_rules::sandbox::Land;

use super::map_mode::MapMode;
use super::options::SandboxOptions;
use super::palette::Palette;

const NOTICE_S: f32 = 3.0;

#[derive(Debug, Clone, Copy)]
enum ToolAction {
    Drain,
    View,
    Colours,
    Copy,
    Save,
    Sea,
}

const ACTIONS: [ToolAction; 6] =
    [ToolAction::Drain, ToolAction::View, ToolAction::Colours, ToolAction::Copy, ToolAction::Save, ToolAction::Sea];
pub(super) const TOOLS: [Tool; ACTIONS.len()] = [
    Tool { label: "Drain", key: KeyCode::X },
    Tool { label: "View", key: KeyCode::V },
    Tool { label: "Colours", key: KeyCode::C },
    Tool { label: "Copy", key: KeyCode::L },
    Tool { label: "Save", key: KeyCode::K },
    Tool { label: "Sea", key: KeyCode::O },
];

/// Returns what to ask before a tool destroys something. The other tools cycle through choices, or only add something.
pub(super) fn question(tool: usize, land: &Land) -> Option<&'static str> {
    match ACTIONS.get(tool)? {
        ToolAction::Drain if land.water.is_wet() && !land.is_draining => Some("Drain all the water?"),
        ToolAction::Sea if land.pinned_sea_mm.is_some() => Some("Unpin the sea?"),
        _ => None,
    }
}

pub(super) struct Toolbox {
    pub map_mode: MapMode,
    /// What was last done, and for how much longer it shows.
    pub notice: (String, f32),
    options: SandboxOptions,
    /// The operator's palette comes first.
    palettes: Vec<Palette>,
    palette: usize,
    /// The index of the landscape that is being copied, among those on offer.
    landscape: Option<usize>,
    saved: String,
}

impl Toolbox {
    pub fn new(options: SandboxOptions) -> Self {
        let others = Palette::built_in().into_iter().filter(|other| *other != options.palette);
        let palettes = std::iter::once(options.palette.clone()).chain(others).collect();
        Self {
            map_mode: MapMode::Height,
            notice: Default::default(),
            options,
            palettes,
            palette: 0,
            landscape: None,
            saved: "this sand".into(),
        }
    }

    /// Goes back to what the operator set up.
    pub fn reset(&mut self) {
        *self = Self::new(self.options.clone());
    }

    /// Returns the chosen palette, with its index.
    pub fn palette(&self) -> (usize, &Palette) {
        (self.palette, &self.palettes[self.palette])
    }

    pub fn state<'a>(&'a self, tool: usize, land: &'a Land) -> &'a str {
        match ACTIONS[tool] {
            ToolAction::Drain if land.is_draining => "draining",
            ToolAction::Drain if land.water.is_wet() => "the water",
            ToolAction::Drain => "it is dry",
            ToolAction::View => self.map_mode.name(),
            ToolAction::Colours => &self.palettes[self.palette].name,
            ToolAction::Copy => land.copied().map_or("nothing", |landscape| &landscape.name),
            ToolAction::Save => &self.saved,
            ToolAction::Sea if land.pinned_sea_mm.is_some() => "pinned",
            ToolAction::Sea => "follows the sand",
        }
    }

    pub fn apply(&mut self, tool: usize, land: &mut Land, table: &State) {
        let action = ACTIONS[tool];
        let label = TOOLS[tool].label;
        let words = match (self.perform(action, land, table), action) {
            (Ok(()), ToolAction::Save) => self.saved.clone(),
            (Ok(()), _) => format!("{label}: {}", self.state(tool, land)),
            // The cause goes to the log, for the operator.
            (Err(error), _) => {
                eprintln!("warning: {}", format!("{error:#}").replace("\n ", ";").replace(char::is_control, " "));
                format!("{label} did not work. The log says why")
            }
        };
        self.notice = (words, NOTICE_S);
    }

    fn perform(&mut self, action: ToolAction, land: &mut Land, table: &State) -> anyhow::Result<()> {
        match action {
            ToolAction::Drain => land.is_draining = land.water.is_wet(),
            ToolAction::View => self.map_mode = self.map_mode.next(),
            ToolAction::Colours => {
                self.map_mode = MapMode::Height;
                self.palette = (self.palette + 1) % self.palettes.len();
            }
            ToolAction::Copy => {
                self.map_mode = MapMode::Height;
                land.copy(self.options.next_landscape(&mut self.landscape)?);
            }
            ToolAction::Save => {
                self.saved = "failed".into();
                self.saved = self.options.save(table.heights().ok_or(anyhow::anyhow!("there is no sand to save"))?)?;
            }
            ToolAction::Sea => land.pinned_sea_mm = land.pinned_sea_mm.is_none().then(|| land.sea_mm()),
        }
        Ok(())
    }
}

#[test]
fn only_a_tool_that_would_destroy_something_asks() {
    use tabletide_kit::Game;
    use tabletide_rules::Ground;
    use tabletide_rules::sandbox::Sandbox;

    let mut land = Sandbox::new(1, false, Default::default()).land;
    let asking = |land: &Land| {
        Vec::from_iter((0..TOOLS.len()).filter(|&tool| question(tool, land).is_some()).map(|tool| TOOLS[tool].label))
    };
    assert!(asking(&land).is_empty());
    land.water.lay_on(&Ground::level(glam::vec2(1000.0, 750.0)));
    land.water.pour(0, 5.0);
    land.pinned_sea_mm = Some(3.0);
    assert_eq!(asking(&land), ["Drain", "Sea"]);
}
