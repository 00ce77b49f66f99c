// Numbers and lists in words.

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} share */
export function percent(share) {
  if (share < 0.005) return "<1%";
  return share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

/** The parts that are there, with the separator between them. @param {Child[]} parts */
export function joined(parts, separator = " · ") {
  return parts.filter(Boolean).flatMap((part, at) => (at ? [separator, part] : [part]));
}
