//! The host with the real scripts, and no window.

use std::path::PathBuf;

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_protocol::{Message, Phase, State, Table, Touch};
use tabletide_rules::trade_routes::{Move, TradeRoutes};
use tabletide_rules::turns::{Model, Tuning};
use tabletide_rules::{Game, Input, STEP_S};

use super::Folders;
use super::figure::{Form, Pose};
use super::host::Host;
use super::picture::Part;

const PERSON_AT_THE_TOP: Vec2 = vec2(118.0, -327.0);
const START: Vec2 = vec2(0.0, 128.0);
const A_POST: Vec2 = vec2(0.0, 7.0);

struct Room {
    host: Host<TradeRoutes>,
    table: State,
    folder: std::rc::Rc<tempfile::TempDir>,
}

impl Room {
    fn new() -> Self {
        Self::in_folder(tempfile::tempdir().unwrap().into())
    }

    fn in_folder(folder: std::rc::Rc<tempfile::TempDir>) -> Self {
        let mut host = Host::new(1, false, Tuning { pace_s: 0.0 });
        host.equip(&Folders { saves: folder.path().join("saves"), scripts: Some(folder.path().into()) });
        let mut room = Self { host, table: State::default(), folder };
        room.step(Vec::new());
        room
    }

    /// Two people, at the bottom and at the top.
    fn started() -> Self {
        let mut room = Self::new();
        [PERSON_AT_THE_TOP, START].into_iter().for_each(|place| room.tap(place));
        assert_eq!(room.moves(), 1);
        room
    }

    fn step(&mut self, touches: Vec<Touch>) {
        self.host.step(&self.table, &Input { touches, ..Input::default() }, &mut Vec::new());
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds / STEP_S) as u32).for_each(|_| self.step(Vec::new()));
    }

    fn touch(&mut self, id: u64, phase: Phase, place: Vec2) {
        let position = self.host.table_from_centre().transform_point2(place).into();
        self.step(vec![Touch { phase, ..Touch::finger(id, position) }]);
    }

    fn tap(&mut self, place: Vec2) {
        [Phase::Down, Phase::Up].into_iter().for_each(|phase| self.touch(1, phase, place));
    }

    /// From the middle of the area of whoever is to move.
    fn own(&self, x: f32, y: f32) -> Vec2 {
        if self.host.referee.game.model().movers().eq([0]) { vec2(287.0 + x, 314.0 + y) } else { -vec2(x, 314.0 + y) }
    }

    fn moves(&self) -> usize {
        self.host.referee.game.moves().len()
    }

    fn scene(&self) -> Vec<(Part, Pose)> {
        self.host.display.motion.scene(&self.host.display.picture).map(|(part, pose)| (part.clone(), pose)).collect()
    }

    fn shows(&self, wanted: &str) -> bool {
        let mut marks = self.host.display.picture.parts.iter().flat_map(|part| &part.marks);
        marks.any(|mark| matches!(&mark.form, Form::Text { words, .. } if words == wanted))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write_script(&mut self, name: &str, text: &str) {
        std::fs::write(self.path("trade-routes").join(name), text).unwrap();
        self.wait(0.6);
    }

    fn notices(&self) -> String {
        self.host.notices().collect()
    }
}

#[test]
fn random_taps_never_trouble_the_script_and_a_loaded_game_has_the_same_picture() {
    for (seed, size) in [(1, [1000.0, 750.0]), (2, [500.0, 900.0])] {
        let (mut room, mut random) = (Room::new(), Rng::with_seed(seed));
        room.table.apply(&Message::Table(Table::of_size(size)));
        room.step(Vec::new());
        [PERSON_AT_THE_TOP, START].into_iter().for_each(|place| room.tap(place));
        for _ in 0..400 {
            // The areas are drawn last, and have the most kinds of button.
            let spots = &room.host.display.picture.spots;
            let first = if random.bool() { 0 } else { spots.len().saturating_sub(14) };
            let spot = &spots[random.usize(first..spots.len())];
            room.tap(spot.centre_from_spot.translation);
            assert_eq!(room.notices(), "");
        }
        room.host.display.memory.clear();
        room.host.display.is_stale = true;
        room.step(Vec::new());
        room.tap(room.own(138.0, -4.0));
        room.tap(room.own(138.0, -4.0));
        room.wait(4.0);
        let mut loaded = Room::in_folder(room.folder.clone());
        loaded.table = room.table.clone();
        loaded.step(Vec::new());
        assert!(room.moves() > 10 && loaded.moves() == room.moves());
        assert!(loaded.scene() == room.scene());
    }
}

