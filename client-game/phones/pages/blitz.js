// Runs the mini-games' pages. The table has the answers and the clock.

import { show as count } from "./blitz/count.js";
import { show as greatest } from "./blitz/greatest.js";
import { show as ink } from "./blitz/ink.js";
import { show as memory } from "./blitz/memory.js";
import { show as odd } from "./blitz/odd.js";
import { show as reaction } from "./blitz/reaction.js";
import { show as series } from "./blitz/series.js";
import { show as sum } from "./blitz/sum.js";
import { banner, make, outcome, ranking } from "./parts.js";
import { tr } from "./words.js";

/**
 * All are loaded with the page, since a browser does not repeat an import that the network has lost.
 * @type {Record<string, Mini<any>>}
 */
const MINI_GAMES = { count, greatest, ink, memory, odd, reaction, series, sum };
const VERDICTS = { Right: tr("Right!"), Wrong: tr("Wrong"), Early: tr("Too soon!"), Late: tr("Too late") };

/** @type {{ turn: string, stage: HTMLElement } | undefined} */
let running;

/** @param {BlitzView} view @param {Seat} seat @returns {Page} */
export function blitz(view, seat) {
  const { table } = view;
  const racer = table.racers[view.seat];
  const standing = `${tr("{} of {}", table.round, table.rounds)} · ${racer?.points ?? 0} ${racer?.points === 1 ? tr("point") : tr("points")}`;
  if (table.phase === "Asking" && racer && !racer.has_answered)
    return { standing, parts: [stage(view, seat), make("p.hint", tr(table.hint))] };
  running = undefined;
  if (table.phase === "Over") {
    return {
      standing,
      parts: [
        outcome(table.winners, view.seat, seat),
        ranking(
          table.racers.map((each) => each?.points),
          -1,
          seat,
        ),
      ],
    };
  }
  if (!racer)
    return { standing, parts: [banner(tr("This seat is not in the game"), tr("You can play in the next one."))] };
  if (racer.verdict) {
    const more = racer.gain ? tr("+{}, in {} s", racer.gain, (racer.ms / 1000).toFixed(2)) : "";
    return { standing, parts: [make(racer.gain ? "div.right" : "div.wrong", banner(VERDICTS[racer.verdict], more))] };
  }
  return {
    standing,
    parts: [
      table.phase === "Ready"
        ? banner(tr(table.title), tr(table.hint))
        : banner(tr("Sent"), tr("Waiting for the others")),
    ],
  };
}

/**
 * The others' answers bring new states, which must not start the puzzle again.
 * @param {BlitzView} view @param {Seat} seat @returns {HTMLElement}
 */
function stage({ table, puzzle }, seat) {
  if (running?.turn === seat.turn) return running.stage;
  const stage = make("div.stage");
  /** @param {number} choice @returns {void} */
  const answer = (choice) => seat.play({ Answer: { choice } });
  stage.dataset.mini = table.mini;
  stage.append(...MINI_GAMES[table.mini](puzzle, answer));
  running = { turn: seat.turn, stage };
  return stage;
}
