// Records into the browser's own downloads, so that the daemon writes no file.

import { connect } from "./daemon.js";
import { button, element, make, notify, write } from "./page.js";

/** A browser holds a download in memory until it ends. */
const MOST_BYTES = 1e9;

export class Recording {
  /** @type {WebSocket | null} */
  #socket = null;
  #bytes = 0;

  constructor() {
    button("record").addEventListener("click", () =>
      this.#socket?.readyState === WebSocket.OPEN ? this.#socket.send("stop") : this.#download("recording"),
    );
    button("save-last").addEventListener("click", () => this.#download("recording/last"));
  }

  /** @param {Overview} overview */
  show({ recorder }) {
    element("recording").hidden = !recorder;
    const keptS = recorder?.kept_s ?? null;
    const kept =
      keptS === null
        ? "Set recording.keep_last_mb to keep the last 30 seconds."
        : `The last ${Math.round(keptS)} seconds are kept.`;
    const facts = this.#socket
      ? `Recording: ${megabytes(this.#bytes)} so far.`
      : `The raw inputs, to replay a glitch. ${kept}`;
    write(element("recording-facts"), facts);
    write(button("record"), this.#socket ? "Stop and save" : "Record");
    button("save-last").disabled = keptS === null || Boolean(this.#socket);
  }

  /** @param {string} route */
  #download(route) {
    if (this.#socket) return;
    const socket = connect(route);
    /** @type {Blob[]} */
    const parts = [];
    [this.#socket, this.#bytes] = [socket, 0];
    socket.addEventListener("message", ({ data }) => {
      parts.push(data);
      this.#bytes += data.size;
      if (this.#bytes > MOST_BYTES) socket.send("stop");
    });
    socket.addEventListener("close", ({ reason: leftOut }) => {
      this.#socket = null;
      if (parts.length === 0)
        return notify("the daemon would not record\nit makes four recordings at most, and its log says more", true);
      const name = `tabletide-${new Date().toISOString().slice(0, 19).replaceAll(":", "-")}.mcap`;
      const link = Object.assign(make("a"), { href: URL.createObjectURL(new Blob(parts)), download: name });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      const flaw = leftOut === "" ? ", but it broke off" : `, but ${leftOut} inputs were left out`;
      notify(`saved ${megabytes(this.#bytes)} as ${name}${leftOut === "0" ? "" : flaw}`, leftOut !== "0");
    });
  }
}

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
