// Places, and what a mention's state means.

export const ARTICLE = "0:-1:-1";
export const GENES = ["linked", "no_id"];

/** @param {Position} span */
export const placeOf = ({ caption, start = -1, end = -1 }) => `${caption}:${start}:${end}`;

/** Where the organisms of a figure and its panels are kept. @param {number} caption */
export const organismsPlace = (caption) => `${caption}:-2:-2`;

/** @param {string | number[]} place @returns {Span} */
export function spanAt(place) {
  const [caption, start, end] = typeof place === "string" ? place.split(":").map(Number) : place;
  return { caption, start, end };
}

/** As the server takes it. @param {Position} span */
export const numbersOf = ({ caption, start = -1, end = -1 }) => [caption, start, end];

/** @param {Span} a @param {Span} b */
export const overlap = (a, b) => a.caption === b.caption && a.start < b.end && b.start < a.end;

/** @param {Mention} mention */
export const isDecided = ({ state }) => Boolean(state) && state.outcome !== "open";

/** @param {Mention} mention */
export const isOpen = (mention) => !isDecided(mention);

/** Decided, and neither skipped nor flagged. @param {Mention} mention */
export const isSettled = ({ state }) => [...GENES, "rejected"].includes(state?.outcome);

/** @param {Mention} mention */
export const isBulk = ({ state }) => state?.how === "bulk";

/** What was decided, or else what is offered. @param {Mention} mention @returns {Answer | null} */
export const answerOf = (mention) => (isDecided(mention) ? mention.state : mention.offer);

/**
 * What Enter stores in the place of what stands; null where that is nothing.
 * @param {Mention} mention @returns {Answer | null}
 */
export function offerOf(mention) {
  const { state, offer } = mention;
  if (isSettled(mention)) return null;
  if (state?.outcome !== "flagged") return offer;
  return state.picks?.length ? { ...state, outcome: "linked" } : offer;
}

/** Equal for answers that name the same entries. @param {Answer | null} answer */
export const meaningOf = (answer) =>
  [answer?.outcome, answer?.family, ...(answer?.picks ?? []).map(({ key }) => key).sort()].join();

/** The curator's, or else the one that the nomenclature finds. @param {Mention} mention */
export const variantOf = ({ state, variant = "" }) =>
  state?.variant === "-" ? "" : state?.variant || variant;

/**
 * @template T, K
 * @param {Iterable<T>} items @param {(item: T) => K} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
