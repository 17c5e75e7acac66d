// Plans what to spend. A sum starts from the purse, and is a list of terms, each a sign and a number or ().

const KEYS = [[1, 2, 3, 4, 5, "−", "×", "Clear"], [6, 7, 8, 9, 0, "+", "←", "Done"]];
const MAX_TERMS = 6;

fn calculator_sign() {
    let keys = points([-4, 1, 0, 1, 4, 1, -4, 5.5, 0, 5.5, 4, 5.5]).map(|place| rect(2.6, 2.8).at(place));
    group([rect(17, 21, 3).fill(INK), group([rect(11, 4).at(0, -5), keys]).fill(PAPER)])
}

fn keypad(seat, sum) {
    let figures = [];
    for (keys, row) in KEYS {
        for (each, column) in keys {
            let key = each;
            let colour = if key == "Done" { COLOURS[seat] } else if type_of(key) == "string" { GOLD } else { PAPER };
            let action = || remember(`sum ${seat}`, pressed(sum, key));
            figures.push(button(tr(`${key}`), 41, 32, colour, action).at(45 * column - 157.5, 37 * row - 4));
        }
    }
    figures
}

// A first digit is subtracted from the purse, since a plan mostly spends.
fn pressed(sum, key) {
    if key == "Done" { return; }
    if key == "Clear" { return []; }
    let last = sum.pop();
    if key == "←" {
        if last != () && last.number != () { sum.push(#{ sign: last.sign, number: if last.number > 9 { last.number / 10 } }); }
    } else if type_of(key) != "string" {
        let last = last ?? #{ sign: "−", number: () };
        let number = 10 * (last.number ?? 0) + key;
        sum.push(#{ sign: last.sign, number: if number < 100 { number } else { last.number } });
    } else {
        if last != () && last.number != () { sum.push(last); }
        if sum.len < MAX_TERMS { sum.push(#{ sign: key, number: () }); }
    }
    sum
}

fn working(coins, sum) {
    let words = `${coins}`;
    let total = 0;
    let product = coins;
    for term in sum {
        words += ` ${term.sign} ${term.number ?? "_"}`;
        if term.number == () { continue; }
        if term.sign == "×" {
            product *= term.number;
        } else {
            total += product;
            product = if term.sign == "+" { term.number } else { -term.number };
        }
    }
    total += product;
    if sum.is_empty { tr("{} coins, less …", coins) } else if total < 0 { tr("{} = {} short", words, -total) } else { tr("{} = {} left", words, total) }
}
