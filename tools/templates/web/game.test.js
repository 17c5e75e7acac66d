// Plays the rules on a recording, with no browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { Client } from "./js/tabletide.js";
import { Game } from "./rules.js";

test("a tap on the slope of the hollow finds the gold", async (context) => {
  const replay = spawn("tabletide", ["replay", "scene.mcap", "--lockstep", "--listen", "127.0.0.1:0"]);
  context.after(() => replay.kill());
  const url = `${await once(replay.stdout, "data")}`.trim();
  const game = new Game();
  let client;
  await new Promise((onLost) => (client = new Client(url, { onMessage: (message) => game.receive(message), onLost })));
  client.close();
  for (let step = 0; step < 180; step++) game.step(client.state, 1 / 60);
  assert.equal(game.score, 1);
});
