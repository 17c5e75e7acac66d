// Tests the installed package in Node. test_javascript.py runs this file.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, State } from "tabletide";
import { distanceTo } from "tabletide/geometry";
import { Gestures } from "tabletide/gestures";
import { Predictor } from "tabletide/predictor";
import { Projector } from "tabletide/projector";

const golden = (name) => JSON.parse(readFileSync(`${process.env.GOLDEN}/${name}.json`));

async function daemon(context, args, address = "127.0.0.1:0") {
  const child = spawn(process.env.TABLETIDE, [...args, "--listen", address]);
  context.after(() => child.kill("SIGKILL"));
  return [child, new URL(`${await once(child.stdout, "data")}`)];
}

function follow(context, url, options) {
  const received = [];
  const client = new Client(url, {
    onMessage: (it) => received.push(it),
    onLost: (lost) => received.push({ lost }),
    ...options,
  });
  context.after(() => client.close());
  return [client, received];
}

async function until(condition) {
  for (let waited = 0; !condition(); waited += 30) {
    assert.ok(waited < 90_000);
    await sleep(30);
  }
}

test("the golden messages add up", () => {
  const state = new State();
  for (const name of ["hello", "status", "heights", "kinds", "shapes", "touches", "contours", "refused", "guide-disc"])
    state.apply(golden(name));
  assert.deepEqual(
    [state.sources.length, state.shapes[0].id, state.contours],
    [4, 3, golden("contours").contours.polygons],
  );
  assert.deepEqual([state.kindOf(3), state.kindOf(4), state.kindOf(5)], ["arm", "object", null]);
  assert.deepEqual(state.touches, [golden("touches").touches.events[1]]);
  assert.deepEqual([state.heights.heightAt([82.5, -50]), state.heights.slopeAt([81.25, 1.25])], [8.75, [6, 2.5]]);
  state.apply(golden("table"));
  assert.equal(state.heights, null);
});

for (const end of ["SIGKILL", "SIGSTOP"]) {
  test(`it cancels its touches, keeps the sand and comes back after ${end}`, async (context) => {
    const [child, url] = await daemon(context, ["serve", "simulator"]);
    const [client, received] = follow(context, url.origin);
    const { state } = client;
    await until(
      () =>
        client.send({ steer: { position: [500, 400], pose: "point" } }) &&
        state.touches.some((it) => Math.abs(it.position[0] - 500) < 20),
    );
    assert.equal(
      received.find((it) => it.heights).heights.tiles.flatMap((tile) => tile.cells).length,
      state.heights.cells.length,
    );
    child.kill(end);
    await until(() => !client.isConnected);
    assert.equal(received.findLast((it) => it.touches).touches.events[0].phase, "cancel");
    assert.deepEqual([state.touches, state.shapes, state.sources, Boolean(state.heights)], [[], [], [], true]);
    if (end === "SIGSTOP" && child.kill("SIGKILL")) await once(child, "exit");
    await daemon(context, ["serve", "simulator"], url.host);
    await until(() => client.isConnected && state.shapes.length);
  });
}

test("a silent stream is not lost, and a token lets it in", async (context) => {
  const [, url] = await daemon(context, ["serve", "simulator:glass", "--config", process.env.LOCKED]);
  const [client, received] = follow(context, `${url}?streams=heights`);
  const [, refusals] = follow(context, url, { token: "wrong" });
  await until(() => client.isConnected && refusals.length);
  await sleep(5000);
  assert.deepEqual([received.filter((it) => it.lost || it.refused), refusals.filter((it) => !it.lost)], [[], []]);
  assert.throws(() => new Client("localhost:7878"), /not a stream's URL/);
});

test("it says why it was refused, and why the daemon closed the stream", async (context) => {
  const [child, url] = await daemon(context, ["serve", "simulator:glass", "--config", process.env.LOCKED]);
  const [client, received] = follow(context, url);
  const [, stranger] = follow(context, url, { token: "wrong" });
  const [, misspelt] = follow(context, `${url}?streams=hieghts`);
  await until(() => client.isConnected && stranger.length && misspelt.length);
  assert.match(stranger[0].lost, /401 the token is missing or wrong/);
  assert.match(misspelt[0].lost, /400 there is no stream "hieghts"/);
  child.kill("SIGTERM");
  await until(() => !client.isConnected);
  assert.equal(received.find((it) => it.lost).lost, "the daemon closed the stream: it is stopping");
});

test("the end of a replay is no failure", async (context) => {
  const [child, url] = await daemon(context, ["replay", process.env.RECORDING, "--lockstep"]);
  const [client, received] = follow(context, url);
  await until(() => received.some((it) => it.lost) && child.exitCode === 0);
  assert.ok(client.state.hasEnded);
  await daemon(context, ["serve", "simulator:glass"], url.host);
  await until(() => client.isConnected && !client.state.hasEnded);
  assert.deepEqual(
    received.filter((it) => it.lost),
    [{ lost: "the recording has ended" }],
  );
});

test("the helpers give what those of the other clients give", () => {
  const { frame, touches, predictions, pixels, window } = golden("../helpers");
  for (const [point, distance] of frame.distances) assert.equal(distanceTo(frame, point), distance);
  const gestures = new Gestures();
  for (const [phase, id, position, kind] of touches) {
    assert.equal(gestures.read({ touches: { events: [{ phase, id, position }] } })[0]?.kind ?? null, kind);
  }
  const predictor = new Predictor();
  for (const [elapsedS, id, x, speed, spin, corner, touchX, still_s] of predictions) {
    const outline = [0, 1, 2, 3].map((at) => [x + 100 * (at === 1 || at === 2), 100 * (at > 1)]);
    const moving = { id, velocity: [speed, 0], still_s };
    const state = new State();
    state.apply({ shapes: { shapes: [{ ...moving, outline, holes: [], contacts: [outline], hand: null, spin }] } });
    state.apply({ touches: { events: [{ ...moving, phase: "move", position: [x, 0] }] } });
    predictor.update(state, elapsedS);
    const found = [predictor.shapes[0].outline[0], predictor.shapes[0].contacts[0][0], predictor.touches[0].position];
    assert.deepEqual(
      found.flat().map((mm) => +mm.toFixed(1)),
      [...corner, ...corner, touchX, 0],
    );
  }
  for (const { clip_from_table, point, pixel } of pixels) {
    const projector = new Projector({ size_mm: [1000, 750], clip_from_table }, window);
    assert.deepEqual(projector.pixelOf(point, point[2]).map(Math.round), pixel);
  }
});
