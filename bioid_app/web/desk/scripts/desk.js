// The review desk: where the curator is, and what the server last said.

// Ranking again takes the server a moment, so it waits for a pause in the curator's keys.
const IDLE_MS = 120;
const SAID_MS = 6000;
const MENU_CLOSES_MS = 150;

class Desk {
  constructor(root, { scope }) {
    this.root = root;
    root.tabIndex = -1;
    this.parts = {
      head: h(".bd-head"),
      saved: h("span.bd-saved", { role: "status" }),
      why: h("p.bd-hint"),
      problems: h("div", { role: "alert" }),
      body: h(".bd-body"),
      panel: h(".bd-panel", { role: "region", "aria-label": "Current mention" }),
      bar: h(".bd-tools", { role: "toolbar", "aria-label": "Commands" }),
      said: h("span.bd-said", { "aria-live": "polite" }),
    };
    const { head, saved, why, problems, body, bar, said } = this.parts;
    fill(root, h(".bd-top", {}, head, saved), why, problems, body, h(".bd-foot", {}, bar, said));
    this.decisions = new Decisions(this);
    this.connect(scope);
    this.onKey = (event) => pressKey(this, event);
    document.addEventListener("keydown", this.onKey);
    // A closed menu keeps the focus on its button, where Enter would open it again.
    this.onMenuClosed = (event) => {
      if (event.type === "keyup" && event.key !== "Escape") return;
      setTimeout(() => {
        if (document.activeElement?.matches('button[aria-expanded="false"]'))
          root.focus({ preventScroll: true });
      }, MENU_CLOSES_MS);
    };
    for (const type of ["keyup", "click"]) document.addEventListener(type, this.onMenuClosed, true);
  }

  connect(scope) {
    this.outbox?.close();
    this.outbox = new Outbox(scope, {
      post: (message) => this.root.post(message),
      extras: () => ({ ranking: this.rankingId ?? "" }),
      changed: () => this.drawStatus(),
    });
    this.article = this.rankingId = this.visit = null;
  }

  close() {
    window.bioidDeskLeft = { visit: this.visit, cursor: this.cursor };
    this.outbox.close();
    clearTimeout(this.idleTimer);
    document.removeEventListener("keydown", this.onKey);
    for (const type of ["keyup", "click"])
      document.removeEventListener(type, this.onMenuClosed, true);
  }

  receive(data) {
    if (data.scope !== this.outbox.scope) this.connect(data.scope);
    const refusals = this.outbox.refused.size;
    const isReply = this.outbox.receive(data);
    if (this.outbox.refused.size > refusals) this.decisions.forget();
    if (!data.visit) this.article = this.rankingId = this.visit = null;
    else if (data.ranking || data.rankingId === this.rankingId) this.take(data, isReply);
    else this.outbox.send();
    this.draw();
    this.outbox.goOn();
    clearTimeout(this.idleTimer);
    if (data.stale)
      this.idleTimer = setTimeout(
        () => this.outbox.isBusy || this.outbox.send({ idle: true }),
        IDLE_MS,
      );
  }

  take(data, isReply) {
    const before = this.data;
    this.data = data;
    // A restarted server begins a new visit, which should not move a curator who stays put.
    const isSameItem = this.article && [0, before.item.caption].includes(data.item.caption);
    const isNew =
      data.visit !== this.visit && !(isSameItem && data.ranking?.article.id === this.article.id);
    this.visit = data.visit;
    if (isNew) this.article = new Article();
    if (data.ranking && data.rankingId !== this.rankingId) this.article.setRanking(data.ranking);
    this.rankingId = data.rankingId;
    this.overlay();
    if (isNew) this.begin();
    const [changed] = (isReply && this.followsServer && data.reply.changed) || [];
    if (changed?.[0]) this.focus({ caption: changed[0], start: changed[1], end: changed[2] });
  }

  overlay() {
    const { article, data } = this;
    const here = ({ event }) =>
      event.article === article.id && event.adjudicating === data.adjudicating;
    article.setStates(
      data.states,
      this.outbox.pending.filter(here).map(({ patch }) => patch),
    );
  }

