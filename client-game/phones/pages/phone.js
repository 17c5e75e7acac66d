// The frame around every game: it shows the messages that the table sends.

import { keepAwake } from "./awake.js";
import { blitz } from "./blitz.js";
import { hearts } from "./hearts.js";
import { connect, hasCode } from "./connection.js";
import { dropMove, playMove, sendMove, settleMove, turnOf } from "./moves.js";
import { sendName, showName } from "./name.js";
import { NAMES, banner, button, find, table } from "./parts.js";
import { templeRaid } from "./temple-raid.js";
import { tr } from "./words.js";

/** @type {Record<string, (view: any, seat: Seat) => Page>} */
const GAMES = { blitz, hearts, "temple-raid": templeRaid };
const HOW_TO_JOIN = tr("Scan the code that your seat shows now. If it shows none, tap the phone sign there.");
const CLOSE_NOTICES = {
  used: [tr("That code no longer works"), HOW_TO_JOIN],
  unknown: [tr("Scan your seat’s code"), HOW_TO_JOIN],
  freed: [tr("Your seat was freed"), tr("Scan a seat’s code to play again.")],
  replaced: [tr("Your seat is open elsewhere"), tr("It is in another tab.")],
};

const [header, main, standing, toast, offline] = ["header", "main", "#standing", "#toast", "#offline"].map(find);
let toastTimer = 0;
let isMidTap = false;
/** @type {State<unknown> | undefined} */
let deferredState;

/** @param {State<any>} state @returns {Page} */
function pageOf(state) {
  /** @type {Seat} */
  const seat = {
    name: (index) => state.names[index] || NAMES[index],
    turn: turnOf(state),
    play: (play) => playMove(state, play),
    undo: state.can_undo ? button("action.undo", () => playMove(state, "undo"), tr("Take it back")) : undefined,
  };
  /** @param {string} heading @param {string} [more] @returns {Page} */
  const notice = (heading, more) => ({ standing: "", parts: [banner(heading, more)] });
  if (state.is_paused) return notice(tr("Paused"), tr("Resume on the table"));
  if (state.awaited.length)
    return notice(tr("Welcome back"), tr("Waiting for {}", state.awaited.map(seat.name).join(", ")));
  if (state.has_stand_in) {
    const takeBack = button("action", () => seat.play("take back"), tr("I am back"));
    return { standing: "", parts: [banner(tr("The computer is playing for you")), takeBack] };
  }
  if (!state.view) return notice(tr("The computer has this seat"));
  if (state.view.table.phase === "Lobby")
    return notice(tr("You have a seat"), tr("Type your name above. Start on the table once all are here."));
  return GAMES[state.game](state.view, seat);
}

/** @param {State<unknown>} state @returns {void} */
function show(state) {
  table.isPaused = state.is_paused;
  keepAwake(!state.is_paused);
  settleMove(state);
  showName(state.names[state.seat]);
  const page = pageOf(state);
  main.className = state.game;
  standing.textContent = page.standing;
  if (page.parts[0] !== main.firstChild) main.replaceChildren(...page.parts);
}

/** @param {Message} message @returns {void} */
function onMessage({ welcome, state, refused, gone }) {
  if (welcome) {
    document.body.className = `seat-${welcome.seat}`;
    header.hidden = false;
    sendName(welcome.seat);
  } else if (state) {
    // A button that is replaced under a finger would lose its tap.
    if (isMidTap) deferredState = state;
    else show(state);
  } else if (refused) {
    dropMove();
    toast.textContent = tr(refused);
    toast.hidden = false;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.hidden = true), 2500);
  } else if (!gone) {
    // The table's heartbeat.
    if (!deferredState) sendMove();
  } else if (gone !== "flooding") {
    leaveSeat(gone === "unknown" && hasCode() ? "used" : gone);
  }
}

/** @param {keyof typeof CLOSE_NOTICES} reason @returns {void} */
function leaveSeat(reason) {
  header.hidden = true;
  main.className = "";
  deferredState = undefined;
  dropMove();
  keepAwake(false);
  const [heading, more] = CLOSE_NOTICES[reason];
  main.replaceChildren(banner(heading, more), reason === "replaced" ? button("action", start, tr("Play here")) : "");
}

/** @returns {void} */
function start() {
  connect(onMessage, (isUp) => {
    offline.hidden = isUp;
    if (!isUp) keepAwake(false);
  });
}

/** @returns {void} */
function endTap() {
  isMidTap = false;
  if (deferredState) show(deferredState);
  deferredState = undefined;
}

let tapTimer = 0;
main.onpointerdown = () => {
  clearTimeout(tapTimer);
  isMidTap = main.className !== "blitz";
  tapTimer = setTimeout(endTap, 600);
};
main.onclick = endTap;
// Scanning another code may only change the end of this page's address.
window.onhashchange = start;
start();
