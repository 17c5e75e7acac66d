// What every board game is drawn with.

const INK = 0x33261a;
const FAINT = 0x85735a;
const PAPER = 0xfbf3dd;
const VELLUM = 0xecdcb4;
const GOLD = 0xf2bf45;
const BRASS = 0xa87a24;
const WHITE = 0xffffff;
const ALARM = 0xb3261e;
const NAVY = 0x1f3f57;

// The name and the colour of each seat.
const NAMES = [tr("Ruby"), tr("Azure"), tr("Jade"), tr("Amber"), tr("Plum"), tr("Teal"), tr("Rose"), tr("Slate")];
const COLOURS = [0xc8372d, 0x2b62c4, 0x15805a, 0xd9780b, 0x7d3fa0, 0x0e8794, 0xcf4a8c, 0x5b6675];

fn lighter(colour, share) { mix(colour, WHITE, share) }

fn darker(colour, share) { mix(colour, 0x120a04, share) }

// A number from 0 up to 1, which is always the same for the same seed.
fn chance(seed) {
    let wave = sin(seed * 12.9898 + 4.1) * 43758.5453;
    wave - wave.floor()
}

// Makes points from a list of x, y, x, y, ...
fn points(numbers) {
    let list = [];
    for index in range(0, numbers.len, 2) { list.push(xy(numbers[index], numbers[index + 1])); }
    list
}

fn shape(numbers) { polygon(points(numbers)) }

fn star(tips, outer, inner) {
    let corners = [];
    for corner in 0..2 * tips { corners.push(polar([outer, inner][corner % 2], 180.0 * corner / tips - 90)); }
    polygon(corners)
}

// The angles run clockwise, in degrees.
fn arc(radius, from, to, width) {
    let path = [];
    for step in 0..=12 { path.push(polar(radius, from + (to - from) * step / 12.0)); }
    line(path, width)
}

// Rounds the corners of a closed outline.
fn smooth(corners) {
    let cut = [];
    for (corner, index) in corners {
        let next = corners[(index + 1) % corners.len];
        cut += [mix(corner, next, 0.25), mix(corner, next, 0.75)];
    }
    cut
}

fn seated(figures, home) { group(figures).turn(home.facing).at(home.place) }

fn caption(words, size) { text(words.to_upper(), size).bold().spaced(0.09) }

fn shadow(width, height, radius) { rect(width, height, radius).fill(0).opacity(0.45).blur(14).at(0, 3) }

// A sheet of paper, through which taps do not go.
fn sheet(width, height) {
    group([
        shadow(width + 4, height + 4, 14),
        rect(width, height, 12).fill(PAPER, VELLUM).outline(1.5, BRASS).on_tap(()),
    ])
}

fn framed(width, height) { [sheet(width, height), rect(width - 14, height - 14, 7).outline(1, BRASS).opacity(0.6)] }

fn on_side(tab, side, size) { tab.turn(90 * side).at(polar(if side == 2 { size.y } else { size.x } / 2 + 21, 90 * side + 90)) }

// Puts a tab on a card for those who stand at its left, behind it and at its right.
fn side_tabs(tab, size) { [1, 2, 3].map(|side| on_side(tab, side, size)) }

// Repeats a card's button on its other sides.
fn other_sides(words, size, colour, action) {
    side_tabs(group([if colour == () { sheet(224, 34) }, button(words, 224, 34, colour, action)]), size)
}

fn crown() { shape([-10, 7, -12, -6, -5, 0, 0, -9, 5, 0, 12, -6, 10, 7]) }

// Repeats the results' heading and their button for a new game on their other sides. The button lies beside the heading
// of a wide card, which has no room for a second row.
fn results_tabs(heading, size, table) {
    let face = [crown().fill(BRASS).at(-90, 0), text(heading, 17).bold().fit(164).fill(INK).at(14, 0)];
    let tab = group([sheet(224, 34), face]);
    [1, 2, 3].map(|side| {
        let again = new_game_button(side, table);
        on_side(group(if size.x > 500 { [tab.at(-70, 0), again.at(116, 0)] } else { [tab, again.at(0, 43)] }), side, size)
    })
}

fn score_in_points(count) { `${count} ${if count == 1 { tr("point") } else { tr("points") }}` }

// Tells a seat its place in the results, above its area.
fn placing(place, count, score, home) {
    let figures = [
        rect(190, 28, 14).fill(if place == 1 { GOLD } else { PAPER }).outline(1.5, BRASS),
        text(tr("Place {} of {}", place, count), 15).bold().left().fit(90).fill(INK).at(-83, 0),
        text(score, 15).right().fit(62).fill(INK).at(83, 0),
    ];
    seated(group(figures).at(0, -69), home)
}

