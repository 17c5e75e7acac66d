// Hearts: the tricks are on the table, and the hands on phones or behind blinds.

const GAME = #{
    title: tr("Hearts"), blurb: tr("Take no hearts, or take them all"), has_secrets: true,
    players: [Player::Computer, Player::Person], fewest: 4, values: [100, 50], unit: tr("points"),
};
const WAYS = ["", tr("left"), tr("across"), tr("right")];

fn set_up(players, limit, game) { Move::SetUp.of(#{ players: players, limit: limit }) }

fn scenery(game, size) {
    let felt = size - xy(244, 244);
    [
        rect(size.x, size.y).fill(0x5a3620, 0x462816),
        grain(size, xy(260, 7)).fill(0x22110a).opacity(0.6),
        rect(felt.x + 8, felt.y + 8, 44).fill(0x24130a).outline(1.5, BRASS),
        rect(felt.x, felt.y, 40).fill(0x14573b),
        rect(felt.x - 240, felt.y - 200, 160).fill(0x23845a).blur(220),
        grain(felt - xy(24, 24), xy(2.5, 2.5)).fill(0x06281a).opacity(0.16),
        disc(132).outline(1.2, GOLD).opacity(0.35),
        heart().scale(2.2).fill(GOLD).opacity(0.2),
    ]
}

fn draw(game, table) {
    let is_lobby = game.phase == Phase::Lobby;
    let limit = if is_lobby { option(table) } else { game.limit };
    [if is_lobby { lobby(4, game, table) } else { board(game, table) }, rules(instructions(limit), table)]
}

fn sound(game) {
    if game.phase == Phase::Over { return "fanfare"; }
    if game.phase == Phase::Scored { return "gain"; }
    if game.phase == Phase::Taken && 36 in game.trick { "loss" } else { "card" }
}

fn instructions(limit) {
    element("h1", tr("Hearts, to {}", limit))
        + element("p", tr("Each heart you take is 1 point, and the queen of spades 13. When somebody has {}, the *fewest* points win. A tie plays on.", limit))
        + element("h2", tr("A hand"))
        + element("li", tr("Pass three cards: left, right, across, and then not at all."))
        + element("li", tr("The two of clubs leads. Follow suit if you can. The highest card of that suit takes the trick, and leads the next."))
        + element("li", tr("No points on the first trick, and no leading a heart until one has been played, unless you have nothing else."))
        + element("h2", tr("Shooting the moon"))
        + element("p", tr("Take all 26 points, and the others get them instead."))
}

fn board(game, table) {
    let homes = seats(4, table.size);
    let names = names(table);
    let figures = [];
    for (home, seat) in homes {
        let is_person = is_present(game.players[seat], seat, table);
        let is_due = if game.phase == Phase::Passing { !game.has_passed[seat] } else { game.phase == Phase::Playing && game.mover == seat };
        let status = if !is_due { if is_person { "" } else { tr("Computer") } } else if game.phase == Phase::Passing { tr("Pass {}", WAYS[game.passes_by]) } else { tr("To play") };
        let view = table.blinds[seat];
        let body = [
            tally(game.totals[seat], tr("in all")).at(-96, 14),
            tally(game.taken[seat], tr("this hand")).at(-44, 14),
            if is_person && !has_phone(seat, table) { blind_pad(seat, tr("to see your cards"), view != ()).at(34, 14) },
        ];
        let front = #{ place: polar(if seat % 2 == 0 { table.size.y } else { table.size.x } / 2 - 176, home.facing + 90), facing: home.facing };
        figures.push(if view == () { seated(backs(game.held[seat]), front) } else { seated(open_hand(view, is_due, table.memory), home) });
        figures.push(seated(area(seat, names[seat], status, is_person, is_due, body, table), home));
        let card = game.trick[seat];
        if card != () {
            let is_best = game.phase == Phase::Taken && game.mover == seat;
            let face = group([if is_best { rect(68, 92, 10).fill(0xffe27a).blur(5) }, card_face(card)]);
            let piece = face.scale(1.3).turn(home.facing + 10 * chance(card) - 5).at(polar([80, 112][seat % 2], home.facing + 90));
            figures.push(piece.piece(`card ${card}`).enters(front.place).leaves(homes[game.mover].place));
        }
    }
    let notes = [tr("Hand {}, to {}", game.deal, game.limit), if game.is_broken { tr("Hearts are broken") } else { "" }];
    let corner = table.size * 0.5 - xy(146, 166);
    let note = group(notes.map(|words, row| text(words, 14).left().fill(PAPER).opacity(0.75).at(0, 20 * row))).at(corner * xy(-1, 1));
    figures + [both_ways(note), announcement(game, names, table), waiting_card(names, table), seat_panels(homes, table)]
}

fn announcement(game, names, table) {
    if game.phase == Phase::Over { return results(game.totals, 1, [game.winner], score_in_points, names, table); }
    let words = if game.phase == Phase::Passing {
        tr("Pass three cards {}", WAYS[game.passes_by])
    } else if game.phase == Phase::Scored {
        if game.moon == () { tr("Hand {} is over", game.deal) } else { tr("{} shot the moon!", names[game.moon]) }
    };
    if words != () { group(both_ways(text(words, 21).bold().fit(236).fill(PAPER).at(0, 52))).piece(words) }
}

fn backs(count) {
    let cards = [];
    let back = card_back().scale(0.9);
    for index in 0..count {
        let offset = index - (count - 1) / 2.0;
        cards.push(back.turn(1.6 * offset).at(17 * offset, 0.3 * offset * offset - 4));
    }
    cards
}

// The hand that a blind shows. Cards for passing are gathered in the memory, and the third sends them.
fn open_hand(view, is_due, memory) {
    let key = `passing ${view.seat}`;
    let is_passing = view.table.phase == Phase::Passing;
    let chosen = if is_due && is_passing { memory.get(key) ?? [] } else { [] };
    let hand = view.hand;
    chosen.retain(|card| card in hand);
    let cards = [];
    for (card, index) in view.hand {
        let action = if !is_due {
            ()
        } else if !is_passing {
            if card in view.playable { play(view.seat, Move::Play.of(card)) }
        } else if card in chosen {
            let rest = chosen;
            rest.remove(rest.index_of(card));
            remember(key, rest)
        } else if chosen.len < 2 {
            remember(key, chosen + [card])
        } else {
            [play(view.seat, Move::Pass.of(chosen + [card])), remember(key, ())]
        };
        let veil = rect(60, 84, 6).on_tap(action);
        let face = group([small_card(card), if is_due && action == () { veil.fill(0x14573b).opacity(0.6) } else { veil }]);
        let place = xy(35 * (index % 7 - 3), if hand.len > 7 && index < 7 { -134 } else { -86 });
        cards.push(group([if card in chosen { rect(70, 94, 10).fill(GOLD) }, face]).scale(0.54).at(place));
    }
    cards
}
