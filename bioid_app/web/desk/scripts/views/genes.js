// The left column: the gene table, live.

import { fillKeyed, h, keepFocus, reveal, setAttributes, spoken } from "../dom.js";
import { choose } from "../navigation.js";
import { SECTIONS } from "../state/genes.js";
/** @import { Desk } from "../desk.js" */
import { answerOf, groupBy, isBulk, isDecided, isOpen, isSettled } from "../state/mentions.js";

/** @type {Record<string, string>} */
const SIGNS = {
  "✓": "decided",
  "◐": "partly decided",
  "≈": "accepted in bulk",
  "⚑": "flagged",
  "☐": "not added",
};

export class GenesView {
  element = h(".bd-genes.bd-column.bd-scroll", {
    role: "region",
    "aria-label": "Genes",
    tabindex: 0,
  });
  folded = new Set(["tools", "missed", "out"]);
  position = "";

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** Says whether the current line may have moved. @param {Chosen | null} chosen */
  draw(chosen) {
    const { desk, element } = this;
    const current = desk.edit.draft?.place ?? chosen?.gene.key;
    const { lines } = desk.list;
    const items = [...groupBy(lines, ({ section }) => section)].flatMap(([section, own]) => {
      const isUnfolded = !this.folded.has(section) || own.some(({ key }) => key === current);
      return [
        this.heading(section, own.length, isUnfolded),
        ...(isUnfolded ? own : []).map((line) => this.line(line)),
      ];
    });
    fillKeyed(element, items);
    const [old, now] = ["[aria-current]", `[data-gene="${CSS.escape(current ?? "")}"]`].map(
      (each) => element.querySelector(each),
    );
    if (old && old !== now) setAttributes(old, { "aria-current": null });
    if (now) setAttributes(now, { "aria-current": "true" });
    const before = this.position;
    this.position = `${current} ${lines.findIndex(({ key }) => key === current)}`;
    return this.position !== before;
  }

  reveal() {
    reveal(this.element, this.element.querySelector("[aria-current]"), 24);
  }

  /** @param {string} section @param {number} size @param {boolean} isUnfolded @returns {Keyed} */
  heading(section, size, isUnfolded) {
    const toggle = () => this.folded.delete(section) || this.folded.add(section);
    const attributes = { ...this.clickable(toggle), "aria-expanded": String(isUnfolded) };
    const make = () => h("button.bd-group", attributes, SECTIONS[section], h("span", {}, size));
    return [section, `${size} ${isUnfolded}`, make];
  }

  /** @param {Gene | Offer} line @returns {Keyed} */
  line(line) {
    const { desk } = this;
    const { key } = line;
    const [sign, title, beside, times] = wordsOf(desk, line);
    const go = () =>
      choose(
        desk,
        desk.list.lines.find((each) => each.key === key),
      );
    const make = () =>
      h(
        "button.bd-gene",
        { ...this.clickable(go), "data-gene": key, title: `${title} ${beside}` },
        h("span.bd-sign", { "aria-hidden": "true" }, sign),
        h("span.bd-cut", {}, h("b", {}, title), " ", h("span.bd-faint", {}, beside)),
        h("span.bd-faint", {}, times),
        sign && spoken(SIGNS[sign]),
      );
    return [key, [sign, title, beside, times].join("\n"), make];
  }

  /** The arrow keys go through these, so Tab need not. @param {() => unknown} action */
  clickable(action) {
    return {
      type: "button",
      tabindex: -1,
      onmousedown: keepFocus,
      onclick: this.desk.doing(action),
    };
  }
}

/** @param {Desk} desk @param {Gene | Offer} line @returns {string[]} Its sign, its name, what stands beside that, and its number of uses. */
function wordsOf({ article }, line) {
  if ("span" in line) return ["☐", article.textOf(line.span), article.whereIs(line.span), ""];
  const { uses, best, section, row } = line;
  const shown = isDecided(best) ? best : (uses.find(isDecided) ?? best);
  const answer = answerOf(shown);
  const isShared = answer?.picks?.length > 1 && !answer.family && row?.hasId;
  const symbol = isShared ? row.symbol : answer && article.symbolOf(answer);
  const taxId = isShared ? row.taxId : answer?.picks?.[0] && article.entryOf(answer.picks[0]).taxId;
  const isUsual = taxId === (article.told[0] ?? article.ranking.inferred[0]?.[0]);
  const organism = taxId && !isUsual && article.organismLabel([taxId]);
  const name = (!symbol && (answer?.gene || (row && !row.hasId && row.symbol))) || shown.text;
  const isPlain = symbol?.toLowerCase() === name.toLowerCase();
  const times = `${uses.length}×`;
  if (section === "check" && isOpen(shown)) {
    const target = answer ? symbol || "no ID" : "…";
    return ["", isPlain ? `${target}?` : `${name} → ${target}?`, organism || "", times];
  }
  const whole = !isSettled(shown) ? "⚑" : isBulk(shown) ? "≈" : "✓";
  const sign = isOpen(shown) ? "" : uses.some(isOpen) ? "◐" : whole;
  const lacking = !symbol && answer && article.describe(answer);
  const beside = [
    symbol && !isPlain && name,
    organism,
    lacking,
    section === "tools" && row.use,
    ...(row?.variants ?? []),
  ];
  return [sign, symbol || name, beside.filter(Boolean).join(", "), times];
}
