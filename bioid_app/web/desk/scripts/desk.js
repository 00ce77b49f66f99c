// The review desk: where the curator is, and what the server last said.
// It lives in this module, so nothing is lost when Streamlit draws the page anew.

/** @import { Dialog } from "./dialogs/picker.js" */
import { Decisions } from "./decisions.js";
import { Keys } from "./keys.js";
import { begin } from "./navigation.js";
import { Outbox, outboxOf } from "./server/outbox.js";
import { PaperText } from "./server/paper.js";
import { Server } from "./server/requests.js";
import { Updates } from "./server/updates.js";
import { Visits } from "./server/visits.js";
import { ArticleState } from "./state/article.js";
import { GeneList } from "./state/genes.js";
import { placeOf } from "./state/mentions.js";
import { Steps } from "./state/steps.js";
import { chosenAt } from "./state/ticks.js";
import { attach, dismissConnectionError, loadStyles, takeFocusBack } from "./streamlit.js";
import { Frame } from "./views/frame.js";

const TICK_MS = 250;
const ORDER = "bioid-order-2";

export class Desk {
  /** @type {Visit | null} */
  visit = null;
  /** @type {ArticleState | null} */
  article = null;
  /** @type {View} */
  view = null;
  /** @type {Span} */
  cursor = null;
  /** @type {Edit} */
  edit = {};
  /** @type {Dialog | null} */
  dialog = null;
  /** @type {string[] | null} The places that an audit under way has drawn. */
  audit = null;
  /** @type {Set<string>} The genes that the curator has stepped past. */
  passed = new Set();
  /** Whether Enter goes on to the genes that need no check. */
  goesOn = false;
  showsPaper = false;
  /** Why no article is open. */
  absence = "";
  /** The address of the page that it was last put on. */
  path = "";
  actedAt = performance.now();
  steps = new Steps();
  ended = new AbortController();

