// Talks to the daemon. The token is kept for this tab alone, and never goes into a URL.

import { notify } from "./page.js";

const TOKEN = "tabletide-token";
const ANSWER_MS = 35_000;

/** @param {string} token */
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);
export const storedToken = () => sessionStorage.getItem(TOKEN) ?? "";
/** @param {string} route */
export const socketUrl = (route) => new URL(route, location.href.replace("http", "ws"));
export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/**
 * @param {string} route
 * @param {unknown} [body] Makes it a POST.
 */
export function ask(route, body) {
  const headers = {
    Authorization: `Bearer ${storedToken()}`,
    "Content-Type": "application/json",
  };
  const request = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  return fetch(`console/${route}`, { headers, signal: AbortSignal.timeout(ANSWER_MS), ...request });
}

/**
 * Shows the answer, and returns whether it was carried out.
 * @param {unknown} wish An `Order` of daemon/src/calibrator.
 */
export async function order(wish) {
  try {
    const answer = await ask("calibrate", wish);
    const words = await answer.text();
    if (words) notify(words, !answer.ok);
    return answer.ok;
  } catch {
    notify("the daemon does not answer", true);
    return false;
  }
}

/** @param {string} route */
export function connect(route) {
  // A subprotocol cannot hold every character that a token can.
  const token = sessionStorage
    .getItem(TOKEN)
    ?.replace(/[^\w.-]/g, (each) => `%${each.charCodeAt(0).toString(16).toUpperCase()}`);
  return new WebSocket(socketUrl(route), token ? ["tabletide", token] : []);
}