#[test]
fn a_piece_glides_and_an_undo_lands_on_the_picture_from_before() {
    let mut room = Room::started();
    let [trade, undo, redo] = [(52.0, -4.0), (38.0, 33.0), (95.0, 33.0)].map(|(x, y)| room.own(x, y));
    [trade, undo].into_iter().for_each(|place| room.tap(place));
    room.wait(1.0);
    let before = room.scene();
    room.tap(A_POST);
    room.wait(0.1);
    let on_its_way = room.scene();
    room.wait(1.0);
    let after = room.scene();
    assert!(on_its_way.len() == after.len() && on_its_way != after && after != before);
    for (button, picture) in [(undo, before), (redo, after)] {
        room.tap(button);
        room.wait(1.0);
        assert!(room.scene() == picture);
    }
}

#[test]
fn a_tap_that_began_before_the_last_move_is_refused_and_a_leaning_finger_is_no_tap() {
    let mut room = Room::started();
    let end_turn = room.own(138.0, -4.0);
    room.touch(2, Phase::Down, end_turn);
    room.tap(A_POST);
    room.touch(2, Phase::Up, end_turn);
    assert!(room.moves() == 2 && room.shows("The game has moved on"));
    for (seconds, phase, place) in
        [(3.5, Phase::Up, end_turn), (0.1, Phase::Cancel, end_turn), (0.1, Phase::Up, A_POST)]
    {
        room.touch(2, Phase::Down, end_turn);
        room.wait(seconds);
        room.touch(2, phase, place);
    }
    assert!(room.moves() == 2 && !room.shows("The game has moved on"));
}

#[test]
fn the_calculator_starts_from_the_purse_and_multiplies_first() {
    let mut room = Room::started();
    let model = room.host.referee.game.model();
    let coins = model.merchant(model.movers().next().unwrap()).unwrap().coins;
    room.tap(room.own(152.0, 33.0));
    for key in "3×2+199←7".chars() {
        let index = "12345−×C67890+←D".chars().position(|each| each == key).unwrap();
        room.tap(room.own(45.0 * (index % 8) as f32 - 157.5, 37.0 * (index / 8) as f32 - 4.0));
    }
    assert!(room.shows(&format!("{coins} − 3 × 2 + 17 = {} left", coins + 11)) && room.moves() == 1);
}

#[test]
fn the_computer_takes_its_turn() {
    let mut room = Room::new();
    room.tap(START);
    if room.host.referee.game.model().movers().eq([0]) {
        room.tap(room.own(138.0, -4.0));
    }
    while room.host.referee.game.model().movers().eq([3]) {
        room.step(Vec::new());
        std::thread::yield_now();
    }
    let own = Vec::from_iter(room.host.referee.game.moves().iter().filter(|(seat, _)| *seat == 3));
    assert!(own.len() == 3 && own[2].1 == Move::EndTurn, "{own:?}");
}

