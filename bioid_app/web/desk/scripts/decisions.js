// What the curator can decide. Each action is one event, and goes to the ticked uses.

/** @import { Desk } from "./desk.js" */
import { advance, cancel, goOn } from "./navigation.js";
import { candidatesOf } from "./server/live.js";
import { AWAY } from "./server/requests.js";
import * as events from "./state/events.js";
import {
  isBulk,
  isDecided,
  isOpen,
  isSettled,
  meaningOf,
  numbersOf,
  offerOf,
  overlap,
  spanAt,
} from "./state/mentions.js";
import { mentionsUnder } from "./state/spans.js";
import { inWords } from "./state/steps.js";
import { count } from "./wording.js";

// A key answers only what is on the screen, so one that comes too early is not kept for later.
const TOO_EARLY = "Nothing was decided, since its candidates were still on their way.";

export class Decisions {
  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** @param {boolean} alone */
  accept(alone) {
    const { desk } = this;
    const { chosen, edit } = desk;
    if (!chosen) return goOn(desk);
    const { lead, ticked } = chosen;
    const isUnconfirmed = (/** @type {Mention} */ use) =>
      isBulk(use) ||
      use.state?.how === "imported" ||
      meaningOf(use.state) !== meaningOf(lead.state);
    if (edit.picks?.length) this.decide({ outcome: "linked", picks: edit.picks }, alone);
    else if (edit.picks) desk.refuse("Choose at least one entry, or press Esc.");
    else if (offerOf(lead)) this.decide(offerOf(lead), alone);
    else if (!isSettled(lead)) desk.refuse(TOO_EARLY);
    else if (ticked.some(isUnconfirmed)) this.decide(lead.state, alone);
    else advance(desk);
  }

  /** @param {number} rank 0 is no ID, and 6 the family. @param {boolean} alone */
  choose(rank, alone) {
    const { lead } = this.desk.chosen;
    const candidate = candidatesOf(this.desk, lead)[rank - 1];
    if (!rank) this.decide({ outcome: "no_id", reason: lead.noIdReason }, alone);
    else if (!lead.proposal) this.desk.refuse(TOO_EARLY);
    else if (candidate) this.pick(candidate.entry, alone);
    else if (rank === 6) this.chooseFamily(lead.family, alone);
  }

  /** An entry from the list, a search or a quote. @param {Entry} entry @param {boolean} alone */
  pick(entry, alone) {
    const { article, edit } = this.desk;
    const { accession, ...known } = entry;
    article.entries[entry.key] ??= known;
    const named = entry.live ? entry.accessions[0] : accession;
    const { key, symbol, taxId } = entry;
    const pick = { key, id: named && `Uniprot:${named}`, ...(entry.live && { symbol, taxId }) };
    const kind = accession?.includes("-") ? "protein" : undefined;
    if (!edit.picks) return this.decide({ outcome: "linked", picks: [pick] }, alone, { kind });
    const others = edit.picks.filter((each) => each.key !== key);
    edit.picks = others.length < edit.picks.length ? others : [...others, pick];
  }

  /** @param {Mention["family"]} family @param {boolean} alone */
  chooseFamily(family, alone) {
    if (!family) return this.desk.refuse("This name is no known family. Press m for several IDs.");
    const picks = family.members.map((key) => ({ key }));
    const answer = picks.length ? { outcome: "linked" } : { outcome: "no_id", reason: "family" };
    this.decide({ ...answer, picks, family: family.id }, alone);
  }

  /** @param {boolean} alone */
  reject(alone) {
    const { draft } = this.desk.edit;
    if (draft && !draft.isOffered) cancel(this.desk);
    else this.decide({ outcome: "rejected" }, alone);
  }

  /** @param {Answer} answer @param {boolean} alone @param {{ kind?: Kind, stays?: boolean }} options */
  decide(answer, alone, { kind, stays = false } = {}) {
    const { desk } = this;
    const { article, edit, visit, chosen } = desk;
    if (!chosen?.ticked.length) return desk.refuse("No use is ticked that you could decide.");
    const { lead, gene } = chosen;
    const others = alone ? [] : chosen.ticked.filter((use) => use !== lead);
    const [mention, ...also] = [lead, ...others].map((use) => ({ ...use, kind: kind ?? use.kind }));
    for (const each of [lead, ...others])
      if (each.own && !article.ranked.has(each.place)) article.own.set(each.place, each);
    this.send(events.decide(mention, answer, also, edit.areHandPicked));
    desk.focus(lead, edit.gene);
    if (stays) return;
    // Whoever leaves some uses out means to give them another answer.
    const left = alone || edit.areHandPicked ? (gene?.uses ?? []) : [];
    const next = left.map(({ place }) => article.byPlace.get(place)).find((m) => m && isOpen(m));
    if (visit.strategy === "names" && [lead, ...others].some((use) => overlap(use, visit))) {
      visit.isAnswered = true;
      desk.visits.next();
    } else if (next && !desk.isReading && !desk.audit) desk.focus(next, edit.gene);
    else advance(desk);
  }

