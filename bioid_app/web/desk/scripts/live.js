// Entries from UniProt and NCBI Gene themselves, where the curators have opted in.

const LIVE_PAUSE_MS = 600;

/** Gives { found, notice }, or null if it is no longer wanted. The pause spares the providers. */
async function searchLive(desk, text, isWanted) {
  let answer = { waiting: true };
  while (answer.waiting) {
    await new Promise((resolve) => setTimeout(resolve, LIVE_PAUSE_MS));
    if (!isWanted()) return null;
    answer = await desk.outbox.ask({ kind: "live", text });
  }
  return { found: answer.found ?? [], notice: answer.notice ?? "" };
}

/** The current mention's candidates; for a name that has none, what the providers know. */
function candidatesOf(desk) {
  const { current: mention, article } = desk;
  const { text } = mention;
  if (mention.candidates.length || mention.noId == null || !desk.data.live)
    return mention.candidates;
  if (!article.live.has(text) && desk.askedLive !== text) {
    desk.askedLive = text;
    searchLive(desk, text, () => desk.article && desk.current?.text === text).then((answer) => {
      if (desk.askedLive === text) desk.askedLive = null;
      if (!answer) return;
      article.live.set(text, answer.found.slice(0, 5));
      if (answer.notice) desk.say(answer.notice);
      desk.draw();
    });
  }
  return (article.live.get(text) ?? []).map((entry) => ({
    entry,
    score: null,
    reasons: ["found live"],
  }));
}
