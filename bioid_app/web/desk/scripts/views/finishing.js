// The desk's right side while no mention is current: what to do next, and the genes by figure.

/** @import { Desk } from "../desk.js" */
import { commandButton } from "../commands.js";
import { button, h } from "../dom.js";
import { selectSpan } from "../editing.js";
import { GENES, groupBy, isDecided, isSettled, needsCurator } from "../state/mentions.js";
import { count } from "../wording.js";
import { auditLine } from "./doubts.js";
import { geneGrid } from "./genes.js";

const MISSED_SHOWN = 8;
const PRIMARY = { "data-primary": true };

/** Its head, what scrolls, and its foot. @param {Desk} desk @returns {Child[]} */
export function finishingPanel(desk) {
  const { article, cursor, served, edit } = desk;
  const captions = served ? [served] : article.captionIds;
  const [what, completeKey] = served ? ["caption", "d"] : ["article", "Shift D"];
  const mentions = captions.flatMap((id) => article.byCaption.get(id));
  const left = mentions.filter(needsCurator).length;
  const setAside = mentions.filter((mention) => isDecided(mention) && !isSettled(mention)).length;
  const next = (/** @type {string} */ label, attributes = {}) =>
    !desk.data.demo && commandButton(desk, "n", label, attributes);
  const table = commandButton(desk, "e", "Download the gene table");
  /** @type {(title: string, text: Child, tools: Child, hasGrid: boolean) => Child[]} */
  const panel = (title, text, tools, hasGrid) => [
    h("header", {}, h("h2", {}, title)),
    [
      h(
        ".bd-next",
        {},
        text,
        setAside > 0 &&
          h("p", {}, `Skipped or flagged: ${count(setAside, "mention")}. Exports leave them out.`),
        auditLine(desk),
      ),
      hasGrid && geneGrid(desk),
    ],
    h(".bd-tools", {}, tools),
  ];
  const inGrid = edit.cell != null;
  const hasGrid = inGrid || !served;
  if (captions.every((id) => article.isComplete(id))) {
    const genes = mentions.filter(({ state }) => GENES.includes(state?.outcome));
    const text = h("p", {}, `${count(genes.length, "mention")} of genes and proteins.`);
    const tools = [
      next(`Next ${what}`, PRIMARY),
      table,
      commandButton(desk, completeKey, `Reopen ${what}`),
    ];
    return panel(`✓ This ${what} is complete`, text, tools, hasGrid);
  }
  if (left && inGrid) {
    const text = h("p", {}, "The arrow keys choose a cell, and Enter leads to its mentions.");
    const tools = [
      commandButton(desk, ".", "Back to the open mentions", { "aria-pressed": null }),
      commandButton(desk, "b", "Accept all…"),
      table,
    ];
    return panel(`${count(left, "mention")} still open`, text, tools, true);
  }
  if (left) {
    const title = article.byCaption.get(cursor.caption).length
      ? "No mention is chosen"
      : "Nothing is suggested in this caption";
    const text = h("p", {}, "Select any text to add a mention that was missed.");
    return panel(
      title,
      text,
      commandButton(desk, "Enter", `Go to the ${count(left, "open mention")}`, PRIMARY),
      false,
    );
  }
  const text = [
    h(
      "p",
      {},
      `Read the ${what} for missed mentions, and select any to add it. Then mark it complete: that teaches the models that the rest is no gene.`,
    ),
    nearlySuggested(desk, captions),
  ];
  const tools = [
    commandButton(desk, completeKey, `Complete ${what}`, PRIMARY),
    table,
    next("Leave it open"),
  ];
  return panel(
    mentions.length ? "Every suggestion is decided" : "No gene or protein was found",
    text,
    tools,
    hasGrid,
  );
}

/** @param {Desk} desk @param {number[]} captions */
function nearlySuggested(desk, captions) {
  const { article } = desk;
  const missed = groupBy(
    captions.flatMap((id) => article.maybeMissed(id)),
    (span) => article.textOf(span),
  );
  const commonest = [...missed].sort(([, a], [, b]) => b.length - a.length).slice(0, MISSED_SHOWN);
  const buttons = commonest.map(([name, spans]) =>
    button(
      spans.length > 1 ? `${name} × ${spans.length}` : name,
      "",
      desk.doing(() => selectSpan(desk, spans[0])),
    ),
  );
  return (
    missed.size > 0 &&
    h(".bd-tools", {}, h("p", {}, "Nearly suggested, and dotted in the text:"), buttons)
  );
}
