// The doubtful order and the audit: two ways through an article that pass most mentions by.

/** @import { Desk } from "./desk.js" */
import { selectSpan } from "./editing.js";
import { isDecided, isUnseen, overlap, placeOf, spanAt } from "./state/mentions.js";

const ORDER = "bioid-order-1";

export class Doubts {
  /** @type {Doubted | null} The latest that the server sent. */
  known = null;

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.begin();
  }

  /** For another article. */
  begin() {
    this.known = null;
    /** @type {Set<string>} Questions that the curator left unanswered. */
    this.passed = new Set();
    /** Whether the curator has gone on to the lesser doubts. */
    this.goesOn = false;
    /** @type {string[]} The places that the last audit drew. */
    this.drawn = [];
    this.isAuditing = false;
    this.desk.outbox?.withStorage((storage) => {
      this.isChosen = storage.getItem(ORDER) === "doubtful";
    });
  }

  /** A single caption from the queue is always read in order. */
  get isOn() {
    return Boolean(this.isChosen) && !this.desk.served;
  }

  toggle() {
    this.isChosen = !this.isChosen;
    const order = this.isChosen ? "doubtful" : "reading";
    this.desk.outbox.withStorage((storage) => storage.setItem(ORDER, order));
    this.goesOn = this.isAuditing = false;
  }

  /** Whether the server has yet to rank again after the last answer. */
  get isOutdated() {
    const { data } = this.desk;
    return this.desk.updates.unshown.length > 0 || !data.doubts;
  }

  /** Its answer must stand alone, or the audit would mend what it has yet to count. */
  get isAtDrawn() {
    const { current } = this.desk;
    return this.drawn.includes(current?.place) && isDecided(current);
  }

  /** @param {Span} span */
  chanceAt(span) {
    return this.known?.chances[placeOf(span)];
  }

  startAudit() {
    const { desk } = this;
    this.drawn = desk.data.audit.drawn.map((place) => placeOf(spanAt(place)));
    this.isAuditing = this.drawn.length > 0;
    if (this.isAuditing) this.toDrawn();
    else desk.refuse("Nothing stands as accepted in bulk, so there is nothing to audit.");
  }

  /** Goes to the next question. False if there is none, and the reading order takes over. */
  advance() {
    return (this.isAuditing && this.toDrawn()) || (this.isOn && this.toDoubt());
  }

  toDrawn() {
    const { desk } = this;
    const mentions = this.drawn.map((place) => desk.article.byPlace.get(place));
    const next = mentions.find((mention) => mention?.state?.how === "bulk");
    this.isAuditing = Boolean(next);
    desk.focus(next ?? { caption: desk.cursor.caption });
    return true;
  }

  toDoubt() {
    const { desk } = this;
    const { article, outbox, cursor, data } = desk;
    const isAllDecided = article.mentions.every(isDecided);
    // Whoever accepts the rest wants to be done, unless an audit gives cause to look again.
    const isAccepted = isAllDecided && article.mentions.some(({ state }) => state.how === "bulk");
    if (isAccepted && !data.audit.found?.wrong) return false;
    if (this.isOutdated && !desk.server.isAway && !outbox.error) {
      desk.edit = { seeking: true };
      return true;
    }
    const open = this.known?.questions.filter((each) => this.isOpen(each)) ?? [];
    const doubt = open.find(({ worthwhile }) => worthwhile || (this.goesOn && !isAllDecided));
    if (!doubt && (this.goesOn || isAllDecided)) return false;
    if (!doubt || doubt.kind === "organism") desk.focus({ caption: cursor.caption });
    else selectSpan(desk, spanAt(doubt.place));
    Object.assign(desk.edit, doubt ? { doubt } : { resting: true });
    return true;
  }

  /** The server's list may be older than the last answers. @param {Doubt} doubt */
  isOpen({ kind, place }) {
    const { article } = this.desk;
    const span = spanAt(place);
    if (this.passed.has(placeOf(span))) return false;
    if (kind === "organism") return !article.told.length;
    if (article.isComplete(span.caption)) return false;
    if (kind === "missed")
      return !article.byCaption.get(span.caption).some((each) => overlap(each, span));
    const mention = article.byPlace.get(placeOf(span));
    return Boolean(mention) && (!isDecided(mention) || isUnseen(mention));
  }

  /** @param {Doubt} doubt */
  pass(doubt) {
    this.passed.add(placeOf(spanAt(doubt.place)));
  }
}
