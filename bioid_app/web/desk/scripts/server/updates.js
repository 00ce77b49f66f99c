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
  isFetching = false;
  isWanted = false;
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
    if (!this.isFetching && Date.now() - this.fetchedAt > wait) this.refresh();
  }

  async refresh() {
    const { desk } = this;
    const { visit, view } = desk;
    this.isWanted = this.isFetching;
    if (this.isFetching || !visit || desk.visits.isMoving) return;
    this.isFetching = true;
    const known = { ranking: view.rankingId, latest: view.latest, steps: !desk.steps.areKnown };
    const fetched = await this.fetch(visit, known);
    this.isFetching = false;
    if (desk.visit === visit) {
      if (!fetched.error) desk.take(fetched);
      desk.draw();
    }
    if (this.isWanted) this.refresh();
  }

  /**
   * @param {Visit} visit @param {object} known What need not be sent again.
   * @returns {Promise<Fetched>}
   */
  async fetch({ article, ruling }, known = { steps: true }) {
    const { outbox, actedAt } = this.desk;
    if (!outbox.error) await outbox.flush();
    const [included, number, wasQuiet] = [[...this.saved], outbox.number, !outbox.pending.length];
    const hold = performance.now() - actedAt < IDLE_MS;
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
