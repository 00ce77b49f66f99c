// The review desk: where the curator is, and what the server last said.

/** @import { Dialog } from "./dialogs/picker.js" */
import { Decisions } from "./decisions.js";
import { Doubts } from "./doubts.js";
import { Keys } from "./keys.js";
import { asksName, putName } from "./names.js";
import { advance, focusCaption } from "./navigation.js";
import { Outbox, outboxOf } from "./server/outbox.js";
import { Server } from "./server/requests.js";
import { Updates } from "./server/updates.js";
import { Visits } from "./server/visits.js";
import { Article } from "./state/article.js";
import { placeOf, spanAt } from "./state/mentions.js";
import { attach, dismissConnectionError, loadStyles, takeFocusBack } from "./streamlit.js";
import { Frame } from "./views/frame.js";
import { h } from "./dom.js";

await loadStyles(["base", "frame", "captions", "panel", "dialogs", "demo"]);

export class Desk {
  root = h(".bd");
  steps = { areKnown: true };
  actedAt = performance.now();
  /** @type {Article | null} */
  article = null;
  /** @type {Draft | null} */
  draft = null;
  /** @type {Span | null} */
  beforeDraft = null;
  /** @type {Edit} */
  edit = {};
  /** @type {Dialog | null} */
  dialog = null;
  /** @type {Map<string, { key: string, answer?: any }>} The latest of each kind; see `lookUp`. */
  lookedUp = new Map();
  /** The last undo or redo was not known here, so the server says where it led. */
  followsServer = false;
  showsNames = false;
  explains = false;
  askedLive = "";

