// A hand of Hearts. A card is chosen first and played with the button, so that a slip costs nothing.

import { banner, button, make, outcome, ranking } from "./parts.js";
import { tr } from "./words.js";

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
// The variation selector asks for a plain sign instead of an emoji.
const SIGNS = ["♣", "♦", "♠", "♥"].map((sign) => `${sign}\ufe0e`);
const SUITS = ["clubs", "diamonds", "spades", "hearts"];
const PASS_DIRECTIONS = ["", tr("left"), tr("across"), tr("right")];

/** @type {number[]} */
let chosen = [];

/** @param {number} card @returns {number} */
const suit = (card) => Math.floor(card / 13);
/** @param {number} card @returns {string} */
const label = (card) => RANKS[card % 13] + SIGNS[suit(card)];

/** @param {HeartsView} view @param {Seat} seat @returns {Page} */
export function hearts(view, seat) {
  const { table } = view;
  const isScored = table.phase === "Scored" || table.phase === "Over";
  const total = table.totals[view.seat];
  const standing = `${total} ${total === 1 ? tr("point") : tr("points")}${isScored ? "" : ` · ${table.taken[view.seat]} ${tr("this hand")}`}`;
  if (isScored) {
    const moon =
      table.moon === null ? tr("You took {}", table.taken[view.seat]) : tr("{} shot the moon!", seat.name(table.moon));
    const heading =
      table.winner === null ? banner(moon, tr("The next hand is coming")) : outcome([table.winner], view.seat, seat);
    return { standing, parts: [heading, ranking(table.totals, 1, seat)] };
  }
  const hand = make("div.table");
  const redraw = () => hand.replaceChildren(...turn(view, seat, redraw));
  redraw();
  return { standing, parts: [hand] };
}

/** @param {HeartsView} view @param {Seat} seat @param {() => void} redraw @returns {HTMLElement[]} */
function turn(view, seat, redraw) {
  const isPassing = view.table.phase === "Passing";
  const open = isPassing && !view.table.has_passed[view.seat] ? view.hand : view.playable;
  const wanted = isPassing ? 3 : 1;
  chosen = chosen.filter((card) => open.includes(card)).slice(-wanted);
  const cards = view.hand.map((card) => {
    const toggle = () => {
      chosen = chosen.includes(card) ? chosen.filter((other) => other !== card) : [...chosen, card];
      redraw();
    };
    const face = button(
      `card.${SUITS[suit(card)]}`,
      open.includes(card) ? toggle : null,
      make("b", RANKS[card % 13]),
      make("i", SIGNS[suit(card)]),
    );
    face.setAttribute("aria-label", tr("{} of {}", RANKS[card % 13], tr(SUITS[suit(card)])));
    face.setAttribute("aria-pressed", `${chosen.includes(card)}`);
    face.classList.toggle("new", view.hand.length === 13 && view.received.includes(card));
    face.classList.toggle("dull", open.length ? !open.includes(card) : isPassing && view.passed.includes(card));
    return face;
  });
  const commit = () => seat.play(isPassing ? { Pass: chosen } : { Play: chosen[0] });
  const words = [isPassing ? tr("Pass") : tr("Play"), ...chosen.map(label)].join(" ");
  return [
    prompt(view, seat),
    make("div.hand", ...cards),
    seat.undo ?? button("action", chosen.length === wanted ? commit : null, words),
  ];
}

/** @param {HeartsView} view @param {Seat} seat @returns {HTMLElement} */
function prompt({ table, seat: own }, seat) {
  if (table.phase === "Passing") {
    const to = tr("To {}", seat.name((own + table.passes_by) % 4));
    return table.has_passed[own]
      ? banner(tr("Passed"), tr("Waiting for the others"))
      : banner(tr("Pass three {}", PASS_DIRECTIONS[table.passes_by]), to);
  }
  const trick = [0, 1, 2, 3]
    .flatMap((step) => table.trick[(table.leader + step) % 4] ?? [])
    .map(label)
    .join("  ");
  const isOwn = table.mover === own;
  if (table.phase === "Taken")
    return banner(isOwn ? tr("You take it") : tr("{} takes it", seat.name(table.mover)), trick);
  return banner(
    isOwn ? tr("Your turn") : tr("{} to play", seat.name(table.mover)),
    trick || (isOwn ? tr("You lead") : ""),
  );
}
