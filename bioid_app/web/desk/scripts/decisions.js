// What the curator can decide. Each action is one event, drawn before the server has it.

class Decisions {
  constructor(desk) {
    this.desk = desk;
    this.forget();
  }

  /** These stacks only let undo be drawn at once; the server's log is what counts. */
  forget() {
    this.stacks = { undo: [], redo: [] };
  }

  accept(alone) {
    const { current: mention, edit } = this.desk;
    if (edit.several)
      return edit.picks.length
        ? this.decide({ outcome: "linked", picks: edit.picks }, alone)
        : this.desk.refuse("Choose at least one entry, or press Esc.");
    if (isSettled(mention) && mention.state.how === "direct") return this.desk.advance();
    if (isSettled(mention)) return this.decide(mention.state, true);
    if (mention.noId == null) return this.desk.refuse("Its candidates are still on their way.");
    this.decide(proposal(mention), alone);
  }

  choose(rank, alone) {
    const candidate = candidatesOf(this.desk)[rank - 1];
    if (candidate) this.pick(candidate.entry, alone);
  }

  /** An entry from the list or from a search. */
  pick(entry, alone) {
    const { article, edit } = this.desk;
    const { accession, ...known } = entry;
    article.entries[entry.key] ??= known;
    const pick = { key: entry.key, id: accession && `Uniprot:${accession}` };
    if (entry.live) {
      const {
        symbol,
        taxId,
        accessions: [first],
      } = entry;
      Object.assign(pick, { symbol, taxId, id: first && `Uniprot:${first}` });
    }
    if (accession?.includes("-")) edit.kind = "protein";
    if (!edit.several) return this.decide({ outcome: "linked", picks: [pick] }, alone);
    const others = edit.picks.filter(({ key }) => key !== entry.key);
    edit.picks = others.length < edit.picks.length ? others : [...others, pick];
  }

  decide(verdict, alone, { stay = false } = {}) {
    const { desk } = this;
    const mention = { ...desk.current, kind: desk.kind };
    const also = alone || desk.edit.alone ? [] : desk.followers(verdict.outcome);
    for (const each of [mention, ...also])
      if (each.own) desk.article.own.set(each.place, { ...each, precedent: undefined });
    const patch = Object.fromEntries(
      also.map((each) => [each.place, stateOf(each, verdict, "applied")]),
    );
    patch[mention.place] = stateOf(mention, verdict, "direct");
    const event = { type: "decide", verdict: verdictOf(mention, verdict), also: also.map(spanOf) };
    this.send(event, patch, `The decision on “${mention.text}”`, mention);
    const more = also.length ? `, and ${count(also.length, "more mention")}` : "";
    desk.say(`${mention.text}: ${desk.article.describe(verdict)}${more}`);
    desk.focus(mention);
    if (!stay) desk.advance();
  }

  reject(alone) {
    if (this.desk.draft) this.desk.cancel();
    else this.decide({ outcome: "rejected" }, alone);
  }

  flag(note) {
    const { state } = this.desk.current;
    this.decide({ outcome: "flagged", picks: state?.picks, note }, true);
  }

  switchKind() {
    const { desk } = this;
    desk.edit.kind = desk.kind === "gene" ? "protein" : "gene";
    if (GENES.includes(desk.current.state?.outcome))
      this.decide(desk.current.state, true, { stay: true });
  }

  /** Another span takes this one's place, and keeps what was decided. */
  resize(mention, span) {
    const { desk } = this;
    const { article } = desk;
    const inTheWay = article.byCaption
      .get(span.caption)
      .find(
        (other) =>
          other.place !== mention.place &&
          other.state &&
          other.state.outcome !== "rejected" &&
          overlap(other, span),
      );
    if (inTheWay)
      return desk.refuse(`That would overlap “${inTheWay.text}”. Resize or reject that first.`);
    const text = article.textOf(span);
    const resized = { ...mention, ...span, text, place: placeOf(span), own: true };
    article.own.set(resized.place, resized);
    const kept = mention.state && mention.state.outcome !== "rejected";
    const verdict = kept ? mention.state : { outcome: "open" };
    const patch = {
      [mention.place]: { outcome: "replaced", how: "direct" },
      [resized.place]: stateOf(resized, verdict, "direct"),
    };
    // No candidates were weighed here, so it must not count as an accepted suggestion.
    const plain = verdictOf({ ...resized, candidates: [], noId: null }, verdict);
    const event = { type: "decide", verdict: plain, replaces: spanOf(mention) };
    this.send(event, patch, `Resizing “${mention.text}”`, mention);
    desk.say(`Resized “${mention.text}” to “${text}”`);
    desk.focus(resized);
  }

