// Entries from UniProt and NCBI Gene themselves, where the curators have opted in.

/** @import { Desk } from "../desk.js" */

const LIVE_PAUSE_MS = 600;

/** @type {Map<string, Entry[]>} What the providers know, by text; empty while they are asked. */
const known = new Map();

/**
 * Null if it is no longer wanted. The pause spares the providers.
 * @param {Desk} desk @param {string} text @param {() => boolean} isWanted
 * @returns {Promise<{ found: Entry[], notice: string } | null>}
 */
export async function searchLive(desk, text, isWanted) {
  await new Promise((resolve) => setTimeout(resolve, LIVE_PAUSE_MS));
  if (!isWanted()) return null;
  const { found = [], notice, error } = await desk.ask({ kind: "live", text });
  return { found, notice: error ?? notice };
}

/**
 * For a name that has no candidates, they are what the providers know.
 * @param {Desk} desk @param {Mention} mention @returns {Candidate[]}
 */
export function candidatesOf(desk, { text, candidates, proposal }) {
  if (candidates.length || !proposal || !desk.view.live) return candidates;
  if (!known.has(text)) {
    known.set(text, []);
    searchLive(desk, text, () => desk.chosen?.lead.text === text).then((answer) => {
      if (!answer) return known.delete(text);
      known.set(text, answer.found.slice(0, 5));
      if (answer.notice) desk.say(answer.notice);
      desk.draw();
    });
  }
  const reasons = ["found live"];
  return known.get(text).map((entry) => /** @type {Candidate} */ ({ entry, score: null, reasons }));
}
