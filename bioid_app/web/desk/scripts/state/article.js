// The article as the curator sees it: the server's state, with the unsaved events laid over it.

import {
  ARTICLE,
  GENES,
  groupBy,
  inReadingOrder,
  isDecided,
  isUnseen,
  organismsPlace,
  overlap,
  placeOf,
  spanAt,
} from "./mentions.js";

/** @type {Pick<Mention, "candidates" | "noId" | "proposal" | "family" | "asTag">} */
const UNRANKED = { candidates: [], noId: null, proposal: null, family: null, asTag: null };

export class Article {
  /** @type {Record<string, Entry>} */
  entries = {};
  /** @type {Map<number, Organism>} */
  organisms = new Map();
  /** @type {Map<string, Mention>} Spans made here, which the ranking may not have yet. */
  own = new Map();
  /** @type {Map<string, Entry[]>} What the providers know, by text. */
  live = new Map();
  /** @type {Map<string, Quotes>} What the paper says, by name. */
  quotes = new Map();

  /** @param {Ranking} ranking */
  setRanking(ranking) {
    if (ranking.article.paragraphs !== this.ranking?.article.paragraphs) this.quotes.clear();
    /** @type {Ranking} */
    this.ranking = ranking;
    this.id = ranking.article.id;
    /** @type {(sent: SentCaption) => [number, Caption]} */
    const caption = (sent) => {
      const image = sent.image === "" ? this.captions.get(sent.id).image : sent.image;
      return [sent.id, { ...sent, image, characters: [...sent.text] }];
    };
    /** @type {Map<number, Caption>} */
    this.captions = new Map(ranking.captions.map(caption));
    this.captionIds = [...this.captions.keys()];
    this.doubtful = groupBy(ranking.doubtful.map(spanAt), (span) => span.caption);
    this.ranked = new Map(ranking.mentions.map((m) => [placeOf(m), this.unpack(m, ranking)]));
    Object.assign(this.entries, ranking.entries);
    for (const organism of ranking.organisms) this.organisms.set(organism[0], organism);
  }

  /** @param {SentMention} mention @param {Catalogue} catalogue @returns {Mention} */
  unpack(mention, { entries, reasons }) {
    const candidates = mention.candidates.map(([key, score, at, cue]) => ({
      entry: entries[key],
      score,
      reasons: reasons[at],
      cue,
    }));
    return { ...mention, candidates, place: placeOf(mention) };
  }

  /** @param {Record<string, State>} saved @param {Patch[]} patches */
  setStates(saved, patches) {
    /** @type {Patch} */
    this.states = Object.assign({}, saved, ...patches);
    const spans = new Map(this.ranked);
    const standing = new Map(this.captionIds.map((id) => [id, /** @type {Mention[]} */ ([])]));
    for (const [place, state] of Object.entries(this.states)) {
      const span = spanAt(place);
      if (!state || span.start < 0 || !standing.has(span.caption)) continue;
      if (!spans.has(place)) spans.set(place, this.own.get(place) ?? this.unranked(span));
      if (!["rejected", "replaced"].includes(state.outcome))
        standing.get(span.caption).push(spans.get(place));
    }
    // The same rule as `Desk.shown`.
    const isShown = (/** @type {Mention} */ mention) => {
      const state = this.states[mention.place];
      if (state && state.outcome !== "rejected") return state.outcome !== "replaced";
      if (standing.get(mention.caption).some((other) => overlap(mention, other))) return false;
      return state ? true : !mention.own && !this.isComplete(mention.caption);
    };
    // Candidates that were ranked for other organisms are no answer now, and are not shown.
    const local = this.captionIds.flatMap((id) => this.stretches(id).map((each) => [id, ...each]));
    const isOutdated =
      JSON.stringify([this.told, local]) !== JSON.stringify(this.ranking.rankedFor);
    /** @type {Mention[]} */
    this.mentions = [...spans.values()]
      .filter(isShown)
      .map((mention) => {
        const state = this.states[mention.place] ?? null;
        const kind = state?.kind ?? mention.kind;
        const role = state?.role || mention.role;
        return { ...mention, ...(isOutdated && UNRANKED), state, kind, role };
      })
      .sort(inReadingOrder);
    this.isRanked = !isOutdated && this.mentions.every((mention) => mention.proposal);
    this.byPlace = new Map(this.mentions.map((mention) => [mention.place, mention]));
    this.byCaption = new Map(this.captionIds.map((id) => [id, /** @type {Mention[]} */ ([])]));
    for (const mention of this.mentions) this.byCaption.get(mention.caption).push(mention);
  }

