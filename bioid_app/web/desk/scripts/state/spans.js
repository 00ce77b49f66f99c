// Finds and changes spans. The browser counts UTF-16 units; everything else counts code points.

/** @import { Article } from "./article.js" */
import { overlap, placeOf } from "./mentions.js";

const MOST_MATCHES = 200;

const isSpace = (/** @type {string} */ character) => /\s/u.test(character);
const isLetter = (character = "") => /[\p{L}\p{N}]/u.test(character);

/** Without the spaces around it; null if nothing is left. @param {Article} article @param {Span} span */
export function trimmed(article, { caption, start, end }) {
  const { characters } = article.captions.get(caption);
  while (start < end && isSpace(characters[start])) start++;
  while (start < end && isSpace(characters[end - 1])) end--;
  return start < end ? { caption, start, end } : null;
}

/**
 * The span with one edge moved by one visible character; null if it cannot move.
 * @param {Article} article @param {Span} span @param {"start" | "end"} edge @param {number} direction
 */
export function nudged(article, { caption, start, end }, edge, direction) {
  const stops = [];
  let at = 0;
  for (const { segment } of new Intl.Segmenter().segment(article.captions.get(caption).text)) {
    const next = at + [...segment].length;
    if (!isSpace(segment)) stops.push(edge === "start" ? at : next);
    at = next;
  }
  const span = { caption, start, end };
  span[edge] =
    direction > 0
      ? stops.find((stop) => stop > span[edge])
      : stops.findLast((stop) => stop < span[edge]);
  return span.start < span.end ? span : null;
}

/** The mentions that a new span there would displace. @param {Article} article @param {Span} span */
export function mentionsUnder(article, span) {
  const mentions = article.byCaption.get(span.caption);
  return mentions.filter((each) => overlap(each, span) && each.state?.outcome !== "rejected");
}

/** The caption's unmarked words, those nearly suggested first. @param {Article} article @param {number} caption */
export function freeWords(article, caption) {
  const missed = article.maybeMissed(caption);
  const taken = [...article.byCaption.get(caption), ...missed];
  const words = matches(article, caption, /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  return [...missed, ...words.filter((span) => !taken.some((each) => overlap(each, span)))];
}

/**
 * Where the typed name could be added, likeliest first. Adding never cuts into a mention, so the
 * places that would are given apart, as `inside`.
 * @param {Article} article @param {number} caption The one that the curator is at. @param {string} typed
 */
export function placesToAdd(article, caption, typed) {
  const pattern = new RegExp(typed.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&"), "giu");
  const found = article.captionIds.flatMap((id) => matches(article, id, pattern));
  const cut = (/** @type {Span} */ span) =>
    mentionsUnder(article, span).find((each) => each.start < span.start || span.end < each.end);
  const doubts = (/** @type {Span} */ span) => {
    const { characters } = article.captions.get(span.caption);
    const isPart = isLetter(characters[span.start - 1]) || isLetter(characters[span.end]);
    const isMarked = article.byPlace.has(placeOf(span));
    const replaces = mentionsUnder(article, span).length > 0;
    return 8 * +isMarked + 4 * +(span.caption !== caption) + 2 * +replaces + +isPart;
  };
  const spans = found.filter((span) => !cut(span)).sort((a, b) => doubts(a) - doubts(b));
  return { spans: spans.slice(0, MOST_MATCHES), inside: found.map(cut).filter(Boolean) };
}

/** @param {Article} article @param {number} caption @param {RegExp} pattern @returns {Span[]} */
function matches(article, caption, pattern) {
  const { text } = article.captions.get(caption);
  return [...text.matchAll(pattern)].slice(0, MOST_MATCHES).map(({ 0: match, index }) => {
    const start = [...text.slice(0, index)].length;
    return { caption, start, end: start + [...match].length };
  });
}
