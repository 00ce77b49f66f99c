// What the curator can decide. Each action is one event.

/** @import { Desk } from "./desk.js" */
import { candidatesOf } from "./live.js";
import { leaveName, undoesElsewhere, undoLastName } from "./names.js";
import { advance, move } from "./navigation.js";
import * as events from "./state/events.js";
import { GENES, isDecided, isSettled, isUnseen, offerOf, overlap } from "./state/mentions.js";
import { count } from "./wording.js";

export class Decisions {
  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.forget();
  }

  /** These stacks only let undo be drawn at once; the server's log is what counts. */
  forget() {
    /** @type {Record<"undo" | "redo", { undo: Patch, redo: Patch, at: Position }[]>} */
    this.stacks = { undo: [], redo: [] };
  }

  /** @param {boolean} alone */
  accept(alone) {
    const { desk } = this;
    const { current: mention, edit } = desk;
    const offer = offerOf(mention);
    if (edit.picks?.length) this.decide({ outcome: "linked", picks: edit.picks }, alone);
    else if (edit.picks) desk.refuse("Choose at least one entry, or press Esc.");
    else if (offer) this.decide(offer, alone);
    else if (isSettled(mention) && edit.uses) this.decide(mention.state, alone);
    else if (isSettled(mention) && (isUnseen(mention) || mention.state.how === "imported"))
      this.decide(mention.state, true);
    else {
      if (!isSettled(mention))
        desk.say(`${mention.text} stays flagged, until you choose an answer`);
      advance(desk);
    }
  }

  /** @param {number} rank @param {boolean} alone */
  choose(rank, alone) {
    const candidate = candidatesOf(this.desk)[rank - 1];
    if (candidate) this.pick(candidate.entry, alone);
    else if (!this.desk.current.proposal)
      this.desk.refuse("Its candidates are still on their way.");
  }

  /** An entry from the list or from a search. @param {Entry} entry @param {boolean} alone */
  pick(entry, alone) {
    const { article, edit } = this.desk;
    const { accession, ...known } = entry;
    article.entries[entry.key] ??= known;
    const named = entry.live ? entry.accessions[0] : accession;
    const pick = {
      key: entry.key,
      id: named && `Uniprot:${named}`,
      ...(entry.live && { symbol: entry.symbol, taxId: entry.taxId }),
    };
    if (accession?.includes("-")) edit.kind = "protein";
    if (!edit.picks) return this.decide({ outcome: "linked", picks: [pick] }, alone);
    const others = edit.picks.filter(({ key }) => key !== entry.key);
    edit.picks = others.length < edit.picks.length ? others : [...others, pick];
  }

  /** @param {boolean} alone */
  chooseFamily(alone) {
    const { family } = this.desk.current;
    if (!family) return this.desk.refuse("This name is no known family. Press m for several IDs.");
    const picks = family.members.map((key) => ({ key }));
    const answer = picks.length ? { outcome: "linked" } : { outcome: "no_id", reason: "family" };
    this.decide({ ...answer, picks, family: family.id }, alone);
  }

  /** With the reason that stands beside it. @param {boolean} alone */
  chooseNoId(alone) {
    this.decide({ outcome: "no_id", reason: this.desk.current.noIdReason }, alone);
  }

  /** @param {Answer} answer @param {boolean} alone */
  decide(answer, alone, { stay = false } = {}) {
    const { desk } = this;
    const { article, edit } = desk;
    const mention = { ...desk.current, kind: desk.kind };
    const also = alone || edit.alone ? [] : desk.followers(answer.outcome);
    const uses = !alone && edit.uses;
    const left = uses ? uses.offered.filter((place) => !uses.ticked.includes(place)) : null;
    const unticked = left?.map((place) => article.byPlace.get(place)).filter(Boolean);
    for (const each of [mention, ...also]) if (each.own) article.own.set(each.place, each);
    this.send(events.decide(mention, answer, also, unticked), mention);
    const more = also.length ? `, and ${count(also.length, "more mention")}` : "";
    desk.say(`${mention.text}: ${article.describe(answer)}${more}`);
    desk.focus(mention);
    if (!stay && !leaveName(desk)) advance(desk);
  }

  /** @param {boolean} alone */
  reject(alone) {
    const { draft, edit } = this.desk;
    if (draft && !edit.doubt) this.desk.cancel();
    else this.decide({ outcome: "rejected" }, alone || Boolean(draft));
  }

  /** @param {string} note */
  flag(note) {
    this.decide({ ...this.desk.current.state, outcome: "flagged", note }, true);
  }

  switchKind() {
    const { desk } = this;
    const { state } = desk.current;
    desk.edit.kind = desk.kind === "gene" ? "protein" : "gene";
    if (GENES.includes(state?.outcome)) this.decide(state, true, { stay: true });
  }

  /** @param {boolean} keep Confirms the role that is shown, instead of going on to the next. */
  changeRole(keep) {
    const { desk } = this;
    const { current: mention } = desk;
    if (desk.draft) return desk.refuse("Add the mention first.");
    const { roles } = desk.article.ranking;
    const next = roles[(roles.indexOf(mention.role) + 1) % roles.length];
    const role = (keep && mention.role) || next;
    this.send(events.setRole(mention, role), mention);
    desk.say(`${mention.text}: ${role}`);
  }

  /** Another span takes this one's place. @param {Mention} mention @param {Span} span */
  resize(mention, span) {
    const { desk } = this;
    const { article } = desk;
    const inTheWay = article.byCaption
      .get(span.caption)
      .filter(
        ({ place, state }) => place !== mention.place && state && state.outcome !== "rejected",
      )
      .find((other) => overlap(other, span) && (isDecided(other) || !desk.data.adjudicating));
    if (inTheWay)
      return desk.refuse(`That would overlap “${inTheWay.text}”. Resize or reject that first.`);
    // The old text's candidates are no answer for the new one.
    const resized = { ...article.unranked(span), kind: mention.kind, role: mention.role };
    const keptFrom = (mention.place === desk.current?.place && desk.edit.keptFrom) || mention.text;
    const wasComplete = article.isComplete(span.caption);
    article.own.set(resized.place, resized);
    this.send(events.resize(article, mention, resized), mention);
    const reopened = wasComplete && !article.isComplete(span.caption);
    desk.say(
      `Resized “${mention.text}” to “${resized.text}”${reopened ? ", and reopened the caption" : ""}`,
    );
    desk.focus(resized);
    desk.edit.keptFrom = keptFrom;
  }

  /** @param {[Mention, Answer][]} answers */
  acceptAll(answers) {
    const chanceAt = (/** @type {Span} */ span) => this.desk.doubts.chanceAt(span);
    this.send(events.acceptAll(answers, chanceAt), answers[0][0]);
    this.desk.say(`Accepted ${count(answers.length, "mention")}`);
    advance(this.desk, { orStay: true });
  }

  /** Marks the captions complete, or reopens them if they all are. @param {number[]} captions */
  complete(captions) {
    const { desk } = this;
    const { article, served } = desk;
    const done = !captions.every((id) => article.isComplete(id));
    const open = captions.flatMap((id) => article.byCaption.get(id)).filter((m) => !isDecided(m));
    if (done && open.length) {
      desk.focus(open[0]);
      const left = count(open.length, "mention");
      return desk.refuse(`${left} still to decide. Decide or skip them first.`);
    }
    this.send(events.complete(captions, done), { caption: desk.cursor.caption });
    desk.say(
      `${done ? "Completed" : "Reopened"} the ${captions.length > 1 ? "article" : "caption"}`,
    );
    if (done && captions.includes(served)) move(desk, "next");
    else advance(desk, { orStay: true });
  }

  /** @param {number[]} organisms @param {Span | null} span @param {string} where */
  setOrganisms(organisms, span, where) {
    const { desk } = this;
    this.send(events.setOrganisms(desk.article, organisms, span), desk.cursor);
    if (desk.edit.doubt || desk.edit.resting) {
      desk.focus(desk.cursor);
      advance(desk);
    } else if (desk.draft) desk.cancel();
    const otherwise = span ? "as in the article" : "inferred";
    desk.say(`Organism of ${where}: ${desk.article.organismLabel(organisms) || otherwise}`);
  }

  /** @param {"undo" | "redo"} type */
  step(type) {
    const { desk } = this;
    if (type === "undo" && undoesElsewhere(desk)) return undoLastName(desk);
    const isEmpty = !this.stacks[type].length && !desk.data[`${type}able`];
    if (isEmpty && !desk.outbox.pending.length) return desk.refuse(`There is nothing to ${type}.`);
    // A step from before this page was loaded is drawn when the server has taken it.
    const known = this.stacks[type].pop();
    this.stacks[type === "undo" ? "redo" : "undo"].push(known);
    desk.followsServer = !known;
    const about = type === "undo" ? "Undo" : "Redo";
    this.post({ event: { type }, patch: known?.[type] ?? {}, about });
    desk.focus(desk.article.captions.has(known?.at.caption) ? known.at : desk.cursor);
    desk.say(`${about}ne`);
  }

  /** @param {events.Change} change @param {Position} at Where an undo leads back to. */
  send(change, at) {
    const { states } = this.desk.article;
    const before = Object.keys(change.patch).map((place) => [place, states[place] ?? null]);
    this.stacks.undo.push({ undo: Object.fromEntries(before), redo: change.patch, at });
    this.stacks.redo = [];
    this.desk.followsServer = false;
    this.post(change);
  }

  /** @param {events.Change} change */
  post({ event, patch, about }) {
    const { desk } = this;
    const { data, article } = desk;
    const now = performance.now();
    const common = {
      article: article.id,
      seen: data.latest,
      adjudicating: data.adjudicating,
      seconds: Math.round(now - desk.actedAt) / 1000,
      strategy: strategyOf(desk),
      model: article.ranking.model,
      knowledge_base: article.ranking.knowledgeBase,
    };
    desk.actedAt = now;
    desk.outbox.add({ ...event, ...common }, patch, about);
    desk.overlay();
  }
}

/** What brought the curator here. @param {Desk} desk */
function strategyOf({ doubts, served, cursor, data }) {
  if (doubts.isAtDrawn) return "audit";
  if (served === cursor.caption) return data.item.strategy;
  return doubts.isOn ? "doubtful" : "reading";
}