  constructor({ scope, queue, demo = false }) {
    this.queue = queue;
    this.isDemo = demo;
    this.outbox = demo ? new Outbox(new Server(scope), () => null) : outboxOf(scope);
    this.server = this.outbox.server;
    this.frame = new Frame(this, demo);
    this.decisions = new Decisions(this);
    this.keys = new Keys(this);
    this.doubts = new Doubts(this);
    this.updates = new Updates(this);
    this.visits = new Visits(this);
    this.outbox.onreply = (saved, wasRefused) => {
      this.updates.saved.push(...saved);
      if (wasRefused) this.decisions.forget();
      this.frame.drawStatus();
      this.updates.soon();
    };
    this.ended = new AbortController();
    const { signal } = this.ended;
    const press = (event) => this.root.isConnected && this.keys.press(event);
    document.addEventListener("keydown", press, { signal });
    takeFocusBack(() => this.takeFocus(), signal);
    const timer = setInterval(() => this.tick(), 250);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  tick() {
    if (!this.root.isConnected || location.pathname !== this.path) return;
    if (dismissConnectionError()) setTimeout(() => this.takeFocus());
    this.outbox.tick();
    this.visits.tick();
    this.updates.tick();
    this.frame.drawStatus();
  }

  ask(question) {
    const { article, ruling } = this.visit;
    return this.server.ask("ask", { ...question, article, ruling });
  }

  close() {
    this.dialog?.dismiss();
    this.article = this.visit = null;
  }

  open(visit, fetched) {
    this.visit = visit;
    this.article = new Article();
    this.doubts.begin();
    this.take(fetched, true);
  }

  take(view, isNew = false) {
    if (view.gone) return this.close();
    const { visit } = this;
    const shown = { item: visit, why: visit.why, uses: visit.uses, adjudicating: visit.ruling };
    this.view = this.data = { ...view, ...shown, demo: this.isDemo };
    this.updates.drop(view);
    if (view.ranking) this.article.setRanking(view.ranking);
    this.rankingId = view.rankingId;
    this.overlay();
    this.doubts.known = view.doubts;
    if (isNew || !this.article.captions.has(this.cursor.caption)) this.begin();
    else if (this.edit.seeking) advance(this);
    this.keys.resume();
  }

  overlay() {
    const { article, data } = this;
    const patches = this.updates.unshown.map(({ patch }) => patch);
    article.setStates(data.states, patches);
  }

  begin() {
    const { article } = this;
    const { item, stoppedAt } = this.data;
    this.dialog?.dismiss();
    this.decisions.forget();
    this.lookedUp.clear();
    this.keys.held = [];
    this.actedAt = performance.now();
    this.frame.begin();
    if (article.byPlace.has(placeOf(item))) this.focus(item);
    else if (article.captions.has(item.caption)) focusCaption(this, item.caption);
    else if (article.captions.has(stoppedAt?.[0])) this.focus(spanAt(stoppedAt));
    else this.focus({ caption: article.captionIds[0] });
    if (!item.caption || !this.current) advance(this, { orStay: !this.doubts.isOn });
    if (asksName(this)) putName(this);
    if (!document.activeElement?.matches("input, textarea")) this.takeFocus();
  }

  /** @returns {Mention | null} */
  get current() {
    return this.draft ?? this.article.byPlace.get(placeOf(this.cursor)) ?? null;
  }

  get kind() {
    return this.edit.kind ?? this.current.kind;
  }

  /** The one caption that the queue asks for, where it does not ask for the whole article. */
  get served() {
    return this.data.item.strategy === "reading" ? 0 : this.data.item.caption;
  }

  /** The other mentions that a decision would land on. @param {string} [outcome] */
  followers(outcome) {
    const { article, current, edit } = this;
    if (!current || (this.doubts.isAtDrawn && !edit.uses)) return [];
    if (this.draft) return [...article.followers(current, outcome), ...this.draft.occurrences];
    const readsOn = !this.doubts.isOn && !asksName(this);
    if (!edit.uses)
      return article
        .followers(current, outcome)
        .filter(({ leaning }) => readsOn || leaning === current.leaning);
    return article
      .uses(current)
      .filter((use) => use !== current && edit.uses.ticked.includes(use.place));
  }

  /**
   * The answer to a question if it has come; otherwise it is asked, and the desk is drawn again then.
   * @param {Question} question @param {unknown} version Another one asks again.
   */
  lookUp(question, version) {
    const key = JSON.stringify([question, version]);
    if (this.lookedUp.get(question.kind)?.key !== key) {
      const asked = { key };
      this.lookedUp.set(question.kind, asked);
      this.ask(question).then((answer) => {
        if (!answer.error) Object.assign(asked, { answer });
        this.draw();
      });
    }
    return this.lookedUp.get(question.kind).answer;
  }

  /**
   * Wraps an action of the curator's, so that its effect is drawn at once.
   * @param {(event: MouseEvent) => unknown} action @returns {(event?: MouseEvent) => void}
   */
  doing(action) {
    return (event) => {
      if (!this.article || this.visits.isMoving) return;
      this.keys.held = [];
      this.takeFocus();
      action(event);
      this.draw();
    };
  }

  takeFocus() {
    if (!this.dialog) this.root.focus({ preventScroll: true });
  }

  /** @param {string} text */
  say(text) {
    this.frame.say(text, false);
  }

  /** @param {string} text */
  refuse(text) {
    this.frame.say(text, true);
  }

  /** @param {Position} position */
  focus({ caption, start = -1, end = -1 }) {
    this.cursor = { caption, start, end };
    this.draft = null;
    this.edit = {};
  }

  cancel() {
    const { cell, doubt, alone, kind, picks, uses } = this.edit;
    const isPlain = !(alone || kind || picks || uses);
    if (this.doubts.isAuditing && isPlain) {
      this.doubts.isAuditing = false;
      this.focus({ caption: this.cursor.caption });
    } else if (doubt && isPlain) {
      this.doubts.pass(doubt);
      this.focus(this.cursor);
      advance(this);
    } else if (cell != null) advance(this, { orStay: true });
    else this.focus(this.draft ? this.beforeDraft : this.cursor);
  }

  draw() {
    this.frame.draw();
  }
}

const desks = new Map();

export default ({ key, data, parentElement }) => {
  let desk = desks.get(key);
  if (desk?.server.scope !== data.scope || desk.queue.project !== data.queue.project) {
    desk?.ended.abort();
    desk?.root.remove();
    desk = new Desk(data);
    desks.set(key, desk);
  }
  const isOtherQueue = JSON.stringify(desk.queue) !== JSON.stringify(data.queue);
  desk.queue = data.queue;
  desk.path = location.pathname;
  if (attach(desk.root, parentElement)) desk.visits.enter();
  else if (isOtherQueue) desk.visits.restart();
};