  begin() {
    const { item, stoppedAt } = this.data;
    this.dialog?.dismiss();
    this.decisions.forget();
    this.reading = new Reading(this);
    fill(this.parts.body, this.reading.element, this.parts.panel);
    this.actedAt = performance.now();
    this.isMoving = false;
    this.say("");
    const { captions } = this.article;
    // Streamlit makes the desk anew when the page is left or rearranged; the place outlives that.
    const left = window.bioidDeskLeft?.visit === this.visit && window.bioidDeskLeft.cursor;
    if (left) this.focus(left);
    else if (this.article.byPlace.has(placeOf(item))) this.focus(item);
    else if (captions.has(item.caption)) this.focusCaption(item.caption);
    else if (stoppedAt)
      this.focus({ caption: stoppedAt[0], start: stoppedAt[1], end: stoppedAt[2] });
    else this.focus({ caption: [...captions.keys()][0] });
    if (!left && (!item.caption || !this.current)) this.advance({ orStay: true });
    if (!document.activeElement?.matches("input, textarea"))
      this.root.focus({ preventScroll: true });
  }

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

  get told() {
    return this.article.states[ARTICLE]
      ? (this.article.states[ARTICLE].picks ?? []).map(({ taxId }) => taxId)
      : this.data.told;
  }

  /** A span that is about to be added, with its other occurrences. */
  get offered() {
    return this.draft ? [this.draft, ...(this.edit.alone ? [] : this.draft.occurrences)] : [];
  }

  get attention() {
    const key = this.current && leadingEntry(this)?.key;
    return this.explains && this.explained?.place === this.current?.place
      ? this.explained?.attention?.[key]
      : undefined;
  }

  followers(outcome) {
    const { current } = this;
    return current
      ? [...this.article.followers(current, outcome), ...(this.draft?.occurrences ?? [])]
      : [];
  }

  /** Wraps an action of the curator's, so that its effect is drawn at once. */
  doing(action) {
    return (event) => {
      if (!this.article || this.isMoving) return;
      if (!this.dialog) this.root.focus({ preventScroll: true });
      action(event);
      this.draw();
    };
  }

  say(text, { refusal = false } = {}) {
    const { said } = this.parts;
    said.textContent = text;
    said.toggleAttribute("data-refusal", refusal);
    clearTimeout(this.saidTimer);
    if (text) this.saidTimer = setTimeout(() => this.say(""), SAID_MS);
  }

  refuse(text) {
    this.say(text, { refusal: true });
  }

  focus({ caption, start = -1, end = -1 }) {
    this.cursor = { caption, start, end };
    this.draft = null;
    this.edit = { alone: false, several: false, picks: [], kind: null };
  }

  focusCaption(caption) {
    const mentions = this.article.byCaption.get(caption);
    this.focus(mentions.find(needsCurator) ?? mentions[0] ?? { caption });
  }

  cancel() {
    this.focus(this.before && this.draft ? this.before : this.cursor);
  }

  /** On to the next mention that needs the curator, from the start again after the last. */
  advance({ orStay = false } = {}) {
    if (orStay && this.current && needsCurator(this.current)) return;
    const isServed = this.served === this.cursor.caption;
    const open = (
      isServed ? this.article.byCaption.get(this.served) : this.article.mentions
    ).filter(needsCurator);
    const next = open.find((mention) => inReadingOrder(mention, this.cursor) > 0) ?? open[0];
    this.focus(next ?? { caption: this.cursor.caption });
  }

  stepMention(direction) {
    if (this.showsNames) return this.stepCaption(direction);
    const beyond = this.article.mentions.filter(
      (mention) => direction * inReadingOrder(mention, this.cursor) > 0,
    );
    const last =
      !this.current && direction < 0 && this.article.byCaption.get(this.cursor.caption).at(-1);
    const next = last || beyond.at(direction > 0 ? 0 : -1);
    if (next) this.focus(next);
  }

  stepCaption(direction) {
    if (this.showsNames) {
      const rows = this.article.names();
      const row =
        rows[
          rows.findIndex((each) => each.some(({ place }) => place === this.current?.place)) +
            direction
        ];
      return row && this.focus(row.find(needsCurator) ?? row[0]);
    }
    const ids = [...this.article.captions.keys()];
    const next = ids[ids.indexOf(this.cursor.caption) + direction];
    if (next) this.focusCaption(next);
  }

