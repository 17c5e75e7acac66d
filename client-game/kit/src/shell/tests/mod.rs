//! The shell with scripted input, and no window.

mod confirming;
mod idle;
mod launcher;
mod pausing;

use glam::{Vec2, vec2};
use tabletide_kit_core::{Input, Seat, Stick};
use tabletide_protocol::{
    Guide, Hand, Message, Phase, Sense, Shape, Shapes, Sign, Source, SourceState, State, Status, Table, Touch, Touches,
};

use super::idle::ATTRACT_S;
use super::layout::Choice;
use super::{Screen, Shell, ShellAction};
use crate::input::{KeyCode, UiInput};
use crate::interface::{GameInfo, Requirement, Tool};
use crate::settings::Settings;

const CANNONS: usize = 0;
const SANDBOX: usize = 1;
const FRAME_S: f32 = 1.0 / 30.0;

const TOOLS: &[Tool] = &[const { Tool { label: "Drain", key: KeyCode::X } }; 6];

const fn game(requirement: Requirement, rim: Option<f32>, tools: &'static [Tool]) -> GameInfo {
    GameInfo { requirement, rim, tools, has_bots: true, ..GameInfo::new("", "") }
}

/// The last is an installed game, which has no bots.
const GAMES: [GameInfo; 6] = [
    game(Requirement::Outlines, None, &[]),
    game(Requirement::Sand, None, TOOLS),
    game(Requirement::Sand, None, &[]),
    game(Requirement::Touches, Some(84.0), &[]),
    game(Requirement::Fingers, Some(118.0), &[]),
    GameInfo::new("", ""),
];
const INSTALLED: usize = 5;

fn default_settings() -> Settings {
    Settings::read(None, None, &[]).unwrap()
}

fn new_shell(game: Option<usize>, has_bots: bool) -> Shell {
    Shell::new(GAMES.into(), (0..GAMES.len()).collect(), game, has_bots, &default_settings())
}

struct Fixture {
    shell: Shell,
    table: State,
    input: Input,
    ui: UiInput,
    /// What the game was given in the last frame.
    passed_on: Input,
    actions: Vec<ShellAction>,
}

impl Fixture {
    fn new(senses: Sense, game: Option<usize>) -> Self {
        let shell = new_shell(game, false);
        let table = State::default();
        let actions = Vec::new();
        let mut fixture = Self {
            shell,
            table,
            input: Input::default(),
            ui: UiInput::default(),
            passed_on: Input::default(),
            actions,
        };
        fixture.table.apply(&Message::Table(Table::of_size([1000.0, 750.0])));
        fixture.sense(senses, false);
        fixture.wait(0.1);
        fixture
    }

    fn sense(&mut self, senses: Sense, steerable: bool) {
        let source = Source {
            name: "it".into(),
            senses,
            steerable,
            calibrated: true,
            state: SourceState::Live,
            text: String::new(),
        };
        self.table.apply(&Message::Status(Status { sources: vec![source] }));
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / FRAME_S).ceil() as u32 {
            self.passed_on = Input { touches: std::mem::take(&mut self.input.touches), ..self.input };
            self.actions.extend(self.shell.update(
                &self.table,
                &mut self.passed_on,
                std::mem::take(&mut self.ui),
                FRAME_S,
            ));
        }
    }

    fn touch(&mut self, id: u64, phase: Phase, position: Vec2) {
        self.send(Touch { phase, ..Touch::finger(id, position.into()) });
    }

    fn send(&mut self, touch: Touch) {
        let events = vec![touch];
        self.input.touches.extend(&events);
        self.table.apply(&Message::Touches(Touches { frame: 0, time_us: 0, more: false, sensor: "it".into(), events }));
        self.wait(FRAME_S);
    }

    fn tap(&mut self, position: Vec2) {
        self.touch(1, Phase::Down, position);
        self.touch(1, Phase::Up, position);
    }

    fn click(&mut self, position: Vec2) {
        self.ui = UiInput { mouse: Some(position), has_clicked: true, ..UiInput::default() };
        self.tap(position);
    }

    fn show(&mut self, shape: Shape) {
        self.table.apply(&Message::Shapes(Shapes {
            frame: 0,
            time_us: 0,
            more: false,
            sensor: "it".into(),
            shapes: vec![shape],
        }));
    }

    /// Holds a hand over the sand, where it makes no touch.
    fn hover(&mut self, position: Vec2, seconds: f32) {
        self.show(Shape { hand: Some(Hand { position: position.into(), height_mm: 120.0 }), ..Shape::default() });
        self.wait(seconds);
    }

    fn press(&mut self, stick: Stick) {
        for stick in [stick, Stick::default()] {
            self.input.sticks[2] = stick;
            self.wait(FRAME_S);
        }
    }

    fn escape(&mut self) {
        self.ui.has_escaped = true;
        self.ui.has_typed = true;
        self.wait(FRAME_S);
    }

    fn buttons(&self, wanted: Choice) -> Vec<Vec2> {
        let buttons = self.shell.menu.buttons.iter().filter(|(choice, _)| *choice == wanted);
        buttons.map(|(_, button)| self.shell.board.table_from_board.transform_point2(button.centre())).collect()
    }

    fn pause_gesture(&self, index: usize) -> [Vec2; 2] {
        [self.shell.pause_gestures[index].first.centre(), self.shell.pause_gestures[index].second.centre()]
    }
}

#[test]
fn a_steady_frame_of_the_shell_allocates_nothing() {
    for game in [None, Some(CANNONS)] {
        let mut fixture = Fixture::new(Sense::Depth, game);
        fixture.hover(vec2(500.0, 375.0), 0.1);
        assert_eq!(allocation_counter::measure(|| fixture.wait(5.0)).count_total, 0);
    }
}
