// The temple, and what is found in it.

const GEM = 0x4fe0c0;
const EMBER = 0xff5a3c;
const COLUMNS = 7;
const TILE = 84;

// The way winds from the top left. No raid can open more than 21 chambers.
fn chamber_place(index) {
    let row = index / COLUMNS;
    let column = if row % 2 == 0 { index % COLUMNS } else { COLUMNS - 1 - index % COLUMNS };
    xy(100 * column - 300, 98 * row - 98)
}

fn scenery(game, size) {
    let stones = [];
    for row in -6..=6 {
        for column in -9..=9 {
            let shade = mix(0x3a2c20, 0x4d3c2a, chance(31 * row + column));
            stones.push(rect(96, 70, 6).fill(lighter(shade, 0.05), darker(shade, 0.15)).at(100 * column + 50 * (row % 2), 74 * row));
        }
    }
    let way = [];
    for index in 0..21 {
        if index > 0 { way.push(line([chamber_place(index - 1), chamber_place(index)], 22).fill(0x130d08)); }
    }
    for index in 0..21 {
        let glyph = [star(3, 15, 7), star(4, 16, 6), disc(10)][index % 3].outline(2, 0x3a2c1e);
        way.push(group([rect(TILE, TILE, 10).fill(0x1b130c).outline(2, 0x54412c), glyph]).at(chamber_place(index)));
    }
    [
        rect(size.x, size.y).fill(0x17100a),
        stones,
        grain(size, xy(60, 60)).fill(0x0c0804).opacity(0.5),
        grain(size, xy(110, 90)).fill(0x3f6b2c).opacity(0.22),
        shadow(734, 330, 20),
        rect(724, 320, 18).fill(0x2b2016).outline(3, 0x8a6a3a),
        way,
        points([-330, -208, 330, -208, -330, 208, 330, 208]).map(|place| brazier().at(place)),
    ]
}

fn brazier() {
    group([
        disc(56).fill(0xff9a3c).blur(110).opacity(0.55),
        disc(19).fill(0x54412c, 0x2b2016).outline(2.5, BRASS),
        star(9, 15, 8).fill(0xf2641e),
        star(7, 10, 5).turn(20).fill(0xffd05a),
        disc(3.5).fill(WHITE).blur(4),
    ])
}

fn gem(colour) {
    group([
        shape([-11, -3, -6, -9, 6, -9, 11, -3, 0, 10]).fill(colour),
        shape([-11, -3, -6, -9, 6, -9, 11, -3]).fill(lighter(colour, 0.45)),
        shape([4, -3, 11, -3, 0, 10]).fill(darker(colour, 0.3)),
    ])
}

fn casket() {
    group([
        rect(40, 20, 3).fill(0x8a4a22, 0x5d2e12).outline(2, GOLD).at(0, 6),
        rect(40, 13, 6).fill(0xa65c2a).outline(2, GOLD).at(0, -9),
        disc(6.5).fill(GOLD),
        text("?", 10).bold().fill(INK),
    ])
}

fn crack() { shape([3, -17, -7, -3, 0, -2, -5, 17, 8, -6, 1, -6]) }

fn chamber(found) {
    let sort = kind(found);
    let contents = [];
    let floor = 0x8d7350;
    if sort == Chamber::Treasure {
        let count = 1 + data(found) / 5;
        for index in 0..count { contents.push(gem([GEM, 0x6db7ff, 0xff7fb0][index % 3]).at(16 * index - 8 * (count - 1), 5 * (index % 2) - 18)); }
        contents.push(text(data(found), 28).bold().at(0, 18));
    } else if sort == Chamber::Hazard {
        floor = 0x8f2a1a;
        for index in 0..data(found) { contents.push(crack().fill(0xffd05a).at(17 * index - 8.5 * (data(found) - 1), -11)); }
        contents.push(caption([tr("Darts"), tr("Snakes"), tr("Flood"), tr("Boulder")][data(found) - 1], 12).fit(72).at(0, 24));
    } else {
        floor = 0x4a3a78;
        contents = [casket().scale(1.15).at(0, -9), caption(tr("Casket"), 12).fit(72).at(0, 25)];
    }
    group([rect(TILE, TILE, 10).fill(floor, darker(floor, 0.45)).outline(2, lighter(floor, 0.35)), contents])
}

fn pawn(seat, name) {
    let colour = COLOURS[seat];
    group([disc(11).fill(0).opacity(0.5).blur(5).at(1, 2), disc(10).fill(lighter(colour, 0.2), colour).outline(1.6, WHITE), text(name.sub_string(0, 2), 11).bold().fit(15)])
}
