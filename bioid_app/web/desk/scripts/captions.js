// Draws a caption with its mentions, and a candidate. The desk and the demo share these.

const LOOKS = {
  undecided: "undecided",
  linked: "linked",
  applied: "applied from another mention",
  bulk: "accepted in bulk",
  look: "applied, but its context disagrees",
  no_id: "no ID",
  rejected: "not a gene",
  skipped: "skipped",
  flagged: "flagged",
  missed: "perhaps a missed mention",
};

/** The names of the styles that show a mention's state. */
function looksOf({ state }) {
  if (!state || state.outcome === "open") return ["undecided"];
  if (state.look) return [state.outcome, "look"];
  return ["applied", "bulk"].includes(state.how) ? [state.outcome, state.how] : [state.outcome];
}

/**
 * The text's nodes. A mark is { start, end, looks, place, label } or { start, end, weight }.
 * Nothing but the caption's own text goes in, so that a selection gives its offsets.
 */
function markedText(characters, marks) {
  const nodes = [];
  let done = 0;
  const upTo = (end) => characters.slice(done, (done = Math.max(done, end))).join("");
  for (const mark of marks.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    nodes.push(upTo(mark.start));
    const node = mark.looks
      ? h("mark", {
          "data-place": mark.place,
          "data-looks": mark.looks.join(" "),
          role: "button",
          "aria-label": mark.label,
          "aria-current": mark.looks.includes("current") && "true",
          title: mark.label,
        })
      : h("span");
    if (mark.weight) {
      node.classList.add("bd-attended");
      node.style.setProperty("--weight", `${Math.round(8 + 42 * mark.weight)}%`);
    }
    node.append(upTo(mark.end));
    nodes.push(node);
  }
  return [...nodes, upTo(characters.length)];
}

/** The marks, with the words that the attention weighed shaded. */
function withAttention(marks, attention = []) {
  const most = Math.max(...attention.map(([, , weight]) => weight));
  const words = attention.map(([start, end, weight]) => ({ start, end, weight: weight / most }));
  const touches = (a, b) => a.start < b.end && b.start < a.end;
  return [...marks, ...words.filter((word) => !marks.some((mark) => touches(mark, word)))];
}

function weighedWords(characters, attention = []) {
  const heaviest = attention.toSorted((a, b) => b[2] - a[2]).slice(0, 5);
  return heaviest.map(([start, end]) => characters.slice(start, end).join("")).join(", ");
}

function entryLines(entry, reasons = []) {
  const links = entry.links.map(([label, url]) => link(label, url));
  return h(
    ".bd-entry",
    {},
    h(
      "div",
      {},
      h("b", {}, entry.symbol),
      h("span.bd-organism", {}, entry.organism),
      h("span.bd-ids", {}, joined(links)),
    ),
    [entry.name, reasons.join("; ")].map((line) => line && h(".bd-about", { title: line }, line)),
  );
}

/** One answer with its probability. `body` is an entry's lines, or a label. */
function answerRow(key, body, score, { label, onclick, isChosen = false, isProposed = false }) {
  return h(
    "li.bd-answer",
    { onclick, "data-chosen": isChosen, "data-proposed": isProposed },
    h(
      "button.bd-rank",
      {
        type: "button",
        "aria-label": label,
        "aria-pressed": String(isChosen),
        onmousedown: (event) => event.preventDefault(),
      },
      isChosen ? "✓" : key,
    ),
    body,
    score != null && h(".bd-score", {}, percent(score), bar(score)),
  );
}
