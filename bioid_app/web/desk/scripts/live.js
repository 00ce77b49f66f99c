// Entries from UniProt and NCBI Gene themselves, where the curators have opted in.

/** @import { Desk } from "./desk.js" */

const LIVE_PAUSE_MS = 600;

/**
 * Null if it is no longer wanted. The pause spares the providers.
 * @param {Desk} desk @param {string} text @param {() => boolean} isWanted
 * @returns {Promise<{ found: Entry[], notice: string } | null>}
 */
export async function searchLive(desk, text, isWanted) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, LIVE_PAUSE_MS));
    if (!isWanted()) return null;
    const { waiting, found = [], notice = "" } = await desk.ask({ kind: "live", text });
    if (!waiting) return { found, notice };
  }
}

/**
 * The current mention's candidates; for a name that has none, what the providers know.
 * @param {Desk} desk @returns {Candidate[]}
 */
export function candidatesOf(desk) {
  const { current: mention, article } = desk;
  const { text } = mention;
  if (mention.candidates.length || !mention.proposal || !desk.data.live) return mention.candidates;
  if (!article.live.has(text) && desk.askedLive !== text) {
    desk.askedLive = text;
    searchLive(desk, text, () => desk.article && desk.current?.text === text).then((answer) => {
      if (desk.askedLive === text) desk.askedLive = "";
      if (!answer) return;
      article.live.set(text, answer.found.slice(0, 5));
      if (answer.notice) desk.say(answer.notice);
      desk.draw();
    });
  }
  const found = article.live.get(text) ?? [];
  return found.map(
    (entry) => /** @type {Candidate} */ ({ entry, score: null, reasons: ["found live"] }),
  );
}