  acceptAll(mentions) {
    const verdicts = mentions.map((mention) => verdictOf(mention, proposal(mention)));
    const patch = Object.fromEntries(
      mentions.map((m) => [m.place, stateOf(m, proposal(m), "bulk")]),
    );
    this.send({ type: "bulk", verdicts }, patch, "Accepting in bulk", mentions[0]);
    this.desk.say(`Accepted ${count(mentions.length, "mention")}`);
    this.desk.advance({ orStay: true });
  }

  /** Marks the captions complete, or reopens them if they all are. */
  complete(captions) {
    const { desk } = this;
    const done = !captions.every((id) => desk.article.isComplete(id));
    const open = captions
      .flatMap((id) => desk.article.byCaption.get(id))
      .filter((m) => !isDecided(m));
    if (done && open.length) {
      desk.focus(open[0]);
      return desk.refuse(
        `${count(open.length, "mention")} still to decide. Decide or skip them first.`,
      );
    }
    const state = { outcome: done ? "complete" : "reopened", how: "direct" };
    const patch = Object.fromEntries(captions.map((id) => [captionPlace(id), state]));
    const what = captions.length > 1 ? "the article" : "the caption";
    this.send(
      { type: "complete", captions, done },
      patch,
      `${done ? "Completing" : "Reopening"} ${what}`,
      { caption: desk.cursor.caption },
    );
    desk.say(`${done ? "Completed" : "Reopened"} ${what}`);
    if (done && desk.served && captions.includes(desk.served)) desk.move("next");
    else desk.advance({ orStay: true });
  }

  setOrganisms(organisms) {
    const state = {
      outcome: "organisms",
      how: "direct",
      picks: organisms.map((taxId) => ({ taxId })),
    };
    this.send(
      { type: "organisms", organisms },
      { [ARTICLE]: state },
      "The organism",
      this.desk.cursor,
    );
    const named = organisms.map((taxId) => this.desk.article.organismLabel(taxId)).join(", ");
    this.desk.say(`Organism: ${named || "inferred from the captions"}`);
  }

  step(type) {
    const { desk } = this;
    const isEmpty = !this.stacks[type].length && !desk.data[`${type}able`];
    if (isEmpty && !desk.outbox.pending.length) return desk.refuse(`There is nothing to ${type}.`);
    // A step from before this page was loaded is drawn when the server has taken it.
    const known = this.stacks[type].pop();
    this.stacks[type === "undo" ? "redo" : "undo"].push(known);
    desk.followsServer = !known;
    this.post({ type }, known?.[type] ?? {}, type === "undo" ? "Undo" : "Redo");
    if (known) desk.focus(known.at);
    desk.say(type === "undo" ? "Undone" : "Redone");
  }

  send(event, patch, about, at) {
    const { states } = this.desk.article;
    const before = Object.fromEntries(
      Object.keys(patch).map((place) => [place, states[place] ?? null]),
    );
    this.stacks.undo.push({ undo: before, redo: patch, at });
    this.stacks.redo = [];
    this.desk.followsServer = false;
    this.post(event, patch, about);
  }

  post(event, patch, about) {
    const { desk } = this;
    const { data, article } = desk;
    const now = performance.now();
    const common = {
      article: article.id,
      seen: data.latest,
      adjudicating: data.adjudicating,
      seconds: Math.round(now - desk.actedAt) / 1000,
      strategy: desk.served === desk.cursor.caption ? data.item.strategy : "reading",
      model: article.ranking.model,
      knowledge_base: article.ranking.knowledgeBase,
    };
    desk.actedAt = now;
    desk.outbox.add({ ...event, ...common }, patch, about);
    desk.overlay();
  }
}

function spanOf({ caption, start, end, text, kind, own, state }) {
  return { caption, start, end, text, kind, added: Boolean(own || state?.added) };
}

function verdictOf(mention, { outcome, picks = [], reason = "", note = "" }) {
  const accessionOf = (id) => (id?.startsWith("Uniprot:") ? id.slice("Uniprot:".length) : "");
  return {
    span: spanOf(mention),
    outcome,
    chosen: picks.map(({ key, id, symbol = "", taxId = 0 }) => ({
      key,
      accession: accessionOf(id),
      symbol,
      tax_id: taxId,
    })),
    reason,
    note,
    shown: mention.candidates.map(({ entry, score }) => [entry.key, Math.min(1, score)]),
    no_id_score: mention.noId,
  };
}

function stateOf(mention, { outcome, picks, reason, note }, how) {
  return { outcome, picks, reason, note, how, kind: mention.kind, added: spanOf(mention).added };
}
