// The launcher adds this to a game's page. It tells the client where the stream is, and sends the heartbeat.

Object.assign(globalThis, {
  TABLETIDE_URL: `ws://${location.host}/v1/stream`,
  TABLETIDE_VOLUME: Number(document.currentScript?.dataset.volume),
});
setInterval(() => fetch("/.tabletide/alive", { method: "POST" }), 1000);