  chooseSeveral() {
    Object.assign(this.edit, {
      several: !this.edit.several,
      picks: this.current.state?.picks ?? [],
    });
  }

  /** A span that the curator pointed at: a mention, a new size for one, or a new mention. */
  select(span) {
    if (this.article.byPlace.has(placeOf(span))) return this.focus(span);
    const touched = this.article.byCaption
      .get(span.caption)
      .filter((m) => overlap(m, span) && m.state?.outcome !== "rejected");
    if (touched.length)
      this.decisions.resize(touched.find(({ state }) => state) ?? touched[0], span);
    else this.propose(span);
  }

  nudge(edge, direction) {
    const span = this.current && nudged(this.article, this.current, edge, direction);
    if (span && this.draft) this.propose(span);
    else if (span) this.decisions.resize(this.current, span);
  }

  async propose(span) {
    const { article } = this;
    if (!this.draft) this.before = this.cursor;
    this.focus(span);
    const draft = (this.draft = { ...article.bare(span), occurrences: [] });
    const answer = await this.outbox.ask({
      kind: "span",
      place: [span.caption, span.start, span.end],
    });
    if (this.draft !== draft) return;
    if (answer.error) return this.refuse(answer.error);
    const mention = {
      ...article.unpack({ ...answer.mention, caption: span.caption }, answer),
      own: true,
      state: null,
    };
    const occurrences = answer.occurrences.map(([caption, start, end]) => ({
      ...mention,
      caption,
      start,
      end,
      place: placeOf({ caption, start, end }),
    }));
    this.draft = { ...mention, occurrences, precedent: article.precedent(mention) };
    this.draw();
  }

  async move(kind) {
    this.isMoving = true;
    const { error } = await this.outbox.ask({ kind, text: this.visit });
    this.isMoving = false;
    if (!error) return;
    this.refuse(error);
    if (this.article) this.advance({ orStay: true });
    this.draw();
  }

  async explain() {
    const { place, caption, start, end } = this.current;
    if (this.explained?.place === place) return;
    const explained = (this.explained = { place });
    explained.attention = (
      await this.outbox.ask({ kind: "why", place: [caption, start, end] })
    ).attention;
    this.draw();
  }

  draw() {
    const { head, why, panel: side, body, bar } = this.parts;
    this.root.toggleAttribute("data-empty", !this.article);
    this.drawStatus();
    if (!this.article)
      return fill(
        body,
        h(
          ".bd-next",
          {},
          h("h2", {}, "Nothing waits in the queue"),
          h(
            "p",
            {},
            "Add captions, change the queue's filters, or open an article from the Articles page.",
          ),
        ),
      );
    if (this.explains && this.current) this.explain();
    replaceIfChanged(head, headline(this));
    why.textContent = this.data.why;
    this.reading.draw();
    replaceIfChanged(side, panel(this), [this.current?.place, this.rankingId, this.edit]);
    replaceIfChanged(bar, commandButtons(this, "bar"));
  }

  drawStatus() {
    const { saved, problems } = this.parts;
    const { status, refused } = this.outbox;
    saved.dataset.state = status.state;
    if (saved.textContent !== status.label) saved.textContent = status.label;
    const dismiss = () => {
      refused.clear();
      this.drawStatus();
    };
    replaceIfChanged(problems, [
      status.problem && h("p.bd-problem", {}, status.problem),
      refused.size > 0 &&
        h("p.bd-problem", {}, [...refused.values()].join(" "), " ", button("Dismiss", "", dismiss)),
    ]);
  }
}

/** Replies from the server must not replace a button between its press and its release. */
function replaceIfChanged(element, content, identity = null) {
  const fresh = h("div", {}, content);
  const signature = JSON.stringify([fresh.innerHTML, identity]);
  if (signature !== element.signature) fill(element, [...fresh.childNodes]);
  element.signature = signature;
}

export default (component) => mount(Desk, component);
