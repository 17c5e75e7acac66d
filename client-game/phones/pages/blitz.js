// Runs the mini-games' pages. The table has the answers and the clock.

import { banner, make, outcome, ranking } from "./parts.js";

const VERDICTS = { Right: "Right!", Wrong: "Wrong", Early: "Too soon!", Late: "Too late" };

/** @type {{ round: number, stage: HTMLElement } | undefined} */
let running;

/** @param {string} name @returns {Promise<{ show: Mini<unknown> }>} */
const load = (name) => import(`./blitz/${name}.js`);

/** @param {BlitzView} view @param {Seat} seat @returns {Page} */
export function blitz(view, seat) {
  const { table } = view;
  const racer = table.racers[view.seat];
  const standing = `${table.round} of ${table.rounds} · ${racer?.points ?? 0} points`;
  if (table.phase === "Asking" && racer && !racer.has_answered)
    return { standing, parts: [stage(view, seat), make("p.hint", table.hint)] };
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
  if (!racer) return { standing, parts: [banner("This seat is not in the game", "You can play in the next one.")] };
  if (racer.verdict) {
    const more = racer.gain ? `+${racer.gain}, in ${(racer.ms / 1000).toFixed(2)} s` : "";
    return { standing, parts: [make(racer.gain ? "div.right" : "div.wrong", banner(VERDICTS[racer.verdict], more))] };
  }
  // Now, so that it costs no time when the puzzle comes.
  void load(table.mini);
  return {
    standing,
    parts: [table.phase === "Ready" ? banner(table.title, table.hint) : banner("Sent", "Waiting for the others")],
  };
}

/**
 * The others' answers bring new states, which must not start the puzzle again.
 * @param {BlitzView} view @param {Seat} seat @returns {HTMLElement}
 */
function stage({ table, puzzle }, seat) {
  if (running?.round === table.round) return running.stage;
  const stage = make("div.stage");
  let hasAnswered = false;
  /** @param {number} choice @returns {void} */
  const answer = (choice) => {
    if (!hasAnswered) seat.play({ Answer: { choice } });
    hasAnswered = true;
  };
  stage.dataset.mini = table.mini;
  void load(table.mini).then((page) => stage.append(...page.show(puzzle, answer)));
  running = { round: table.round, stage };
  return stage;
}
