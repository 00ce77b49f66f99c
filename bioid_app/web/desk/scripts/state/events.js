// The events of review/events.py, each with its expected effect, which is drawn before the server has it.

/** @import { Article } from "./article.js" */
import { ARTICLE, isDecided, isUnseen, organismsPlace, placeOf } from "./mentions.js";

/** @typedef {{ event: object, patch: Patch, about: string }} Change */

/**
 * @param {Mention} mention @param {Answer} answer @param {Mention[]} also
 * @param {Mention[] | null} unticked Given where the others were ticked in the list of uses.
 * @returns {Change}
 */
export function decide(mention, answer, also, unticked = null) {
  const how = unticked ? "listed" : "applied";
  const reopened = unticked?.filter(isUnseen) ?? [];
  const patch = Object.fromEntries([
    ...reopened.map((each) => [each.place, stateOf(each, { outcome: "open" }, "direct")]),
    ...also.map((each) => [each.place, stateOf(each, answer, how)]),
    [mention.place, stateOf(mention, answer, "direct")],
  ]);
  const event = {
    type: "decide",
    verdict: verdictOf(mention, answer),
    also: also.map(spanOf),
    ...(unticked && { listed: true, reopens: reopened.map(spanOf) }),
  };
  return { event, patch, about: `The decision on “${mention.text}”` };
}

/**
 * The answer is kept where the curator chose it for this mention, or the caption is complete.
 * @param {Article} article @param {Mention} mention @param {Mention} resized @returns {Change}
 */
export function resize(article, mention, resized) {
  const isComplete = article.isComplete(mention.caption);
  const hasAnswer = isDecided(mention) && mention.state.outcome !== "rejected";
  const isKept = hasAnswer && (isComplete || !isUnseen(mention));
  const answer = isKept ? mention.state : { outcome: "open" };
  /** @type {Patch} */
  const patch = {
    [mention.place]: { outcome: "replaced", how: "direct" },
    [resized.place]: stateOf({ ...resized, state: mention.state }, answer, "direct"),
  };
  if (isComplete && !isKept)
    patch[placeOf({ caption: mention.caption })] = { outcome: "reopened", how: "direct" };
  const event = { type: "decide", verdict: verdictOf(resized, answer), replaces: spanOf(mention) };
  return { event, patch, about: `Resizing “${mention.text}”` };
}

/**
 * @param {[Mention, Answer][]} answers
 * @param {(span: Span) => number | undefined} chanceAt That the answer is wrong. @returns {Change}
 */
export function acceptAll(answers, chanceAt) {
  const verdicts = answers.map(([mention, answer]) => ({
    ...verdictOf(mention, answer),
    doubt: chanceAt(mention),
  }));
  const states = answers.map(([each, answer]) => [each.place, stateOf(each, answer, "bulk")]);
  const patch = Object.fromEntries(states);
  return { event: { type: "bulk", verdicts }, patch, about: "Accepting in bulk" };
}

/** @param {Mention} mention @param {string} role @returns {Change} */
export function setRole(mention, role) {
  const held = mention.state ?? stateOf(mention, { outcome: "open" }, "direct");
  return {
    event: { type: "role", span: spanOf({ ...mention, role }) },
    patch: { [mention.place]: { ...held, role, roleConfirmed: true } },
    about: `The role of “${mention.text}”`,
  };
}

/** @param {number[]} captions @param {boolean} done @returns {Change} */
export function complete(captions, done) {
  const state = { outcome: done ? "complete" : "reopened", how: "direct" };
  const what = captions.length > 1 ? "the article" : "the caption";
  return {
    event: { type: "complete", captions, done },
    patch: Object.fromEntries(captions.map((caption) => [placeOf({ caption }), state])),
    about: `${done ? "Completing" : "Reopening"} ${what}`,
  };
}

/**
 * @param {Article} article @param {number[]} organisms
 * @param {Span | null} span A figure or a panel; null for the article. @returns {Change}
 */
export function setOrganisms(article, organisms, span) {
  const about = "The organism";
  const state = { outcome: "organisms", how: "direct" };
  if (!span) {
    const patch = { [ARTICLE]: { ...state, picks: organisms.map((taxId) => ({ taxId })) } };
    return { event: { type: "organisms", organisms }, patch, about };
  }
  const { caption, start, end } = span;
  const stretches = article.stretches(caption).filter(([from, to]) => from !== start || to !== end);
  if (organisms.length) stretches.push([start, end, organisms]);
  // A later one comes first, and a panel's own organism outlasts a change to its figure's.
  stretches.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  const patch = { [organismsPlace(caption)]: { ...state, stretches } };
  return { event: { type: "local organisms", caption, stretches }, patch, about };
}

/** @param {Mention} mention */
function spanOf({ caption, start, end, text, kind, role, own, state }) {
  return { caption, start, end, text, kind, role: role ?? "", added: Boolean(own || state?.added) };
}

/** @param {Mention} mention @param {Answer} answer */
function verdictOf(mention, { outcome, picks = [], family = "", reason = "", note = "" }) {
  return {
    span: spanOf(mention),
    outcome,
    chosen: picks.map(({ key, id = "", symbol = "", taxId = 0 }) => ({
      key,
      accession: id.startsWith("Uniprot:") ? id.slice("Uniprot:".length) : "",
      symbol,
      tax_id: taxId,
    })),
    family,
    reason,
    note,
    shown: mention.candidates.map(({ entry, score }) => [entry.key, Math.min(1, score)]),
    no_id_score: mention.noId,
  };
}

/** @param {Mention} mention @param {Answer} answer @param {string} how @returns {State} */
function stateOf(mention, { outcome, picks, family, reason, note }, how) {
  const { kind, role, added } = spanOf(mention);
  const { roleConfirmed } = mention.state ?? {};
  return { outcome, picks, family, reason, note, how, kind, role, roleConfirmed, added };
}
