// Visits, minutes of play and the games that were chosen, for the last days.

import { downloadFrom, request } from "./daemon.js";
import { button, element, make, write } from "./page.js";

const DAYS_SHOWN = 14;
const REFRESH_MS = 5000;

/** @typedef {{ visits: number, games: Record<string, { chosen: number, played_s: number }> }} Day */

/** @param {Day} day */
const minutesOf = (day) => Math.round(Object.values(day.games).reduce((sum, game) => sum + game.played_s, 0) / 60);

export class UsageTable {
  #askedAt = -Infinity;
  #shown = "";

  constructor() {
    button("usage-csv").addEventListener("click", () => downloadFrom("../usage.csv", "tabletide-visits.csv"));
  }

  /** @param {Overview} overview */
  show({ recorder }) {
    element("usage").hidden = !recorder;
    if (performance.now() - this.#askedAt < REFRESH_MS) return;
    this.#askedAt = performance.now();
    // The page already says when the daemon does not answer.
    this.#refresh().catch(() => undefined);
  }

  async #refresh() {
    const text = await (await request("usage", REFRESH_MS)).text();
    if (text === this.#shown) return;
    this.#shown = text;
    /** @type {[string, Record<string, Day>]} */
    const [today, byDate] = JSON.parse(text);
    const days = Object.entries({ ...byDate, [today]: byDate[today] ?? { visits: 0, games: {} } })
      .sort()
      .reverse();
    const visits = days.reduce((sum, [, day]) => sum + day.visits, 0);
    write(element("usage-facts"), `${visits} since ${days[days.length - 1][0]}`);
    const recent = days.slice(0, DAYS_SHOWN);
    const most = Math.max(1, ...recent.map(([, day]) => day.visits));
    element("days").replaceChildren(
      ...recent.map(([date, day]) => row(date === today ? "Today" : nameOf(date), day, most)),
    );
  }
}

/** @param {string} date */
const nameOf = (date) =>
  new Date(`${date}T12:00`).toLocaleDateString("en-GB", { weekday: "short", day: "numeric", month: "short" });

/** @param {string} name @param {Day} day @param {number} mostVisits */
function row(name, day, mostVisits) {
  const chosen = Object.entries(day.games).filter(([, game]) => game.chosen > 0);
  chosen.sort(([, a], [, b]) => b.chosen - a.chosen);
  const bar = Object.assign(make("meter"), { max: mostVisits, value: day.visits, ariaHidden: "true" });
  const games = chosen.map(([game, { chosen }]) => `${game} ${chosen}`).join(", ");
  return make(
    "tr",
    make("td", name),
    make("td", bar, ` ${day.visits}`),
    make("td", `${minutesOf(day)}`),
    make("td", games),
  );
}