  /** @param {DeskData} data */
  constructor({ scope, queue, demo = false }) {
    this.queue = queue;
    this.isDemo = demo;
    this.outbox = demo ? new Outbox(new Server(scope), () => null) : outboxOf(scope);
    this.server = this.outbox.server;
    this.outbox.withStorage((storage) => {
      this.readsInOrder = storage.getItem(ORDER) === "reading";
    });
    this.frame = new Frame(this);
    this.decisions = new Decisions(this);
    this.keys = new Keys(this);
    this.updates = new Updates(this);
    this.visits = new Visits(this);
    this.outbox.onreply = (saved, wasRefused) => {
      this.updates.saved.push(...saved);
      if (wasRefused) this.steps.stacks = null;
      if (wasRefused) this.say("");
      if (wasRefused && this.article) this.overlay();
      if (wasRefused) this.draw();
      else this.frame.drawStatus();
      if (!this.outbox.error) this.updates.soon(this.article?.isRanked ? undefined : 0);
    };
    const { signal } = this.ended;
    takeFocusBack(() => this.takeFocus(), signal);
    const timer = setInterval(() => this.tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  get isShown() {
    return this.frame.root.isConnected && location.pathname === this.path;
  }

  tick() {
    if (location.pathname !== this.path) {
      this.dialog?.dismiss();
      this.visits.wasElsewhere = true;
    }
    if (!this.isShown) return;
    if (dismissConnectionError()) setTimeout(() => this.takeFocus());
    this.outbox.tick();
    this.visits.tick();
    this.updates.tick();
    this.frame.tick();
  }

  /** @param {Visit} visit @param {Fetched} fetched */
  open(visit, fetched) {
    this.close("");
    this.visit = visit;
    this.article = new ArticleState();
    this.paper = null;
    this.actedAt = performance.now();
    this.take(fetched);
    if (!this.article) return;
    this.frame.begin();
    begin(this);
    if (!document.activeElement?.matches("input, textarea")) this.takeFocus();
  }

  /** @param {string} absence */
  close(absence) {
    this.dialog?.dismiss();
    this.article = this.visit = this.audit = this.cursor = this.steps.stacks = null;
    this.goesOn = false;
    this.passed.clear();
    this.absence = absence;
  }

  /** @param {Fetched} view */
  take(view) {
    const { article } = this;
    if (view.gone)
      return this.close(
        `${article.ranking?.article.key ?? "This article"} has been deleted, or merged into another`,
      );
    this.view = view;
    this.updates.drop(view);
    // They are of no use if the curator has taken a step since they were asked for.
    if (view.steps) this.steps.stacks = view.isQuiet ? view.steps : null;
    article.addPassages(view.passages);
    if (view.ranking) {
      Object.assign(article.entries, view.ranking.entries);
      article.setRanking(view.ranking);
    }
    if (!this.paper?.isCurrent) this.paper = new PaperText(this);
    this.overlay();
    const caption = this.cursor?.caption;
    if (caption > 0 && !article.positions.has(caption))
      this.focus({ caption: article.captionIds[0] });
  }

  overlay() {
    const patches = this.updates.unshown.map(({ patch }) => patch);
    this.article.setStates(this.view, patches);
    this.list = new GeneList(this.article, this.view);
  }

  /** The gene at the cursor, with its uses and their ticks; null between mentions. */
  get chosen() {
    const { article, list, cursor, edit } = this;
    const place = article && placeOf(cursor);
    const drafts = edit.draft ? [edit.draft, ...edit.draft.occurrences] : [];
    const here = drafts.find((each) => each.place === place) ?? article?.byPlace.get(place);
    return here ? chosenAt(article, list, here, edit) : null;
  }

  /** The one caption that the queue asks for, where it does not ask for the whole article. */
  get served() {
    return ["reading", "names"].includes(this.visit.strategy) ? 0 : this.visit.caption;
  }

  /** Whether the curator goes through the legends, and not through the list of genes. */
  get isReading() {
    return Boolean(this.readsInOrder || this.served);
  }

  switchOrder() {
    this.readsInOrder = !this.readsInOrder;
    const order = this.readsInOrder ? "reading" : "genes";
    this.outbox.withStorage((storage) => storage.setItem(ORDER, order));
  }

  /** @param {Question} question */
  ask(question) {
    const { article, ruling } = this.visit;
    return this.server.ask("ask", { ...question, article, ruling });
  }

  /**
   * Wraps an action of the curator's, so that its effect is drawn at once.
   * @param {(event: MouseEvent) => unknown} action @returns {(event?: MouseEvent) => void}
   */
  doing(action) {
    return (event) => {
      if (!this.article || this.visits.isMoving) return;
      this.takeFocus();
      action(event);
      this.draw();
    };
  }

  takeFocus() {
    if (!this.dialog) this.frame.root.focus({ preventScroll: true });
  }

  /** @param {string} text */
  say(text) {
    this.frame.say(text, false);
  }

  /** @param {string} text */
  refuse(text) {
    this.frame.say(text, true);
  }

  /** Drops whatever was begun. @param {Position} position @param {string} [gene] If it was chosen as a whole. */
  focus({ caption, start = -1, end = -1 }, gene) {
    this.cursor = { caption, start, end };
    const anchor = placeOf(this.cursor);
    // An audit's answer stands alone, or it would mend what the audit has yet to count.
    this.edit = { gene, anchor, ticks: this.audit?.includes(anchor) ? { [anchor]: true } : null };
  }

  get isAtDrawn() {
    return Boolean(this.audit?.includes(this.edit.anchor));
  }

  draw() {
    this.frame.draw();
  }
}

/** @type {Map<string, Desk>} Review's and the Demo's. */
const desks = new Map();
await loadStyles(["base", "frame", "text", "panel", "dialogs"]);

export default (/** @type {Component<DeskData>} */ { data, parentElement }) => {
  const name = data.demo ? "demo" : "review";
  let desk = desks.get(name);
  if (desk?.server.scope !== data.scope || desk.queue.project !== data.queue.project) {
    desk?.ended.abort();
    desk?.frame.remove();
    const left = data.demo ? 0 : (desk?.visit?.article ?? 0);
    desk = new Desk(data);
    desk.visits.left = left;
    desks.set(name, desk);
  }
  const isOtherQueue = JSON.stringify(desk.queue) !== JSON.stringify(data.queue);
  Object.assign(desk, { queue: data.queue, path: location.pathname });
  if (attach(desk.frame.root, parentElement)) {
    desk.frame.restore();
    desk.visits.enter();
  } else if (isOtherQueue) desk.visits.restart();
};
