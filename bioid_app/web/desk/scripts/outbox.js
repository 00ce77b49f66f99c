// Keeps every event until the server says that it is on disk.
//
// Streamlit keeps only the latest value of a trigger, so each message carries all unacknowledged
// events, and the server applies those it has not seen. They also lie in localStorage, each under
// a key of its own, where the next page or tab finds them if this one is closed.

const RESEND_MS = 1000;
const SILENT_MS = 2500;
const ORPHANED_MS = 10000;

class Outbox {
  /** `extras` gives what else a message carries; `changed` is called when the status may have. */
  constructor(scope, { post, extras = () => ({}), changed }) {
    Object.assign(this, { scope, post, extras, changed });
    this.prefix = `bioid-outbox-1/${scope}/`;
    const random = crypto.getRandomValues(new Uint32Array(4));
    this.client = `tab-${random.slice(1).join("-")}`;
    this.lastId = this.answeredId = random[0];
    this.number = 0;
    this.pending = []; // Of { client, event, patch, about, at }, oldest first.
    this.questions = [];
    this.refused = new Map();
    this.sent = new Map();
    this.error = "";
    this.waitingSince = this.sentAt = 0;
    this.isFragile = false;
    this.adopt(0);
    this.timer = setInterval(() => this.tick(), RESEND_MS / 4);
    this.warn = (event) => this.isFragile && this.pending.length && event.preventDefault();
    addEventListener("beforeunload", this.warn);
  }

  close() {
    clearInterval(this.timer);
    removeEventListener("beforeunload", this.warn);
    this.post = () => {};
  }

  /** `patch` is the event's expected effect, and `about` names it in a refusal. */
  add(event, patch, about) {
    const numbered = { ...event, number: ++this.number };
    const item = { client: this.client, event: numbered, patch, about, at: Date.now() };
    this.pending.push(item);
    try {
      localStorage.setItem(this.keyOf(item), JSON.stringify(item));
    } catch {
      this.isFragile = true;
    }
    this.flush();
  }

  /** A newer question replaces a waiting one of its kind, which is then never answered. */
  ask(question) {
    this.questions = this.questions.filter((each) => each.question.kind !== question.kind);
    return new Promise((resolve) => {
      const id = (this.questionId = (this.questionId ?? this.lastId) + 1);
      this.questions.push({ question: { ...question, id }, resolve });
      this.flush();
    });
  }

  get isBusy() {
    return Boolean(this.waitingSince || this.pending.length || this.questions.length);
  }

  flush() {
    if (!this.waitingSince && this.isBusy) this.send();
  }

  send(more = {}) {
    const outboxes = {};
    for (const item of this.pending) {
      (outboxes[item.client] ??= []).push(item.event);
      this.sent.set(`${item.client}:${item.event.number}`, item.about);
    }
    this.sentAt = Date.now();
    this.waitingSince ||= this.sentAt;
    const question = this.questions[0]?.question ?? null;
    this.post({
      id: ++this.lastId,
      scope: this.scope,
      outboxes,
      question,
      ...this.extras(),
      ...more,
    });
  }

  /** Says whether the data answers a message of this outbox. Call `flush` after drawing. */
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
      if (isSaved) this.forget(item);
      return !isSaved;
    });
    if (reply.answer && reply.answer.id === this.questions[0]?.question.id) {
      this.questions.shift().resolve(reply.answer);
    }
    return true;
  }

  /** After an error, the timer tries again, so that a broken database is not hammered. */
  goOn() {
    if (!this.error) this.flush();
  }

  get status() {
    const unsaved = `${count(this.pending.length, "decision")} not saved yet`;
    const kept = this.isFragile ? "Keep this tab open" : "They are kept in this browser";
    const isSilent = this.waitingSince && Date.now() - this.waitingSince > SILENT_MS;
    if (!this.pending.length) return { state: "saved", label: "All saved" };
    if (!this.error && !isSilent)
      return { state: "saving", label: `Saving ${this.pending.length}…` };
    const cause = this.error || "The server does not answer.";
    return {
      state: "unsaved",
      label: unsaved,
      problem: `${cause} ${unsaved}. ${kept}, and sent again until they are saved.`,
    };
  }

  tick() {
    if (Date.now() - this.adoptedAt > ORPHANED_MS) this.adopt(ORPHANED_MS);
    if (this.isBusy && Date.now() - this.sentAt >= RESEND_MS) this.send();
    this.changed();
  }

  /** Take over other tabs' events. If such a tab still lives, both send them, and once counts. */
  adopt(leastAge) {
    this.adoptedAt = Date.now();
    const known = new Set(this.pending.map((item) => this.keyOf(item)));
    try {
      const found = Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix) && !known.has(key))
        .map((key) => JSON.parse(localStorage.getItem(key)))
        .filter(Boolean);
      // A client's events go together, or a later one could overtake an earlier one.
      const old = new Set(
        found.filter((i) => this.adoptedAt - i.at >= leastAge).map((i) => i.client),
      );
      const taken = found.filter((item) => !leastAge || old.has(item.client));
      taken.sort((one, other) => one.at - other.at || one.event.number - other.event.number);
      this.pending.push(...taken);
    } catch {
      this.isFragile = true;
    }
  }

  forget(item) {
    try {
      localStorage.removeItem(this.keyOf(item));
    } catch {
      this.isFragile = true;
    }
  }

  keyOf({ client, event }) {
    return `${this.prefix}${client}/${event.number}`;
  }
}
