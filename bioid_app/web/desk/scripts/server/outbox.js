// Keeps every event until the server says that it is on disk.
//
// Events are numbered, and the server applies each number once, so they can be sent any number of
// times. They also lie in the browser's storage, each under a key of its own, where the next page
// or tab finds them if this one is closed.

import { count } from "../wording.js";
import { AWAY, Server } from "./requests.js";

export const RESEND_MS = 1000;
export const SILENT_MS = 4000;
export const ORPHANED_MS = 10_000;
const PATIENCE_MS = 20_000;

/**
 * As it is stored. A change to this needs a new number in the keys, and must still read the old.
 * @typedef {object} Item
 * @property {string} client
 * @property {{ number: number, article?: number, adjudicating?: boolean }} event
 * @property {Patch} patch The event's expected effect.
 * @property {string} about Names the event in a refusal.
 * @property {number} at
 */

export class Outbox {
  /** @type {Item[]} Oldest first. */
  pending = [];
  /** @type {string[]} What was not stored, and why, until the curator dismisses it. */
  refused = [];
  /** @type {(saved: Item[], wasRefused: boolean) => void} Called after each reply. */
  onreply = () => {};
  /** @type {Promise<void> | null} */
  sending = null;
  number = 0;
  error = "";
  sentAt = 0;
  /** The browser's storage failed, so closing the tab would lose what is pending. */
  isFragile = false;

  /** @param {Server} server @param {() => Storage | null} storage */
  constructor(server, storage) {
    this.server = server;
    this.storage = storage;
    this.prefix = `bioid-outbox-1/${server.scope}/`;
    this.client = `tab-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
    this.adopt(0);
  }

  /** @param {object} event @param {Patch} patch @param {string} about */
  add(event, patch, about) {
    const numbered = { ...event, number: ++this.number };
    const item = { client: this.client, event: numbered, patch, about, at: Date.now() };
    this.pending.push(item);
    this.withStorage((storage) => storage.setItem(this.keyOf(item), JSON.stringify(item)));
    // After an error only the timer tries again, so that a broken database is not hammered.
    if (!this.error) this.flush();
  }

  /** Ends when nothing is pending any more, or a request has failed. */
  flush() {
    this.sending ??= this.sendAll().finally(() => {
      this.sending = null;
    });
    return this.sending;
  }

  async sendAll() {
    while (this.pending.length) {
      const { client } = this.pending[0];
      const sent = this.pending.filter((item) => item.client === client);
      const events = sent.map(({ event }) => event);
      this.sentAt = Date.now();
      const reply = await this.server.ask("save", { client, events }, PATIENCE_MS);
      this.error = reply.error ?? "";
      this.settle(this.error ? [] : sent, reply.refusals);
      if (this.error) return;
    }
  }

  /** @param {Item[]} items @param {Record<number, string>} refusals */
  settle(items, refusals) {
    for (const item of items) {
      const cause = refusals[item.event.number];
      if (cause) this.refused.push(`Not stored: ${item.about}. ${cause}`);
      this.withStorage((storage) => storage.removeItem(this.keyOf(item)));
    }
    this.pending = this.pending.filter((item) => !items.includes(item));
    const saved = items.filter(({ event }) => !refusals[event.number]);
    this.onreply(saved, saved.length < items.length);
  }

  /** @returns {{ state: string, label: string, problem?: string }} */
  get status() {
    const { length } = this.pending;
    if (!length) {
      const problem = this.server.isAway ? `${AWAY} You can go on deciding in this article.` : "";
      return { state: "saved", label: "All saved", problem };
    }
    const isSilent = this.sending && Date.now() - this.sentAt > SILENT_MS;
    if (!this.error && !isSilent) return { state: "saving", label: `Saving ${length}…` };
    const label = `${count(length, "decision")} not saved yet`;
    const kept = this.isFragile
      ? "Keep this tab open. Your work is"
      : "Your work is kept in this browser, and";
    const problem = `${this.error || AWAY} ${label}. ${kept} sent again until it is saved.`;
    return { state: "unsaved", label, problem };
  }

  tick() {
    if (Date.now() - this.adoptedAt > ORPHANED_MS) this.adopt(ORPHANED_MS);
    if (Date.now() - this.sentAt >= RESEND_MS) this.flush();
  }

  /**
   * Take over other tabs' events. If such a tab still lives, both send them, and once counts.
   * @param {number} leastAge
   */
  adopt(leastAge) {
    this.adoptedAt = Date.now();
    const known = new Set(this.pending.map((item) => this.keyOf(item)));
    this.withStorage((storage) => {
      /** @type {Item[]} */
      const found = Object.keys(storage)
        .filter((key) => key.startsWith(this.prefix) && !known.has(key))
        .map((key) => JSON.parse(storage.getItem(key)))
        .filter(Boolean);
      // A client's events go together, or a later one could overtake an earlier one.
      const old = found.filter((item) => !leastAge || this.adoptedAt - item.at >= leastAge);
      const clients = new Set(old.map((item) => item.client));
      const taken = found.filter((item) => clients.has(item.client));
      taken.sort((one, other) => one.at - other.at || one.event.number - other.event.number);
      this.pending.push(...taken);
    });
  }

  /** A browser may refuse its storage altogether, or once it is full. @param {(storage: Storage) => void} use */
  withStorage(use) {
    try {
      const storage = this.storage();
      if (storage) use(storage);
    } catch {
      this.isFragile = true;
    }
  }

  /** @param {Item} item */
  keyOf({ client, event }) {
    return `${this.prefix}${client}/${event.number}`;
  }
}

/** @type {Map<string, Outbox>} */
const outboxes = new Map();

/** The tab's one outbox for a curator, which goes on sending whatever page is shown. @param {string} scope */
export function outboxOf(scope) {
  if (!outboxes.has(scope)) {
    const outbox = new Outbox(new Server(scope), () => localStorage);
    outboxes.set(scope, outbox);
    setInterval(() => outbox.tick(), RESEND_MS / 2);
    addEventListener("beforeunload", (event) => {
      if (outbox.isFragile && outbox.pending.length) event.preventDefault();
    });
  }
  return outboxes.get(scope);
}