  /** A span of the curator's that has no candidates yet. @param {Span} span @returns {Mention} */
  unranked({ caption, start, end }) {
    const span = { caption, start, end };
    const [text, place] = [this.textOf(span), placeOf(span)];
    const names = { text, place, name: place, group: place };
    return {
      ...span,
      ...names,
      ...UNRANKED,
      kind: "protein",
      confidence: 1,
      own: true,
      state: null,
    };
  }

  /** @param {Span} span */
  textOf({ caption, start, end }) {
    return this.captions.get(caption).characters.slice(start, end).join("");
  }

  /** @param {number} caption */
  isComplete(caption) {
    return this.states[placeOf({ caption })]?.outcome === "complete";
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

  /** @param {Span} span */
  panelAt({ caption, start }) {
    return this.captions.get(caption).panels.find(([, from, to]) => from <= start && start < to);
  }

  /** Spans that the recognizer nearly suggested. @param {number} caption */
  maybeMissed(caption) {
    const spans = this.isComplete(caption) ? [] : (this.doubtful.get(caption) ?? []);
    return spans.filter((span) => !this.byCaption.get(caption).some((m) => overlap(m, span)));
  }

  /**
   * Where a decision on this mention lands too: a look-up in the table of review/spreading.py.
   * @param {Mention} mention @param {string} [outcome]
   */
  followers(mention, outcome) {
    const isException = outcome === "rejected" && isUnseen(mention);
    const act = !this.byPlace.has(mention.place) ? "add" : isException ? "except" : "decide";
    return this.mentions.filter((other) => {
      if (other.group !== mention.group || other.place === mention.place) return false;
      const reach = this.reach(act, other);
      return reach === "all" || (reach === "later" && inReadingOrder(other, mention) > 0);
    });
  }

  /** @param {string} act @param {Mention} other */
  reach(act, other) {
    const held = isDecided(other) ? other.state.how : "undecided";
    return this.ranking.spreading[act][this.isComplete(other.caption) ? "complete" : held];
  }

  /** Every use of the mention's name, in any spelling. @param {Mention} mention */
  uses({ name }) {
    return this.mentions.filter((other) => other.name === name);
  }

  /** The answer for this name nearest before a new span, or else the first after it. @param {Mention} span */
  precedent(span) {
    const named = this.mentions.filter(
      ({ group, state }) => group === span.group && GENES.includes(state?.outcome),
    );
    return (named.findLast((other) => inReadingOrder(other, span) < 0) ?? named[0])?.state;
  }

  /** One row for each name and choice. */
  names() {
    const keyOf = (/** @type {Mention} */ mention) =>
      JSON.stringify([mention.group, isDecided(mention) && this.choiceOf(mention)]);
    return [...groupBy(this.mentions, keyOf).values()];
  }

  /** @param {Choice} pick @returns {Entry} */
  entryOf({ key, symbol, taxId }) {
    const organism = taxId ? this.organismLabel([taxId]) : "";
    return this.entries[key] ?? { key, symbol: symbol || key, organism, accessions: [], links: [] };
  }

  /** The entry that is chosen, or else the one that leads. @param {Mention} mention */
  leadingEntry({ state, proposal, candidates }) {
    const pick = state?.picks?.[0] ?? (proposal?.family ? null : proposal?.picks?.[0]);
    return pick ? this.entryOf(pick) : candidates[0]?.entry;
  }

  /** @param {number[]} taxIds */
  organismLabel(taxIds, separator = ", ") {
    return taxIds.map((id) => this.organisms.get(id)?.[1] ?? `taxon ${id}`).join(separator);
  }

  /** In words: what was decided, or else what is proposed. @param {Mention} mention */
  choiceOf(mention) {
    const answer = isDecided(mention) ? mention.state : mention.proposal;
    return answer ? this.describe(answer) : "…";
  }

  /** @param {Answer} answer */
  describe({ outcome, picks = [], reason, family }) {
    const entries = picks.map((pick) => this.entryOf(pick));
    const named = entries.map((e) => (e.organism ? `${e.symbol} (${e.organism})` : e.symbol));
    const group = family ? `${family.replace(/^\w+:/, "").replaceAll("_", " ")} family` : "";
    return {
      linked: group ? `${group}: ${named.join(", ")}` : named.join(", "),
      no_id: group || reason ? `No ID: ${group || reason}` : "No ID",
      rejected: "Not a gene",
      skipped: "Skipped",
      flagged: named.length ? `Flagged: ${named.join(", ")}` : "Flagged",
      open: "Undecided",
      replaced: "Resized",
    }[outcome];
  }
}
