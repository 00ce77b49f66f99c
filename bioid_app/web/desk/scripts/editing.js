// What the curator begins at a mention before deciding: a span, several entries, the list of uses.

/** @import { Desk } from "./desk.js" */
import { placeOf, spanAt } from "./state/mentions.js";
import { mentionsUnder, nudged } from "./state/spans.js";

/** A span that the curator pointed at: a mention, a new size for one, or a new mention. @param {Desk} desk @param {Span} span */
export function selectSpan(desk, span) {
  if (desk.article.byPlace.has(placeOf(span))) return desk.focus(span);
  const touched = mentionsUnder(desk.article, span);
  if (touched.length) desk.decisions.resize(touched.find(({ state }) => state) ?? touched[0], span);
  else propose(desk, span);
}

/** @param {Desk} desk @param {"start" | "end"} edge @param {number} direction */
export function nudge(desk, edge, direction) {
  const span = desk.current && nudged(desk.article, desk.current, edge, direction);
  if (!span) return;
  if (!desk.draft) return desk.decisions.resize(desk.current, span);
  const [other] = mentionsUnder(desk.article, span);
  if (other) desk.refuse(`That would overlap “${other.text}”. Resize or reject that first.`);
  else propose(desk, span);
}

/** @param {Desk} desk @param {Span} span */
async function propose(desk, span) {
  const { article } = desk;
  if (!desk.draft) desk.beforeDraft = desk.cursor;
  desk.focus(span);
  /** @type {Draft} */
  const draft = { ...article.unranked(span), occurrences: [] };
  desk.draft = draft;
  const answer = await desk.ask({
    kind: "span",
    place: [span.caption, span.start, span.end],
  });
  if (desk.draft !== draft) return;
  if (answer.error) {
    desk.cancel();
    desk.refuse(answer.error);
    return desk.draw();
  }
  Object.assign(article.entries, answer.entries);
  /** @type {Mention} */
  const mention = { ...article.unpack(answer.mention, answer), own: true, state: null };
  const occurrences = /** @type {number[][]} */ (answer.occurrences)
    .map(spanAt)
    .map((other) => ({ ...mention, ...other, role: "", place: placeOf(other) }));
  const precedent = article.precedent(mention);
  const proposal = precedent ? { ...precedent, note: "", score: null } : mention.proposal;
  desk.draft = { ...mention, occurrences, proposal, hasPrecedent: Boolean(precedent) };
  desk.keys.resume();
  desk.draw();
}

/** @param {Desk} desk */
export function toggleSeveral({ edit, current }) {
  edit.picks = edit.picks ? null : (current.state?.picks ?? []);
}

/** At first, those are ticked that a decision on the name could reach. @param {Desk} desk */
export function toggleUses(desk) {
  const { article, current, edit } = desk;
  if (desk.draft) return desk.refuse("Add the mention first.");
  const uses = article.uses(current);
  const ticked = uses
    .filter(
      (use) => use === current || (use.group === current.group && article.reach("decide", use)),
    )
    .map(({ place }) => place);
  edit.alone = false;
  edit.uses = edit.uses ? null : { ticked, offered: ticked, at: uses.indexOf(current) };
}

/** @param {Desk} desk @param {number} direction */
export function stepUse({ article, current, edit }, direction) {
  edit.uses.at = Math.max(0, Math.min(article.uses(current).length - 1, edit.uses.at + direction));
}

/** @param {Desk} desk @param {number} at */
export function tickUse(desk, at) {
  const { article, current, edit } = desk;
  const uses = article.uses(current);
  const ticked = uses.filter((use, row) => edit.uses.ticked.includes(use.place) !== (row === at));
  if (!ticked.length) return desk.refuse("At least one use must stay ticked.");
  // The candidates on the screen are always those of a mention that will get the answer.
  if (!ticked.includes(current)) desk.focus(ticked[0]);
  desk.edit = { ...edit, uses: { ...edit.uses, ticked: ticked.map(({ place }) => place), at } };
}
