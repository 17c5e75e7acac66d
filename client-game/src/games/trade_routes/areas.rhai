// Each player's area, which faces their seat. Its origin is its middle.

const AREA = xy(370, 108);

// The seats run clockwise from the right half of the bottom side. The middle of that side is left to the pause sign.
fn seats(size) {
    let edge = size * 0.5 - xy(61, 61);
    let places = points([287, edge.y, -287, edge.y, -edge.x, 0, 0, -edge.y, edge.x, 0]);
    places.map(|place, seat| #{ place: place, facing: [0, 0, 90, 180, 270][seat] })
}

// `tool` is () or a button, for the end of the name plate.
fn mat(seat, status, tool) {
    let colour = COLOURS[seat];
    [
        sheet(AREA.x, AREA.y),
        rect(AREA.x - 8, 25, 9).fill(lighter(colour, 0.1), darker(colour, 0.12)).at(0, -37.5),
        crest(seat).at(-166, -37.5),
        caption(NAMES[seat], 14).left().fit(84).at(-152, -37.5),
        text(status, 14).bold().right().fit(200).at(if tool == () { 172 } else { 138 }, -37.5),
        group(tool).at(164, -37.5),
    ]
}

// `actions` is () unless it is this merchant's turn.
fn area(merchant, seat, actions, table) {
    let is_person = is_present(merchant.player, seat, table);
    let sum = table.memory.get(`sum ${seat}`);
    let status = if sum != () {
        working(merchant.coins, sum)
    } else if actions == () {
        if is_person { "" } else { tr("Computer") }
    } else {
        let count = switch actions { 0 => tr("no actions left"), 1 => tr("1 action left"), _ => tr("{} actions left", actions) };
        `${if is_person { tr("Your turn") } else { tr("Computer’s turn") }} · ${count}`
    };
    [
        if actions != () { rect(AREA.x + 12, AREA.y + 12, 17).fill(0xffe27a).blur(7).piece(`turn ${seat}`) },
        mat(seat, status, if merchant.player == Player::Person { stand_in_button(seat, table) }),
        if sum != () {
            keypad(seat, sum)
        } else {
            [holdings(merchant), if is_person { controls(merchant, seat, actions, table) } else { tally(merchant.score) }]
        },
        if table.dialogs[seat] != () { stand_in_question(seat) },
        group(refusal_of(seat, table.refusal)).at(0, -76),
    ]
}

fn holdings(merchant) {
    let figures = [coin(merchant.coins, 15.5).at(-161, -4), seal(merchant.points, 15.5).at(-161, 32)];
    for (ability, row) in merchant.abilities {
        let y = 24 * row - 10;
        figures += [ability_sign(ability.name).fill(NAVY).at(-131, y), text(tr(ability.name), 11.5).left().fit(53).fill(INK).at(-119, y)];
        for (value, level) in ability.values {
            let x = 17 * level - 56;
            let is_reached = level == ability.level;
            figures.push(if is_reached { rect(17, 20, 5).fill(NAVY).at(x, y) });
            figures.push(text(value, 12).bold().fill(if is_reached { WHITE } else { 0xa8966f }).at(x, y));
        }
    }
    figures
}

fn controls(merchant, seat, actions, table) {
    let colour = COLOURS[seat];
    let income = merchant.abilities[Ability::ALL.index_of(Ability::Ledgers)];
    let ending = if actions == 0 { colour } else if actions != () { PAPER };
    [
        button(`${tr("Trade")} +${income.values[income.level]}`, 80, 33, if actions != () && actions > 0 { colour }, play(seat, Move::Trade)).at(52, -4),
        button(tr("End turn"), 80, 33, ending, play(seat, Move::EndTurn)).at(138, -4),
        button(undo_arrow(1), 52, 31, if seat in table.can_undo { PAPER }, undo(seat)).at(38, 33),
        button(undo_arrow(-1), 52, 31, if seat in table.can_redo { PAPER }, redo(seat)).at(95, 33),
        button(calculator_sign(), 52, 31, PAPER, remember(`sum ${seat}`, [])).at(152, 33),
    ]
}

const SCORES = ["renown", "offices", "cities", "network", "abilities", "coins"];

// Shows where the computer's points come from, in place of buttons.
fn tally(score) {
    let figures = [];
    for (name, index) in SCORES {
        let place = xy(20 + 84 * (index / 3), 24 * (index % 3) - 10);
        figures += [text(tr(name), 12).left().fit(54).fill(FAINT).at(place), text(score[name], 12).bold().right().fill(INK).at(place + xy(70, 0))];
    }
    figures
}
