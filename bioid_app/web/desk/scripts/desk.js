// The review desk: where the curator is, and what the server last said.

/** @import { Dialog } from "./dialogs/picker.js" */
import { Decisions } from "./decisions.js";
import { Doubts } from "./doubts.js";
import { Keys } from "./keys.js";
import { asksName, putName } from "./names.js";
import { advance, focusCaption, stay } from "./navigation.js";
import { Article } from "./state/article.js";
import { placeOf, spanAt } from "./state/mentions.js";
import { dismissConnectionError, mount, openOutbox, takeFocusBack } from "./streamlit.js";
import { Frame } from "./views/frame.js";

// Ranking again takes the server a moment, so it waits for a pause in the curator's keys.
const IDLE_MS = 120;

/** Streamlit makes the desk anew when the page is left or rearranged; the place outlives that. */
const left = { visit: "", cursor: /** @type {Span} */ (null) };

export class Desk {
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
  /** @type {string | null} The question that will bring another item. */
  moving = null;
  /** @type {Map<string, { key: string, answer?: any }>} The latest of each kind; see `lookUp`. */
  lookedUp = new Map();
  /** The last undo or redo was not known here, so the server says where it led. */
  followsServer = false;
  showsNames = false;
  explains = false;
  askedLive = "";

  /** @param {Root} root @param {DeskData} data */
  constructor(root, data) {
    this.root = root;
    this.frame = new Frame(this, data.demo);
    this.decisions = new Decisions(this);
    this.keys = new Keys(this);
    this.doubts = new Doubts(this);
    this.connect(data);
  }

  /** @param {DeskData} data */
  connect({ scope, demo }) {
    this.connection?.abort();
    this.connection = new AbortController();
    const { signal } = this.connection;
    this.outbox = openOutbox(this.root, scope, {
      signal,
      storage: () => (demo ? sessionStorage : localStorage),
      // Where candidates or the next question are missing, ranking does not wait for a pause.
      extras: () => ({
        ranking: this.rankingId ?? "",
        idle: this.article?.isRanked === false || Boolean(this.edit.seeking),
      }),
      onTick: () => {
        if (dismissConnectionError()) setTimeout(() => this.takeFocus());
        if (this.article && this.edit.seeking && this.outbox.isAway)
          this.doing(() => advance(this))();
        this.frame.drawStatus();
      },
    });
    document.addEventListener("keydown", (event) => this.keys.press(event), { signal });
    takeFocusBack(this.root, signal);
    this.empty();
  }

  empty() {
    this.dialog?.dismiss();
    this.article = null;
    this.rankingId = this.visit = "";
  }

  close() {
    Object.assign(left, { visit: this.visit, cursor: this.cursor });
    this.connection.abort();
    clearTimeout(this.idleTimer);
  }

  /** @param {DeskData} data */
  receive(data) {
    if (data.scope !== this.outbox.scope) this.connect(data);
    const { outbox } = this;
    const refusals = outbox.refused.size;
    const isReply = outbox.receive(data);
    if (outbox.refused.size > refusals) this.decisions.forget();
    this.news = data.news;
    // The answer to a move that the curator has given up must not take their article away.
    if (data.visit === this.visit || !outbox.isAsking("stay")) {
      if (!data.visit) this.empty();
      else if (this.canShow(data)) this.take(data, isReply);
      else outbox.send();
    }
    this.draw();
    outbox.goOn();
    clearTimeout(this.idleTimer);
    if (data.stale)
      this.idleTimer = setTimeout(() => outbox.isBusy || outbox.send({ idle: true }), IDLE_MS);
  }

  /** The server leaves out what it believes this desk has. @param {DeskData} data */
  canShow({ ranking, rankingId }) {
    if (!ranking) return rankingId === this.rankingId;
    return Boolean(this.article) || ranking.captions.every(({ image }) => image !== "");
  }

  /** @param {DeskData} data @param {boolean} isReply */
  take(data, isReply) {
    const before = this.data;
    this.data = data;
    // A restarted server begins a new visit, which should not move a curator who stays put.
    const staysPut =
      this.article &&
      data.ranking?.article.id === this.article.id &&
      data.adjudicating === before.adjudicating &&
      !asksName(this) &&
      [0, before.item.caption].includes(data.item.caption);
    const isNew = data.visit !== this.visit && !staysPut;
    this.visit = data.visit;
    if (isNew) this.article = new Article();
    if (data.ranking && (isNew || data.rankingId !== this.rankingId))
      this.article.setRanking(data.ranking);
    this.rankingId = data.rankingId;
    this.overlay();
    if (isNew) this.doubts.begin();
    this.doubts.known = data.doubts ?? this.doubts.known;
    if (isNew || !this.article.captions.has(this.cursor.caption)) this.begin();
    else if (this.edit.seeking) advance(this);
    const [changed] = (isReply && this.followsServer && data.reply.changed) || [];
    if (this.article.captions.has(changed?.[0])) this.focus(spanAt(changed));
    if (changed && asksName(this)) putName(this);
    this.keys.resume();
  }

  overlay() {
    const { article, data } = this;
    const patches = this.outbox.pending
      .filter(
        ({ event }) => event.article === article.id && event.adjudicating === data.adjudicating,
      )
      .map(({ patch }) => patch);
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
    this.moving = null;
    this.frame.begin();
    const returns = left.visit === this.visit && article.captions.has(left.cursor.caption);
    if (returns) this.focus(left.cursor);
    else if (article.byPlace.has(placeOf(item))) this.focus(item);
    else if (article.captions.has(item.caption)) focusCaption(this, item.caption);
    else if (article.captions.has(stoppedAt?.[0])) this.focus(spanAt(stoppedAt));
    else this.focus({ caption: article.captionIds[0] });
    if (!returns && (!item.caption || !this.current)) advance(this, { orStay: !this.doubts.isOn });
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
      this.outbox.ask(question).then((answer) => {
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
      if (this.moving && this.outbox.isAway) stay(this);
      if (!this.article || this.moving) return;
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

export default (/** @type {any} */ component) => mount(Desk, component);
