// The stream, and whether it has brought anything that is not drawn yet.

import { socketUrl, storedToken } from "./daemon.js";
import { Client, State } from "./tabletide.js";

export class Stream {
  state = new State();
  hasNewHeights = false;
  hasNews = false;
  /** @type {Client | null} */
  #client = null;

  /** Call it whenever the daemon is known to let this page in. */
  keepOpen() {
    this.#client ??= new Client(socketUrl("v1/stream"), {
      token: storedToken(),
      onMessage: ({ heights }) => {
        [this.state, this.hasNews] = [this.#client?.state ?? this.state, true];
        this.hasNewHeights ||= Boolean(heights);
      },
      // It may come back with another token, and must not count this page as an intruder meanwhile.
      onLost: () => {
        this.#client?.close();
        [this.#client, this.hasNews] = [null, true];
      },
    });
  }

  /** @param {unknown} request */
  send(request) {
    this.#client?.send(request);
  }
}
