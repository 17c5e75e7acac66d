// The line to the table. It comes back by itself after a sleep, a reload or a change of network.

/** The table says something twice a second. */
const SILENCE_MS = 3000;
const RETRY_MS = 700;

const given = new URLSearchParams(location.hash.slice(1));
/** A panel on the table is given its token, and shares its storage with the other panels. */
const isPanel = given.has("t");
let code = given.get("c");
let token = given.get("t") ?? localStorage.getItem("token");

/** @type {WebSocket | undefined} */
let socket;
let timer = 0;

/**
 * @param {(message: Message) => void} hear
 * @param {(isUp: boolean) => void} report
 * @returns {void}
 */
export function connect(hear, report) {
  /** @param {number} ms @returns {void} */
  const retryIn = (ms) => {
    clearTimeout(timer);
    timer = setTimeout(() => (report(false), connect(hear, report)), ms);
  };
  hangUp();
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => send({ hello: { code, token } });
  socket.onclose = () => retryIn(RETRY_MS);
  socket.onmessage = (event) => {
    /** @type {Message} */
    const message = JSON.parse(event.data);
    retryIn(SILENCE_MS);
    report(true);
    if (message.welcome) keep(message.welcome.token);
    if (message.gone && message.gone !== "flooding") hangUp();
    hear(message);
  };
  retryIn(2 * SILENCE_MS);
}

/** @param {unknown} message @returns {void} */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** @param {string} name @returns {void} */
export function introduce(name) {
  if (!isPanel) localStorage.setItem("name", name);
  send({ name });
}

/** @returns {string} */
export function lastName() {
  return localStorage.getItem("name") ?? "";
}

/** @param {string} granted @returns {void} */
function keep(granted) {
  [code, token] = [null, granted];
  if (isPanel) return;
  localStorage.setItem("token", granted);
  history.replaceState(null, "", location.pathname);
}

/** @returns {void} */
function hangUp() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onopen = socket.onclose = socket.onmessage = null;
  socket.close();
}
