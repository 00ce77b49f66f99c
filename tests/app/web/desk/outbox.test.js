import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import {
  ORPHANED_MS,
  Outbox,
  RESEND_MS,
  SILENT_MS,
} from "../../../../bioid_app/web/desk/scripts/state/outbox.js";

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
  const link = { posted: [], connected: true };
  const outbox = new Outbox(scope, {
    post: (message) => link.posted.push(message),
    storage: () => storage,
    isConnected: () => link.connected,
  });
  const reply = (more = {}, refusals = {}, to = link.posted.at(-1)) => {
    const isReply = outbox.receive({ reply: { to: to.id, ...more }, refusals });
    outbox.goOn();
    return isReply;
  };
  const add = async (name) => outbox.add({ name }, {}, name);
  const wait = (ms) => {
    mock.timers.tick(ms);
    outbox.tick();
  };
  const sent = () =>
    Object.values(link.posted.at(-1).outboxes)
      .flat()
      .map((each) => each.name);
  return { outbox, link, storage, reply, add, wait, sent };
}

beforeEach(() => mock.timers.enable({ apis: ["Date"], now: 1e12 }));
afterEach(() => mock.timers.reset());

test("one message is in flight, and the next carries all that is not acknowledged", async () => {
  const { outbox, link, storage, add, reply, sent } = tab();
  for (const name of "abc") await add(name);
  assert.equal(link.posted.length, 1);
  assert.equal(outbox.status.label, "Saving 3…");
  reply({ saved: { [outbox.client]: 1 } });
  assert.deepEqual(sent(), ["b", "c"]);
  assert.equal(Object.keys(storage).length, 2);
  reply({ saved: { [outbox.client]: 3 } });
  assert.deepEqual([outbox.status.label, Object.keys(storage)], ["All saved", []]);
});

test("silence brings a resend, and then a warning", async () => {
  const { outbox, link, add, wait } = tab();
  await add("a");
  wait(RESEND_MS - 1);
  assert.equal(link.posted.length, 1);
  wait(1);
  assert.deepEqual([link.posted.length, outbox.isAway], [2, false]);
  wait(SILENT_MS);
  assert.match(outbox.status.problem, /does not answer\. 1 decision not saved yet/);
});

test("a lost connection is told at once, even with nothing to save", () => {
  const { outbox, link } = tab();
  link.connected = false;
  assert.equal(outbox.status.label, "All saved");
  assert.match(outbox.status.problem, /does not answer/);
});

test("a reply that was overtaken, or is another tab's, acknowledges nothing", async () => {
  const { outbox, link, add, reply, wait } = tab();
  await add("a");
  wait(RESEND_MS);
  reply({ error: "Locked." });
  const saved = { saved: { [outbox.client]: 1 } };
  assert.equal(reply(saved, {}, link.posted[0]), false);
  assert.equal(reply(saved, {}, { id: outbox.lastId + 1 }), false);
  assert.equal(outbox.pending.length, 1);
});

test("after an error only the timer tries again", async () => {
  const { outbox, link, add, reply, wait } = tab();
  await add("a");
  reply({ error: "Locked." });
  assert.equal(link.posted.length, 1);
  assert.match(outbox.status.problem, /^Locked\./);
  wait(RESEND_MS);
  assert.equal(link.posted.length, 2);
});

test("a refusal is told once, and only to a tab that sent the event", async () => {
  const { outbox, add, reply } = tab();
  await add("Undo");
  const refusals = { [`${outbox.client}:1`]: "Too late.", "other:1": "Not ours." };
  reply({ saved: { [outbox.client]: 1 } }, refusals);
  assert.deepEqual([...outbox.refused.values()], ["Undo was not stored. Too late."]);
  outbox.refused.clear();
  reply({}, refusals);
  assert.equal(outbox.refused.size, 0);
});

test("a new tab sends what a closed one left, in order, but not another curator's", async () => {
  const closed = tab();
  const names = [..."abcdefghijkl"];
  for (const name of names) await closed.add(name);
  await tab(closed.storage, "store:2").add("theirs");
  const opened = tab(closed.storage);
  opened.wait(0);
  assert.deepEqual(opened.sent(), names);
});

test("an open tab takes over a silent one's events, all of them together", async () => {
  const open = tab();
  const silent = tab(open.storage);
  await silent.add("old");
  open.wait(ORPHANED_MS - 1);
  await silent.add("new");
  assert.equal(open.link.posted.length, 0);
  open.wait(2);
  assert.deepEqual(open.sent(), ["old", "new"]);
});

test("what the first release left in the browser is sent as it is, and then removed", () => {
  const storage = new MemoryStorage();
  const event = { type: "complete", captions: [4], done: true, article: 2, number: 7 };
  const item = { client: "tab-1-2-3", event, patch: {}, about: "Completing", at: 5 };
  storage.setItem("bioid-outbox-1/store:1/tab-1-2-3/7", JSON.stringify(item));
  const { link, reply, wait } = tab(storage);
  wait(0);
  assert.deepEqual(link.posted[0].outboxes, { "tab-1-2-3": [event] });
  reply({ saved: { "tab-1-2-3": 7 } });
  assert.deepEqual(Object.keys(storage), []);
});

test("without storage, events are still sent, and the tab must stay open", async () => {
  const { outbox, add, sent, wait } = tab(null);
  await add("a");
  wait(SILENT_MS + 1);
  assert.deepEqual(sent(), ["a"]);
  assert.match(outbox.status.problem, /Keep this tab open/);
});

test("a newer question replaces its kind's, and gets only its own answer", async () => {
  const { outbox, link, reply } = tab();
  outbox.ask({ kind: "search", text: "p" }).then(assert.fail);
  await null;
  const asked = outbox.ask({ kind: "search", text: "p62" });
  for (const found of ["for p", "for p62"])
    reply({ answer: { id: link.posted.at(-1).question.id, found } });
  assert.equal((await asked).found, "for p62");
  assert.equal(outbox.isBusy, false);
});
