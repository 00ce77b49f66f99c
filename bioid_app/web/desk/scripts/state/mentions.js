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

/** @param {Span} a @param {Span} b */
export const inReadingOrder = (a, b) => a.caption - b.caption || a.start - b.start || a.end - b.end;

/** @param {Stretch} a @param {Stretch} b */
export const touch = (a, b) => a.start < b.end && b.start < a.end;

/** @param {Span} a @param {Span} b */
export const overlap = (a, b) => a.caption === b.caption && touch(a, b);

/** @param {Mention} mention */
export const isDecided = ({ state }) => Boolean(state) && state.outcome !== "open";

/** Decided, and neither skipped nor flagged. @param {Mention} mention */
export const isSettled = ({ state }) => [...GENES, "rejected"].includes(state?.outcome);

/** @param {Mention} mention */
export const needsCurator = (mention) => !isDecided(mention) || Boolean(mention.state.look);

/** Whether its answer came from a step that did not show this mention. @param {Mention} mention */
export const isUnseen = ({ state }) => ["applied", "bulk"].includes(state?.how);

/**
 * What Enter stores; null where it stores nothing new.
 * @param {Mention} mention @returns {Answer | null}
 */
export function offerOf(mention) {
  const { state, proposal } = mention;
  if (isSettled(mention)) return null;
  if (state?.outcome !== "flagged") return proposal;
  return state.picks?.length ? { ...state, outcome: "linked" } : null;
}

/** That both the span and the proposal are right. @param {Mention} mention */
export function confidenceOf({ proposal, confidence }) {
  return proposal?.score == null ? null : proposal.score * confidence;
}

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
