// Talks to the daemon. The token is kept for this tab alone, and never goes into a URL.

import { download, megabytes, notify } from "./page.js";

export const NO_ANSWER = "the daemon does not answer";

const TOKEN_KEY = "tabletide-token";
/** A calibration step may have to wait for a camera, and write to a disk. */
const COMMAND_TIMEOUT_MS = 35_000;
/** The overview needs neither, so a daemon that takes longer has hung. */
const OVERVIEW_TIMEOUT_MS = 3000;

/** @type {string | null} */
let token = null;
try {
  token = sessionStorage.getItem(TOKEN_KEY);
} catch {
  // The browser blocks storage, so the token is asked for at each visit.
}

/** @param {string} typed */
export function storeToken(typed) {
  token = typed;
  try {
    sessionStorage.setItem(TOKEN_KEY, typed);
  } catch {
    // The browser blocks storage, so the token lasts only as long as the page.
  }
}

export const storedToken = () => token ?? "";
export const hasToken = () => token !== null;
/** @param {string} route */
export const socketUrl = (route) => new URL(route, location.href.replace("http", "ws"));

/**
 * @param {string} route
 * @param {number} timeoutMs
 * @param {unknown} [body] If it is given, the request is a POST.
 */
export function request(route, timeoutMs, body) {
  const headers = {
    Authorization: `Bearer ${storedToken()}`,
    "Content-Type": "application/json",
  };
  const options = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  // Safari 15 has no AbortSignal.timeout.
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), timeoutMs);
  return fetch(`console/${route}`, { headers, signal: timeout.signal, ...options });
}

/** @returns {Promise<Overview | null>} Null if the token is missing or wrong. It throws if there is no answer. */
export async function fetchOverview() {
  const answer = await request("overview", OVERVIEW_TIMEOUT_MS);
  return answer.status === 401 ? null : answer.json();
}

/**
 * Sends a calibration command, shows the daemon's answer, and returns whether the command was carried out.
 * @param {unknown} command The body that the route console/calibrate takes.
 */
export async function sendCommand(command) {
  try {
    const answer = await request("calibrate", COMMAND_TIMEOUT_MS, command);
    const text = await answer.text();
    if (text) notify(text, !answer.ok);
    return answer.ok;
  } catch {
    notify(NO_ANSWER, true);
    return false;
  }
}

/**
 * Saves a route's answer as a file, and says so.
 * @param {string} route
 * @param {string} name
 */
export async function downloadFrom(route, name) {
  try {
    const answer = await request(route, COMMAND_TIMEOUT_MS);
    if (!answer.ok) return notify(await answer.text(), true);
    const file = await answer.blob();
    download(file, name);
    notify(file.size < 1e5 ? `saved ${name}` : `saved ${megabytes(file.size)} as ${name}`);
  } catch {
    notify(NO_ANSWER, true);
  }
}

/** @param {string} route */
export function connect(route) {
  // A subprotocol cannot hold every character that a token can.
  const encoded = token?.replace(/[^\w.-]/g, (each) => `%${each.charCodeAt(0).toString(16).toUpperCase()}`);
  return new WebSocket(socketUrl(route), encoded ? ["tabletide", encoded] : []);
}