#[test]
fn a_script_that_fails_names_its_line_and_the_last_good_one_carries_on() {
    let mut room = Room::started();
    let good = "fn draw(game, table) { [text(`round ${game.round}`, 9), disc(50).on_tap(|| tapped())] }\r\n";
    room.write_script("main.rhai", &format!("\u{feff}{good}fn tapped() {{ [] }}"));
    for (script, trouble) in [
        ("\nfn draw(game, table) { [", "main.rhai:2: Expecting ']'"),
        ("fn draw(game, table) {\n\n game.rownd }", "main.rhai:3: Property not found: rownd"),
        ("fn draw(game, table) {\n loop { let spin = table.size; } }", "main.rhai:2: it takes too many steps"),
        ("\n\nloop { print; }", "main.rhai:3: "),
        ("fn draw(game, table) {\n draw(1, 2) }", "main.rhai:1: its calls go too deep"),
        ("fn draw(game, table) {\n sleep(99) }", "main.rhai:2: a script may not sleep"),
        ("import \"/etc/passwd\" as it;", "main.rhai:1: Module not found"),
        ("fn draw(game, table) {\n coin(1, Move::Fly) }", "main.rhai:2: Variable not found: Move::Fly"),
        ("fn draw(game, table) {\n disc(0.0 / 0.0) }", "main.rhai:2: expected a number"),
        ("\nfn draw(game, table) { 7 }", "main.rhai:2: expected a figure, not 7"),
        ("\nfn draw(game) { [] }", "main.rhai:2: it needs `fn draw(game, table)`"),
        (
            "fn draw(game, table) { let all = disc(1);\n loop { all = group([all, all]); } }",
            "main.rhai:2: the limits are",
        ),
    ] {
        room.write_script("main.rhai", script);
        assert!(room.notices().starts_with(trouble) && room.shows("round 1"), "{script}: {}", room.notices());
    }
    for (callback, trouble) in [
        ("throw \"no\"", "main.rhai:3: no"),
        ("play(0, \"Fly\")", "main.rhai:3: Fly is not a move"),
        ("5", "expected a command, not 5"),
    ] {
        room.write_script("main.rhai", &format!("{}fn tapped() {{\n {callback} }}", good.replace("round $", "new $")));
        assert!(room.notices().is_empty() && room.shows("new 1"));
        room.tap(Vec2::ZERO);
        assert!(room.notices().contains(trouble) && room.shows("round 1"), "{callback}: {}", room.notices());
    }
    assert_eq!(room.moves(), 1);
}

#[test]
fn a_save_that_cannot_be_read_is_left_alone_and_the_game_is_saved_beside_it() {
    for (text, reason) in
        [("{\"format\":1,", "it is damaged"), ("{\"format\":7,\"game\":\"\"}", "from a newer Tabletide")]
    {
        let room = Room::started();
        let path = room.path("saves/trade-routes.json");
        std::fs::write(&path, text).unwrap();
        let mut next = Room::in_folder(room.folder.clone());
        assert!(next.notices().contains(reason) && next.notices().contains("trade-routes.json") && next.moves() == 0);
        [PERSON_AT_THE_TOP, START, A_POST].into_iter().for_each(|place| next.tap(place));
        assert_eq!(
            (Room::in_folder(room.folder.clone()).moves(), std::fs::read_to_string(path).unwrap()),
            (2, text.into())
        );
    }
}

#[test]
fn a_game_that_cannot_be_saved_says_so_and_goes_on() {
    let mut room = Room::new();
    std::fs::write(room.path("saves"), "").unwrap();
    [PERSON_AT_THE_TOP, START, A_POST].into_iter().for_each(|place| room.tap(place));
    assert!(room.moves() == 2 && room.notices().matches("cannot save the game").count() == 1);
}

#[test]
fn a_restart_keeps_the_saved_game_until_the_new_one_is_set_up() {
    let mut room = Room::started();
    room.tap(A_POST);
    room.host.begin_anew();
    room.wait(0.1);
    assert_eq!((room.moves(), Room::in_folder(room.folder.clone()).moves()), (0, 2));
    [PERSON_AT_THE_TOP, START].into_iter().for_each(|place| room.tap(place));
    assert_eq!(Room::in_folder(room.folder.clone()).moves(), 1);
}

#[test]
fn the_script_in_the_manual_plays() {
    let mut room = Room::new();
    let page = include_str!("../../../docs/board-games.md");
    room.write_script("main.rhai", page.split("```rust").nth(1).unwrap().split("```").next().unwrap());
    room.tap(Vec2::ZERO);
    assert!(room.shows("Round 1") && room.notices().is_empty());
}
