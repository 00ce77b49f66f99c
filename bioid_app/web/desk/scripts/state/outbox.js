// Keeps every event until the server says that it is on disk.
//
// Streamlit keeps only the latest value of a trigger, so each message carries all unacknowledged
// events, and the server applies those it has not seen. They also lie in the browser's storage,
// each under a key of its own, where the next page or tab finds them if this one is closed.

import { count } from "../wording.js";

export const RESEND_MS = 1000;
export const SILENT_MS = 4000;
export const ORPHANED_MS = 10000;
export const AWAY = "The server does not answer.";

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
  /** @type {{ question: Question & { id: number }, resolve(answer: object): void }[]} */
  questions = [];
  /** @type {Map<string, string>} */
  refused = new Map();
  /** @type {Map<string, string>} */
  sent = new Map();
  number = 0;
  error = "";
  waitingSince = 0;
  sentAt = 0;
  /** The browser's storage failed, so closing the tab would lose what is pending. */
  isFragile = false;

  /**
   * @param {string} scope The store and the curator.
   * @param {{ post(message: object): void, storage(): Storage, isConnected(): boolean }} link
   */
  constructor(scope, link) {
    this.scope = scope;
    this.link = link;
    this.prefix = `bioid-outbox-1/${scope}/`;
    const random = crypto.getRandomValues(new Uint32Array(4));
    this.client = `tab-${random.slice(1).join("-")}`;
    this.lastId = this.answeredId = this.questionId = random[0];
    this.adopt(0);
  }

  /** @param {object} event @param {Patch} patch @param {string} about */
  add(event, patch, about) {
    const numbered = { ...event, number: ++this.number };
    const item = { client: this.client, event: numbered, patch, about, at: Date.now() };
    this.pending.push(item);
    this.withStorage((storage) => storage.setItem(this.keyOf(item), JSON.stringify(item)));
    this.flushSoon();
  }

  /**
   * A newer question replaces a waiting one of its kind, which is then never answered.
   * @param {Question} question @returns {Promise<any>}
   */
  ask(question) {
    this.withdraw(question.kind);
    return new Promise((resolve) => {
      this.questions.push({ question: { ...question, id: ++this.questionId }, resolve });
      this.flushSoon();
    });
  }

  /** @param {string} kind */
  withdraw(kind) {
    this.questions = this.questions.filter((each) => each.question.kind !== kind);
  }

  /** @param {string} kind */
  isAsking(kind) {
    return this.questions.some((each) => each.question.kind === kind);
  }

  get isBusy() {
    return Boolean(this.waitingSince || this.pending.length || this.questions.length);
  }

  get isAway() {
    const isSilent = this.waitingSince > 0 && Date.now() - this.waitingSince > SILENT_MS;
    return isSilent || !this.link.isConnected();
  }

  /** After the key has been dealt with, so that all it caused goes in one message. */
  flushSoon() {
    queueMicrotask(() => this.flush());
  }

  flush() {
    if (!this.waitingSince && this.isBusy) this.send();
  }

  /** After an error, only the timer tries again, so that a broken database is not hammered. */
  goOn() {
    if (!this.error) this.flush();
  }

  send(more = {}) {
    /** @type {Record<string, object[]>} */
    const outboxes = {};
    for (const { client, event, about } of this.pending) {
      outboxes[client] ??= [];
      outboxes[client].push(event);
      this.sent.set(`${client}:${event.number}`, about);
    }
    this.sentAt = Date.now();
    this.waitingSince ||= this.sentAt;
    const question = this.questions[0]?.question ?? null;
    this.link.post({ id: ++this.lastId, scope: this.scope, outboxes, question, ...more });
  }

  /**
   * Says whether the data answers a message of this outbox. Call `goOn` after drawing.
   * @param {Omit<Receipt, "scope">} data
   */
  receive({ reply, refusals }) {
    for (const [id, cause] of Object.entries(refusals)) {
      if (this.sent.has(id)) this.refused.set(id, `${this.sent.get(id)} was not stored. ${cause}`);
      this.sent.delete(id);
    }
    if (!(reply.to > this.answeredId && reply.to <= this.lastId)) return false;
    this.answeredId = reply.to;
    this.waitingSince = 0;
    this.error = reply.error ?? "";
    this.pending = this.pending.filter((item) => {
      const isSaved = item.event.number <= (reply.saved?.[item.client] ?? 0);
      if (isSaved) this.withStorage((storage) => storage.removeItem(this.keyOf(item)));
      return !isSaved;
    });
    if (reply.answer && reply.answer.id === this.questions[0]?.question.id)
      this.questions.shift().resolve(reply.answer);
    return true;
  }

  /** @returns {{ state: string, label: string, problem?: string }} */
  get status() {
    const { length } = this.pending;
    if (!length) {
      const problem = this.isAway ? `${AWAY} You can go on deciding in this article.` : "";
      return { state: "saved", label: "All saved", problem };
    }
    if (!this.error && !this.isAway) return { state: "saving", label: `Saving ${length}…` };
    const label = `${count(length, "decision")} not saved yet`;
    const kept = this.isFragile
      ? "Keep this tab open: they are"
      : "They are kept in this browser, and";
    const problem = `${this.error || AWAY} ${label}. ${kept} sent again until they are saved.`;
    return { state: "unsaved", label, problem };
  }

  tick() {
    if (Date.now() - this.adoptedAt > ORPHANED_MS) this.adopt(ORPHANED_MS);
    if (this.isBusy && Date.now() - this.sentAt >= RESEND_MS) this.send();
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
      use(this.link.storage());
    } catch {
      this.isFragile = true;
    }
  }

  /** @param {Item} item */
  keyOf({ client, event }) {
    return `${this.prefix}${client}/${event.number}`;
  }
}
