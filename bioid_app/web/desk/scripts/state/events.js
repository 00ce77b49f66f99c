// The events of review/events.py, each with its expected effect, which is drawn before the server has it.

/** @import { ArticleState } from "./article.js" */
import {
  ARTICLE,
  isBulk,
  isDecided,
  meaningOf,
  numbersOf,
  organismsPlace,
  placeOf,
} from "./mentions.js";

/** @typedef {{ event: { type: string } & Record<string, unknown>, patch: Patch }} Change */

const OPEN = { outcome: "open" };

/**
 * @param {Mention} mention @param {Answer} answer @param {Mention[]} also
 * @param {boolean} areHandPicked Whether the curator set the ticks. @returns {Change}
 */
export function decide(mention, answer, also, areHandPicked = false) {
  const listed = areHandPicked || also.some(isDecided);
  const patch = Object.fromEntries([
    [mention.place, stateOf(mention, answer, "direct")],
    ...also.map((each) => [each.place, stateOf(each, answer, listed ? "listed" : "applied")]),
  ]);
  const verdict = verdictOf(mention, answer);
  return { event: { type: "decide", verdict, also: also.map(spanOf), listed }, patch };
}

/**
 * The answer was given for other words, so the new ones are asked about.
 * @param {ArticleState} article @param {Mention} mention @param {Mention} resized @returns {Change}
 */
export function resize(article, mention, resized) {
  const patch = {
    [resized.place]: stateOf({ ...resized, state: mention.state }, OPEN, "direct"),
    [mention.place]: { outcome: "replaced", how: "direct", text: mention.text },
    ...marked(article.isComplete(mention.caption) ? [mention.caption] : [], "reopened"),
  };
  const verdict = verdictOf(resized, OPEN);
  return { event: { type: "decide", verdict, replaces: spanOf(mention) }, patch };
}

/**
 * A legend with nothing left undecided is then complete, though not as one that was read.
 * @param {ArticleState} article @param {Map<Mention, Answer>} answers
 * @param {Record<string, number>} chances That the answer is wrong, by place. @returns {Change}
 */
export function acceptAll(article, answers, chances) {
  const accepted = new Set([...answers.keys()].map(({ place }) => place));
  const captions = article.captionIds.filter(
    (id) =>
      !article.isComplete(id) &&
      article.mentionsIn(id).every((each) => isDecided(each) || accepted.has(each.place)),
  );
  const verdicts = [...answers].map(([mention, answer]) => ({
    ...verdictOf(mention, answer),
    doubt: chances[mention.place],
  }));
  const states = [...answers].map(([each, answer]) => [each.place, stateOf(each, answer, "bulk")]);
  return {
    event: { type: "bulk", verdicts, captions, decided: decidedIn(article, captions) },
    patch: { ...Object.fromEntries(states), ...marked(captions, "complete", "bulk") },
  };
}

/** @param {ArticleState} article @returns {Change} */
export function takeBack(article) {
  const accepted = article.mentions.filter(isBulk);
  const captions = article.captionIds.filter(
    (id) => article.isComplete(id) && (!article.isRead(id) || article.mentionsIn(id).some(isBulk)),
  );
  const states = accepted.map((each) => [each.place, stateOf(each, OPEN, "direct")]);
  return {
    event: { type: "take back", spans: accepted.map(spanOf), captions },
    patch: { ...Object.fromEntries(states), ...marked(captions, "reopened") },
  };
}

/** @param {[Mention, Amendment][]} amendments @returns {Change} */
export function edit(amendments) {
  const changes = amendments.map(([mention, { kind = mention.kind, ...more }]) => ({
    span: spanOf({ ...mention, kind }),
    ...more,
  }));
  const states = amendments.map(([mention, amendment]) => [
    mention.place,
    {
      ...(mention.state ?? stateOf(mention, OPEN, "direct")),
      ...amendment,
      ...(amendment.role && { roleConfirmed: true }),
    },
  ]);
  return { event: { type: "edit", changes }, patch: Object.fromEntries(states) };
}

/** @param {ArticleState} article @param {number[]} captions @param {boolean} done @returns {Change} */
export function complete(article, captions, done) {
  return {
    event: { type: "complete", captions, done, decided: done ? decidedIn(article, captions) : [] },
    patch: marked(captions, done ? "complete" : "reopened"),
  };
}

/**
 * @param {ArticleState} article @param {number[]} organisms
 * @param {Span | null} span A figure or a panel; null for the article. @returns {Change}
 */
export function setOrganisms(article, organisms, span) {
  const state = { outcome: "organisms", how: "direct" };
  if (!span) {
    const patch = { [ARTICLE]: { ...state, picks: organisms.map((taxId) => ({ taxId })) } };
    return { event: { type: "organisms", organisms }, patch };
  }
  const { caption, start, end } = span;
  const stretches = article.stretches(caption).filter(([from, to]) => from !== start || to !== end);
  if (organisms.length) stretches.push([start, end, organisms]);
  // A later one comes first, and a panel's own organism outlasts a change to its figure's.
  stretches.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  const patch = { [organismsPlace(caption)]: { ...state, stretches } };
  return { event: { type: "local organisms", caption, stretches }, patch };
}

/** @param {number[]} captions @param {string} outcome @returns {Patch} */
function marked(captions, outcome, how = "direct") {
  return Object.fromEntries(captions.map((caption) => [placeOf({ caption }), { outcome, how }]));
}

/** @param {ArticleState} article @param {number[]} captions */
function decidedIn(article, captions) {
  const mentions = captions.flatMap((id) => article.mentionsIn(id));
  return mentions.filter((each) => isDecided(each) && !each.state.isRuled).map(numbersOf);
}

/** @param {Mention} mention */
function spanOf({ caption, start, end, text, kind, role, own, state }) {
  return { caption, start, end, text, kind, role: role ?? "", added: Boolean(own || state?.added) };
}

/** @param {Mention} mention @param {Answer} answer */
function verdictOf(mention, answer) {
  const { outcome, picks = [], family = "", reason = "", note = "", gene = "" } = answer;
  return {
    span: spanOf(mention),
    ...{ outcome, family, reason, note, gene },
    chosen: picks.map(({ key, id = "", symbol = "", taxId = 0 }) => ({
      key,
      accession: id.startsWith("Uniprot:") ? id.slice("Uniprot:".length) : "",
      symbol,
      tax_id: taxId,
    })),
    shown: mention.candidates.map(({ entry, score }) => [entry.key, Math.min(1, score)]),
    no_id_score: mention.noId,
    score: mention.score,
    as_proposed: meaningOf(answer) === meaningOf(mention.offer),
  };
}

/** @param {Mention} mention @param {Answer} answer @param {string} how @returns {State} */
function stateOf(mention, { outcome, picks, family, reason, note, gene }, how) {
  const { text, kind, role, added } = spanOf(mention);
  const { roleConfirmed, variant, use } = mention.state ?? {};
  const kept = { text, kind, role, added, roleConfirmed, variant, use };
  return { outcome, picks, family, reason, note, gene, how, ...kept };
}
