// The launcher adds this to a game's page. It says where the stream is, sends the heartbeat, and reports errors.

{
  /** A page that asks for no animation frame for this long after an error has crashed. */
  const RECOVERY_MS = 2000;

  Object.assign(globalThis, {
    TABLETIDE_URL: `ws://${location.host}/v1/stream`,
    TABLETIDE_VOLUME: Number(document.currentScript?.dataset.volume),
  });

  /** @param {string} word @param {string} [body] @returns {Promise<Response | void>} */
  const tell = (word, body) => fetch(`/.tabletide/${word}`, { method: "POST", body }).catch(() => {});
  tell("alive");
  setInterval(() => tell("alive"), 1000);

  let frames = 0;
  const requestFrame = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => {
    frames++;
    return requestFrame(callback);
  };

  /** @param {string} text @returns {void} */
  const fail = (text) => {
    const framesThen = frames;
    tell("error", text.replaceAll(`${location.origin}/`, ""));
    setTimeout(() => frames === framesThen && tell("crashed"), RECOVERY_MS);
  };
  /** @param {Event} event @returns {void} */
  const onError = (event) => {
    const { target } = event;
    if (event instanceof ErrorEvent) fail(`${event.filename}:${event.lineno}: ${event.message}`);
    if (target instanceof HTMLScriptElement && new URL(target.src, location.href).origin === location.origin) {
      fail(`${target.src || "a module"}, or something that it imports, cannot be loaded`);
    }
  };
  addEventListener("error", onError, { capture: true });
  // Browsers reject promises for harmless reasons, such as a sound that may not play yet, so these are only logged.
  addEventListener("unhandledrejection", ({ reason }) => tell("error", `${reason?.stack ?? reason}`));
}
