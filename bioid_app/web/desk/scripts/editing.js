// What the curator begins before deciding: a new span, several entries, other ticks.

/** @import { Desk } from "./desk.js" */
import { GENES, numbersOf, placeOf, spanAt } from "./state/mentions.js";
import { mentionsUnder } from "./state/spans.js";
import { ticksOn } from "./state/ticks.js";

/** A span that the curator pointed at: a mention, a new size for one, or a new mention. @param {Desk} desk @param {Span} span */
export function selectSpan(desk, span) {
  const { article, chosen } = desk;
  const place = placeOf(span);
  const touched = mentionsUnder(article, span);
  if (chosen?.ticked.some((use) => use.place === place) && !desk.isReading) desk.cursor = span;
  else if (article.byPlace.has(place)) desk.focus(span);
  else if (touched.length)
    desk.decisions.resize(touched.find(({ state }) => state) ?? touched[0], span);
  else {
    const isOffered = article.maybeMissed(span.caption).some((each) => placeOf(each) === place);
    propose(desk, span, { isOffered });
  }
}

/** Nothing is stored until it is given an answer. @param {Desk} desk @param {Span} span */
export async function propose(desk, span, { isOffered = false } = {}) {
  const { article } = desk;
  const before = desk.edit.before ?? { cursor: desk.cursor, gene: desk.edit.gene };
  desk.focus(span);
  const draft = {
    ...article.unranked(span),
    isOffered,
    occurrences: /** @type {Mention[]} */ ([]),
  };
  Object.assign(desk.edit, { draft, before });
  const answer = await desk.ask({ kind: "span", place: numbersOf(span) });
  if (desk.article !== article || desk.edit.draft !== draft) return;
  if (answer.error) {
    desk.refuse(`${answer.error} Its candidates cannot be shown.`);
    return desk.draw();
  }
  Object.assign(article.entries, answer.entries);
  const mention = { ...article.unpack(answer.mention, answer), own: true };
  // A name that has an answer in this article is offered that one.
  const named = article.byName.get(mention.name) ?? [];
  const answered = named.filter(({ state }) => GENES.includes(state?.outcome));
  const precedent = answered.findLast((each) => article.inOrder(each, span) < 0) ?? answered[0];
  // Whoever adds a gene's very symbol on purpose means that gene.
  const first = mention.candidates[0]?.entry;
  const isSymbol = first?.symbol.toLowerCase() === mention.text.toLowerCase();
  if (precedent) mention.offer = { ...precedent.state, note: "" };
  else if (isSymbol && !mention.offer.picks.length)
    mention.offer = { outcome: "linked", picks: [{ key: first.key }] };
  const occurrences = /** @type {number[][]} */ (answer.occurrences)
    .map(spanAt)
    .map((other) => ({ ...mention, ...other, role: "", variant: "", place: placeOf(other) }));
  desk.edit.draft = { ...mention, isOffered, occurrences };
  desk.draw();
}

/** @param {Desk} desk */
export function toggleSeveral({ edit, chosen }) {
  edit.picks = edit.picks ? null : (chosen.lead.state?.picks ?? []);
}

/** @param {Desk} desk @param {string} place */
export function toggleTick(desk, place) {
  const { uses, ticked } = desk.chosen;
  const toggled = uses.filter((use) => ticked.includes(use) !== (use.place === place));
  setTicks(desk, toggled);
}

/** Only the use that is shown; or, if it is so already, all. @param {Desk} desk */
export function toggleAlone(desk) {
  const { uses, ticked, here } = desk.chosen;
  setTicks(desk, ticked.length === 1 && ticked[0] === here ? uses : [here]);
}

/** @param {Desk} desk @param {Mention[]} ticked */
function setTicks(desk, ticked) {
  if (desk.isAtDrawn) desk.refuse("In an audit, an answer holds for one use alone.");
  else if (!ticked.length) desk.refuse("At least one use must stay ticked.");
  else Object.assign(desk.edit, { ticks: ticksOn(ticked), areHandPicked: true });
}
