// The article as the curator sees it: the server's state, with the unsaved events laid over it.
// Offsets are code points. A place is "caption:start:end".

const ARTICLE = "0:-1:-1";
const GENES = ["linked", "no_id"];

const placeOf = ({ caption, start, end }) => `${caption}:${start}:${end}`;
const captionPlace = (caption) => `${caption}:-1:-1`;
const inReadingOrder = (a, b) => a.caption - b.caption || a.start - b.start || a.end - b.end;
const overlap = (a, b) => a.caption === b.caption && a.start < b.end && b.start < a.end;

class Article {
  constructor() {
    this.entries = {};
    this.live = new Map(); // What the providers know, by name.
    this.own = new Map(); // Spans made here, which the ranking may not have yet.
  }

  setRanking(ranking) {
    this.ranking = ranking;
    this.id = ranking.article.id;
    this.captions = new Map(ranking.captions.map((c) => [c.id, { ...c, characters: [...c.text] }]));
    this.ranked = new Map(ranking.mentions.map((m) => [placeOf(m), this.unpack(m, ranking)]));
  }

  /** A mention from the server, with its candidates' entries and reasons filled in. */
  unpack(mention, { entries, reasons }) {
    Object.assign(this.entries, entries);
    const candidates = mention.candidates.map(([key, score, at]) => ({
      entry: entries[key],
      score,
      reasons: reasons[at],
    }));
    return { ...mention, candidates, place: placeOf(mention) };
  }

  /** `patches` give a new state by place, or null for none. */
  setStates(saved, patches) {
    this.states = Object.assign({}, saved, ...patches);
    const spans = new Map(this.ranked);
    const standing = new Map([...this.captions.keys()].map((id) => [id, []]));
    for (const [place, state] of Object.entries(this.states)) {
      const [caption, start, end] = place.split(":").map(Number);
      if (!state || start < 0 || !standing.has(caption)) continue;
      if (!spans.has(place))
        spans.set(place, this.own.get(place) ?? this.bare({ caption, start, end }));
      if (!["rejected", "replaced"].includes(state.outcome))
        standing.get(caption).push(spans.get(place));
    }
    // The same rule as `Desk.shown`.
    const isShown = (mention) => {
      const state = this.states[mention.place];
      if (state && state.outcome !== "rejected") return state.outcome !== "replaced";
      if (standing.get(mention.caption).some((other) => overlap(mention, other))) return false;
      return state ? true : !mention.own && !this.isComplete(mention.caption);
    };
    this.mentions = [...spans.values()]
      .filter(isShown)
      .map((mention) => {
        const state = this.states[mention.place] ?? null;
        return { ...mention, state, kind: state?.kind ?? mention.kind };
      })
      .sort(inReadingOrder);
    this.byPlace = new Map(this.mentions.map((mention) => [mention.place, mention]));
    this.byCaption = new Map([...this.captions.keys()].map((id) => [id, []]));
    for (const mention of this.mentions) this.byCaption.get(mention.caption).push(mention);
  }

  /** A span that has no candidates yet. */
  bare({ caption, start, end }) {
    const span = { caption, start, end, text: this.textOf({ caption, start, end }) };
    const nothing = { kind: "protein", confidence: 1, noId: null, candidates: [], own: true };
    return { ...span, ...nothing, group: span.text, place: placeOf(span), state: null };
  }

  textOf({ caption, start, end }) {
    return this.captions.get(caption).characters.slice(start, end).join("");
  }

  isComplete(caption) {
    return this.states[captionPlace(caption)]?.outcome === "complete";
  }

  /** Spans that the recognizer nearly suggested. */
  maybeMissed(caption) {
    if (this.isComplete(caption)) return [];
    return this.ranking.doubtful
      .filter(([id]) => id === caption)
      .map(([, start, end]) => ({ caption, start, end }))
      .filter((span) => !this.byCaption.get(caption).some((mention) => overlap(mention, span)));
  }

  /** Where a decision on this mention lands too. `SimulatedCurator._followers` has the same rule. */
  followers(mention, outcome) {
    const isException = mention.state && mention.state.how !== "direct" && outcome === "rejected";
    return this.mentions.filter((other) => {
      if (other.place === mention.place || other.group !== mention.group) return false;
      if (this.isComplete(other.caption)) return false;
      if (!other.state) return true;
      if (!this.byPlace.has(mention.place)) return false; // Adding a span corrects nothing.
      const isApplied = ["applied", "bulk"].includes(other.state.how);
      return isApplied && inReadingOrder(other, mention) > 0 && !isException;
    });
  }

  /** The answer for this name nearest before a new span, or else the first after it. */
  precedent(span) {
    const named = this.mentions.filter(
      ({ group, state }) => group === span.group && GENES.includes(state?.outcome),
    );
    return (named.findLast((other) => inReadingOrder(other, span) < 0) ?? named[0])?.state;
  }

  /** One row for each name and choice. */
  names() {
    const rows = new Map();
    for (const mention of this.mentions) {
      const key = JSON.stringify([mention.group, isDecided(mention) && this.choiceOf(mention)]);
      rows.set(key, [...(rows.get(key) ?? []), mention]);
    }
    return [...rows.values()];
  }

  entryOf(pick) {
    const { key, symbol, taxId } = pick;
    const organism = taxId ? this.organismLabel(taxId) : "";
    return this.entries[key] ?? { key, symbol: symbol || key, organism, accessions: [], links: [] };
  }

  organismLabel(taxId) {
    return this.ranking.organisms.find(([id]) => id === taxId)?.[1] ?? String(taxId);
  }

  /** In words: what was decided, or else what is proposed. */
  choiceOf(mention) {
    return this.describe(isDecided(mention) ? mention.state : proposal(mention));
  }

  describe({ outcome, picks = [], reason }) {
    const entries = picks.map((pick) => this.entryOf(pick));
    return {
      linked: entries
        .map((e) => (e.organism ? `${e.symbol} (${e.organism})` : e.symbol))
        .join(", "),
      no_id: reason ? `No ID: ${reason}` : "No ID",
      rejected: "Not a gene",
      skipped: "Skipped",
      flagged: "Flagged",
      open: "Span changed",
      replaced: "Resized",
    }[outcome];
  }
}

const isDecided = ({ state }) => Boolean(state) && state.outcome !== "open";
const isSettled = ({ state }) => [...GENES, "rejected"].includes(state?.outcome);
const needsCurator = (mention) => !isDecided(mention) || Boolean(mention.state.look);

/** What Enter accepts: the file's identifiers, a new span's precedent, or the likeliest answer. */
function proposal({ given, precedent, candidates: [best], noId }) {
  if (precedent) return { outcome: precedent.outcome, picks: precedent.picks ?? [], score: null };
  if (given) return { outcome: "linked", picks: given, score: null };
  if (!best || noId > best.score) return { outcome: "no_id", picks: [], score: noId };
  return { outcome: "linked", picks: [{ key: best.entry.key }], score: best.score };
}

/** That both the span and the proposal are right. */
function confidenceOf(mention) {
  const { score } = proposal(mention);
  return score == null ? null : score * mention.confidence;
}
