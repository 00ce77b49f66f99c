import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import {
  ORPHANED_MS,
  Outbox,
  RESEND_MS,
  SILENT_MS,
} from "../../../../bioid_app/web/desk/scripts/server/outbox.js";

/** Its items are its own keys, as with localStorage. */
class MemoryStorage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

function tab(storage = new MemoryStorage(), scope = "store:1") {
  const requests = [];
  const server = {
    scope,
    isAway: false,
    ask: (_, message) => new Promise((resolve) => requests.push({ ...message, resolve })),
  };
  const outbox = new Outbox(server, () => storage);
  const reply = (answer = { refusals: {} }) => {
    requests.at(-1).resolve(answer);
    return new Promise(setImmediate);
  };
  const add = (...names) => names.map((name) => outbox.add({ name }, {}, name));
  const wait = (ms) => {
    mock.timers.tick(ms);
    outbox.tick();
  };
  const sent = () => requests.at(-1).events.map((each) => each.name);
  return { outbox, server, requests, storage, reply, add, wait, sent };
}

beforeEach(() => mock.timers.enable({ apis: ["Date"], now: 1e12 }));
afterEach(() => mock.timers.reset());

test("one request is under way, and the next carries all that came meanwhile", async () => {
  const { outbox, requests, storage, add, reply, sent } = tab();
  add(..."abc");
  assert.deepEqual([requests.length, outbox.status.label], [1, "Saving 3…"]);
  await reply();
  assert.deepEqual([sent(), Object.keys(storage).length], [["b", "c"], 2]);
  await reply();
  assert.deepEqual([outbox.status.label, Object.keys(storage)], ["All saved", []]);
});

test("silence brings a warning, and so does a lost server with nothing to save", async () => {
  const { outbox, server, add, wait, reply } = tab();
  add("a");
  wait(SILENT_MS + 1);
  assert.match(outbox.status.problem, /does not answer\. 1 decision not saved yet/);
  await reply();
  server.isAway = true;
  assert.equal(outbox.status.label, "All saved");
  assert.match(outbox.status.problem, /does not answer/);
});

test("after an error only the timer tries again", async () => {
  const { outbox, requests, add, reply, wait, sent } = tab();
  add("a");
  await reply({ error: "Locked." });
  add("b");
  assert.equal(requests.length, 1);
  assert.match(outbox.status.problem, /^Locked\./);
  wait(RESEND_MS);
  assert.deepEqual(sent(), ["a", "b"]);
});

test("a refusal is told once, and its event does not count as saved", async () => {
  const { outbox, add, reply } = tab();
  const saved = [];
  outbox.onreply = (items) => saved.push(...items.map(({ about }) => about));
  add("Undo", "Redo");
  for (const _ of "12") await reply({ refusals: { 1: "Too late." } });
  assert.deepEqual([outbox.refused, saved], [["Not stored: Undo. Too late."], ["Redo"]]);
});

test("a new tab first sends what a closed one left, in order, but not another curator's", () => {
  const closed = tab();
  const names = [..."abcdefghijkl"];
  closed.add(...names);
  tab(closed.storage, "store:2").add("theirs");
  const opened = tab(closed.storage);
  opened.add("own");
  assert.deepEqual(opened.sent(), names);
});

test("an open tab takes over a silent one's events, all of them together", async () => {
  const open = tab();
  const silent = tab(open.storage);
  silent.add("old");
  open.wait(ORPHANED_MS - 1);
  await new Promise(setImmediate);
  silent.add("new");
  assert.equal(open.requests.length, 0);
  open.wait(2);
  assert.deepEqual(open.sent(), ["old", "new"]);
});

test("without storage, events are still sent, and the tab must stay open", () => {
  const { outbox, add, sent, wait } = tab({ setItem: assert.fail });
  add("a");
  wait(SILENT_MS + 1);
  assert.deepEqual(sent(), ["a"]);
  assert.match(outbox.status.problem, /Keep this tab open/);
});
