// The article as the curator sees it: the server's state, with the unsaved events laid over it.

import {
  ARTICLE,
  answerOf,
  groupBy,
  organismsPlace,
  overlap,
  placeOf,
  spanAt,
} from "./mentions.js";

/** @type {Pick<Mention, "candidates" | "noId" | "proposal" | "offer" | "family">} */
const UNRANKED = { candidates: [], noId: null, proposal: null, offer: null, family: null };

export class ArticleState {
  /** @type {Record<string, Entry>} */
  entries = {};
  /** @type {Map<number, Organism>} */
  organisms = new Map();
  /** @type {Map<number, Source>} The captions, and the passages that have come so far. */
  sources = new Map();
  /** @type {Map<string, Mention>} Spans made here, which the ranking may not have yet. */
  own = new Map();

  /** @param {Ranking} ranking */
  setRanking(ranking) {
    /** @type {Ranking} */
    this.ranking = ranking;
    for (const each of ranking.captions)
      this.sources.set(each.id, { ...each, characters: [...each.text] });
    this.captionIds = ranking.captions.map(({ id }) => id);
    this.positions = new Map(this.captionIds.map((id, at) => [id, at]));
    this.doubtful = groupBy(ranking.doubtful.map(spanAt), (span) => span.caption);
    this.ranked = new Map(ranking.mentions.map((m) => [placeOf(m), this.unpack(m, ranking)]));
    for (const organism of ranking.organisms) this.organisms.set(organism[0], organism);
  }

  /** A table's cells stand where a caption has panels. @param {SentPassage[]} passages */
  addPassages(passages) {
    for (const each of passages.filter(({ id }) => !this.sources.has(id))) {
      const characters = [...each.text];
      const starts = characters.flatMap((character, at) => (character === "\t" ? [at + 1] : []));
      /** @type {Source["panels"]} */
      const panels = starts.map((start) => ["", start, start]);
      this.sources.set(each.id, { ...each, characters, panels, markup: [], entities: [] });
    }
  }

  /** @param {SentMention} mention @param {Catalogue} catalogue @returns {Mention} */
  unpack(mention, { entries, reasons }) {
    const candidates = mention.candidates.map(([key, score, at, cue]) => ({
      entry: entries[key],
      score,
      reasons: reasons[at],
      cue,
    }));
    return {
      ...mention,
      candidates,
      offer: mention.proposal,
      state: null,
      place: placeOf(mention),
    };
  }

  /** @param {Pick<View, "states" | "genes">} view @param {Patch[]} patches */
  setStates(view, patches) {
    /** @type {Patch} */
    this.states = Object.assign({}, view.states, ...patches);
    const spans = new Map(this.ranked);
    /** @type {Map<number, boolean[]>} The characters under a decided span. */
    const taken = new Map();
    for (const [place, state] of Object.entries(this.states)) {
      const span = spanAt(place);
      if (!state || span.start < 0 || !this.sources.has(span.caption)) continue;
      if (!spans.has(place)) spans.set(place, this.own.get(place) ?? this.unranked(span));
      if (["rejected", "replaced"].includes(state.outcome)) continue;
      if (!taken.has(span.caption))
        taken.set(span.caption, Array(this.sources.get(span.caption).characters.length));
      taken.get(span.caption).fill(true, span.start, span.end);
    }
    // The same rule as `Desk.shown`.
    const isShown = (/** @type {Mention} */ { place, caption, start, end, own }) => {
      const state = this.states[place];
      if (state && state.outcome !== "rejected") return state.outcome !== "replaced";
      if (taken.get(caption)?.slice(start, end).includes(true)) return false;
      return state ? true : !own && !this.isComplete(caption);
    };
    // Candidates that were ranked for other organisms are no answer now, and are not shown.
    const local = this.captionIds.flatMap((id) => this.stretches(id).map((each) => [id, ...each]));
    const isOutdated =
      JSON.stringify([this.told, local]) !== JSON.stringify(this.ranking.rankedFor);
    const strays = Object.assign({}, ...view.genes.map((gene) => gene.strays));
    /** @type {Mention[]} */
    this.mentions = [...spans.values()]
      .filter(isShown)
      .map((mention) => {
        const state = this.states[mention.place] ?? null;
        const offer = strays[mention.place] ?? mention.offer;
        if (!state && !isOutdated && offer === mention.offer) return mention;
        const [kind, role] = [state?.kind ?? mention.kind, state?.role || mention.role];
        return { ...mention, state, kind, role, offer, ...(isOutdated && UNRANKED) };
      })
      .sort(this.inOrder);
    this.isRanked = !isOutdated && this.mentions.every((mention) => mention.proposal);
    this.byPlace = new Map(this.mentions.map((mention) => [mention.place, mention]));
    this.bySource = groupBy(this.mentions, (mention) => mention.caption);
    this.byName = groupBy(this.mentions, (mention) => mention.name);
  }

