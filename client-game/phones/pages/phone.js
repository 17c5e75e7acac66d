// The frame around every game: the player's name, and what the table has said.

import { blitz } from "./blitz.js";
import { hearts } from "./hearts.js";
import { connect, introduce, lastName, send } from "./line.js";
import { NAMES, banner, button, table } from "./parts.js";
import { templeRaid } from "./temple-raid.js";

/** @type {Record<string, (view: any, seat: Seat) => Page>} */
const GAMES = { blitz, hearts, "temple-raid": templeRaid };
const FAREWELLS = {
  unknown: [
    "Scan your seat’s code",
    "A code works once, and lasts for one sitting. The phone button at your seat has the new one.",
  ],
  freed: ["Your seat was freed", "Scan a seat’s code to play again."],
  replaced: ["Your seat is open elsewhere", "It is in another tab."],
};

const [header, main, standing, toast, offline] = ["header", "main", "#standing", "#toast", "#offline"].map(
  (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
);
const name = /** @type {HTMLInputElement} */ (document.querySelector("#name"));
let toastTimer = 0;
let isMidTap = false;
/** @type {State<unknown> | undefined} */
let unshown;

/** @param {State<any>} state @returns {void} */
function show(state) {
  table.isPaused = state.is_paused;
  /** @type {Seat} */
  const seat = {
    name: (index) => state.names[index] || NAMES[index],
    play: (play) => send({ play: { revision: state.revision, play } }),
  };
  if (document.activeElement !== name && state.names[state.seat]) name.value = state.names[state.seat];
  const page = state.is_paused
    ? { standing: "", parts: [banner("Paused", "Resume on the table")] }
    : !state.view
      ? { standing: "", parts: [banner("The computer has this seat")] }
      : state.view.table.phase === "Lobby"
        ? {
            standing: "",
            parts: [banner("You have a seat", "Type your name above. Start on the table once all are here.")],
          }
        : GAMES[state.game](state.view, seat);
  main.className = state.game;
  standing.textContent = page.standing;
  if (page.parts[0] !== main.firstChild) main.replaceChildren(...page.parts);
}

/** @param {Message} message @returns {void} */
function hear({ welcome, state, refused, gone }) {
  if (welcome) {
    document.body.className = `seat-${welcome.seat}`;
    [header.hidden, name.placeholder] = [false, `${NAMES[welcome.seat]}: your name?`];
    if (lastName()) introduce((name.value = lastName()));
  }
  // A button that is replaced under a finger would lose its tap.
  if (state && isMidTap) unshown = state;
  else if (state) show(state);
  if (refused) {
    [toast.textContent, toast.hidden] = [refused, false];
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.hidden = true), 2500);
  }
  if (gone && gone !== "flooding") {
    [header.hidden, main.className, unshown] = [true, "", undefined];
    const [heading, more] = FAREWELLS[gone];
    main.replaceChildren(banner(heading, more), gone === "replaced" ? button("action", start, "Play here") : "");
  }
}

/** @returns {void} */
function start() {
  connect(hear, (isUp) => (offline.hidden = isUp));
}

/** @returns {void} */
function endTap() {
  isMidTap = false;
  if (unshown) show(unshown);
  unshown = undefined;
}

let tapTimer = 0;
main.onpointerdown = () => {
  clearTimeout(tapTimer);
  [isMidTap, tapTimer] = [main.className !== "blitz", setTimeout(endTap, 600)];
};
main.onclick = endTap;
name.onchange = () => introduce(name.value);
name.addEventListener("keydown", (event) => event.key === "Enter" && name.blur());
// Scanning another code may only change the end of this page's address.
window.onhashchange = () => location.reload();
start();
