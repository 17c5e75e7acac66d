// Records into the browser's own downloads, so that the daemon writes no file.

import { Backup, deleteBackup, oldestBackup, readBackup } from "./backup.js";
import { connect, fetchOverview, NO_ANSWER } from "./daemon.js";
import { button, download as saveFile, element, megabytes, notify, write } from "./page.js";

/** A browser holds a download in memory until it ends. */
const MAX_BYTES = 1e9;
const MAX_RECORDINGS = 4;
/** Firefox closes a socket with this code when its page is about to be left. */
const GOING_AWAY = 1001;

/** @typedef {{ socket: WebSocket, startedAt: number, parts: Blob[], bytes: number, backup: Backup }} Download */

/** A browser that has no storage can still record. */
const ignoreStorageError = () => undefined;

export class Recording {
  /** @type {Download | null} */
  #download = null;
  #isDaemonThere = false;
  /** @type {number | undefined} The start time of a recording that an earlier page left unsaved. */
  #unsaved;

  constructor() {
    button("record").addEventListener("click", () => (this.#download ? this.#stop() : this.#start("recording")));
    button("save-last").addEventListener("click", () => this.#start("recording/last"));
    button("save-unsaved").addEventListener("click", () => this.#resolveUnsaved(true));
    button("discard-unsaved").addEventListener("click", () => {
      if (confirm("Discard this recording for good?")) void this.#resolveUnsaved(false);
    });
    addEventListener("beforeunload", (event) => {
      if (this.#download) event.preventDefault();
    });
    void this.#offerUnsaved();
  }

  /** @param {Overview} overview */
  show({ recorder }) {
    this.#isDaemonThere = true;
    element("recording").hidden = !recorder;
    const keptS = recorder?.kept_s ?? null;
    const kept =
      keptS === null
        ? "Set recording.keep_last_mb to keep the last 30 seconds."
        : `The last ${Math.round(keptS)} seconds are kept.`;
    const facts = this.#download
      ? `Recording: ${megabytes(this.#download.bytes)} so far.`
      : `The raw inputs, to replay a glitch. ${kept}`;
    write(element("recording-facts"), facts);
    button("save-last").disabled = keptS === null || Boolean(this.#download);
  }

  showOffline() {
    this.#isDaemonThere = false;
    write(element("recording-facts"), "");
  }

  /** @param {string} route */
  #start(route) {
    if (this.#download) return;
    if (!this.#isDaemonThere) return notify(NO_ANSWER, true);
    const socket = connect(route);
    const startedAt = Date.now();
    /** @type {Download} */
    const download = { socket, startedAt, parts: [], bytes: 0, backup: new Backup(startedAt) };
    this.#download = download;
    write(button("record"), "Stop and save");
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      download.backup.add(data);
      download.parts.push(new Blob([data]));
      download.bytes += data.byteLength;
      if (download.bytes > MAX_BYTES) socket.send("stop");
    };
    socket.onclose = ({ code, reason }) => (code === GOING_AWAY ? this.#leave() : this.#finish(download, reason));
  }

  #stop() {
    if (!this.#download) return;
    // A daemon that hangs would never close the socket, so the recording is saved as it is.
    if (!this.#isDaemonThere) void this.#finish(this.#download, "");
    else if (this.#download.socket.readyState === WebSocket.OPEN) this.#download.socket.send("stop");
  }

  /**
   * @param {Download} download
   * @param {string} leftOut The daemon's count of the inputs that it left out. It is empty if the recording broke off.
   */
  async #finish({ socket, startedAt, parts, backup }, leftOut) {
    socket.onmessage = socket.onclose = null;
    socket.close();
    this.#download = null;
    write(button("record"), "Record");
    if (parts.length === 0) return notify(await reasonForRefusal(), true);
    save(startedAt, new Blob(parts), leftOut);
    await backup.delete().catch(ignoreStorageError);
  }

  /** The page is being left. Starting a download now would prevent that, so the backup is kept instead. */
  #leave() {
    this.#download = null;
    write(button("record"), "Record");
    void this.#offerUnsaved();
  }

  async #offerUnsaved() {
    const oldest = await oldestBackup().catch(ignoreStorageError);
    this.#unsaved = oldest === this.#download?.startedAt ? undefined : oldest;
    element("unsaved").hidden = this.#unsaved === undefined;
    const time = new Date(this.#unsaved ?? 0).toLocaleString();
    write(element("unsaved-text"), `The recording that began at ${time} has not been saved.`);
  }

  /** @param {boolean} isWanted */
  async #resolveUnsaved(isWanted) {
    const startedAt = this.#unsaved;
    if (startedAt === undefined) return;
    this.#unsaved = undefined;
    try {
      const parts = isWanted ? await readBackup(startedAt) : [];
      if (parts.length > 0) save(startedAt, new Blob(parts), "");
      await deleteBackup(startedAt);
    } catch (error) {
      notify(`the browser's storage failed: ${error}`, true);
    }
    await this.#offerUnsaved();
  }
}

/** A browser does not say why a WebSocket failed. */
async function reasonForRefusal() {
  const overview = await fetchOverview().catch(() => undefined);
  if (overview === undefined) return NO_ANSWER;
  const isBusy = (overview?.recorder?.recordings ?? 0) >= MAX_RECORDINGS;
  return `the daemon would not record\n${isBusy ? "it makes four recordings at most" : "its log says why"}`;
}

/**
 * @param {number} startedAt
 * @param {Blob} file
 * @param {string} leftOut
 */
function save(startedAt, file, leftOut) {
  const name = `tabletide-${new Date(startedAt).toISOString().slice(0, 19).replaceAll(":", "-")}.mcap`;
  saveFile(file, name);
  const caveat = leftOut === "" ? ", but it broke off" : `, but ${leftOut} inputs were left out`;
  notify(`saved ${megabytes(file.size)} as ${name}${leftOut === "0" ? "" : caveat}`, leftOut !== "0");
}
