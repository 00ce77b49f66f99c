// Moves the curator between the queue's items, and keeps the page's address true.

/** @import { Desk } from "../desk.js" */

const REMEMBERED = 200;
const RETRY_MS = 3000;

export class Visits {
  /** @type {Visit[]} Those that led here. */
  passed = [];
  /** @type {object | null} The move that is under way. Keys do nothing meanwhile. */
  wish = null;
  /** @type {(() => void) | null} A move to try again, since no article is open without it. */
  retry = null;
  triedAt = 0;
  /** Another page may have changed the article, so a link to it opens it anew. */
  wasElsewhere = false;
  /** Whether the queue had nothing, when no article is open. */
  isEmpty = false;
  /** The article that was open in the project before, and is still held. */
  left = 0;
  news = "";

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  get isMoving() {
    return Boolean(this.wish);
  }

  /** On coming to the page: to what its address names, or else on from where the curator was. */
  enter() {
    const { visit, isDemo, queue } = this.desk;
    const query = new URLSearchParams(isDemo ? "" : location.search);
    const [article, caption, start, end, ruling] = "article caption start end adjudicate"
      .split(" ")
      .map((name) => Number(/^-?\d{1,10}$/.exec(query.get(name)) ?? 0));
    const isThere = visit?.article === article && visit.ruling === Boolean(ruling) && !caption;
    const isRemount = isThere && !this.wasElsewhere;
    this.wasElsewhere = false;
    if (isRemount || (!article && (visit || this.isMoving))) return this.desk.updates.soon(0);
    const at = { caption, start, end, ruling: Boolean(ruling), isLink: caption !== 0 };
    this.go({ article, resume: (queue.order ?? "reading") === "reading" }, [], article ? at : {});
  }

  /** To the first item of a queue that has changed. */
  restart() {
    this.go({}, [], {}, { orClose: true });
  }

  next() {
    const { visit } = this.desk;
    const passed = [...this.passed, ...(visit ? [visit] : [])].slice(-REMEMBERED);
    const left = passed.map(({ article, caption, name }) => [article, caption, name]);
    return this.go({ passed: left }, passed);
  }

  back() {
    const last = this.passed.at(-1);
    if (!last) return this.desk.refuse("This is the first item since the page was opened.");
    return this.go({ article: last.article }, this.passed.slice(0, -1), {
      ...last,
      ruling: false,
      hasActed: true,
    });
  }

  stopRuling() {
    return this.go({ article: this.desk.visit.article }, this.passed);
  }

  /** Gives up a move that takes too long. */
  stay() {
    this.wish = null;
  }

  /**
   * The open article stays until the next one is there.
   * @param {{ article?: number, resume?: boolean, passed?: unknown[] }} wish @param {Visit[]} passed
   * @param {Partial<Visit>} where In the wished article.
   */
  async go(wish, passed, where = {}, { orClose = false } = {}) {
    const { desk } = this;
    const before = desk.visit;
    this.wish = wish;
    this.retry = null;
    desk.draw();
    if (!desk.outbox.error) await desk.outbox.flush();
    const sent = { ...desk.queue, ...wish, leaving: before?.article ?? this.left };
    const { item, taken, error } = await desk.server.ask("move", sent);
    const visit = item && { ...visitOf(item), ...(item.article_id === wish.article && where) };
    const fetched = visit && this.wish === wish ? await desk.updates.fetch(visit) : null;
    if (this.wish !== wish) return;
    this.wish = null;
    const problem = error ?? fetched?.error;
    if (fetched && !problem) {
      const own = "You have stopped ruling. What you decide now is stored as your own.";
      this.news = before?.ruling && !visit.ruling ? own : "";
      this.passed = passed;
      this.left = 0;
      desk.open(visit, fetched);
    } else if (before?.ruling && wish.passed && !problem) await this.stopRuling();
    else if (before && !orClose)
      desk.refuse(problem ? `${problem} This article stays open.` : nothingElse(taken));
    else {
      desk.close(problem ? "No article could be opened" : "Nothing waits in the queue");
      this.news = problem ?? taken;
      this.isEmpty = !problem;
      if (this.isEmpty || desk.server.isAway) this.retry = () => this.go(wish, passed, where);
      this.triedAt = Date.now();
    }
    desk.updates.soon(0);
    desk.draw();
  }

  tick() {
    const { visit, queue, isDemo } = this.desk;
    if (this.retry && Date.now() - this.triedAt > RETRY_MS) this.retry();
    if (isDemo || this.isMoving) return;
    // After a reload, an order of single items serves its next one.
    const isReading = queue.order === "reading";
    const wanted = {
      article: (isReading || visit?.ruling) && visit?.article,
      adjudicate: visit?.ruling && 1,
      order: !isReading && queue.order,
    };
    const address = new URL(location.href);
    for (const [name, value] of Object.entries({ ...wanted, caption: 0, start: 0, end: 0 }))
      if (value) address.searchParams.set(name, String(value));
      else address.searchParams.delete(name);
    if (address.href !== location.href) history.replaceState(history.state, "", address);
  }
}

/** @param {any} item As in review/queue.py. @returns {Visit} */
function visitOf({ article_id: article, caption_id: caption, span: [start, end], ...more }) {
  return { ...more, article, caption, start, end, ruling: false };
}

/** @param {string} taken */
const nothingElse = (taken) =>
  `Nothing else waits in the queue. ${taken || "Add papers, or export your decisions."}`;