// `face` is words or a figure. Without a colour it is dull, but can still be tapped, to hear why not.
fn button(face, width, height, colour, action) {
    let face = if type_of(face) == "string" { text(face, 15).bold().fit(width - 10) } else { face };
    let plate = rect(width, height, 8).on_tap(action);
    if colour == () {
        return group([plate.fill(INK).opacity(0.08), face.fill(INK).opacity(0.4)]);
    }
    group([
        rect(width + 1.6, height + 3, 9).fill(darker(colour, 0.4)).at(0, 0.7),
        plate.fill(lighter(colour, 0.16), colour),
        face.fill(if colour == PAPER || colour == GOLD { INK } else { WHITE }),
    ])
}

// Asks before something is shown or lost. Cancel is at the origin, so that it takes the place of the button that has
// asked, and no number of taps there says yes.
fn question(words, more, verb, on_yes, on_no) {
    group([
        sheet(250, 108),
        text(words, 18).bold().fit(230).fill(INK).at(0, -31),
        text(more, 13).fit(230).fill(INK).at(0, -8),
        button(verb, 90, 34, ALARM, on_yes).at(-74, 30),
        button(tr("Cancel"), 132, 34, PAPER, on_no).at(53, 30),
    ]).at(-53, -30)
}

// A button that asks first. It is selected as `name` while it asks.
fn asking_button(name, face, more, action, table) {
    if table.selected == name {
        question(tr("{}?", face), more, tr("Yes"), [select(()), action], select(()))
    } else {
        button(face, 132, 40, NAVY, select(name))
    }
}

fn new_game_button(side, table) {
    asking_button(`new game ${side}`, tr("New game"), tr("These results leave the table."), new_game(), table)
}

// An arrow that turns back, or with a `side` of -1, forward.
fn undo_arrow(side) {
    let flip = xy(side, 1);
    let bow = points([-4, -4, 3, -4, 6.5, -2.5, 8, 1, 6.5, 4.5, 3, 6, -3, 6]).map(|point| point * flip);
    group([line(bow, 2.6), polygon(points([-10, -4, -3, -9.5, -3, 1.5]).map(|point| point * flip))]).at(0, 1)
}

fn coin(amount, radius) {
    group([
        disc(radius).fill(lighter(GOLD, 0.35), mix(GOLD, BRASS, 0.3)).outline(radius / 9.0, BRASS),
        text(amount, radius * 1.25).bold().fit(radius * 1.5).fill(0x4a3008),
    ])
}

// The reason for a seat's last refusal, if it is still to be shown.
fn refusal_of(seat, refusal) {
    if refusal == () || refusal.seat != seat { return; }
    let bubble = [rect(270, 30, 15).fill(ALARM).outline(1.5, WHITE), text(refusal.reason, 15).bold().fit(250)];
    group(bubble).piece(`refusal ${seat}`)
}

fn robot_sign() {
    let eyes = [disc(2).at(-4, 1), disc(2).at(4, 1)];
    group([group([rect(18, 13, 3).at(0, 2), rect(2, 5).at(0, -6), disc(2).at(0, -8), rect(23, 4, 1).at(0, 2)]), group(eyes).fill(PAPER)])
}

fn person_sign() { group([disc(4.2).at(0, -5), rect(15, 9, 4.5).at(0, 5)]) }

// Whether a person moves for a seat just now.
fn is_present(player, seat, table) { player == Player::Person && seat !in table.stand_ins }

// Asks whether to give a person's seat to the computer, or takes it back.
fn stand_in_button(seat, table) {
    if seat in table.stand_ins { button(person_sign(), 34, 25, GOLD, take_back(seat)) } else { button(robot_sign(), 34, 25, PAPER, dialog(seat, "stand in")) }
}

fn stand_in_question(seat) {
    let close = dialog(seat, ());
    question(tr("Has this player left?"), tr("The computer plays until they are back."), tr("Yes"), [stand_in(seat), close], close).at(53, 30)
}

// An HTML element with words in it. Those between stars are bold.
fn element(name, words) {
    let inner = "";
    for (part, index) in escape(words).split("*") { inner += if index % 2 == 1 { `<b>${part}</b>` } else { part }; }
    `<${name}>${inner}</${name}>`
}

// A button, and the panel that it opens on the HTML in `words`.
fn rules(words, table) {
    let is_open = table.memory.get("rules") != ();
    let style = `<style>
        body { margin: 18px 24px; background: #fbf3dd; color: #33261a; font: 17px/1.35 system-ui, sans-serif }
        h1 { margin: 0 0 8px; color: #1f3f57; font-size: 28px }
        h2 { margin: 12px 0 4px; color: #a87a24; font-size: 15px; letter-spacing: 0.08em; text-transform: uppercase }
        p, li { margin: 5px 0 }
        li { margin-left: 20px; list-style-position: outside }
    </style>`;
    [
        button(tr("Rules"), 54, 36, PAPER, remember("rules", if !is_open { true })).at(0, table.size.y / 2 - 59),
        if is_open { panel(tr("Rules"), xy(350, 360), html(style + words), remember("rules", ())).at(-186, 10) },
    ]
}