  /** Legends in reading order, and then passages. @param {Position} a @param {Position} b */
  inOrder = (a, b) => {
    const position = (/** @type {number} */ id) => this.positions.get(id) ?? 2 ** 32 + id;
    return position(a.caption) - position(b.caption) || a.start - b.start || a.end - b.end;
  };

  /** A span of the curator's that has no candidates yet. @param {Span} span @returns {Mention} */
  unranked({ caption, start, end }) {
    const span = { caption, start, end };
    const names = { text: this.textOf(span), place: placeOf(span), name: placeOf(span) };
    return { ...span, ...names, ...UNRANKED, kind: "protein", confidence: 1, own: true };
  }

  /** @param {number} source */
  mentionsIn(source) {
    return this.bySource.get(source) ?? [];
  }

  /** @param {Span} span */
  textOf({ caption, start, end }) {
    return this.sources.get(caption).characters.slice(start, end).join("");
  }

  /** @param {number} caption */
  isComplete(caption) {
    return this.states[placeOf({ caption })]?.outcome === "complete";
  }

  /** Complete, and not merely by accepting the rest. @param {number} caption */
  isRead(caption) {
    return this.isComplete(caption) && this.states[placeOf({ caption })].how !== "bulk";
  }

  /** The organisms that the curator set for the article, or else those that the file stated. */
  get told() {
    const state = this.states[ARTICLE];
    return state ? (state.picks ?? []).map(({ taxId }) => taxId) : this.ranking.stated;
  }

  /** Those set for a figure and its panels. A later one comes first. @param {number} caption */
  stretches(caption) {
    return this.states[organismsPlace(caption)]?.stretches ?? [];
  }

  /** @param {Span} span */
  toldAt({ caption, start }) {
    const own = this.stretches(caption).findLast(([from, to]) => from <= start && start < to);
    return own?.[2] ?? this.told;
  }

  /** As "Figure 2 B". @param {Span} span */
  whereIs({ caption, start }) {
    const { label, panels } = this.sources.get(caption);
    const panel = panels.find(([, from, to]) => from <= start && start < to);
    return `${label} ${panel?.[0] ?? ""}`.trim();
  }

  /** Spans that the recognizer nearly suggested. @param {number} caption */
  maybeMissed(caption) {
    const spans = this.isRead(caption) ? [] : (this.doubtful.get(caption) ?? []);
    return spans.filter((span) => !this.mentionsIn(caption).some((m) => overlap(m, span)));
  }

  /** @param {Choice} pick @returns {Entry} */
  entryOf({ key, symbol, taxId }) {
    const organism = taxId ? this.organismLabel([taxId]) : "";
    /** @type {Entry} */
    const bare = { key, symbol: symbol || key, organism, taxId, accessions: [], links: [] };
    return this.entries[key] ?? bare;
  }

  /** The entry that is chosen, or else the one that leads. @param {Mention} mention */
  leadingEntry(mention) {
    const answer = answerOf(mention);
    const pick = answer?.family ? null : answer?.picks?.[0];
    return pick ? this.entryOf(pick) : mention.candidates[0]?.entry;
  }

  /** @param {number[]} taxIds */
  organismLabel(taxIds, separator = ", ") {
    const labelOf = (/** @type {number} */ id) =>
      this.organisms.get(id)?.[1] ??
      Object.values(this.entries).find(({ taxId }) => taxId === id)?.organism ??
      `taxon ${id}`;
    return taxIds.map(labelOf).join(separator);
  }

  /** The symbol of what it names; empty if it names nothing. @param {Answer} answer */
  symbolOf({ picks = [], family }) {
    if (family) return family.replace(/^\w+:/, "").replaceAll("_", " ");
    return picks.map((pick) => this.entryOf(pick).symbol).join(", ");
  }

  /** @param {Answer | null} answer */
  describe(answer) {
    if (!answer) return "…";
    const { outcome, picks = [], reason, family } = answer;
    const organisms = [...new Set(picks.map((pick) => this.entryOf(pick).organism))].join(", ");
    const symbol = `${this.symbolOf(answer)}${family ? " family" : ""}`;
    const named = organisms ? `${symbol} (${organisms})` : symbol;
    return {
      linked: named,
      no_id: named || reason ? `no ID: ${named || reason}` : "no ID",
      rejected: "not a gene",
      skipped: "skipped",
      flagged: named ? `flagged: ${named}` : "flagged",
      open: "undecided",
      replaced: "resized",
    }[outcome];
  }
}
