// Finds and changes spans. The browser counts UTF-16 units; everything else counts code points.

/** @import { ArticleState } from "./article.js" */
import { overlap, placeOf } from "./mentions.js";

const MOST_MATCHES = 100;

const isSpace = (/** @type {string} */ character) => /\s/u.test(character);
const isLetter = (character = "") => /[\p{L}\p{N}]/u.test(character);

/** Without the spaces around it; null if nothing is left. @param {ArticleState} article @param {Span} span */
export function trimmed(article, { caption, start, end }) {
  const { characters } = article.sources.get(caption);
  while (start < end && isSpace(characters[start])) start++;
  while (start < end && isSpace(characters[end - 1])) end--;
  return start < end ? { caption, start, end } : null;
}

/**
 * The span with one edge moved by one visible character; null if it cannot move.
 * @param {ArticleState} article @param {Span} span @param {"start" | "end"} edge @param {number} direction
 */
export function nudged(article, { caption, start, end }, edge, direction) {
  const stops = [];
  let at = 0;
  for (const { segment } of new Intl.Segmenter().segment(article.sources.get(caption).text)) {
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

/** The mentions that a new span there would displace. @param {ArticleState} article @param {Span} span */
export function mentionsUnder(article, span) {
  const mentions = article.mentionsIn(span.caption);
  return mentions.filter((each) => overlap(each, span) && each.state?.outcome !== "rejected");
}

/** The caption's unmarked words, those nearly suggested first. @param {ArticleState} article @param {number} caption */
export function freeWords(article, caption) {
  const missed = article.maybeMissed(caption);
  const taken = [...article.mentionsIn(caption), ...missed];
  const words = matches(article, caption, /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  return [...missed, ...words.filter((span) => !taken.some((each) => overlap(each, span)))];
}

/**
 * Where the typed name could be added, likeliest first. Adding never cuts into a mention, so the
 * places that would are given apart, as `inside`.
 * @param {ArticleState} article @param {number} caption The one that the curator is at. @param {string} typed
 */
export function placesToAdd(article, caption, typed) {
  const pattern = literally(typed);
  const found = [...article.sources.keys()].flatMap((id) => matches(article, id, pattern));
  const cut = (/** @type {Span} */ span) =>
    mentionsUnder(article, span).find((each) => each.start < span.start || span.end < each.end);
  const doubts = (/** @type {Span} */ span) => {
    const { characters } = article.sources.get(span.caption);
    const isPart = isLetter(characters[span.start - 1]) || isLetter(characters[span.end]);
    const isMarked = article.byPlace.has(placeOf(span));
    const replaces = mentionsUnder(article, span).length > 0;
    const distance = span.caption === caption ? 0 : span.caption > 0 ? 1 : 2;
    return 16 * +isMarked + 8 * +isPart + 4 * +replaces + distance;
  };
  const ranked = found.filter((span) => !cut(span)).map((span) => ({ span, doubt: doubts(span) }));
  const best = ranked.sort((a, b) => a.doubt - b.doubt).slice(0, MOST_MATCHES);
  return { spans: best.map(({ span }) => span), inside: found.map(cut).filter(Boolean) };
}

/** Finds this text, in any case. @param {string} text */
export const literally = (text) => new RegExp(text.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&"), "giu");

/** @param {ArticleState} article @param {number} caption @param {RegExp} pattern @returns {Span[]} */
export function matches(article, caption, pattern) {
  const { text } = article.sources.get(caption);
  return [...text.matchAll(pattern)].slice(0, MOST_MATCHES).map(({ 0: match, index }) => {
    const start = [...text.slice(0, index)].length;
    return { caption, start, end: start + [...match].length };
  });
}
