// A raider's secrets: what they have banked, and whether they go on.

import { banner, button, make, outcome, ranking } from "./parts.js";
import { tr } from "./words.js";

/** @param {number} amount @param {string} label @returns {HTMLElement} */
const figure = (amount, label) => make("div.figure", make("b", `${amount}`), label);

/** @param {TempleView} view @param {Seat} seat @returns {Page} */
export function templeRaid({ table, own, seat: index }, seat) {
  const raider = table.raiders[index];
  const standing = tr("Raid {} of {}", table.raid, table.raids);
  if (table.phase === "Over") {
    return {
      standing,
      parts: [
        outcome(table.winners, index, seat),
        ranking(
          table.raiders.map((each) => each?.banked),
          -1,
          seat,
        ),
      ],
    };
  }
  if (!raider)
    return { standing, parts: [banner(tr("This seat is not in the game"), tr("You can play in the next one."))] };
  const isBuried = raider.is_inside && table.cracks >= table.collapse;
  const mayChoose = table.phase === "Choosing" && raider.is_inside && !raider.has_chosen;
  /** @returns {HTMLElement} */
  const situation = () => {
    if (isBuried) return banner(tr("The temple falls!"), tr("You drop {} and run", raider.carried));
    if (!raider.is_inside) return banner(tr("Safe at the camp"), tr("Watch the others sweat"));
    if (mayChoose) {
      const risk = table.deadly
        ? tr("{} of {} chambers would bring the temple down", table.deadly, table.shut)
        : tr("The next chamber cannot bring the temple down");
      return banner(tr("Go on, or leave?"), risk);
    }
    if (own.choice)
      return banner(own.choice === "GoOn" ? tr("You go on") : tr("You leave"), tr("Waiting for the others"));
    return banner(tr("Deeper…"), tr("The next chamber is opening"));
  };
  const cracks = Array.from({ length: table.collapse }, (_, crack) => make(crack < table.cracks ? "i.cracked" : "i"));
  const figures = make(
    "div.figures",
    figure(isBuried ? 0 : raider.carried, tr("carried")),
    figure(
      table.spare_gems,
      table.spare_caskets ? tr("on the floor, and {} sealed", table.spare_caskets) : tr("on the floor"),
    ),
    figure(own.banked, own.from_caskets ? tr("banked, {} from caskets", own.from_caskets) : tr("banked, in secret")),
  );
  /** @param {string} choice @returns {(() => void) | null} */
  const choose = (choice) => (mayChoose ? () => seat.play({ Choose: choice }) : null);
  const choices = make(
    "div.choices",
    button("go-on", choose("GoOn"), tr("Go on")),
    button("leave", choose("Leave"), tr("Leave")),
  );
  return {
    standing,
    parts: [make("div.report", situation(), make("div.cracks", ...cracks), figures), seat.undo ?? choices],
  };
}