  /** Another span takes this one's place. @param {Mention} mention @param {Span} span */
  resize(mention, span) {
    const { desk } = this;
    const { article } = desk;
    const inTheWay = mentionsUnder(article, span).find(
      (other) =>
        other.place !== mention.place && (desk.visit.ruling ? isDecided(other) : other.state),
    );
    if (inTheWay)
      return desk.refuse(`That would overlap “${inTheWay.text}”. Resize or reject that first.`);
    if (mention.state?.isRuled) return desk.refuse(`An admin has ruled on “${mention.text}”.`);
    const resized = { ...article.unranked(span), kind: mention.kind, role: mention.role };
    article.own.set(resized.place, resized);
    if (desk.audit?.includes(mention.place)) {
      desk.audit[desk.audit.indexOf(mention.place)] = resized.place;
      desk.focus(resized);
    }
    this.send(events.resize(article, mention, resized));
    desk.focus(resized);
  }

  /** Marks the legends as read, or reopens them if they all are. @param {number[]} captions */
  complete(captions) {
    const { desk } = this;
    const { article, served } = desk;
    const done = !captions.every((id) => article.isRead(id));
    const open = captions.flatMap((id) => article.mentionsIn(id)).filter(isOpen);
    if (done && open.length) {
      desk.focus(open[0]);
      return desk.refuse(`${count(open.length, "mention")} still to decide or flag.`);
    }
    this.send(events.complete(article, captions, done));
    if (done && captions.includes(served)) desk.visits.next();
    else if (done && desk.isReading) {
      desk.focus({ caption: desk.frame.caption });
      goOn(desk);
    }
  }

  /** @param {number[]} organisms @param {Span | null} span @param {string} where */
  setOrganisms(organisms, span, where) {
    const { desk } = this;
    if (desk.edit.draft) cancel(desk);
    this.send(events.setOrganisms(desk.article, organisms, span));
    const otherwise = span ? "as in the article" : "inferred";
    desk.say(`Organism of ${where}: ${desk.article.organismLabel(organisms) || otherwise}`);
  }

  /** A step is taken only if it can be drawn. @param {"undo" | "redo"} type */
  async step(type) {
    const { desk } = this;
    const { visit, visits } = desk;
    // In the queue of names, the last answer was given at the item before.
    if (type === "undo" && !visit.hasActed && visits.passed.at(-1)?.isAnswered) {
      await visits.back();
      if (desk.visit !== visit) desk.doing(() => this.step(type))();
      return;
    }
    if (!desk.steps.areKnown) {
      desk.updates.soon(0);
      const cause = desk.server.isAway ? AWAY : "The desk is catching up with another tab.";
      return desk.refuse(`${cause} Try to ${type} again in a moment.`);
    }
    const step = desk.steps.take(type);
    if (!step) return desk.refuse(`There is nothing to ${type}.`);
    const [at] = Object.keys(step.redo).map(spanAt);
    const words = `${type === "undo" ? "Undone" : "Redone"}: ${inWords(desk.article, step)}`;
    this.post({ event: { type, at: at && numbersOf(at) }, patch: step[type] }, `the ${type}`);
    desk.say(words);
    const shown = Object.keys(step.redo).map((place) => desk.article.byPlace.get(place));
    const mention = shown.find(Boolean);
    if (!mention) return desk.focus(desk.article.positions.has(at?.caption) ? at : desk.cursor);
    desk.focus(mention, desk.isReading ? undefined : desk.list.of(mention).key);
  }

  /** @param {events.Change} change */
  send(change) {
    const { desk } = this;
    const step = desk.steps.add(change.event.type, change.patch, desk.article.states);
    const words = inWords(desk.article, step);
    this.post(change, words);
    desk.say(words);
  }

  /** @param {events.Change} change @param {string} about */
  post({ event, patch }, about) {
    const { desk } = this;
    const { view, visit, article } = desk;
    const now = performance.now();
    const common = {
      article: visit.article,
      seen: view.latest,
      adjudicating: visit.ruling,
      seconds: Math.round(now - desk.actedAt) / 1000,
      strategy: strategyOf(desk),
      model: article.ranking.model,
      knowledge_base: article.ranking.knowledgeBase,
    };
    desk.actedAt = now;
    visit.hasActed = true;
    desk.outbox.add({ ...event, ...common }, patch, about);
    desk.overlay();
  }
}

/** What brought the curator here. @param {Desk} desk */
function strategyOf({ isAtDrawn, isReading, visit, cursor }) {
  if (isAtDrawn) return "audit";
  if (visit.strategy !== "reading" && visit.caption === cursor.caption) return visit.strategy;
  return isReading ? "reading" : "genes";
}
