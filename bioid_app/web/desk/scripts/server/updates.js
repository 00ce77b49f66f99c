// Fetches the open article as the server has it: after a pause in the keys, and now and then.

/** @import { Desk } from "../desk.js" */
/** @import { Item } from "./outbox.js" */

// Ranking again takes the server a moment, which should not hold up the next save.
const PAUSE_MS = 150;
const RETRY_MS = 1000;
// This brings colleagues' claims and other tabs' decisions to an idle desk.
const POLL_MS = 8000;
// A tab that was left open lets go of its article.
const IDLE_MS = 300_000;

export class Updates {
  /** @type {Item[]} Events that are on disk, but not yet in what the server last sent. */
  saved = [];
  /** @type {Promise<void>} */
  last = Promise.resolve();
  /** How many requests are under way, or wait for their turn. */
  asked = 0;
  fetchedAt = 0;
  error = "";

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** The events whose effects are drawn over what the server last sent. */
  get unshown() {
    const { visit, outbox } = this.desk;
    return [...this.saved, ...outbox.pending].filter(
      ({ event }) => event.article === visit.article && event.adjudicating === visit.ruling,
    );
  }

  soon(delay = PAUSE_MS) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), delay);
  }

  tick() {
    const wait = this.error || this.desk.view?.fetching.busy ? RETRY_MS : POLL_MS;
    if (!this.asked && Date.now() - this.fetchedAt > wait) this.refresh();
  }

  /** Ends when the screen has all that was saved before now. One request is under way at a time. */
  refresh() {
    clearTimeout(this.timer);
    if (this.asked > 1) return this.last;
    this.asked++;
    const take = () => this.takeOne().catch(reportError);
    this.last = this.last.then(take).finally(() => this.asked--);
    return this.last;
  }

  async takeOne() {
    const { desk } = this;
    const { visit, view } = desk;
    if (!visit || desk.visits.isMoving) return;
    const known = { ranking: view.rankingId, latest: view.latest, steps: !desk.steps.areKnown };
    const fetched = await this.fetch(visit, known);
    if (desk.visit !== visit) return;
    if (!fetched.error) desk.take(fetched);
    desk.draw();
  }

  /**
   * @param {Visit} visit @param {object} known What need not be sent again.
   * @returns {Promise<Fetched>}
   */
  async fetch({ article, ruling }, known = { steps: true }) {
    const { outbox, actedAt } = this.desk;
    if (!outbox.error) await outbox.flush();
    const [included, number, wasQuiet] = [[...this.saved], outbox.number, !outbox.pending.length];
    // A request that is late for a move must not hold the article that was left.
    const hold = performance.now() - actedAt < IDLE_MS && !this.desk.visits.isMoving;
    const look = { article, ruling, hold, client: outbox.client, ...known };
    const view = await outbox.server.ask("view", look);
    this.error = view.error ?? "";
    this.fetchedAt = Date.now();
    return { ...view, included, isQuiet: wasQuiet && number === outbox.number };
  }

  /** @param {Fetched} fetched */
  drop({ included }) {
    this.saved = this.saved.filter((item) => !included.includes(item));
  }
}
