//! Scripts from a folder.

use super::*;

#[test]
fn a_script_that_fails_names_its_line_and_the_last_good_one_carries_on() {
    let mut room = Room::started();
    let good = "fn draw(game, table) { [text(`round ${game.round}`, 9), disc(50).on_tap(|| tapped())] }\r\n";
    room.write_script("main.rhai", &format!("\u{feff}{good}fn tapped() {{ [] }}"));
    for (script, trouble) in [
        ("\nfn draw(game, table) { [", "main.rhai:2: Expecting ']'"),
        ("fn draw(game, table) {\n\n game.rownd }", "main.rhai:3: Property not found: rownd"),
        ("fn draw(game, table) {\n loop { let spin = table.size; } }", "main.rhai:2: it takes too long"),
        (
            "fn draw(game, table) { let list = [];\n list.pad(9000, 1); loop { list.sort(); } }",
            "main.rhai:2: it takes too long",
        ),
        ("fn draw(game, table) { let words = \"x\";\n loop { words += words; } }", "main.rhai:2: a text, a list"),
        ("\nloop {}", "main.rhai:2: it takes too long"),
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
fn the_script_in_the_manual_plays() {
    let mut room = Room::new();
    let page = include_str!("../../../../docs/board-games.md");
    room.write_script("main.rhai", page.split("```rust").nth(1).unwrap().split("```").next().unwrap());
    room.tap(Vec2::ZERO);
    assert!(room.shows("Round 1") && room.notices().is_empty());
}

#[test]
fn a_stray_copy_of_a_script_is_named() {
    let mut room = Room::started();
    room.write_script("main copy.rhai", &std::fs::read_to_string(room.path("trade-routes/main.rhai")).unwrap());
    assert!(room.notices().starts_with("main copy.rhai and main.rhai both have"), "{}", room.notices());
}

#[test]
fn an_escaped_name_holds_no_markup() {
    let mut room = Room::new();
    room.write_script("main.rhai", r#"fn draw(game, table) { text(escape(`<a b="c" d='&'>`), 9) }"#);
    assert!(room.shows("&lt;a b=&quot;c&quot; d=&#x27;&amp;&#x27;&gt;"), "{}", room.notices());
}
