// What the games with phones share: their seats, their codes and their lobby.
//
// Each has a constant GAME: its title and blurb, whether it has secrets, the players that a seat's button goes through,
// the fewest there can be, and the values and the unit of its one option. Its `set_up` makes the first move.

const AREA = xy(250, 108);

// There are four or eight seats, clockwise from the bottom right. The middle of the bottom side is left to the pause
// sign.
fn seats(count, size) {
    let homes = [];
    for side in 0..4 {
        let depth = if side % 2 == 0 { size.y } else { size.x } / 2 - 61;
        let offsets = if count == 4 { [[232], [0]] } else { [[232, -232], [128, -128]] };
        for x in offsets[side % 2] { homes.push(#{ place: turn(xy(x, depth), 90 * side), facing: 90 * side }); }
    }
    homes
}

fn has_phone(seat, table) { table.phones != () && table.phones[seat].link == () }

fn names(table) {
    let names = NAMES;
    for (phone, seat) in table.phones ?? [] { if phone.name != "" { names[seat] = phone.name; } }
    names
}

// Who is to sit where. A seat that nobody has taken goes to `spare`.
fn chosen_players(count, spare, table) {
    let players = [];
    for seat in 0..count {
        players.push(if has_phone(seat, table) { Player::Person } else { table.memory.get(`player ${seat}`) ?? spare });
    }
    players
}

fn name_plate(seat, name, status, width) {
    let colour = COLOURS[seat];
    [
        rect(width, 25, 9).fill(lighter(colour, 0.1), darker(colour, 0.12)),
        text(name, 15).bold().left().fit(if status == "" { width - 18 } else { width * 0.46 }).at(9 - width / 2, 0),
        text(status, 13).bold().right().fit(width * 0.46).at(width / 2 - 9, 0),
    ]
}

fn phone_sign() { group([rect(12, 20, 3), rect(8, 13, 1).fill(PAPER).at(0, -1)]) }

// A seat's code, or who has scanned it. `first` is the upper of its two buttons.
fn reception(seat, name, first, table) {
    let phone = if table.phones != () { table.phones[seat] };
    let here = `here ${seat}`;
    let play_here = [remember(here, true), dialog(seat, ())];
    let back = dialog(seat, "code");
    if table.dialogs[seat] == "stand in" { return stand_in_question(seat); }
    if table.dialogs[seat] == "free" && has_phone(seat, table) {
        let free = [free_seat(seat), remember(here, ()), back];
        return question(tr("Free this seat?"), tr("Whoever scans it next can play it."), tr("Free it"), free, back).at(53, 30);
    }
    if table.dialogs[seat] == "face up" {
        return question(tr("Play face up?"), tr("Everybody will see this seat’s secrets."), tr("Show all"), play_here, back).at(53, 30);
    }
    let sign = if phone == () {
        text(tr("No phones"), 14).fill(FAINT)
    } else if phone.link != () {
        qr(phone.link, 102)
    } else {
        let words = if table.memory.get(here) != () { tr("On the table") } else if phone.is_connected { tr("Joined") } else { tr("Asleep") };
        let face = [phone_sign().fill(COLOURS[seat]).scale(2.4).at(0, -12), text(words, 14).bold().fit(100).fill(INK).at(0, 30)];
        // The tappable area ends above the button that says yes.
        group([face, rect(60, 52).on_tap(dialog(seat, "free")).at(0, -16)])
    };
    let second = if has_phone(seat, table) {
        button(tr("Free this seat"), 132, 30, PAPER, dialog(seat, "free"))
    } else if phone != () && table.has_browser {
        if GAME.has_secrets { button(tr("Play face up"), 132, 30, PAPER, dialog(seat, "face up")) } else { button(tr("Play on the table"), 132, 30, PAPER, play_here) }
    };
    [sheet(AREA.x, AREA.y), sign.at(-70, 0), group(name_plate(seat, name, "", 136)).at(53, -37), group(first).at(53, -4), group(second).at(53, 32)]
}

// The pages of those who play on the table.
fn seat_panels(homes, table) {
    let panels = [];
    for (home, seat) in homes {
        if table.memory.get(`here ${seat}`) == () { continue; }
        let page = panel(NAMES[seat], xy(236, 200), phone_page(seat), remember(`here ${seat}`, ())).scale(0.8);
        // The panel is moved toward the middle of a long side, to leave the corner to its neighbour's panel.
        panels.push(seated(page.at(0, -31), home).at(if home.facing % 180 == 0 { -27 * sign(home.place.x) } else { 0 }, 0));
    }
    panels
}

fn lobby(count, game, table) {
    let players = chosen_players(count, GAME.players[0], table);
    let homes = seats(count, table.size);
    let names = names(table);
    let figures = [];
    for (player, seat) in players {
        let cycle = GAME.players;
        let next = cycle[(cycle.index_of(player) + 1) % cycle.len];
        let colour = if player == () { PAPER } else if player == Player::Person { COLOURS[seat] } else { NAVY };
        let choice = if !has_phone(seat, table) { button(`${tr(player ?? "Empty")}  ›`, 132, 30, colour, remember(`player ${seat}`, next)) };
        figures.push(seated(reception(seat, names[seat], choice, table), homes[seat]));
    }
    let option = option(table);
    let choices = [];
    for (value, index) in GAME.values {
        let face = `${value} ${GAME.unit}`;
        choices.push(button(face, 108, 36, if value == option { NAVY } else { PAPER }, remember("option", value)).at(116 * index - 58, 0));
    }
    let seated = players.filter(|player| player != ()).len;
    let can_start = seated >= GAME.fewest;
    let has_person = Player::Person in players;
    let words = if !can_start { tr("Seat {} or more", GAME.fewest) } else if has_person { tr("Start with {}", seated) } else { tr("Watch the computers") };
    let colour = if !can_start { () } else if has_person { GOLD } else { PAPER };
    let start = play(0, set_up(players, option, game));
    let makes_way = table.memory.get("rules") != ();
    let wifi = if !makes_way { table.wifi };
    let card = [
        caption(GAME.title, 36).fit(290).fill(NAVY).at(0, -92),
        text(GAME.blurb, 15).fit(290).fill(FAINT).at(0, -58),
        text(if wifi == () { tr("Scan the code at your seat") } else { tr("Then scan the code at your seat") }, 17).bold().fit(300).fill(INK).at(0, -20),
        group(choices).at(0, 26),
        button(words, 224, 46, colour, start).at(0, 86),
    ];
    let joining = if wifi != () {
        group([text(tr("First join the Wi-Fi"), 16).bold().fit(164).fill(INK).at(0, -96), qr(wifi.code, 150), text(wifi.name, 15).fit(160).fill(FAINT).at(0, 96)]).at(-250, 0)
    };
    let width = if wifi == () { 330 } else { 510 };
    let next_option = remember("option", GAME.values[(GAME.values.index_of(option) + 1) % GAME.values.len]);
    let tabs = if !makes_way {
        other_sides(words, xy(width, 270), colour, start)
            + other_sides(`${option} ${GAME.unit}  ›`, xy(width + 84, 354), NAVY, next_option)
    };
    let whole = group([group([framed(width, 270), tabs]).at(165 - width / 2, 0), card, joining]);
    figures + [whole.at(if makes_way { 190 } else { width / 2 - 165 }, 0).piece("lobby"), seat_panels(homes, table)]
}

fn option(table) { table.memory.get("option") ?? GAME.values[0] }

// A seat's area during play. `body` goes under the name. The phone's button swaps it for the seat's code.
fn area(seat, name, status, is_person, is_lit, body, table) {
    let front = if table.dialogs[seat] != () {
        reception(seat, name, button(tr("Back"), 132, 30, COLOURS[seat], dialog(seat, ())), table)
    } else {
        let face = if has_phone(seat, table) { phone_sign() } else { group([phone_sign().at(0, -8), text(tr("Scan"), 11).bold().fit(31).at(0, 15)]) };
        let door = if is_person { button(face, 34, 62, PAPER, dialog(seat, "code")).at(101, 14) };
        let tools = if is_person || seat in table.stand_ins { [stand_in_button(seat, table)] } else { [] };
        if seat in table.can_undo && !has_phone(seat, table) { tools.push(button(undo_arrow(1), 34, 25, PAPER, undo(seat))); }
        let plate = group(name_plate(seat, name, status, AREA.x - 8 - 40 * tools.len)).at(-20 * tools.len, 0);
        [sheet(AREA.x, AREA.y), group([plate, tools.map(|tool, index| tool.at(101 - 40 * index, 0))]).at(0, -37.5), body, door]
    };
    [
        if is_lit { rect(AREA.x + 12, AREA.y + 12, 17).fill(0xffe27a).blur(7).piece(`lit ${seat}`) },
        front,
        group(refusal_of(seat, table.refusal)).at(0, -76),
    ]
}

// This card shows in a resumed match until its players are back.
fn waiting_card(names, table) {
    if table.awaited.is_empty { return; }
    let missing = "";
    for (seat, index) in table.awaited { missing += if index == 0 { names[seat] } else { `, ${names[seat]}` }; }
    group([
        framed(420, 190),
        text(tr("Waiting for {}", missing), 26).bold().fit(380).fill(NAVY).at(0, -50),
        if table.selected == () { text(tr("Wake each phone, or join again at the seat."), 15).fit(380).fill(INK).at(0, -10) },
        asking_button("play on", tr("Play on"), tr("The game will not wait for them."), stop_waiting(), table).at(72, 56),
        if table.selected == () { button(tr("Computer plays"), 132, 40, PAPER, table.awaited.map(|seat| stand_in(seat))).at(-72, 56) },
    ]).piece("waiting")
}

fn blind_pad(seat, words, is_open) {
    group([
        rect(92, 62, 10).fill(if is_open { GOLD } else { NAVY }).blind(seat),
        group([text(tr("Hold here"), 14).bold().fit(84).at(0, -9), text(words, 12).fit(84).at(0, 10)]).fill(if is_open { INK } else { WHITE }),
    ])
}

fn tally(amount, words) { group([text(amount, 30).bold().fit(44).fill(INK).at(0, -6), text(words, 11.5).fit(45).fill(FAINT).at(0, 20)]) }

// `scores` has () for an empty seat. An `order` of 1 puts the lowest first. `in_words` adds a score's unit.
fn results(scores, order, winners, in_words, names, table) {
    let ranked = [];
    for (score, seat) in scores { if score != () { ranked.push([seat, score]); } }
    ranked.sort(|a, b| order * (a[1] - b[1]));
    let height = 150 + 36 * ranked.len;
    let top = -height / 2;
    let heading = if winners.len == 1 { tr("{} wins", names[winners[0]]) } else { tr("A shared win") };
    let figures = [
        framed(380, height),
        text(heading, 34).bold().fit(340).fill(if winners.len == 1 { COLOURS[winners[0]] } else { NAVY }).at(0, top + 44),
    ];
    let homes = seats(scores.len, table.size);
    for (each, row) in ranked {
        let place = if each[0] in winners { 1 } else { 1 + ranked.filter(|other| other[0] in winners || order * other[1] < order * each[1]).len };
        figures.push(placing(place, ranked.len, in_words.call(each[1]), homes[each[0]]));
        figures.push(group([
            if each[0] in winners { rect(340, 34, 10).fill(GOLD).opacity(0.45) },
            (if each[0] in winners { crown() } else { disc(9) }).fill(COLOURS[each[0]]).at(-148, 0),
            text(names[each[0]], 18).bold().left().fit(170).fill(INK).at(-130, 0),
            text(in_words.call(each[1]), 18).right().fill(INK).at(156, 0),
        ]).at(0, top + 94 + 36 * row));
    }
    group([figures, results_tabs(heading, xy(380, height), table), new_game_button(0, table).at(0, -top - 40)]).piece("results")
}

// Repeats a figure so that it can be read from both long sides.
fn both_ways(figure) { [figure, group(figure).turn(180)] }
