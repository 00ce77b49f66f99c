// The demo: one caption with its candidates and attention, in large type. It stores nothing.

class Demo {
  constructor(root) {
    this.root = root;
    root.classList.add("bd-demo");
    this.onKey = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (step)
        this.show((this.at + step + this.data.mentions.length) % this.data.mentions.length, 0);
      else if (/^[1-5]$/.test(event.key)) this.show(this.at, event.key - 1);
    };
    document.addEventListener("keydown", this.onKey);
  }

  close() {
    document.removeEventListener("keydown", this.onKey);
  }

  receive(data) {
    const isSameText = data.text === this.data?.text;
    this.data = data;
    this.show(isSameText ? this.at : 0, 0);
  }

  show(at, rank) {
    const { text, mentions, entries, reasons } = this.data;
    const characters = [...text];
    const mention = mentions[(this.at = at)];
    const attention = mention?.attention[rank];
    const marks = mentions.map((each, index) => {
      const [key, score = 0] = each.candidates[0] ?? [];
      const isLinked = score >= each.noId;
      const looks = [isLinked ? "linked" : "no_id", ...(index === at ? ["current"] : [])];
      return {
        ...each,
        place: index,
        looks,
        label: `${each.text}: ${isLinked ? entries[key].symbol : "no ID"}`,
      };
    });
    const onclick = ({ target }) =>
      target.dataset.place && this.show(Number(target.dataset.place), 0);
    const caption = h(
      ".bd-reading",
      {},
      h("p.bd-text", { onclick }, markedText(characters, withAttention(marks, attention))),
      mention &&
        h(
          "p.bd-hint",
          {},
          "Click a mention, or use ← →. Blue shading shows the context words that the attention weighed.",
        ),
    );
    const rows = mention?.candidates.map(([key, score, reason], index) =>
      answerRow(String(index + 1), entryLines(entries[key], reasons[reason]), score, {
        label: `Show the attention for ${entries[key].symbol}`,
        onclick: () => this.show(at, index),
        isProposed: index === rank && (rank > 0 || score >= mention.noId),
      }),
    );
    const side = mention
      ? [
          h("header", {}, h("h2", {}, mention.text), h("span.bd-tag", {}, mention.kind)),
          h(
            "ol.bd-answers.bd-scroll",
            {},
            rows,
            answerRow("0", h(".bd-entry", {}, h("b", {}, "No ID")), mention.noId, {
              label: "No ID",
              isProposed: !rank && marks[at].looks[0] === "no_id",
            }),
          ),
        ]
      : h(".bd-next", {}, h("h2", {}, "No gene or protein was found"));
    fill(this.root, h(".bd-body", {}, caption, h(".bd-panel", {}, side)));
  }
}

export default (component) => mount(Demo, component);
